package fetch

import (
	"context"
	"errors"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/run/exit"
)

// Change is the input of a review.
type Change struct {
	Head, Base *Input
	// Published is the commit of the rendered branch that the review starts from, or nil if there is none.
	Published *gitstore.Commit
	// Repo is the config repo. The caller closes it.
	Repo *gitstore.Repo
}

// WithBase reads a config repo, the merge base of it and the ref base, and what was published at that base.
// published names the rendered branch. If it is empty, WithBase looks for one with the default name.
func WithBase(ctx context.Context, at Location, base, published string) (_ *Change, err error) {
	repo, err := gitstore.Open(at.Repo, at.Credentials)
	if err != nil {
		return nil, err
	}
	defer func() {
		if errors.Is(err, gitstore.ErrNoRef) {
			err = exit.Usagef("%w", err)
		}
		if err != nil {
			_ = repo.Close() // it was only read
		}
	}()
	c, tip := &Change{Head: workingTree(at), Repo: repo}, at.Ref
	if c.Head == nil {
		commit, err := repo.Fetch(ctx, at.Ref)
		if err != nil {
			return nil, err
		}
		c.Head, tip = InputOf(repo, commit), commit.Hash.String()
	}
	fork, err := repo.MergeBase(ctx, base, tip)
	if err != nil {
		return nil, err
	}
	c.Base = InputOf(repo, fork)
	c.Published, err = publishedAt(ctx, repo, published, fork)
	return c, err
}
