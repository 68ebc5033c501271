package pipelines

import (
	"slices"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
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
		{step.Patched, func(r *renderer, f *fleet.Folder) error { jsonpatch.Apply(r.config, r.names, f); return nil }},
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
	names   []fleet.Name
	builder *kustomize.Builder
	checker *check.Checker
}

func newRenderer(repo *source.Repo, cfg *config.Config, run *fleet.Run, previous *check.Previous) *renderer {
	return &renderer{cfg, run.Names, kustomize.NewBuilder(repo, run.Settings), check.NewChecker(repo, cfg, previous)}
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
