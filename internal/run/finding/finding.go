// Package finding defines the errors and warnings that slipway reports about a config repo.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
)

// Severity determines whether a finding stops a cluster from being published.
type Severity string

// The severities. Off is only a setting in slipway.yaml.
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
	// Preexisting is set if the base of a review has the finding too. It then does not fail the change.
	Preexisting bool `json:"preexisting,omitempty"`
}

// New returns an error finding.
func New(rule RuleID, format string, args ...any) Finding {
	return Finding{Rule: rule, Severity: Error, Message: fmt.Sprintf(format, args...)}
}

// Warn returns a warning.
func Warn(rule RuleID, format string, args ...any) Finding {
	return New(rule, format, args...).AsWarning()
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

// Of is like On, but takes a reference.
func (f Finding) Of(at object.Reference) Finding { return f.On(at.To, at.Path...) }

// WithHint sets the advice on how to fix the fault.
func (f Finding) WithHint(format string, args ...any) Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// AsWarning lowers the finding to a warning.
func (f Finding) AsWarning() Finding {
	f.Severity = Warning
	return f
}

// IsError reports whether the finding fails the run.
func (f Finding) IsError() bool { return f.Severity == Error && !f.Preexisting }

// HasError reports whether any finding is an error.
func HasError(findings []Finding) bool { return slices.ContainsFunc(findings, Finding.IsError) }

// Identity returns the finding without the fields that change when lines are added above it.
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
