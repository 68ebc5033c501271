// Package finding holds what slipway reports about a config repo, the catalog of rules, and the repo's policy on them.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
)

// Severity reports whether a finding stops a cluster from being published.
type Severity string

// The severities. No finding is Off: it is a setting.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Off     Severity = "off"
)

// Finding is one fault. Its message holds no secret value. Where it can, it also leaves out
// the cluster's name, so that a fault that many clusters share reads the same and is printed once.
type Finding struct {
	Rule     RuleID   `json:"rule"`
	Severity Severity `json:"severity"`
	// Cluster is the folder's path, and empty for a fault of the repo as a whole.
	Cluster string `json:"cluster,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Object is the rendered object at fault, and Field a JSON pointer into it.
	// The pointer may go on into YAML that a Secret or ConfigMap holds.
	Object object.ID `json:"object,omitzero"`
	Field  string    `json:"field,omitempty"`
	// Preexisting says that the base of a review has the finding too, so that it does not fail the change.
	Preexisting bool `json:"preexisting,omitempty"`
}

// New makes a finding with the rule's default severity.
func New(rule RuleID, format string, args ...any) Finding {
	info, _ := Lookup(rule)
	return Finding{Rule: rule, Severity: info.Severity, Message: fmt.Sprintf(format, args...)}
}

// At sets the source file and line.
func (f Finding) At(file string, line int) Finding {
	f.File, f.Line = file, line
	return f
}

// On sets the object, and the path of the field in it.
func (f Finding) On(id object.ID, path ...string) Finding {
	f.Object, f.Field = id, object.Pointer(path...)
	return f
}

// Of is On for a reference.
func (f Finding) Of(at object.Reference) Finding { return f.On(at.To, at.Path...) }

// WithHint says what to do.
func (f Finding) WithHint(format string, args ...any) Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// AsWarning is for the milder cases of a rule that is otherwise an error.
func (f Finding) AsWarning() Finding {
	f.Severity = Warning
	return f
}

// IsError reports whether the finding fails the run.
func (f Finding) IsError() bool { return f.Severity == Error && !f.Preexisting }

// HasError reports whether any finding is an error.
func HasError(findings []Finding) bool { return slices.ContainsFunc(findings, Finding.IsError) }

// Identity is what stays the same about a finding while lines are added above it.
func (f Finding) Identity() Finding {
	f.Line, f.Hint, f.Preexisting = 0, "", false
	return f
}

// Sorted orders findings by cluster, then errors first, then by place, and drops repeats.
func Sorted(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Severity, b.Severity),
			strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule),
			a.Object.Compare(b.Object), strings.Compare(a.Field, b.Field), strings.Compare(a.Message, b.Message),
			strings.Compare(a.Hint, b.Hint))
	})
	return slices.Compact(findings)
}
