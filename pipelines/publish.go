package pipelines

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/kustomize"
	"slipway.dev/slipway/tasks/publish"
)

// Destination is where and how to publish.
type Destination struct {
	// Repo is empty for the config repo itself.
	Repo, Branch     string
	DryRun, Rollback bool
	// Credentials are nil for those of the source.
	Credentials *gitstore.Credentials
	// Name and Email are the committer's, if not slipway's own.
	Name, Email string
}

// attempts is how often a publish starts again. It loses a race only when another publisher has got through.
const attempts = 20

// Publish renders a commit, checks it, and pushes one commit to the rendered branch.
func Publish(ctx context.Context, at fetch.Location, to Destination, opts Options) (*fleet.Run, error) {
	kustomize.Preload()
	branches, done, err := open(at, to)
	if err != nil {
		return nil, err
	}
	defer done()
	opts.Guarded = true
	for attempt := 1; ; attempt++ {
		result, err := publishOnce(ctx, branches, to, opts)
		if !errors.Is(err, gitstore.ErrMoved) {
			return result, err
		}
		if attempt == attempts {
			return nil, fmt.Errorf("giving up after %d attempts: %w", attempts, err)
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(rand.N(time.Duration(attempt) * 50 * time.Millisecond)): //nolint:gosec // jitter, not a secret
		}
	}
}

func open(at fetch.Location, to Destination) (fetch.Branches, func(), error) {
	b := fetch.Branches{Ref: at.Ref, Branch: to.Branch, Rollback: to.Rollback}
	var err error
	if b.Source, err = gitstore.Open(at.Repo, at.Credentials); err != nil {
		return b, nil, err
	}
	if b.Target, err = gitstore.Open(cmp.Or(to.Repo, at.Repo), *cmp.Or(to.Credentials, &at.Credentials)); err != nil {
		return b, nil, errors.Join(err, b.Source.Close())
	}
	if to.Repo != "" && b.Target.Prefix() != "." {
		return b, nil, errors.Join(exit.Usagef("--to %s is not a Git repository, but a folder inside one",
			to.Repo), b.Source.Close(), b.Target.Close())
	}
	// A push is durable before it returns, so closing has nothing left to lose.
	return b, func() { _, _ = b.Source.Close(), b.Target.Close() }, nil
}

func publishOnce(ctx context.Context, branches fetch.Branches, to Destination, opts Options) (*fleet.Run, error) {
	in, err := branches.Fetch(ctx)
	if err != nil {
		return nil, err
	}
	if in.SupersededBy != "" {
		return &fleet.Run{Source: in.Commit, SupersededBy: in.SupersededBy}, nil
	}
	result, changes, err := run(ctx, in.Input, opts)
	if err != nil {
		return result, err
	}
	result.Findings = finding.Sorted(append(result.Findings, branches.Uncommitted(ctx, in.Input)...))
	if to.DryRun {
		return result, nil
	}
	target, err := to.target(ctx, branches.Target, in)
	if err != nil {
		return nil, err
	}
	return result, publish.Commit(ctx, result, changes, target)
}

// target returns where to commit. In a clone, it first brings the rendered branch up to the remote's.
func (to Destination) target(ctx context.Context, repo *gitstore.Repo, in *fetch.Fetched) (t publish.Target, err error) {
	t = publish.Target{Repo: repo, Branch: to.Branch, Parent: in.Rendered.Tip, Name: to.Name, Email: to.Email}
	if !to.DryRun && in.SupersededBy == "" {
		t.Parent, err = repo.CatchUp(ctx, to.Branch, in.Rendered, t.Committer())
	}
	return t, err
}
