package migrate

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// effect is what an operation does to one object, in the shape of v1beta2.
type effect struct {
	kind          string
	before, after object.Object
}

func opOf(n *yamledit.Node) patch.Op {
	op := patch.Op{Op: n.At("op").Text(), Path: n.At("path").Text(), From: n.At("from").Text(), Value: n.At("value").Value()}
	if text := n.At("valueJSON").Text(); text != "" {
		op.Value, _ = yamltext.FromJSON([]byte(text)) // else the render has failed
	}
	return op
}

// achieves reports whether the operations have all the effects.
func achieves(ops []patch.Op, effects []effect) bool {
	return !slices.ContainsFunc(effects, func(e effect) bool {
		lenient := slices.Clone(ops)
		for i, op := range lenient { // kustomize lets a replace add a key
			if _, err := patch.Get(map[string]any(e.before), op.Path); op.Op == "replace" && err != nil {
				lenient[i].Op = "add"
			}
		}
		got, err := patch.Apply(map[string]any(e.before), lenient, limit.OtherOutput)
		return err != nil || !reflect.DeepEqual(got, map[string]any(e.after))
	})
}

// migrateOp rewrites one operation of a JSON patch so that it has the same effects on every object that it is applied to.
// It keeps the operation, with its paths and value moved, where that will do, and else writes what makes the difference.
func migrateOp(list *yamledit.Node, item *yamledit.Entry, effects []effect) []finding.Finding {
	i := slices.IndexFunc(effects, func(e effect) bool { return e.kind != "" })
	if i < 0 {
		return nil
	}
	n, kind, e := item.Value, effects[i].kind, &editor{}
	op := opOf(n)
	trial := yamledit.Field("value", yamledit.New(op.Value))
	moved := place(kind, object.Steps(op.Path), trial, true)
	from, _ := mapPath(kind, object.Steps(op.From), true)
	same := patch.Op{Op: op.Op, Path: object.Pointer(moved.path...), From: object.Pointer(from...), Value: trial.Value.Value()}
	for _, f := range moved.findings {
		e.findings = append(e.findings, f.At("", item.Line))
	}
	if moved.path != nil && moved.arg == "" && achieves([]patch.Op{same}, effects) {
		n.Entry("path").SetText(same.Path)
		if op.From != "" {
			n.Entry("from").SetText(same.From)
		}
		if value := n.Entry("value"); value != nil {
			place(kind, object.Steps(op.Path), value, true)
		} else if n.Entry("valueJSON") != nil && !reflect.DeepEqual(op.Value, same.Value) {
			n.Entry("valueJSON").SetText(string(yamltext.ToJSON(same.Value)))
		}
		return e.findings
	}
	// Where an operation changes nothing for one object, it may for another.
	for _, candidate := range effects {
		ops := difference(nil, map[string]any(candidate.before), map[string]any(candidate.after))
		if op.Op != "test" && achieves(ops, effects) {
			replaceOp(list, item, ops)
			return e.findings
		}
	}
	e.manual(item.Line, "in v1beta2 the objects that it applies to need different operations: split the patch, or rewrite it by hand",
		"the %s of %s has no one equivalent in v1beta2", op.Op, op.Path)
	return e.findings
}

// replaceOp replaces one operation with others, and keeps as much of its text as it can.
func replaceOp(list *yamledit.Node, item *yamledit.Entry, ops []patch.Op) {
	if len(ops) == 0 {
		list.Remove(item)
		return
	}
	for i, op := range slices.Backward(ops) {
		n := item.Value
		if i > 0 {
			n = yamledit.New(map[string]any{"op": "", "path": ""})
			list.InsertAfter(item, yamledit.Field("", n))
		}
		n.Entry("op").SetText(op.Op)
		n.Entry("path").SetText(op.Path)
		for _, key := range []string{"from", "valueJSON", "value"} {
			if field := n.Entry(key); field != nil && (key != "value" || op.Op == "remove") {
				n.Remove(field)
			}
		}
		if value := n.Entry("value"); value == nil && op.Op != "remove" {
			n.Append(yamledit.Field("value", yamledit.New(op.Value)))
		} else if value != nil && !reflect.DeepEqual(value.Value.Value(), op.Value) {
			value.Set(yamledit.New(op.Value))
		}
	}
}

// difference returns small operations that turn one value into another.
func difference(at []string, from, to any) (ops []patch.Op) {
	below := func(step string) []string { return append(slices.Clone(at), step) }
	a, fromMap := from.(map[string]any)
	b, toMap := to.(map[string]any)
	if reflect.DeepEqual(from, to) {
		return nil
	} else if fromMap && toMap {
		for _, key := range object.KeysOf(a, b) {
			_, had := a[key]
			switch _, has := b[key]; {
			case !has:
				ops = append(ops, patch.Op{Op: "remove", Path: object.Pointer(below(key)...)})
			case !had:
				ops = append(ops, patch.Op{Op: "add", Path: object.Pointer(below(key)...), Value: b[key]})
			default:
				ops = append(ops, difference(below(key), a[key], b[key])...)
			}
		}
		return ops
	}
	was, _ := from.([]any)
	is, _ := to.([]any)
	i := 0
	for i < min(len(was), len(is)) && reflect.DeepEqual(was[i], is[i]) {
		i++
	}
	switch index := strconv.Itoa(i); {
	case len(was) == 0 || len(is) == 0:
	case len(is) == len(was)+1 && reflect.DeepEqual(was[i:], is[i+1:]):
		if i == len(was) {
			index = "-"
		}
		return []patch.Op{{Op: "add", Path: object.Pointer(below(index)...), Value: is[i]}}
	case len(was) == len(is)+1 && reflect.DeepEqual(was[i+1:], is[i:]):
		return []patch.Op{{Op: "remove", Path: object.Pointer(below(index)...)}}
	case len(was) == len(is) && reflect.DeepEqual(was[i+1:], is[i+1:]):
		return difference(below(index), was[i], is[i])
	}
	return []patch.Op{{Op: "replace", Path: object.Pointer(at...), Value: to}}
}

// restoreArgs adds the base's arguments to a migrated merge patch, because a list in a patch replaces the base's list.
func restoreArgs(n *yamledit.Node, results []object.Object) []finding.Finding {
	e := &editor{}
	var walk func(*yamledit.Node, []string)
	walk = func(n *yamledit.Node, at []string) {
		for _, field := range n.Entries() {
			if path := append(slices.Clone(at), field.Key); field.Value.IsMap() {
				walk(field.Value, path)
			} else if strings.HasSuffix(field.Key, "xtraArgs") && field.Value.IsList() && len(results) == 0 {
				e.manual(field.Line, "use it in an overlay while you migrate, or rewrite or remove it",
					"%s would replace the base's in v1beta2, and no kustomization merges it into one", field.Key)
			} else if strings.HasSuffix(field.Key, "xtraArgs") && field.Value.IsList() {
				want := results[0].List(path...)
				if slices.ContainsFunc(results, func(o object.Object) bool { return !reflect.DeepEqual(o.List(path...), want) }) {
					e.manual(field.Line, "in v1beta2 this list replaces the base's: write a JSON patch that adds to it instead",
						"%s is merged into bases with different arguments", field.Key)
				} else {
					completeArgs(field, want)
				}
			}
		}
	}
	walk(n, nil)
	return e.findings
}

// completeArgs edits a sorted list of arguments to equal want, and keeps the text of the existing items.
func completeArgs(field *yamledit.Entry, want []any) {
	list := field.Value
	var last *yamledit.Entry
	own := map[string]*yamledit.Entry{}
	for _, item := range list.Entries() {
		own[item.Value.At("name").Text()] = item
		if !slices.ContainsFunc(want, func(arg any) bool { return reflect.DeepEqual(arg, item.Value.Value()) }) {
			list.Remove(item)
		}
	}
	for _, arg := range want {
		item := own[object.Object(arg.(map[string]any)).String("name")]
		if !slices.Contains(list.Entries(), item) {
			item = yamledit.Field("", yamledit.New(arg))
			list.InsertAfter(last, item)
		}
		last = item
	}
	if len(want) == 0 {
		field.Set(yamledit.New(nil))
	}
}
