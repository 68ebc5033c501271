package fetch

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/lock"
)

// Branches are the two ends of a publish.
type Branches struct {
	Source, Target *gitstore.Repo
	// Ref is read from Source, and Branch written in Target.
	Ref, Branch string
	// Rollback allows a source commit that is older than the one published.
	Rollback bool
}

// Fetched is the input of a publish.
type Fetched struct {
	*Input
	// Parent is the tip of the rendered branch, or nil if there is none yet.
	Parent *gitstore.Commit
	// SupersededBy is set if the branch holds a newer source commit already.
	SupersededBy string
}

// Fetch reads the rendered branch first and the source second. So if the branch has not moved by the time
// of the push, no newer source has been published in between.
func (b Branches) Fetch(ctx context.Context) (*Fetched, error) {
	parent, err := b.Target.FetchBranch(ctx, b.Branch)
	if err != nil && !errors.Is(err, gitstore.ErrNoRef) {
		return nil, err
	}
	commit, err := Commit(ctx, b.Source, b.Ref)
	if err != nil {
		return nil, err
	}
	if err := b.refuseSource(commit, parent); err != nil {
		return nil, err
	}
	f := &Fetched{Input: InputOf(b.Source, commit), Parent: parent}
	if err := b.refuseSubfolder(f.Repo); err != nil {
		return nil, err
	}
	if parent != nil {
		f.Output = parent.Tree()
		f.SupersededBy, err = b.newer(ctx, commit, f.Output)
	}
	return f, err
}

// refuseSource knows the source branch by its name and, where the ref is a commit or comes from a clone, by what it holds.
func (b Branches) refuseSource(commit, parent *gitstore.Commit) error {
	refusal := exit.Usagef("%s is the source branch, and cannot be the target too: choose "+advice.OtherBranch, b.Branch)
	if commit.Branch == b.Branch && b.Source.Same(b.Target) {
		return refusal
	}
	if parent == nil {
		return b.Target.CanPush(b.Branch)
	}
	if kind, err := parent.Tree().Kind(lock.File); kind == tree.Missing {
		if err != nil {
			return err
		}
		if holds, err := holdsSource(parent.Tree()); holds || err != nil || parent.Hash == commit.Hash {
			return cmp.Or(err, exit.Usagef("%s holds source and not rendered output, so it cannot be the target: choose "+advice.OtherBranch, b.Branch))
		}
	}
	return b.Target.CanPush(b.Branch)
}

// refuseSubfolder catches a publish from somewhere inside the config repo, to which every cluster would seem to be gone.
func (b Branches) refuseSubfolder(repo *source.Repo) error {
	file, err := repo.Kind(config.File)
	clusters, otherErr := repo.Kind("clusters")
	if b.Source.Prefix() != "." && file == tree.Missing && clusters == tree.Missing {
		return cmp.Or(err, otherErr, exit.Usagef("%s is not the top of a config repo: its commit has no %s and no clusters folder there", b.Source.Prefix(), config.File))
	}
	return nil
}

func holdsSource(t tree.Tree) (found bool, err error) {
	err = tree.Walk(t, ".", func(name string, _ tree.Kind) (bool, error) {
		found = found || name == config.File || source.IsKustomization(path.Base(name))
		return !found, nil
	})
	return found, err
}

// newer returns the published source commit if it is newer than the one at hand. A branch that was read
// from the repo itself is the newest by definition, even after a forced push. A commit, a tag or a clone may be stale.
func (b Branches) newer(ctx context.Context, commit *gitstore.Commit, output tree.Tree) (string, error) {
	if b.Rollback || commit.Branch != "" && (!b.Source.Local() || b.Source.Same(b.Target)) {
		return "", nil
	}
	published, err := argocd.ReadHydrated(output)
	hash := plumbing.NewHash(published.DrySHA)
	if err != nil || !plumbing.IsHash(published.DrySHA) || hash == commit.Hash || slices.Contains(commit.Parents, hash) {
		return "", err
	}
	newer, known, err := b.Source.Descends(hash, commit.Hash)
	if err == nil && !known && !b.Source.Local() {
		// It fails where the two share no history, or the published commit is gone.
		if base, err := b.Source.MergeBase(ctx, published.DrySHA, commit.Hash.String()); err == nil {
			newer, known = base.Hash == commit.Hash, true
		}
	}
	if newer || !known && !published.Date.Before(commit.Committer.When) {
		return published.DrySHA, err
	}
	return "", err
}
