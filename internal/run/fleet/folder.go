// Package fleet defines the run and its folders, which the steps pass to each other.
package fleet

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/rollout"
)

// Folder is one selected or published folder during a run.
type Folder struct {
	Path string `json:"path"`
	// Hub is set if the configuration lists it under hub.
	Hub bool `json:"hub,omitempty"`
	// Before is its record in the output that the run starts from. It is zero for a new folder.
	Before Record `json:"before,omitzero"`
	// After is what the stages make of it. It lists no object if a stage could not finish.
	After Record `json:"after,omitzero"`

	// Objects pass from stage to stage. Files are their YAML, by file name.
	Objects object.Set        `json:"-"`
	Files   map[string][]byte `json:"-"`
	// Edits are what the Customizations did, in order, so that a finding can point at the one that set a field.
	Edits []finding.Edit `json:"edits,omitempty"`

	// OwnWaves is set if the user has set a sync wave. slipway then adds none.
	OwnWaves bool `json:"ownWaves,omitempty"`

	// ChangeFindings concern the change from Before to After. The lock does not keep them.
	ChangeFindings []finding.Finding `json:"changeFindings,omitempty"`
	// Losses are what the change destroys or releases. The guard decides by them, and a review shows them.
	Losses []Loss `json:"losses,omitempty"`
	// NewParts are the entries of the parts that the change adds to objects, such as worker groups.
	NewParts []string `json:"newParts,omitempty"`

	// Progress is its cluster's place in a rollout, at first as the lock has it. Seen is what the hub shows of that cluster.
	Progress rollout.Progress    `json:"progress,omitzero"`
	Seen     rollout.Observation `json:"seen,omitzero"`

	// Plan, State and Reason are set only by the functions of state.go.
	Plan  Plan  `json:"plan"`
	State State `json:"state,omitempty"`
	// Reason explains why a folder is held or waits.
	Reason string `json:"reason,omitempty"`
}

// Report adds findings.
func (f *Folder) Report(findings ...finding.Finding) {
	for _, found := range findings {
		found.Cluster = f.Path
		f.After.Findings = append(f.After.Findings, found)
	}
}

// AllFindings returns pointers to the folder's findings, including those of its cross-checks.
func (f *Folder) AllFindings() []*finding.Finding {
	var all []*finding.Finding
	for _, findings := range [][]finding.Finding{f.After.Findings, f.ChangeFindings} {
		for i := range findings {
			all = append(all, &findings[i])
		}
	}
	for i := range f.After.CrossChecks {
		all = append(all, &f.After.CrossChecks[i].Finding)
	}
	return all
}

// Fail adds findings and drops the objects, so that later stages skip the folder.
func (f *Folder) Fail(findings ...finding.Finding) {
	f.Report(findings...)
	f.Objects, f.Files, f.After.Summary = nil, nil, Summary{}
}

// Clusters returns its cluster objects.
func (f *Folder) Clusters() object.Set { return providers.SourceClusters(f.Objects, f.Hub) }

// ForHub reports whether the objects are synced to the hub.
func (f *Folder) ForHub() bool { return f.Hub || len(f.Clusters()) > 0 }

// Pending returns what the lock keeps of the output that the folder waits for, or nil if it must be rendered again.
func (f *Folder) Pending() *Pending {
	if f.State != Waiting || f.Progress.Standing != rollout.Behind || f.After.App != f.Before.App {
		return nil
	}
	return &Pending{Record: f.After, ChangeFindings: f.ChangeFindings, Losses: f.EditLosses(), NewParts: f.NewParts}
}

// EditLosses returns the losses that the folder's edited objects cause.
func (f *Folder) EditLosses() []Loss {
	return slices.DeleteFunc(slices.Clone(f.Losses), func(l Loss) bool { return !l.Edit })
}
