package fetch

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/run/exit"
)

// Change is the input of a review. The caller closes it.
type Change struct {
	Head, Base *Input
	// Published is the commit of the rendered branch that the review starts from, or nil if there is none.
	Published *gitstore.Commit
	// Repo is the config repo, and Output that of the rendered branch. They may be one.
	Repo, Output *gitstore.Repo
}

// Close releases the repos, which were only read.
func (c *Change) Close() {
	if _ = c.Repo.Close(); c.Output != c.Repo {
		_ = c.Output.Close()
	}
}

// WithBase reads a config repo, the merge base of it and the ref base, and what was published at that base.
func WithBase(ctx context.Context, at Location, base string, rendered Rendered) (*Change, error) {
	repo, err := gitstore.Open(at.Repo, at.Credentials)
	if err != nil {
		return nil, err
	}
	c := &Change{Repo: repo, Output: repo}
	if err := c.read(ctx, at, base, rendered); err != nil {
		if c.Close(); errors.Is(err, gitstore.ErrNoRef) {
			err = exit.Usagef("%w", err)
		}
		return nil, err
	}
	return c, nil
}

func (c *Change) read(ctx context.Context, at Location, base string, rendered Rendered) (err error) {
	if rendered.Repo != "" && rendered.Repo != at.Repo {
		output, err := gitstore.Open(rendered.Repo, rendered.Credentials)
		if err != nil {
			return err
		}
		c.Output = output
	}
	rendered.Branch = cmp.Or(rendered.Branch, DefaultBranch)
	var tip *gitstore.Commit
	var tipErr error
	var fetching sync.WaitGroup
	fetching.Go(func() { tip, tipErr = rendered.tip(ctx, c.Output) })
	fork, err := c.readSource(ctx, at, base)
	if fetching.Wait(); err != nil || tip == nil || tipErr != nil {
		return cmp.Or(err, tipErr)
	}
	s := search{repo: c.Output, base: fork.Hash,
		sources:  gitstore.NewAncestry([]string{base}, rendered.Branch, c.Repo),
		rendered: gitstore.NewAncestry([]string{cmp.Or(rendered.Ref, "refs/heads/"+rendered.Branch)}, "", c.Output),
	}
	s.sources.Add(fork)
	if tip, err = s.from(ctx, tip); err != nil || tip == nil {
		return err
	}
	if tip, err = s.withFiles(ctx, tip); err == nil && isRendered(tip) {
		c.Published = tip
	}
	return err
}

// readSource sets Head and Base, and returns the commit of Base.
func (c *Change) readSource(ctx context.Context, at Location, base string) (fork *gitstore.Commit, err error) {
	if c.Head, err = at.read(ctx, c.Repo); err != nil {
		return nil, err
	}
	if fork, err = c.Repo.MergeBase(ctx, base, c.Head.Commit.SHA); err == nil {
		c.Base = InputOf(c.Repo, fork)
	}
	return fork, err
}
