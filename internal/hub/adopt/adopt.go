// Package adopt lists what must be done before a hub's running clusters are handed over to slipway's ApplicationSet.
// It changes nothing: every write is a dry run.
package adopt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"k8s.io/client-go/rest"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
)

// Options configure Run.
type Options struct {
	// ArgoNamespace is detected if it is empty.
	ArgoNamespace string
	// Ignore are globs of Kind/namespace/name, for objects that stay outside slipway or whose change is wanted.
	Ignore []string
	// Kubectl is the kubectl command, with its flags, that reaches this hub.
	Kubectl string
}

// checker holds what was read from the branches and the hub.
type checker struct {
	Options

	hub       *hub
	argo      *argo
	folders   []*folder
	published map[object.ID]publishedObject
	live      map[object.ID]object.Object
	// unlisted are the kinds that could not be listed in full.
	unlisted map[object.Kind]bool
}

// Run compares the published folders with the hub. Whatever it may not read is reported as not checked.
func Run(ctx context.Context, config *rest.Config, branches []Branch, o Options) (Report, error) {
	h, err := connect(config)
	if err != nil {
		return Report{}, fmt.Errorf("reaching the hub: %w", err)
	}
	c := &checker{Options: o, hub: h}
	report := Report{Branches: branches, Items: []Item{}}
	for _, b := range branches {
		c.folders = append(c.folders, b.folders...)
		if len(b.folders) == 0 {
			report.Items = append(report.Items, Item{
				Problem: Unpublished, Object: b.Name + " of " + b.Repo, Message: "there is no such branch, or it has no folder for the hub",
				Fix: "run `slipway publish`, or name the repo and the --branch that it pushes to",
			})
		}
	}
	c.index()
	if c.argo, err = readArgo(ctx, h, o.ArgoNamespace); err != nil {
		return Report{}, err
	}
	c.readLive(ctx)
	atRisk := c.atRisk()
	apps := c.trackedByApp(atRisk)
	report.Items = append(report.Items,
		slices.Concat(c.unpublished(atRisk), c.unguarded(atRisk), c.hazards(apps), c.pruned(), c.firstSync(ctx), c.unsynced(branches))...)
	report.Objects, report.HandedOver, report.Others = len(c.published), c.handedOver(), otherOwners(apps)
	report.NotChecked, report.UnusedIgnores = h.notChecked(), c.unusedIgnores()
	report.sort()
	// If the hub became unreachable, that error says more than a list of what was not checked.
	if err := h.ping(ctx); err != nil {
		return Report{}, fmt.Errorf("reaching the hub: %w", err)
	}
	return report, nil
}

// publishedObject is an object on the rendered branch, and its folder.
type publishedObject struct {
	object object.Object
	folder *folder
}

// index indexes the published objects by ID. It skips slipway's own kinds, which only report status.
func (c *checker) index() {
	c.published = map[object.ID]publishedObject{}
	for _, f := range c.folders {
		for _, o := range f.objects {
			id := c.hub.identify(o)
			f.has[id] = true
			if id.Kind != object.FleetCluster && id.Kind != object.Component {
				c.published[id] = publishedObject{o, f}
			}
		}
	}
}

func (c *checker) ignored(id object.ID) bool {
	return slices.ContainsFunc(c.Ignore, func(glob string) bool { return doublestar.MatchUnvalidated(glob, id.String()) })
}

// unusedIgnores returns the globs that match no object that was read, which may be mistyped.
func (c *checker) unusedIgnores() []string {
	if len(c.unlisted) > 0 { // any glob may be meant for what was not read
		return nil
	}
	known := slices.Concat(sortedIDs(c.live), sortedIDs(c.published))
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(c.Ignore))), func(glob string) bool {
		return slices.ContainsFunc(known, func(id object.ID) bool { return doublestar.MatchUnvalidated(glob, id.String()) })
	})
}

// sortedIDs returns the keys with the clusters first, so that a message that lists only a few lists those.
func sortedIDs[T any](m map[object.ID]T) []object.ID {
	rank := map[bool]int{true: 0, false: 1}
	return slices.SortedFunc(maps.Keys(m), func(a, b object.ID) int {
		return cmp.Or(rank[providers.IsCluster(a.Kind)]-rank[providers.IsCluster(b.Kind)], a.Compare(b))
	})
}
