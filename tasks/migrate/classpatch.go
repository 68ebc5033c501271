package migrate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// classEditor rewrites a class's patches in order. A class patch can add only at the start or end of a list, and may be
// disabled.
type classEditor struct {
	*editor
	masks *masks
	// lists holds, by slot and path, the arguments that may be in a list so far. made holds what a patch may have added.
	lists map[string][]argument
	made  []string
}

// argument is a kubeadm argument, with its value as template text and the enabledIf of the patch that sets it.
type argument struct{ name, value, enabledIf string }

func (c *classEditor) definition(ops *yamledit.Node, kind, enabledIf string, slots []slot, find lookup) {
	var targets []object.Object
	for _, s := range slots {
		targets = append(targets, rewritten(find(s.ref)))
		if find(s.ref) == nil {
			c.manual(ops.Line(), "migrate the class together with its templates",
				"the %s %s is not among the files, or not just once, so its patches cannot be proven", kind, s.ref.String("name"))
			return
		}
	}
	for _, item := range ops.Entries() {
		n, path := item.Value, object.Steps(item.Value.At("path").Text())
		to := place(kind, path, yamledit.Field("", yamledit.New("1s")), true)
		switch {
		case to.path == nil:
			c.lossy(item.Line, "the patch of %s is dropped with its field", object.Pointer(path...))
			ops.Remove(item)
		case to.arg != "" && n.At("op").Text() != "remove" && len(slots) > 0:
			c.argument(n, to, enabledIf, slots, targets)
		case to.arg != "":
			c.manual(item.Line, "a class cannot pick an item of a list: set the whole list instead",
				"no patch of v1beta2 can remove the argument %s", to.arg)
		default:
			c.moveValue(n, kind, path)
			c.write(n, to.path, targets, slots)
		}
	}
}

// editValue calls edit on an operation's value, or on its template parsed as YAML. It reports whether it could.
func (c *classEditor) editValue(op *yamledit.Node, edit func(*yamledit.Entry)) bool {
	if value := op.Entry("value"); value != nil {
		edit(value)
		return true
	}
	template := op.Entry("valueFrom", "template")
	if template == nil {
		return false
	}
	text, parseErr := yamledit.Parse([]byte(c.masks.hide(action, template.Value.Text())))
	if parseErr != nil || len(text.Docs) != 1 {
		return false
	}
	field := yamledit.Field("", text.Docs[0].Root)
	edit(field)
	text.Docs[0].Root = field.Value
	out, err := text.Bytes()
	if err == nil && text.Docs[0].Changed() && fragile.MatchString(template.Value.Text()) {
		return false
	} else if err == nil {
		template.SetText(c.masks.show(action, string(out)))
	}
	return err == nil
}

func (c *classEditor) moveValue(op *yamledit.Node, kind string, path []string) {
	if op.At("op").Text() == "remove" || !reshapes(rulesFor(kind), path) {
		return
	}
	literal := true
	edited := c.editValue(op, func(value *yamledit.Entry) {
		literal = !isVariable(value.Value.Text())
		moved := place(kind, path, value, true)
		for _, f := range moved.findings {
			c.findings = append(c.findings, f.At("", op.Line()))
		}
	})
	if !edited || !literal {
		c.manual(op.Line(), "rewrite it by hand; a variable that holds the old shape has to change in every Cluster too",
			"the value for %s has another shape in v1beta2, and is known only when the patch is applied", object.Pointer(path...))
	}
}

// write sets the operation's path. If the template has lost an empty parent, which v1beta2 forbids, the operation adds
// it too.
func (c *classEditor) write(op *yamledit.Node, path []string, targets []object.Object, slots []slot) {
	keep := len(path)
	for keep > 1 && len(targets) > 0 && op.At("op").Text() != "remove" &&
		!isIndex(path[keep-1]) && !c.mayHave(targets[0], slots[0], path[:keep-1]) {
		keep--
	}
	if keep < len(path) {
		c.wrap(op, path, keep)
		op.Entry("op").SetText("add")
	}
	op.Entry("path").SetText(object.Pointer(path[:keep]...))
	for _, s := range slots {
		c.made = append(c.made, s.key(path))
	}
}

func (s slot) key(path []string) string { return s.role + s.class + object.Pointer(path...) + "/" }

func (c *classEditor) mayHave(template object.Object, s slot, path []string) bool {
	_, err := patch.Get(map[string]any(template), object.Pointer(path...))
	return err == nil || slices.ContainsFunc(c.made, func(made string) bool {
		return strings.HasPrefix(made, s.key(path)) || strings.HasPrefix(s.key(path), made)
	})
}

func (c *classEditor) wrap(op *yamledit.Node, path []string, keep int) {
	if name := op.Entry("valueFrom", "variable"); name != nil {
		name.Key = "template"
		name.SetText(variableAction(name.Value.Text(), " | toJson"))
	}
	var lines []string
	for i, step := range path[keep-1:] {
		if i > 0 {
			lines = append(lines, strings.Repeat("  ", i-1)+scalarText(step)+":")
		}
		if step == "strategy" && path[keep-2+i] == "rollout" && keep+i < len(path) && path[keep+i] != "type" { // v1beta1 filled the type in
			lines = append(lines, strings.Repeat("  ", i)+"type: RollingUpdate")
		}
	}
	shell := strings.Join(lines, "\n")
	if value := op.Entry("value"); value != nil {
		wrapped := object.Parse([]byte(shell + " null\n"))
		wrapped.Set(value.Value.Value(), path[keep:]...)
		value.Set(yamledit.New(map[string]any(wrapped)))
		return
	}
	template := op.Entry("valueFrom", "template")
	text := strings.TrimSuffix(template.Value.Text(), "\n")
	if fragile.MatchString(text) {
		c.refuseTemplate(op)
	}
	margin := "\n" + strings.Repeat("  ", len(path)-keep)
	if strings.Contains(text, "\n") || strings.Contains(c.masks.hide(action, text), ": ") || strings.HasPrefix(text, "- ") {
		template.SetText(shell + strings.ReplaceAll("\n"+text, "\n", margin) + "\n")
	} else {
		template.SetText(shell + " " + text + "\n")
	}
}

var (
	// fragile matches the template actions that depend on the text around them, or on their order.
	fragile    = regexp.MustCompile(`\{\{-|-\}\}|\{\{\s*(\$|(if|range|with|define|block)\b)|indent\b`)
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)
)

func (c *classEditor) refuseTemplate(op *yamledit.Node) {
	c.manual(op.Line(), "rewrite it by hand, or make it plain actions with no trimming, variables or conditions",
		"the template would have to be put inside other text, and may not mean the same there")
}

// variableAction returns the action that reads a variable, whose name may have dashes and indices.
func variableAction(name, pipe string) string {
	if identifier.MatchString(name) {
		return "{{ ." + name + pipe + " }}"
	}
	keys := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".[]", r) })
	for i, key := range keys {
		if !isIndex(key) {
			keys[i] = strconv.Quote(key)
		}
	}
	return "{{ index . " + strings.Join(keys, " ") + pipe + " }}"
}

func scalarText(value any) string {
	if text := strings.TrimSuffix(string(yamltext.Marshal(value)), "\n"); !strings.Contains(text, "\n") {
		return text
	}
	return string(yamltext.ToJSON(value))
}

// argument rewrites an operation that sets one argument. The list must stay sorted and free of duplicates.
func (c *classEditor) argument(op *yamledit.Node, to placed, enabledIf string, slots []slot, targets []object.Object) {
	arg := argument{name: to.arg, value: scalarText(op.At("value").Value()), enabledIf: enabledIf}
	if name := op.At("valueFrom", "variable").Text(); name != "" {
		arg.value = variableAction(name, " | toJson")
	} else if op.At("value") == nil {
		arg.value = strings.TrimSpace(op.At("valueFrom", "template").Text())
		if fragile.MatchString(arg.value) {
			c.refuseTemplate(op)
		}
	}
	var present []argument
	for i, s := range slices.Backward(slots) {
		key := s.key(to.path)
		if _, started := c.lists[key]; !started {
			for _, own := range targets[i].Maps(to.path...) {
				c.lists[key] = append(c.lists[key], argument{name: own.String("name"), value: scalarText(own["value"])})
			}
		}
		present, c.lists[key] = slices.Clone(c.lists[key]), append(c.lists[key], arg)
	}
	sure := slices.ContainsFunc(present, func(a argument) bool { return a.enabledIf == "" || a.enabledIf == enabledIf })
	path, text := to.path, fmt.Sprintf("name: %s\nvalue: %s\n", scalarText(arg.name), arg.value)
	switch {
	case sure && !slices.ContainsFunc(present, func(a argument) bool { return a.name >= arg.name }):
		path = append(path, "-")
	case sure && !slices.ContainsFunc(present, func(a argument) bool { return a.name <= arg.name }):
		path = append(path, "0")
	default:
		text = wholeList(append(present, arg), enabledIf)
	}
	op.Entry("op").SetText("add")
	if value := op.Entry("value"); value != nil && !strings.Contains(text, "{{") {
		parsed, _ := yamledit.Parse([]byte(text)) // it has just been written
		value.Set(yamledit.New(parsed.Docs[0].Root.Value()))
	} else {
		from := cmp.Or(value, op.Entry("valueFrom"))
		from.Key = "valueFrom"
		from.Set(yamledit.New(map[string]any{"template": text}))
	}
	c.write(op, path, targets, slots)
}

// wholeList writes a list as a template, with what earlier patches may have set under their own conditions.
func wholeList(args []argument, enabledIf string) string {
	var out strings.Builder
	slices.Reverse(args) // the last to set a name wins
	slices.SortStableFunc(args, func(a, b argument) int { return strings.Compare(a.name, b.name) })
	for i := 0; i < len(args); {
		opener, settled := "{{- if ", false
		for name := args[i].name; i < len(args) && args[i].name == name; i++ {
			item := fmt.Sprintf("- name: %s\n  value: %s\n", scalarText(name), args[i].value)
			switch certain := args[i].enabledIf == "" || args[i].enabledIf == enabledIf; {
			case settled:
			case certain && opener == "{{- if ":
				out.WriteString(item)
				settled = true
			case certain:
				out.WriteString("{{- else }}\n" + item)
				settled = true
			default:
				out.WriteString(opener + conditionOf(args[i].enabledIf) + " }}\n" + item)
				opener = "{{- else if "
			}
		}
		if opener != "{{- if " {
			out.WriteString("{{- end }}\n")
		}
	}
	return out.String()
}

var (
	ifTrue     = regexp.MustCompile(`^\{\{-?\s*if\s+([^{}]+?)\s*-?\}\}true\{\{-?\s*end\s*-?\}\}$`)
	expression = regexp.MustCompile(`^\{\{-?\s*([^{}]+?)\s*-?\}\}$`)
)

// conditionOf returns an enabledIf as the condition of an if, or "" where it has another form, which no proof accepts.
func conditionOf(enabledIf string) string {
	if m := ifTrue.FindStringSubmatch(strings.TrimSpace(enabledIf)); m != nil {
		return m[1]
	} else if m := expression.FindStringSubmatch(strings.TrimSpace(enabledIf)); m != nil {
		return fmt.Sprintf(`eq (toString (%s)) "true"`, m[1])
	}
	return ""
}
