package vendoring

import (
	"fmt"
	"strings"

	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

// Summary returns a line for each copy that changed, and one that says what to do next.
func (r Result) Summary() string {
	var text strings.Builder
	changed, kept := 0, 0
	for _, c := range r.Inputs {
		if c.Action != Removed {
			kept++
		}
		if c.Action == Unchanged {
			continue
		}
		changed++
		pin := c.Pin()
		if c.Was != "" {
			pin = c.Was + " -> " + pin
		}
		what := fmt.Sprintf("%s (%s)", c.Input, pin)
		if c.Digest == "" {
			what = c.Path + ", a copy that the index does not list"
		}
		fmt.Fprintln(&text, escape.Line(fmt.Sprintf("%-8s  %s", c.Action, what)))
		if c.Kept != "" {
			fmt.Fprintf(&text, "%-8s  any edits to it in %s, which Git ignores\n", "kept", c.Kept)
		}
	}
	inputs := english.Count(kept, "input")
	switch failed := finding.HasError(r.Findings); {
	case failed && changed == 0:
		text.WriteString("Nothing was changed.\n")
	case failed:
		fmt.Fprintf(&text, "%s vendored. Fix the errors, and run `slipway vendor` again.\n", inputs)
	case changed > 0:
		fmt.Fprintf(&text, "%s vendored. Commit %s/.\n", inputs, vendored.Dir)
	case kept > 0:
		fmt.Fprintf(&text, "%s vendored, and nothing to change.\n", inputs)
	default:
		text.WriteString("No folder reaches a remote input.\n")
	}
	return text.String()
}
