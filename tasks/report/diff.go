package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/text/style"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Reviewed is the output of `diff -o json`.
type Reviewed struct {
	Result
	review.Diff
}

// Diff returns the text of a change: its effects, worst first, then its fields, then the findings.
func Diff(r Reviewed, style style.Style) string {
	var out strings.Builder
	if len(r.Effects) > 0 {
		out.WriteString(style.Bold("Effects") + "\n")
		for _, e := range r.Effects {
			text := escape.Line(e.Text)
			if e.Kind.Rank() <= review.Refused.Rank() {
				text = style.Red(text)
			} else if e.Kind.Rank() <= review.Stale.Rank() {
				text = style.Yellow(text)
			}
			fmt.Fprintf(&out, "  %s\n      %s\n", text, style.Dim(escape.Line(effectScope(e))))
		}
		out.WriteByte('\n')
	}
	if steps := planSteps(r.Rollout); len(steps) > 0 {
		out.WriteString(style.Bold("Rollout") + "\n")
		for _, s := range steps {
			fmt.Fprintf(&out, "  %s\n      %s\n", escape.Line(s.Text), style.Dim(escape.Line("in "+scope(s.Clusters))))
		}
		out.WriteByte('\n')
	}
	for _, c := range r.Changes {
		title, where := escape.Line(changeTitle(c)), escape.Line(scope(c.Clusters))
		fmt.Fprintf(&out, "%s %s\n%s\n", style.Bold(title), style.Dim("in "+where), Unified(changeBody(c), style))
	}
	return out.String() + Findings(r.Findings, style) + NotChecked(r.Result) +
		notSynced(r.unsyncedChanges(), escape.Line) + diffSummary(r) + "\n"
}

// planSteps returns the steps in the order in which they happen, each with its whole text.
func planSteps(p *review.Plan) []review.Step {
	if p == nil {
		return nil
	}
	steps := slices.Concat(p.Unpaced, p.Rings)
	for i, s := range steps {
		steps[i].Text = "at once, paced by no ring: " + s.Text
		if s.Ring != "" {
			steps[i].Text = "ring " + s.Ring + " " + s.Text
		}
	}
	return steps
}

func effectScope(e review.Effect) string {
	if e.Machines == 0 {
		return "in " + scope(e.Clusters)
	}
	return english.Count(int(e.Machines), "machine") + " in " + scope(e.Clusters)
}

func changeTitle(c review.Change) string {
	if c.Action == review.Changed && len(c.Fields) == 0 {
		return c.Object + " reformatted"
	}
	return c.Object + " " + string(c.Action)
}

// changeBody returns lines that start with -, + or a space.
func changeBody(c review.Change) string {
	var out strings.Builder
	for _, f := range c.Fields {
		if f.Before != nil && f.After != nil && strings.Contains(*f.Before, "\n") && strings.Contains(*f.After, "\n") {
			out.WriteString("  " + f.Path + ":\n" + lineDiff(*f.Before, *f.After))
			continue
		}
		out.WriteString(side("-", f.Path, f.Before) + side("+", f.Path, f.After))
	}
	return out.String()
}

func side(sign, path string, value *string) string {
	switch {
	case value == nil:
		return ""
	case path == "":
		return sign + " " + strings.ReplaceAll(*value, "\n", "\n"+sign+" ") + "\n"
	case strings.Contains(*value, "\n") || strings.HasPrefix(*value, "- ") || isMap(*value):
		return sign + " " + escape.Line(path) + ":" + strings.ReplaceAll("\n"+*value, "\n", "\n"+sign+"   ") + "\n"
	default:
		return sign + " " + escape.Line(path) + ": " + *value + "\n"
	}
}

func isMap(value string) bool {
	_, ok := yamltext.Embedded([]byte(value))
	return ok && value != "{}"
}

func lineDiff(before, after string) string {
	var out strings.Builder
	const header = 2
	lines := strings.Split(strings.TrimSuffix(udiff.Unified("a", "b", before+"\n", after+"\n"), "\n"), "\n")
	for _, line := range lines[min(header, len(lines)):] {
		if strings.HasPrefix(line, "@@") {
			line = " …"
		}
		out.WriteString(line[:1] + "   " + line[1:] + "\n")
	}
	return out.String()
}

func diffSummary(r Reviewed) string {
	changed := map[string]bool{}
	for _, c := range r.Changes {
		for _, path := range c.Clusters {
			changed[path] = true
		}
	}
	var summary string
	switch {
	case len(changed) > 0:
		summary = "Objects change in " + english.Count(len(changed), "folder")
	case r.Assumed && slices.ContainsFunc(r.Effects, func(e review.Effect) bool { return e.Kind == review.Unknown }):
		summary = "What changes is not known"
	case len(r.Effects)+len(planSteps(r.Rollout)) > 0:
		summary = "Only the configuration changes"
	default:
		summary = "No object changes"
	}
	for _, state := range []fleet.State{fleet.Failed, fleet.Held, fleet.Skipped} {
		if n := r.Count(state); n > 0 {
			summary += fmt.Sprintf(", %d %s", n, state)
		}
	}
	return fmt.Sprintf("%s, against %.7s: %s.%s", summary, r.Base, Tally(r.Findings), stillFailing(r.Result)+assumed(r.Result))
}

// assumed returns a note that a review had no rendered branch to start from.
func assumed(r Result) string {
	if !r.Assumed {
		return ""
	}
	return " No rendered branch was found, so the base's render stands in for it."
}

// stillFailing returns a note that an existing error, which does not fail the change, still fails the publish. It names
// no folder, because Markdown does not escape it.
func stillFailing(r Result) string {
	failing := map[string]bool{}
	for _, f := range r.Findings {
		if f.Preexisting && f.Severity == finding.Error && f.Cluster != "" {
			failing[f.Cluster] = true
		}
	}
	if len(failing) == 0 {
		return ""
	}
	return " " + english.Count(len(failing), "folder") + " with an existing error would still not be published."
}
