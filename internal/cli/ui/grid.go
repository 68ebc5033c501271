package ui

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
)

// tile is what the grid shows of a cluster, and filters it by.
type tile struct {
	Name     string            `json:"name"`
	Kinds    []string          `json:"kinds"`
	Phase    v1alpha1.Phase    `json:"phase"`
	Version  string            `json:"version"`
	Ring     string            `json:"ring,omitempty"`
	Source   string            `json:"source,omitempty"`
	Labels   map[string]string `json:"labels,omitempty"`
	Stale    bool              `json:"stale,omitempty"`
	Troubled bool              `json:"troubled,omitempty"`
	Why      string            `json:"why,omitempty"`
}

func tileOf(c *v1alpha1.FleetCluster) tile {
	source := status.SourceOf(c)
	t := tile{
		Name: c.Name, Phase: c.Status.Phase, Version: c.Status.Version, Labels: c.Labels, Ring: source.Ring, Source: source.String(),
		Stale: status.Stale(c) != "", Troubled: status.Troubled(c), Why: strings.Join(status.Reasons(c), "; "),
	}
	if t.Phase.Rank() < 0 { // none yet, or one of a newer controller
		t.Phase = v1alpha1.PhaseUnknown
	}
	for _, d := range c.Spec.Clusters {
		if !slices.Contains(t.Kinds, d.Kind) {
			t.Kinds = append(t.Kinds, d.Kind)
		}
	}
	return t
}

// gridChange is an update to a browser's grid.
type gridChange struct {
	// First is set if these are all the tiles.
	First   bool     `json:"first,omitempty"`
	Changed []tile   `json:"changed,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

// grid is the clusters that a browser has been sent.
type grid map[string]*v1alpha1.FleetCluster

// update returns the changes to send, or nil if there are none. Snapshots share unchanged objects, so it compares
// pointers.
func (g *grid) update(clusters []*v1alpha1.FleetCluster, selector labels.Selector) *gridChange {
	change, next := gridChange{First: *g == nil}, make(grid, len(*g))
	for _, c := range clusters {
		if !selector.Matches(labels.Set(c.Labels)) {
			continue
		}
		next[c.Name] = c
		if (*g)[c.Name] != c {
			change.Changed = append(change.Changed, tileOf(c))
		}
	}
	for name := range *g {
		if next[name] == nil {
			change.Removed = append(change.Removed, name)
		}
	}
	*g = next
	if !change.First && len(change.Changed)+len(change.Removed) == 0 {
		return nil
	}
	return &change
}
