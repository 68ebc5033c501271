// Package jsonpatch is the step that applies a repo's Customizations to a folder's objects,
// and then adds what slipway itself adds: generated objects, guards and waves.
package jsonpatch

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/argocd/component"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/yaml/yamltext"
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
	forHub := f.ForHub()
	if forHub {
		components, f.OwnWaves = component.Of(f.Objects), argocd.HasWaves(f.Objects)
		written := f.Objects.Index()
		summary.App, summary.Labels = argocd.Application(f, written, names)
		summary.OtherLabels = fleet.OtherLabels(written, f.Clusters(), summary.Labels)
		providers.Complete(f.Objects)
		generate(f, written, components)
	}
	final := f.Objects.Index()
	summary.Objects = fleet.Items(final)
	if slices.EqualFunc(f.After.Unpatched, summary.AllLabels(), maps.Equal) {
		f.After.Unpatched = nil
	}
	if forHub {
		stampWorkloads(components)
		argocd.Guard(final)
		argocd.Order(final, components)
	}
	write(f, forHub)
}

// write sets the folder's files, and the digests of them.
func write(f *fleet.Folder, forHub bool) {
	f.Files = make(map[string][]byte, len(f.Objects))
	hashes := make(map[string]plumbing.Hash, len(f.Objects))
	put := func(i int, text []byte) {
		file := f.After.Objects[i].File
		f.Files[file], hashes[file] = text, tree.HashOf(text)
	}
	digest := func() string {
		sum, _ := f.After.OutputDigest(func(file string) (plumbing.Hash, error) { return hashes[file], nil })
		return sum
	}
	var fleetClusters []int
	size, bound := int64(0), limit.Output(forHub)
	for i, o := range f.Objects {
		if o.Kind() == object.FleetCluster && forHub { // its YAML will have the digest
			fleetClusters = append(fleetClusters, i)
			put(i, yamltext.ToJSON(o))
			continue
		}
		text := o.YAML()
		if size += int64(len(text)); size > bound {
			f.Fail(finding.New(finding.LimitExceeded, "the folder's output is over the limit of %d MB", bound/1e6))
			return
		}
		put(i, text)
	}
	for _, i := range fleetClusters {
		f.After.Digest = cmp.Or(f.After.Digest, digest())
		f.Objects[i].Set(f.After.Digest, "spec", "digest")
		put(i, f.Objects[i].YAML())
	}
	f.After.Output = digest()
}
