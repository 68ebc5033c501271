package fleet

import (
	"slices"
	"strings"
	"time"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/run/rollout"
)

// Run is one pass over a config repo.
type Run struct {
	// Source is zero for a working tree.
	Source Commit `json:"source,omitzero"`
	// Base is the commit that a review compares with.
	Base string `json:"base,omitempty"`
	// Assumed is set if no rendered branch was found, so that the render of Base stands in for it.
	Assumed bool `json:"assumed,omitempty"`
	// Version is slipway's. Settings is a fingerprint of it and of the schemas and the installer sample, on which every folder depends.
	Version  string `json:"version"`
	Settings string `json:"settings"`
	// Globs selected the folders. Override is set if they came from the command line.
	Globs    []string `json:"globs"`
	Override bool     `json:"override,omitempty"`
	// Guarded is set if the run starts from output that is, or represents, what the hub has.
	// Only then do holds and the rules on changes apply.
	Guarded    bool `json:"guarded,omitempty"`
	SkipChecks bool `json:"skipChecks,omitempty"`
	// Halted is set if an error in the repo as a whole keeps every folder as it was.
	Halted bool `json:"halted,omitempty"`

	// Folders are sorted by path.
	Folders []*Folder `json:"folders"`
	// LedgerBefore is that of the output that the run starts from.
	LedgerBefore Ledger `json:"ledgerBefore,omitzero"`
	Ledger       Ledger `json:"ledger,omitzero"`
	Intent       Intent `json:"intent,omitzero"`
	// Rollout is at first as the lock has it.
	Rollout rollout.State `json:"rollout,omitzero"`
	// Observed is set if a controller has supplied what the hub shows. Time is when the run was planned.
	Observed  bool              `json:"observed,omitempty"`
	Time      time.Time         `json:"time,omitzero"`
	Promotion rollout.Promotion `json:"promotion,omitzero"`
	// Names are the published Applications that a new folder may inherit or must avoid.
	Names []Name `json:"names,omitempty"`
	// Effects are those on folders that left the source before this run.
	Effects []review.Effect `json:"effects,omitempty"`
	// Findings are at first those of the repo as a whole. check.Fleet adds those of the folders.
	Findings []finding.Finding `json:"findings,omitempty"`

	// Published is the commit that the run made, if any.
	Published string `json:"published,omitempty"`
	// SupersededBy is a newer source commit that the branch holds already.
	SupersededBy string `json:"supersededBy,omitempty"`
}

// Commit is a commit of the config repo.
type Commit struct {
	SHA     string    `json:"sha"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date"`
	Message string    `json:"message"`
	// Branch is the source branch: the one that the commit was read from, or else that of the last publish.
	Branch string `json:"branch,omitempty"`
}

// SortFolders sorts the folders by path.
func (r *Run) SortFolders() {
	slices.SortFunc(r.Folders, func(a, b *Folder) int { return strings.Compare(a.Path, b.Path) })
}

// Planned returns the folders with a plan.
func (r *Run) Planned(plan Plan) []*Folder {
	var folders []*Folder
	for _, f := range r.Folders {
		if f.Plan == plan {
			folders = append(folders, f)
		}
	}
	return folders
}

// Partial reports whether there is a part of the fleet of which the run knows nothing.
func (r *Run) Partial() bool {
	return r.Override || slices.ContainsFunc(r.Folders, func(f *Folder) bool { return len(f.Desired().Objects) == 0 && f.Plan != Gone })
}

// Paths returns the paths of the folders in a state.
func (r *Run) Paths(state State) []string {
	var paths []string
	for _, f := range r.Folders {
		if f.State == state {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// FoldersWith returns the paths of the folders that provide any of the facts.
func (r *Run) FoldersWith(facts ...object.ID) []string {
	var paths []string
	for _, f := range r.Folders {
		if slices.ContainsFunc(f.Desired().Provides, func(id object.ID) bool { return slices.Contains(facts, id) }) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Folder returns the folder at a path, or nil.
func (r *Run) Folder(path string) *Folder {
	i, found := slices.BinarySearchFunc(r.Folders, path, func(f *Folder, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return nil
	}
	return r.Folders[i]
}

// Clone returns a copy of a checked run whose states and findings can change apart from the run's.
func (r *Run) Clone() *Run {
	clone := *r
	clone.Findings, clone.Folders = slices.Clone(r.Findings), make([]*Folder, len(r.Folders))
	for i, f := range r.Folders {
		clone.Folders[i] = new(*f)
	}
	return &clone
}

// Decide returns the rollout's decision on these clusters of the run.
func (r *Run) Decide(clusters []rollout.Cluster) rollout.Decision {
	return rollout.Decide(rollout.Input{State: r.Rollout, Clusters: clusters, Hub: r.Observed, Now: r.Time, Promotion: r.Promotion})
}
