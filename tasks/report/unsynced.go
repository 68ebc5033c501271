package report

import (
	"slices"

	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

const noApplication = "A folder with no cluster object gets no Application in Argo CD. To sync it, list it under hub in slipway.yaml."

func whyNotSynced(f *fleet.Folder) string {
	if len(f.After.Objects) == 0 || f.After.App != "" {
		return ""
	}
	return noApplication
}

// unsynced returns the paths of the folders that get no Application.
func (r Result) unsynced() (paths []string) {
	for _, c := range r.Clusters {
		if c.NotSynced != "" {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// unsyncedChanges returns those of them that the change affects.
func (r Reviewed) unsyncedChanges() []string {
	return slices.DeleteFunc(r.unsynced(), func(path string) bool {
		return !slices.ContainsFunc(r.Changes, func(c review.Change) bool { return slices.Contains(c.Clusters, path) })
	})
}

// notSynced returns a line about folders that get no Application, or "" if there are none. quote makes their paths safe.
func notSynced(paths []string, quote func(string) string) string {
	if len(paths) == 0 {
		return ""
	}
	return "Not synced: " + quote(english.List(paths)) + ". " + noApplication + "\n"
}

// caveats returns the lines on what a run has not checked, and on what Argo CD will not sync.
func caveats(r Result) string { return NotChecked(r) + notSynced(r.unsynced(), escape.Line) }
