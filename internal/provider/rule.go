package provider

import (
	"io/fs"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
)

// Scope is what a rule looks at, which determines when it runs.
type Scope int

// The scopes, in the order in which they run.
const (
	Source     Scope = iota // the source files; the step that reads them reports the findings
	AnyFolder               // the objects of one folder
	HubFolder               // the objects of one folder that goes to the hub
	Update                  // an object and its published version
	AllFolders              // the summaries of all folders; check.Fleet reports the findings
	Repo                    // what all folders have in common; a finding names a source file and no folder
)

// Rule is an entry of the rule registry. Its functions are pure, and any of them may be nil.
type Rule struct {
	ID finding.RuleID `json:"id"`
	// Severity is that of the rule's worst findings.
	Severity finding.Severity `json:"severity"`
	// Fixed rules cannot be waived, lowered or skipped.
	Fixed   bool   `json:"fixed"`
	Summary string `json:"summary"`
	// Explanation describes in Markdown why the rule exists, and how to fix what it finds.
	Explanation string `json:"-"`

	Scope Scope `json:"-"`
	// Refused is set if an error of this rule means that the hub would refuse the object.
	Refused bool `json:"-"`

	// Check checks a folder. It may also report findings of a closely related rule.
	Check func(*Folder) []finding.Finding `json:"-"`
	// CrossChecks returns the folder's findings that depend on other folders.
	CrossChecks func(*Folder) []finding.CrossCheck `json:"-"`
	// CheckUpdate compares an object with its published version, converted to the same API version where possible.
	CheckUpdate func(f *Folder, old, o object.Object) []finding.Finding `json:"-"`
}

// Level returns the default severity, and notes if it cannot be changed.
func (r Rule) Level() string {
	if r.Fixed {
		return string(r.Severity) + ", fixed"
	}
	return string(r.Severity)
}

// Explain sets each rule's explanation from the file explain/ID.md.
func Explain(files fs.FS, rules []Rule) []Rule {
	for i := range rules {
		text, _ := fs.ReadFile(files, "explain/"+string(rules[i].ID)+".md") // a test checks that every rule has one
		rules[i].Explanation = string(text)
	}
	return rules
}

// Refused returns an admission-refused finding on a field.
func Refused(o object.Object, path []string, format string, args ...any) finding.Finding {
	return finding.New(finding.AdmissionRefused, format, args...).On(o.ID(), path...)
}

// Immutable returns an immutable-field finding for each of the paths.
func Immutable(o object.Object, hint string, paths ...[]string) []finding.Finding {
	var findings []finding.Finding
	for _, path := range paths {
		f := finding.New(finding.ImmutableField, "%s of %s cannot change: the hub would refuse the update",
			object.Pointer(path...), english.A(o.Kind().Name))
		findings = append(findings, f.On(o.ID(), path...).WithHint("%s", hint))
	}
	return findings
}

// Overwritten returns the warning for a field that a controller and Argo CD would keep changing back.
// what says what the controller does.
func Overwritten(o object.Object, what, hint string, path ...string) []finding.Finding {
	f := finding.Warn(finding.ImmutableField, "%s, and Argo CD would keep undoing that", what)
	return []finding.Finding{f.On(o.ID(), path...).WithHint("%s", hint)}
}
