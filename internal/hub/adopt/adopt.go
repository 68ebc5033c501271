// Package adopt lists what stands between a hub's running clusters and a safe handover to slipway's ApplicationSet.
// It changes nothing: all that it writes is a dry run.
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

// Options say where things are.
type Options struct {
	// ArgoNamespace is looked for where it is empty.
	ArgoNamespace string
	// Ignore are globs of Kind/namespace/name, for objects that stay outside slipway or whose change is wanted.
	Ignore []string
	// Kubectl starts a command for this hub.
	Kubectl string
}

// survey is what was read of the branches and the hub.
type survey struct {
	Options

	hub       *hub
	argo      *argo
	folders   []*folder
	published map[object.ID]publication
	live      map[object.ID]object.Object
	// unlisted are the kinds of which live may lack some.
	unlisted map[object.Kind]bool
}

// Run compares the published folders with the hub. It fails only where the hub cannot be reached.
func Run(ctx context.Context, config *rest.Config, branches []Branch, o Options) (Report, error) {
	h, err := connect(config)
	if err != nil {
		return Report{}, fmt.Errorf("reaching the hub: %w", err)
	}
	s := &survey{Options: o, hub: h}
	report := Report{Branches: branches, Items: []Item{}}
	for _, b := range branches {
		s.folders = append(s.folders, b.folders...)
		if len(b.folders) == 0 {
			report.Items = append(report.Items, Item{
				Problem: Unpublished, Object: b.Name + " of " + b.Repo, Message: "there is no such branch, or it has no folder for the hub",
				Fix: "run `slipway publish`, or name the repo and the --branch that it pushes to",
			})
		}
	}
	s.index()
	if s.argo, err = readArgo(ctx, h, o.ArgoNamespace); err != nil {
		return Report{}, err
	}
	s.readLive(ctx)
	atStake := s.atStake()
	holdings := s.holdings(atStake)
	report.Items = append(report.Items, slices.Concat(s.unpublished(atStake), s.unguarded(atStake), s.hazards(holdings), s.pruned(), s.firstSync(ctx))...)
	report.Objects, report.HandedOver, report.Others = len(s.published), s.handedOver(), others(holdings)
	report.NotChecked, report.UnusedIgnores = h.gaps(), s.unusedIgnores()
	report.sort()
	// Of a hub that went away meanwhile, the cause says more than a list of what was not checked.
	if err := h.ping(ctx); err != nil {
		return Report{}, fmt.Errorf("reaching the hub: %w", err)
	}
	return report, nil
}

// publication is a published object and its folder.
type publication struct {
	object object.Object
	folder *folder
}

// index leaves out slipway's own kinds, which only report.
func (s *survey) index() {
	s.published = map[object.ID]publication{}
	for _, f := range s.folders {
		for _, o := range f.objects {
			id := s.hub.identify(o)
			f.has[id] = true
			if id.Kind != object.FleetCluster && id.Kind != object.Component {
				s.published[id] = publication{o, f}
			}
		}
	}
}

func (s *survey) ignored(id object.ID) bool {
	return slices.ContainsFunc(s.Ignore, func(glob string) bool { return doublestar.MatchUnvalidated(glob, id.String()) })
}

// unusedIgnores returns the globs that match no object that was read, which may be mistyped.
func (s *survey) unusedIgnores() []string {
	if len(s.unlisted) > 0 { // any glob may be meant for what was not read
		return nil
	}
	known := slices.Concat(sorted(s.live), sorted(s.published))
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(s.Ignore))), func(glob string) bool {
		return slices.ContainsFunc(known, func(id object.ID) bool { return doublestar.MatchUnvalidated(glob, id.String()) })
	})
}

// sorted returns the keys with the clusters first, so that a message which names only a few names those.
func sorted[T any](m map[object.ID]T) []object.ID {
	rank := map[bool]int{true: 0, false: 1}
	return slices.SortedFunc(maps.Keys(m), func(a, b object.ID) int {
		return cmp.Or(rank[providers.IsCluster(a.Kind)]-rank[providers.IsCluster(b.Kind)], a.Compare(b))
	})
}
