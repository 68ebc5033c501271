package report

import (
	"fmt"
	"strings"

	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

// Checked returns the last lines of `check`.
func Checked(r Result) string {
	return fmt.Sprintf("%sChecked %s: %s.%s\n", caveats(r), english.Count(len(r.Clusters), "folder"),
		Tally(r.Findings), stillFailing(r)+assumed(r))
}

// NotChecked returns a summary of the unchecked kinds, or "" if there are none.
func NotChecked(r Result) string {
	if len(r.NotChecked) == 0 {
		return ""
	}
	return "Not checked: " + escape.Line(english.List(r.NotChecked)) + ". `slipway schemas pull` gets a kind's schema.\n"
}

// Rendered returns the last lines of `render`.
func Rendered(r Result, dir string) string {
	return fmt.Sprintf("%sRendered to %s: %s.\n", caveats(r)+listFolders(r), escape.Line(dir), counts(r))
}

// Published returns the last lines of `publish`.
func Published(r Result, branch string, dryRun bool) string {
	var summary string
	switch {
	case r.SupersededBy != "":
		return fmt.Sprintf("Not published: %s holds the newer source %.7s already. To go back to %.7s, %s.\n",
			branch, r.SupersededBy, r.Source, advice.Rollback)
	case dryRun:
		summary = fmt.Sprintf("Dry run of source %.7s for %s", r.Source, branch)
	case r.Published == "":
		summary = fmt.Sprintf("Nothing to publish to %s from source %.7s", branch, r.Source)
	default:
		summary = fmt.Sprintf("Published %.7s to %s from source %.7s", r.Published, branch, r.Source)
	}
	var next string
	if r.NextRing != "" {
		next = "To let the next clusters go, once those before them are healthy: slipway publish --promote " + r.NextRing + "\n"
	}
	return fmt.Sprintf("%s%s: %s.\n", caveats(r)+listFolders(r)+notes(r)+next, summary, counts(r))
}

func allStates() []fleet.State {
	return []fleet.State{fleet.Changed, fleet.Removed, fleet.Failed, fleet.Waiting, fleet.Held, fleet.Skipped, fleet.Unchanged}
}

// listFolders lists the first folders in each state but unchanged.
func listFolders(r Result) string {
	const listed = 10
	var out strings.Builder
	for _, state := range allStates() {
		n := 0
		for _, c := range r.Clusters {
			if c.State != state || state == fleet.Unchanged {
				continue
			}
			n++
			if n <= listed {
				fmt.Fprintf(&out, "  %-8s %s\n", state, escape.Line(c.describe()))
			}
		}
		if n > listed {
			fmt.Fprintf(&out, "  %-8s and %d more\n", state, n-listed)
		}
	}
	return out.String()
}

func (c Cluster) describe() string {
	name := c.Path
	if c.Ring != "" {
		name += " (" + c.Ring + ")"
	}
	return strings.TrimSuffix(name+": "+c.Reason, ": ")
}

func counts(r Result) string {
	var parts []string
	for _, state := range allStates() {
		if n := r.Count(state); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, state))
		}
	}
	if len(parts) == 0 {
		parts = []string{"no folders"}
	}
	if len(r.Findings) == 0 {
		return strings.Join(parts, ", ")
	}
	return strings.Join(parts, ", ") + "; " + Tally(r.Findings)
}

func notes(r Result) string {
	var out strings.Builder
	for _, note := range r.Notes {
		fmt.Fprintf(&out, "  %-8s %s\n", "note", escape.Line(note))
	}
	return out.String()
}
