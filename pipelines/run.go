// Package pipelines chains the steps of tasks/: in one process, or one at a time for Tekton.
// Start here to follow a cluster from commit to branch.
package pipelines

import (
	"context"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/tasks/check"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/publish"
)

// Options are those of any run.
type Options struct {
	fetch.Options
	// Progress, if set, is called after each folder is rendered, from many goroutines.
	Progress func(total int)
	// Checked, if set, is called when the output is final, before it is written or pushed.
	Checked func()
}

// run streams each planned folder through the stages, checks the fleet, and returns the changes to the output.
func run(ctx context.Context, in *fetch.Input, opts Options) (*fleet.Run, tree.Changes, error) {
	j, err := plan(ctx, in, opts)
	if err != nil {
		return nil, tree.Changes{}, err
	}
	if err := j.render(ctx, j.run.Planned(fleet.Render)); err != nil {
		return nil, tree.Changes{}, err
	}
	check.Fleet(j.cfg, j.run)
	check.Pace(j.cfg, j.run)
	changes, err := publish.Changes(j.run, in.Output)
	if opts.Checked != nil {
		opts.Checked()
	}
	return j.run, changes, err
}

// job is a planned run.
type job struct {
	in       *fetch.Input
	cfg      *config.Config
	run      *fleet.Run
	progress func(total int)
}

func plan(ctx context.Context, in *fetch.Input, opts Options) (*job, error) {
	cfg, run, err := fetch.Plan(ctx, in, opts.Options)
	return &job{in, cfg, run, opts.Progress}, err
}

// render takes folders through the stages, and keeps only the files that differ from the output.
func (j *job) render(ctx context.Context, planned []*fleet.Folder) error {
	r := newRenderer(j.in.Repo, j.cfg, j.run, check.PreviousIn(j.run, j.in.Output))
	return r.check(ctx, planned, r.through(step.Built, step.Patched), func(f *fleet.Folder) error {
		if j.progress != nil {
			j.progress(len(planned))
		}
		return publish.Trim(f, j.in.Output)
	}, j.in.Output)
}

// Check renders and checks a repo, and writes nothing.
func Check(ctx context.Context, at fetch.Location, opts Options) (*fleet.Run, error) {
	in, done, err := fetch.Source(ctx, at)
	if err != nil {
		return nil, err
	}
	defer done()
	result, _, err := run(ctx, in, opts)
	return result, err
}
