package pipelines

import (
	"context"
	"slices"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/tasks/check"
	"slipway.dev/slipway/tasks/jsonpatch"
	"slipway.dev/slipway/tasks/kustomize"
)

// stage is one step of rendering a folder.
type stage struct {
	name step.Stage
	run  func(*renderer, *fleet.Folder) error
}

// stages returns the stages in order. The CLI takes each folder through all of them; Tekton runs one in each step.
func stages() []stage {
	return []stage{
		{step.Built, func(r *renderer, f *fleet.Folder) error { return r.builder.Build(f) }},
		{step.Patched, func(r *renderer, f *fleet.Folder) error { jsonpatch.Apply(r.config, r.run.Names, f); return nil }},
		{step.Checked, func(r *renderer, f *fleet.Folder) error {
			if err := r.checker.Folder(f); err != nil {
				return err
			}
			return r.builder.Locate(f)
		}},
	}
}

// renderer holds what the stages of one run share.
type renderer struct {
	config  *config.Config
	run     *fleet.Run
	builder *kustomize.Builder
	checker *check.Checker
}

func newRenderer(repo *source.Repo, cfg *config.Config, run *fleet.Run, previous *check.Previous) *renderer {
	return &renderer{cfg, run, kustomize.NewBuilder(repo, run.Settings), check.NewChecker(repo, cfg, previous)}
}

// through returns a function that takes a folder through the stages from first to last.
func (r *renderer) through(first, last step.Stage) func(*fleet.Folder) error {
	all := stages()
	index := func(name step.Stage) int { return slices.IndexFunc(all, func(s stage) bool { return s.name == name }) }
	selected := all[index(first) : index(last)+1]
	return func(f *fleet.Folder) error {
		for _, s := range selected {
			if err := s.run(r, f); err != nil {
				return err
			}
		}
		return nil
	}
}

// check runs the last stage on folders, between prepare, which gives a folder its final objects, and finish.
// Hub folders are prepared ahead of the others, whose checks may read their objects.
func (r *renderer) check(ctx context.Context, folders []*fleet.Folder, prepare, finish func(*fleet.Folder) error, output tree.Tree) error {
	hub := slices.DeleteFunc(slices.Clone(folders), func(f *fleet.Folder) bool { return !f.Hub })
	if err := fleet.Each(ctx, hub, prepare); err != nil {
		return err
	}
	r.checker.Shared = fleet.SharedIn(r.run, output)
	prepareOthers := func(f *fleet.Folder) error {
		if f.Hub {
			return nil
		}
		return prepare(f)
	}
	return fleet.Each(ctx, folders, prepareOthers, r.through(step.Checked, step.Checked), finish)
}
