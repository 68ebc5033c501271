package fetch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/run/exit"
)

// order is how a source commit relates to the published one.
type order int

const (
	descendant order = iota // it is the published commit, or descends from it
	rewritten               // it is the tip of the source branch, which no longer has the published commit
	older
	diverged
	unconfirmed // it is older, and only a clone says that the source branch was reset to it
	undecided   // the history that it takes to tell is lacking
)

// ancestry orders a source commit and a published one. Dates play no part.
type ancestry struct {
	Branches
	commit *gitstore.Commit
	// branch is the source branch of the last publish, if that is known.
	branch string
	// upstreams are the other repos that may have that branch.
	upstreams []*gitstore.Repo
	history   *gitstore.Ancestry
}

// newAncestry returns an ancestry, and a function to call when it is no longer needed.
func (b Branches) newAncestry(commit *gitstore.Commit, branch string) (j *ancestry, done func()) {
	j, done = &ancestry{Branches: b, commit: commit, branch: branch}, func() {}
	if origin := b.Source.Upstream(cmp.Or(commit.Branch, branch)); origin != nil {
		j.upstreams, done = append(j.upstreams, origin), func() { _ = origin.Close() } // it was only read
	}
	if !b.Target.Same(b.Source) {
		j.upstreams = append(j.upstreams, b.Target)
	}
	refs := []string{b.Ref, commit.Branch, cmp.Or(branch, "HEAD")}
	j.history = gitstore.NewAncestry(refs, b.Branch, append([]*gitstore.Repo{b.Source}, j.upstreams...)...)
	j.history.Add(commit)
	return j, done
}

func (j *ancestry) order(ctx context.Context, published plumbing.Hash) (order, error) {
	if yes, known, err := j.history.Descends(ctx, j.commit.Hash, published); yes || err != nil {
		return descendant, err
	} else if !known {
		return undecided, nil
	}
	isTip, confirmed, err := j.isRewritten(ctx, published)
	if err != nil || isTip && confirmed {
		return rewritten, err
	}
	// To a clone that has never seen the published commit, a rewritten branch and a stale one look the same.
	if isTip {
		_, err := j.Source.Tip(ctx, published.String())
		isTip = err == nil
	}
	switch isOlder, known, err := j.history.Descends(ctx, published, j.commit.Hash); {
	case isOlder && isTip && j.Source.IsClone(): // A CI job that runs late sets even origin's branch to its own commit.
		return unconfirmed, err
	case isTip:
		return rewritten, err
	case isOlder:
		return older, err
	case known:
		return diverged, err
	default:
		return undecided, err
	}
}

// copyOfBranch is the source branch in one place.
type copyOfBranch struct {
	gitstore.BranchTip
	// upstream is set if it was read from another repo just now.
	upstream bool
}

// isRewritten reports whether the commit is the tip of the source branch, and no copy of that has the published commit.
// confirmed is set if that does not rest on a copy which may be stale.
func (j *ancestry) isRewritten(ctx context.Context, published plumbing.Hash) (yes, confirmed bool, err error) {
	copies, err := j.copies(ctx)
	if err != nil {
		return false, false, err
	}
	confirmed = !j.Source.Local() || j.Source.Same(j.Target) && !j.Source.IsClone()
	for _, c := range copies {
		if has, known, err := j.history.Descends(ctx, c.ID, published); has || !known {
			return false, false, err
		}
		// A server's branch may have moved on since it was read.
		isTip := c.ID == j.commit.Hash || c.Branch == j.commit.Branch && c.Remote == "" && !c.upstream
		yes, confirmed = yes || isTip, confirmed || isTip && c.upstream
		if !isTip && c.Branch == cmp.Or(j.commit.Branch, j.branch) {
			if ahead, _, err := j.history.Descends(ctx, c.ID, j.commit.Hash); ahead || err != nil {
				return false, false, err
			}
		}
	}
	return yes, confirmed, nil
}

// copies returns the source branch here and upstream. If that is unknown or gone, any branch may be it.
func (j *ancestry) copies(ctx context.Context) ([]copyOfBranch, error) {
	var all, named []copyOfBranch
	for i, repo := range append([]*gitstore.Repo{j.Source}, j.upstreams...) {
		tips, err := repo.Branches(ctx)
		if err != nil {
			return nil, err
		}
		for _, tip := range tips {
			if tip.Branch == j.branch {
				named = append(named, copyOfBranch{tip, i > 0})
			}
			all = append(all, copyOfBranch{tip, i > 0})
		}
	}
	if len(named) > 0 {
		return named, nil
	}
	return slices.DeleteFunc(all, func(c copyOfBranch) bool { return c.Branch == j.Branch }), nil
}

// refusal returns the error for an order that is neither published nor superseded, or nil.
func (j *ancestry) refusal(o order, published plumbing.Hash) error {
	switch o {
	case diverged:
		return exit.Usagef("source %.7s does not descend from %.7s, which %s holds, and would undo it: merge or rebase first, or "+
			advice.Rollback, j.commit.Hash, published, j.Branch)
	case unconfirmed:
		return fmt.Errorf("source %.7s is older than %.7s, which %s holds, and this clone cannot show that the source branch was reset: "+
			"give the server's URL as REPO, or "+advice.Rollback, j.commit.Hash, published, j.Branch)
	case undecided:
		fix := "run `git fetch`, with --unshallow in a shallow clone, or give the server's URL as REPO"
		if !j.Source.Local() {
			fix = "publish the source branch"
		}
		return fmt.Errorf("%s lacks the history to tell whether source %.7s is newer than %.7s, which %s holds: %s, or "+
			advice.Rollback, j.Source, j.commit.Hash, published, j.Branch, fix)
	default:
		return nil
	}
}
