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

// Fault is one thing to mend, with all the clusters that show it.
type Fault struct {
	finding.Finding
	Clusters []string
}

// Faults folds the findings that differ only in their cluster, and puts new errors first.
func Faults(findings []finding.Finding) []Fault {
	var faults []Fault
	index := map[finding.Finding]int{}
	for _, f := range findings {
		key := f
		key.Cluster, key.Object, key.Hint = "", object.ID{}, strings.ReplaceAll(f.Hint, waiverOf(f), "")
		i, seen := index[key]
		if !seen {
			i, index[key], faults = len(faults), len(faults), append(faults, Fault{Finding: f})
		}
		fault := &faults[i]
		if fault.Object != f.Object {
			fault.Object = object.ID{}
		}
		if n := len(fault.Clusters); f.Cluster != "" && (n == 0 || fault.Clusters[n-1] != f.Cluster) {
			fault.Clusters = append(fault.Clusters, f.Cluster)
		}
	}
	for i, f := range faults {
		if len(f.Clusters) > 1 && strings.Contains(f.Hint, waiverOf(f.Finding)) {
			faults[i].Hint += "\nand likewise for each of the other clusters, or with a glob as the cluster"
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(strconv.FormatBool(a.Preexisting), strconv.FormatBool(b.Preexisting)), cmp.Compare(a.Severity, b.Severity))
	})
	return faults
}

// waiverOf returns the one part of a hint that names the cluster.
func waiverOf(f finding.Finding) string { return finding.Waiver(f.Rule, f.Cluster, f.Field) }

// Place returns file:line, the file alone, or nothing.
func (f Fault) Place() string {
	if f.Line > 0 {
		return f.File + ":" + strconv.Itoa(f.Line)
	}
	return f.File
}

// Scope says in which clusters the fault is, and on which object if the message does not.
func (f Fault) Scope() string {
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

// Label returns the severity, and says so if the fault is older than the change.
func (f Fault) Label() string {
	if f.Preexisting {
		return "existing " + string(f.Severity)
	}
	return string(f.Severity)
}

// Findings returns the text for findings, one fault that many clusters share printed once.
func Findings(findings []finding.Finding, style style.Style) string {
	var out strings.Builder
	for _, f := range Faults(findings) {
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

// Tally counts the faults, as in "1 error, 2 warnings".
func Tally(findings []finding.Finding) string {
	count := map[string]int{}
	for _, f := range Faults(findings) {
		count[f.Label()]++
	}
	text := english.Count(count["error"], "error") + ", " + english.Count(count["warning"], "warning")
	if old := count["existing error"] + count["existing warning"]; old > 0 {
		text += fmt.Sprintf(", and %d that the base has too", old)
	}
	return text
}
