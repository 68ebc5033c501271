package migrate

import (
	"math"
	"slices"
	"strings"
	"time"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamledit"
)

// rule changes the field at from, moves it if to is set, and copies it if also is set. A rule may instead hold nested
// rules for the value at from.
type rule struct {
	from, to, also string
	// do reports whether the field stays.
	do    func(*editor, *yamledit.Entry) bool
	rules []rule
}

func in(path string, rules ...rule) rule { return rule{from: path, rules: rules} }
func move(from, to string) rule          { return rule{from: from, to: to} }
func seconds(from, to string) rule       { return rule{from: from, to: to, do: toSeconds} }
func args(path string) rule              { return rule{from: path, do: toArgs} }

func drop(path, why string) rule {
	return rule{from: path, do: func(e *editor, field *yamledit.Entry) bool {
		if !capi.Zero(field.Value.Value()) {
			e.lossy(field.Line, "%s is dropped: %s", field.Key, why)
		}
		return false
	}}
}

func steps(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' })
}

// editor applies rules to one object, and collects findings.
type editor struct {
	namespace string
	findings  []finding.Finding
}

func (e *editor) lossy(line int, format string, args ...any) {
	e.findings = append(e.findings, finding.Warn(capi.RuleLossy, format, args...).At("", line))
}

func (e *editor) manual(line int, hint, format string, args ...any) {
	e.findings = append(e.findings, finding.New(capi.RuleManual, format, args...).At("", line).WithHint("%s", hint))
}

func (e *editor) apply(n *yamledit.Node, rules []rule) {
	for _, r := range rules {
		path := steps(r.from)
		if field := variableOnPath(n, path, r.rules != nil); field != nil {
			e.manual(field.Line, "write the fields out, with variables for their values",
				"a variable stands for all of %s, whose fields v1beta2 arranges otherwise", field.Key)
		}
		if r.do == nil && r.to == "" {
			for _, inner := range valuesAt(n, path) {
				e.apply(inner, r.rules)
			}
		} else if field := n.Entry(path...); field != nil {
			e.applyTo(n, field, r)
		}
	}
}

// variableOnPath returns a variable that replaces a parent of the field or, if itself is set, the field.
func variableOnPath(n *yamledit.Node, path []string, itself bool) *yamledit.Entry {
	for i := 1; i < len(path) || itself && i == len(path); i++ {
		if field := n.Entry(path[:i]...); field != nil && isVariable(field.Value.Text()) {
			return field
		}
	}
	return nil
}

// valuesAt returns the values at a path. In a path with no indices, a map stands for each item of a list.
func valuesAt(n *yamledit.Node, path []string) (found []*yamledit.Node) {
	switch {
	case n == nil:
		return nil
	case len(path) == 0:
		return []*yamledit.Node{n}
	case path[0] != "*":
		return valuesAt(n.At(path[0]), path[1:])
	case !n.IsList():
		return valuesAt(n, path[1:])
	}
	for _, item := range n.Entries() {
		found = append(found, valuesAt(item.Value, path[1:])...)
	}
	return found
}

func (e *editor) applyTo(n *yamledit.Node, field *yamledit.Entry, r rule) {
	from := steps(r.from)
	if r.do != nil && !r.do(e, field) {
		n.At(from[:len(from)-1]...).Remove(field)
		return
	}
	if r.to != "" && n.Move(from, steps(r.to)) == nil {
		e.manual(field.Line, "keep one of the two", "%s is %s in v1beta2, which is there too", r.from, r.to)
	}
	if r.also != "" {
		n.Put(yamledit.Field("", yamledit.New(field.Value.Value())), steps(r.also)...)
	}
}

func toSeconds(e *editor, field *yamledit.Entry) bool {
	if field.Value.Value() == nil {
		return true
	}
	duration, err := time.ParseDuration(field.Value.Text())
	if err != nil {
		e.manual(field.Line,
			"v1beta2 takes a whole number of seconds: write the duration out, or migrate the field and its variable by hand",
			"%s is not a duration that can be converted to seconds", field.Key)
		return true
	}
	whole := min(int64(duration/time.Second), math.MaxInt32)
	if time.Duration(whole)*time.Second != duration {
		e.lossy(field.Line, "%s of %s becomes %d s%s", field.Key, duration, whole,
			map[bool]string{true: ", which can mean no limit at all"}[whole == 0])
	}
	field.Value = yamledit.New(whole)
	return true
}

func toArgs(e *editor, field *yamledit.Entry) bool {
	if field.Value.IsMap() && field.Value.Entry("<<") != nil {
		field.Value = yamledit.New(field.Value.Value()) // a list cannot merge
	}
	if field.Value.IsMap() {
		field.Value.ToList("name", "value")
	} else if isVariable(field.Value.Text()) {
		e.manual(field.Line, "give the variable a list of name and value, sorted by name",
			"a variable stands for %s, which is a list in v1beta2", field.Key)
	}
	return true
}

func toGroup(e *editor, field *yamledit.Entry) bool {
	if text := field.Value.Text(); isVariable(text) {
		e.manual(field.Line, "replace it by apiGroup, with no version", "a variable stands for the apiVersion of a reference")
	} else if text != "" {
		field.SetText(object.GroupOf(text))
	}
	return true
}

func dropNamespace(e *editor, field *yamledit.Entry) bool {
	if text := field.Value.Text(); text != "" && text != e.namespace {
		e.lossy(field.Line, "the reference's namespace %s is dropped: in v1beta2 it is always to the object's own", text)
	}
	return false
}

// reshapes reports whether any rule acts on something below a path.
func reshapes(rules []rule, path []string) bool {
	return slices.ContainsFunc(rules, func(r rule) bool {
		from := steps(r.from)
		for i := range min(len(from), len(path)) {
			if from[i] != path[i] && from[i] != "*" {
				return false
			}
		}
		return len(from) > len(path) || r.do != nil && len(from) == len(path) || reshapes(r.rules, path[len(from):])
	})
}

func pathText(path []string) string { return strings.Join(path, ".") }
