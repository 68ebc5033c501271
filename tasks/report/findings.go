package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/text/style"
)

// group is one finding, with all the clusters that have it.
type group struct {
	finding.Finding
	Clusters []string
}

// groupFindings merges the findings that differ only in their cluster, and puts new errors first.
func groupFindings(findings []finding.Finding) []group {
	var groups []group
	index := map[finding.Finding]int{}
	for _, f := range findings {
		key := f
		key.Cluster, key.Object, key.Hint = "", object.ID{}, strings.ReplaceAll(f.Hint, waiverOf(f), "")
		i, seen := index[key]
		if !seen {
			i = len(groups)
			index[key] = i
			groups = append(groups, group{Finding: f})
		}
		g := &groups[i]
		if g.Object != f.Object {
			g.Object = object.ID{}
		}
		if n := len(g.Clusters); f.Cluster != "" && (n == 0 || g.Clusters[n-1] != f.Cluster) {
			g.Clusters = append(g.Clusters, f.Cluster)
		}
	}
	for i, f := range groups {
		if len(f.Clusters) > 1 && strings.Contains(f.Hint, waiverOf(f.Finding)) {
			groups[i].Hint += "\nand likewise for each of the other clusters, or with a glob as the cluster"
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		newFirst := cmp.Compare(strconv.FormatBool(a.Preexisting), strconv.FormatBool(b.Preexisting))
		return cmp.Or(newFirst, cmp.Compare(a.Severity, b.Severity))
	})
	return groups
}

// waiverOf returns the one part of a hint that names the cluster.
func waiverOf(f finding.Finding) string { return finding.Waiver(f.Rule, f.Cluster, f.Field) }

// Place returns file:line, the file alone, or "".
func (f group) Place() string {
	if f.Line > 0 {
		return f.File + ":" + strconv.Itoa(f.Line)
	}
	return f.File
}

// Scope returns the clusters, and the object unless the message names it.
func (f group) Scope() string {
	if f.Object != (object.ID{}) && !strings.Contains(f.Message, f.Object.String()) {
		return scope(f.Clusters) + ", " + f.Object.String()
	}
	return scope(f.Clusters)
}

func scope(clusters []string) string {
	if len(clusters) == 1 {
		return clusters[0]
	}
	return fmt.Sprintf("%d clusters: %s", len(clusters), english.List(clusters))
}

// Label returns the severity, marked as existing if the finding predates the change.
func (f group) Label() string {
	if f.Preexisting {
		return "existing " + string(f.Severity)
	}
	return string(f.Severity)
}

// Findings formats findings as text. A finding that many clusters share is printed once.
func Findings(findings []finding.Finding, style style.Style) string {
	var out strings.Builder
	for _, f := range groupFindings(findings) {
		label := style.Yellow(f.Label())
		if f.IsError() {
			label = style.Red(f.Label())
		}
		if place := f.Place(); place != "" {
			out.WriteString(style.Bold(escape.Line(place)) + ": ")
		}
		fmt.Fprintf(&out, "%s: %s %s\n", label, escape.Line(f.Message), style.Dim("["+string(f.Rule)+"]"))
		if len(f.Clusters) > 0 {
			fmt.Fprintf(&out, "    in %s\n", escape.Line(f.Scope()))
		}
		prefix := "hint: "
		for line := range strings.Lines(f.Hint) {
			fmt.Fprintf(&out, "    %s%s\n", prefix, escape.Line(strings.TrimSuffix(line, "\n")))
			prefix = "      "
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// Tally counts the distinct findings, as in "1 error, 2 warnings".
func Tally(findings []finding.Finding) string {
	count := map[string]int{}
	for _, f := range groupFindings(findings) {
		count[f.Label()]++
	}
	text := english.Count(count["error"], "error") + ", " + english.Count(count["warning"], "warning")
	if old := count["existing error"] + count["existing warning"]; old > 0 {
		text += fmt.Sprintf(", and %d that the base has too", old)
	}
	return text
}
