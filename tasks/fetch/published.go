package fetch

import (
	"context"
	"errors"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/lock"
)

// DefaultBranch is the rendered branch unless the user names another.
const DefaultBranch = "rendered"

// publishedAt returns the newest commit of the rendered branch whose source is not newer than base, or nil.
// What others have merged and published since then is no part of the change under review.
func publishedAt(ctx context.Context, repo *gitstore.Repo, ref string, base *gitstore.Commit) (*gitstore.Commit, error) {
	commit, err := renderedTip(ctx, repo, ref)
	for commit != nil && err == nil {
		var newer bool
		if newer, err = sourceIsNewer(ctx, repo, commit, base); !newer || err != nil {
			return commit, err
		}
		if len(commit.Parents) == 0 {
			break
		}
		if commit, err = repo.Fetch(ctx, commit.Parents[0].String()); errors.Is(err, gitstore.ErrNoRef) {
			return nil, nil //nolint:nilnil // the clone is too shallow, and the base's render stands in
		}
	}
	return nil, err
}

// renderedTip returns the commit that ref names. If ref is empty, it returns the newer of the local and the
// remote-tracking default branch, or nil.
func renderedTip(ctx context.Context, repo *gitstore.Repo, ref string) (*gitstore.Commit, error) {
	if ref != "" {
		commit, err := repo.Fetch(ctx, ref)
		if err == nil && !isRendered(commit) {
			return nil, exit.Usagef("--published %s is not a rendered branch: it has no %s", ref, lock.File)
		}
		return commit, err
	}
	refs := []string{"refs/heads/" + DefaultBranch}
	if repo.Local() {
		refs = append(refs, "refs/remotes/origin/"+DefaultBranch)
	}
	var tip *gitstore.Commit
	for _, ref := range refs {
		commit, err := repo.Fetch(ctx, ref)
		if errors.Is(err, gitstore.ErrNoRef) || err == nil && !isRendered(commit) {
			continue
		}
		newer := tip == nil
		if err == nil && !newer {
			newer, _, err = repo.Descends(commit.Hash, tip.Hash)
		}
		if err != nil {
			return nil, err
		}
		if newer {
			tip = commit
		}
	}
	return tip, nil
}

func isRendered(commit *gitstore.Commit) bool {
	lockKind, _ := commit.Tree().Kind(lock.File)
	metadataKind, _ := commit.Tree().Kind(argocd.HydratorFile)
	return lockKind == tree.File || metadataKind == tree.File
}

func sourceIsNewer(ctx context.Context, repo *gitstore.Repo, rendered, base *gitstore.Commit) (bool, error) {
	from, err := argocd.ReadHydrated(rendered.Tree())
	hash := plumbing.NewHash(from.DrySHA)
	if err != nil || !plumbing.IsHash(from.DrySHA) || hash == base.Hash {
		return false, err
	}
	if repo.Local() {
		newer, _, err := repo.Descends(hash, base.Hash)
		return newer, err
	}
	fork, err := repo.MergeBase(ctx, from.DrySHA, base.Hash.String()) // it fails if the source branch was rewritten
	return err == nil && fork.Hash == base.Hash, context.Cause(ctx)
}
