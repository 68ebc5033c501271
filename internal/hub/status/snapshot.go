// Package status reads and watches a hub's Fleets and clusters. Package statusview prints them.
package status

import (
	"cmp"
	"fmt"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/suggest"
)

// Snapshot is the hub at one time. Snapshots share unchanged objects, so callers must not modify them.
type Snapshot struct {
	// Fleets and Migrations are sorted by name.
	Fleets     []*v1alpha1.Fleet
	Migrations []*v1alpha1.Migration
	// Clusters are sorted with the troubled first.
	Clusters  []*v1alpha1.FleetCluster
	Deletions []*Deletion
	// Runs, the newest first, are read only for Scope.Runs.
	Runs []*Run
	// FleetsUnread is set if the Fleets could not be read.
	FleetsUnread bool
	// NotChecked lists the optional kinds that could not be read.
	NotChecked []string
	// Lost is why a watch cannot reach the hub. The other fields are then as last seen.
	Lost error
}

// Only narrows a snapshot to the FleetCluster of this name, or else to the one with a cluster object of this name.
// Where there is none, it keeps just the deletions that go by the name. It fails if several fit.
func (s Snapshot) Only(name string) (Snapshot, error) {
	found := filter(s.Clusters, func(c *v1alpha1.FleetCluster) bool { return c.Name == name })
	if len(found) == 0 {
		found = filter(s.Clusters, func(c *v1alpha1.FleetCluster) bool {
			return slices.ContainsFunc(c.Spec.Clusters, func(d v1alpha1.DeclaredCluster) bool { return d.Name == name })
		})
	}
	if len(found) > 1 {
		var names []string
		for _, c := range found {
			names = append(names, c.Name)
		}
		slices.Sort(names)
		return Snapshot{}, exit.Usagef("%q is the name of a cluster in %s: name one of these", name, english.List(names))
	}
	s.Fleets, s.Migrations, s.Clusters = nil, nil, found
	s.Deletions = filter(s.Deletions, func(d *Deletion) bool {
		if len(found) == 1 {
			return d.Application == found[0].Name
		}
		return d.Application == name || slices.ContainsFunc(d.Objects, func(o PrunedObject) bool { return o.Name == name })
	})
	return s, nil
}

// Fleet returns the Fleet with a name. With no name, it returns the only one.
func (s Snapshot) Fleet(name string) (*v1alpha1.Fleet, error) {
	var names []string
	for _, f := range s.Fleets {
		if f.Name == name || name == "" && len(s.Fleets) == 1 {
			return f, nil
		}
		names = append(names, f.Name)
	}
	switch {
	case len(names) == 0:
		return nil, exit.Usagef("there is no Fleet in the namespace: check --namespace and the kubeconfig's context")
	case name == "":
		return nil, exit.Usagef("there are the Fleets %s: name one with --fleet", english.List(names))
	default:
		return nil, exit.Usagef("there is no Fleet %q, but %s", name, english.List(names))
	}
}

// Absent returns a message that no cluster has this name, with a suggestion if one is similar.
func (s Snapshot) Absent(name string) string {
	var names []string
	for _, c := range s.Clusters {
		names = append(names, c.Name)
		for _, d := range c.Spec.Clusters {
			names = append(names, d.Name)
		}
	}
	text := fmt.Sprintf("there is no cluster %q on the hub", name)
	if hint := suggest.DidYouMean(name, slices.Values(names)); hint != "" {
		text += "; " + hint
	}
	return text
}

// Unsettled returns the clusters that are not settled.
func (s Snapshot) Unsettled() []*v1alpha1.FleetCluster {
	return filter(s.Clusters, func(c *v1alpha1.FleetCluster) bool { return !Settled(c) })
}

// Settled reports whether all clusters are settled. It is false if there are none, so that a script waits for the first
// sync.
func (s Snapshot) Settled() bool {
	return s.Lost == nil && len(s.Clusters) > 0 && len(s.Unsettled()) == 0
}

func (s Snapshot) sort() {
	slices.SortFunc(s.Fleets, func(a, b *v1alpha1.Fleet) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Clusters, troubledFirst)
	slices.SortFunc(s.Runs, newestFirst)
	slices.SortFunc(s.Migrations, func(a, b *v1alpha1.Migration) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Deletions, func(a, b *Deletion) int {
		return cmp.Or(cmp.Compare(a.Application, b.Application), cmp.Compare(a.Namespace, b.Namespace))
	})
}

func filter[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !wanted(item) })
}
