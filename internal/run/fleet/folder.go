// Package fleet holds what the steps of a run hand to each other.
package fleet

import (
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
)

// Plan says what a run does about a folder.
type Plan string

// The plans.
const (
	Render Plan = "render" // send it through the stages
	Reuse  Plan = "reuse"  // nothing that it depends on has changed since it was published
	Hold   Plan = "hold"   // the configuration says to keep its last output
	Gone   Plan = "gone"   // it is published, but no longer in the source
	Ignore Plan = "ignore" // it is outside this run: keep its output, and say nothing
)

// State is what became of a folder.
type State string

// The states.
const (
	Changed   State = "changed"
	Unchanged State = "unchanged"
	Failed    State = "failed"
	Held      State = "held"
	Removed   State = "removed"
)

// Folder is one cluster, known by its path, on its way through a run.
type Folder struct {
	Path string `json:"path"`
	// Hub says that the configuration lists it under hub.
	Hub  bool `json:"hub,omitempty"`
	Plan Plan `json:"plan"`
	// Before is its record in the output that the run starts from. It is zero for a new folder.
	Before Record `json:"before,omitzero"`
	// After is what the stages make of it. It lists no object if a stage could not finish.
	After Record `json:"after,omitzero"`

	// Objects pass from stage to stage. Files are their YAML, by file name.
	Objects object.Set        `json:"-"`
	Files   map[string][]byte `json:"-"`
	// Edits are what the Customizations did, in order, so that a finding can point at the one that set a field.
	Edits []Edit `json:"edits,omitempty"`

	// OwnWaves says that the user has set a sync wave, so that slipway has added none.
	OwnWaves bool `json:"ownWaves,omitempty"`

	// Passing are findings on the change itself, which the lock does not keep.
	Passing []finding.Finding `json:"passing,omitempty"`
	// Keep says that the output stays as it was.
	Keep  bool  `json:"keep,omitempty"`
	State State `json:"state,omitempty"`
	// Reason says why a folder is held.
	Reason string `json:"reason,omitempty"`
}

// Edit is an operation of a Customization that was applied.
type Edit struct {
	Object object.ID `json:"object"`
	// Field is a JSON pointer as a finding has it.
	Field string `json:"field"`
	File  string `json:"file"`
	Line  int    `json:"line"`
}

// Report adds findings.
func (f *Folder) Report(findings ...finding.Finding) {
	for _, found := range findings {
		found.Cluster = f.Path
		f.After.Findings = append(f.After.Findings, found)
	}
}

// AllFindings returns the folder's findings for changing in place, those of its links included.
func (f *Folder) AllFindings() []*finding.Finding {
	var all []*finding.Finding
	for _, findings := range [][]finding.Finding{f.After.Findings, f.Passing} {
		for i := range findings {
			all = append(all, &findings[i])
		}
	}
	for i := range f.After.Links {
		all = append(all, &f.After.Links[i].Finding)
	}
	return all
}

// Fail adds findings after which no later stage can work.
func (f *Folder) Fail(findings ...finding.Finding) {
	f.Report(findings...)
	f.Objects, f.Files, f.After.Summary = nil, nil, Summary{}
}

// ForHub reports whether the objects are synced to the hub.
func (f *Folder) ForHub() bool { return f.Hub || len(providers.Clusters(f.Objects)) > 0 }

// Outcome returns the record of what the output holds once the run is over.
func (f *Folder) Outcome() *Record {
	if f.Keep {
		return &f.Before
	}
	return &f.After
}

// Intent returns the record of what the source asks for, as far as that is known, whether or not it will be published.
func (f *Folder) Intent() *Record {
	if f.Plan == Gone || len(f.After.Objects) > 0 {
		return &f.After
	}
	return &f.Before
}
