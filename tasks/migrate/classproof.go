package migrate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/yaml/yamledit"
)

// verifyClass applies a class's old and new patches to its templates, with each condition on and off and with variables
// as unknowns. It describes how the new result differs from the converted old one, or returns "".
func verifyClass(old, migrated object.Object, find lookup, m *masks) string {
	now := slotsOf(migrated)
	for i, s := range slotsOf(old) {
		conditions, patched := conditionsOn(old, s)
		template := find(s.ref)
		if i >= len(now) || !capi.Old(s.ref) || capi.Old(now[i].ref) || !patched {
			continue
		} else if !capi.Old(template) {
			return fmt.Sprintf("the %s %s is not among the files at v1beta1, so its patches cannot be proven",
				s.ref.Kind().Name, s.ref.String("name"))
		}
		proven, after := false, rewritten(template)
		for _, on := range combinations(conditions) {
			was, err := applyClass(old, s, template, on, m)
			if err != nil {
				continue // it does not work today either
			}
			is, err := applyClass(migrated, now[i], after, on, m)
			var path []string
			if err == nil {
				path, err = firstMismatch(was, is)
			}
			if proven = true; err != nil {
				return fmt.Sprintf("once migrated, the patches of %s would fail: %v", s.ref.String("name"), err)
			} else if path != nil {
				return fmt.Sprintf("once migrated, the patches would give %s of %s another value", pathText(path), s.ref.String("name"))
			}
		}
		if !proven {
			return fmt.Sprintf("the patches of %s do not apply to it, so they cannot be proven", s.ref.String("name"))
		}
	}
	return ""
}

func conditionsOn(class object.Object, s slot) (conditions []string, patched bool) {
	for _, p := range class.Maps("spec", "patches") {
		if slices.ContainsFunc(p.Maps("definitions"), func(d object.Object) bool { return s.selectedBy(d.Map("selector")) }) {
			patched = true
			if p.String("enabledIf") != "" && !slices.Contains(conditions, p.String("enabledIf")) {
				conditions = append(conditions, p.String("enabledIf"))
			}
		}
	}
	return conditions, patched
}

// combinations returns every way to enable up to eight conditions. For more, it returns none, all, each one and each
// pair.
func combinations(conditions []string) (all []map[string]bool) {
	with := func(on func(i int) bool) {
		set := map[string]bool{"": true}
		for i, condition := range conditions {
			set[condition] = on(i)
		}
		all = append(all, set)
	}
	if len(conditions) <= 8 {
		for mask := range 1 << len(conditions) {
			with(func(i int) bool { return mask>>i&1 == 1 })
		}
		return all
	}
	with(func(int) bool { return false })
	with(func(int) bool { return true })
	for a := range conditions {
		for b := range a + 1 {
			with(func(i int) bool { return i == a || i == b })
		}
	}
	return all
}

func applyClass(class object.Object, s slot, template object.Object, on map[string]bool, m *masks) (object.Object, error) {
	o := object.Object(object.Clone(map[string]any(template)).(map[string]any))
	for _, p := range class.Maps("spec", "patches") {
		for _, d := range p.Maps("definitions") {
			for i := 0; on[p.String("enabledIf")] && s.selectedBy(d.Map("selector")) && i < len(d.List("jsonPatches")); i++ {
				item := d.Maps("jsonPatches")[i]
				// At v1beta1, the hub gave a control plane's template a strategy.
				path := []string{"spec", "template", "spec", "rolloutStrategy"}
				if strings.HasPrefix(item.String("path"), object.Pointer(path...)+"/") && o.Get(path...) == nil {
					o.Set(map[string]any{"type": "RollingUpdate", "rollingUpdate": map[string]any{}}, path...)
				}
				patched, failure := patch.Apply(map[string]any(o),
					[]patch.Op{{Op: item.String("op"), Path: item.String("path"), Value: symbolic(item, on, m)}}, limit.OtherOutput)
				if failure != nil {
					return nil, failure
				}
				o = object.Clone(patched).(map[string]any)
			}
		}
	}
	return o, nil
}

var (
	control = regexp.MustCompile(`^\{\{- (if|else if|else|end) ?(.*) \}\}$|^\{\{- (else|end) \}\}$`)
	toJSON  = regexp.MustCompile(`\{\{ (\.\S+|index \. [^|{}]+) \| toJson \}\}`)
)

// symbolic returns an operation's value, with a placeholder for each value that only a Cluster provides.
func symbolic(op object.Object, on map[string]bool, m *masks) any {
	text := op.String("valueFrom", "template")
	if name := op.String("valueFrom", "variable"); name != "" {
		text = variableAction(name, "")
	} else if text == "" {
		return op["value"]
	}
	text = toJSON.ReplaceAllString(text, "{{ $1 }}")
	if strings.HasSuffix(op.String("path"), "xtraArgs") || strings.Contains(text, "xtraArgs:\n") {
		text = resolveConditions(text, on)
	}
	parsed, parseErr := yamledit.Parse([]byte(m.hide(action, text)))
	if parseErr != nil || len(parsed.Docs) != 1 {
		return m.hide(regexp.MustCompile(`(?s).+`), text) // it is the same unknown on both sides, or the proof fails
	}
	return parsed.Docs[0].Root.Value()
}

// resolveConditions evaluates the conditions that wholeList writes, given the enabled patches. Other text is unchanged.
func resolveConditions(text string, on map[string]bool) string {
	var out strings.Builder
	showing, taken := true, false
	for line := range strings.Lines(text) {
		match := control.FindStringSubmatch(strings.TrimSpace(line))
		if match == nil {
			if showing {
				out.WriteString(line)
			}
			continue
		}
		switch keyword := match[1] + match[3]; keyword {
		case "end":
			showing, taken = true, false
		case "else":
			showing = !taken
		default:
			conditions := slices.Collect(maps.Keys(on))
			i := slices.IndexFunc(conditions, func(c string) bool { return c != "" && match[2] != "" && conditionOf(c) == match[2] })
			if i < 0 {
				return text
			}
			showing = !taken && on[conditions[i]]
			taken = taken || showing
		}
	}
	return out.String()
}
