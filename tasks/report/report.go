// Package report is the step that reports a run's findings and results.
package report

import (
	"encoding/json"
	"io"
	"slices"

	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// Result is the output of a run with `-o json`.
type Result struct {
	Source string `json:"source,omitempty"`
	Base   string `json:"base,omitempty"`
	// Assumed is set if a review found no rendered branch, so that the render of Base stands in for it.
	Assumed      bool              `json:"assumed,omitempty"`
	Published    string            `json:"published,omitempty"`
	SupersededBy string            `json:"supersededBy,omitempty"`
	Clusters     []Cluster         `json:"clusters"`
	Findings     []finding.Finding `json:"findings"`
	// NotChecked is what no rule could check, such as the kinds with no schema.
	NotChecked []string `json:"notChecked,omitempty"`
	// Notes say what happens to folders that left the source earlier, which published folders begin to sync, and which
	// removed objects stay for now.
	Notes []string `json:"notes,omitempty"`
	// NextRing is the first ring that has a waiting cluster, in a run that no controller follows.
	NextRing string `json:"nextRing,omitempty"`
}

// Count returns the number of folders in a state.
func (r Result) Count(state fleet.State) int {
	n := 0
	for _, c := range r.Clusters {
		if c.State == state {
			n++
		}
	}
	return n
}

// Cluster is the result for one folder.
type Cluster struct {
	Path  string      `json:"path"`
	State fleet.State `json:"state"`
	// Rendered is false if the lock showed the folder to be unchanged.
	Rendered bool   `json:"rendered"`
	Ring     string `json:"ring,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// NotSynced says why Argo CD does not sync the folder, and what to do. It is empty for one that has an Application.
	NotSynced string `json:"notSynced,omitempty"`
}

// ResultOf summarizes a finished run.
func ResultOf(run *fleet.Run) Result {
	r := Result{Source: run.Source.SHA, Base: run.Base, Published: run.Published, SupersededBy: run.SupersededBy,
		Clusters: []Cluster{}, Findings: append([]finding.Finding{}, run.Findings...)}
	for _, f := range run.Folders {
		if f.Plan != fleet.Ignore {
			r.Clusters = append(r.Clusters, Cluster{
				Path: f.Path, State: f.State, Rendered: f.Plan == fleet.Render, Ring: f.Progress.Ring, Reason: f.Reason,
				NotSynced: whyNotSynced(f),
			})
		}
		for _, item := range f.After.Objects {
			if item.Retained && !f.Kept() {
				r.Notes = append(r.Notes, f.Path+": keeps "+item.ID.String()+" while a waiting cluster refers to it")
			}
		}
		if !f.Kept() && len(f.Before.Objects) > 0 && f.Before.App == "" && f.After.App != "" {
			r.Notes = append(r.Notes, f.Path+": begins to sync to the hub, as the Application "+f.After.App)
		}
		r.NotChecked = append(r.NotChecked, f.After.Unchecked...)
	}
	r.Assumed = run.Assumed
	for _, ring := range slices.Backward(run.Rollout.Rings) {
		if !run.Observed && slices.ContainsFunc(r.Clusters, func(c Cluster) bool { return c.State == fleet.Waiting && c.Ring == ring.Name }) {
			r.NextRing = ring.Name
		}
	}
	for _, e := range run.Effects {
		r.Notes = append(r.Notes, e.Clusters[0]+": "+e.Text)
	}
	slices.Sort(r.NotChecked)
	r.NotChecked = slices.Compact(r.NotChecked)
	return r
}

// JSON prints any result.
func JSON[T any](w io.Writer, result T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
