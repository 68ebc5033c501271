// Package jsonpatch is the step that applies a repo's Customizations to a folder's objects,
// and then adds what slipway itself adds: generated objects, guards and waves.
package jsonpatch

import (
	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/argocd/component"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// Apply turns what kustomize gave into the folder's final objects, files and summary.
func Apply(cfg *config.Config, names []fleet.Name, f *fleet.Folder) {
	if f.Objects == nil {
		return
	}
	if failures := customize(cfg, f); len(failures) > 0 {
		f.Fail(failures...)
		return
	}
	f.Objects.Sort()
	summary := &f.After.Summary
	var components []*component.Component
	if f.ForHub() {
		components, f.OwnWaves = component.Of(f.Objects), argocd.HasWaves(f.Objects)
		summary.App, summary.Labels = argocd.Application(f, names)
		providers.Complete(f.Objects)
		generate(f, components)
	}
	summary.Objects = fleet.Items(f.Objects)
	if f.ForHub() {
		stampWorkloads(components)
		argocd.Guard(f.Objects)
		argocd.Order(f.Objects, components)
	}
	write(f)
}

func write(f *fleet.Folder) {
	f.Files = make(map[string][]byte, len(f.Objects))
	size, bound := int64(0), limit.Output(f.ForHub())
	for i, o := range f.Objects {
		text := o.YAML()
		size += int64(len(text))
		if size > bound {
			f.Fail(finding.New(finding.LimitExceeded, "the folder's output is over the limit of %d MB", bound/1e6))
			return
		}
		f.Files[f.After.Objects[i].File] = text
	}
	f.After.Output, _ = f.After.OutputDigest(func(file string) (plumbing.Hash, error) { return tree.HashOf(f.Files[file]), nil })
}
