package fetch

import (
	"cmp"
	"context"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
)

// DefaultBranch is the rendered branch unless the user names another.
const DefaultBranch = "rendered"

// Rendered is where a review finds the rendered branch. The zero value is the default branch of the config repo.
type Rendered struct {
	// Ref must exist. Without one, Branch is used if it exists, here or as a remote-tracking branch.
	Ref, Branch string
	// Repo is empty for the config repo. Credentials are for any other.
	Repo        string
	Credentials gitstore.Credentials
}

// tip returns nil if nothing has been published.
func (r Rendered) tip(ctx context.Context, repo *gitstore.Repo) (*gitstore.Commit, error) {
	if r.Ref == "" {
		latest, err := repo.FetchLatest(ctx, r.Branch)
		if err != nil || latest.Tip == nil || !isRendered(latest.Tip) {
			return nil, err
		}
		return latest.Tip, nil
	}
	commit, err := repo.Fetch(ctx, r.Ref)
	if err == nil && !isRendered(commit) {
		return nil, exit.Usagef("--published %s is not a rendered branch: it has no %s", r.Ref, lock.File)
	}
	return commit, err
}

func isRendered(commit *gitstore.Commit) bool {
	lockKind, _ := commit.Tree().Kind(lock.File)
	metadataKind, _ := commit.Tree().Kind(argocd.HydratorFile)
	return lockKind == tree.File || metadataKind == tree.File
}

// search finds what was published at the base of a review. What others have merged and published since then is no part
// of the change.
type search struct {
	repo              *gitstore.Repo
	base              plumbing.Hash
	sources, rendered *gitstore.Ancestry
}

// from returns the newest commit, from tip back, whose source is not newer than the base. It returns nil if there is none.
//
// A source that the repo lacks may be newer, or from before a forced push. Its commit is taken unless an earlier one
// has the base itself as its source.
func (s search) from(ctx context.Context, tip *gitstore.Commit) (*gitstore.Commit, error) {
	var unsure *gitstore.Commit
	for commit := tip; commit != nil; {
		source, err := s.sourceOf(ctx, commit)
		if err != nil || source == s.base {
			return commit, err
		}
		newer, known := false, true
		if !source.IsZero() {
			newer, known, err = s.sources.Descends(ctx, source, s.base)
		}
		if err != nil || known && !newer {
			return cmp.Or(unsure, commit), err
		}
		if !known {
			unsure = cmp.Or(unsure, commit)
		}
		if len(commit.Parents) == 0 {
			break
		}
		if commit, err = s.rendered.Commit(ctx, commit.Parents[0]); err != nil {
			return nil, err
		}
	}
	return unsure, nil
}

// sourceOf reads a commit's files only if slipway did not write its message.
func (s search) sourceOf(ctx context.Context, commit *gitstore.Commit) (plumbing.Hash, error) {
	if id := fleet.Trailer(commit.Message, fleet.TrailerCommit); plumbing.IsHash(id) {
		return plumbing.NewHash(id), nil
	}
	commit, err := s.withFiles(ctx, commit)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return sourceIn(commit)
}

// withFiles fetches a commit again if the server left out its files.
func (s search) withFiles(ctx context.Context, commit *gitstore.Commit) (*gitstore.Commit, error) {
	if s.repo.Local() || commit.Pack() != nil {
		return commit, nil
	}
	return s.repo.Fetch(ctx, commit.Hash.String())
}
