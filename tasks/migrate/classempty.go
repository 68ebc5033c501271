package migrate

import (
	"maps"
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// emptyValue is an empty list, map or scalar. Its path has a star for each index, which later patches may shift.
type emptyValue struct {
	path  []string
	value any
}

// reportEmpty reports each operation of a migrated class that can leave a template with an empty value which Cluster
// API's conversion drops. v1beta2 refuses most of those.
func (c *classEditor) reportEmpty(old object.Object, n *yamledit.Node, find lookup) {
	migrated := objectOf(n)
	now := slotsOf(migrated)
	type place struct {
		op   *yamledit.Entry
		path string
	}
	reported := map[place]bool{}
	for i, s := range slotsOf(old) {
		conditions, patched := conditionsOn(old, s)
		if i >= len(now) || !patched || !capi.Old(s.ref) || !capi.Old(find(s.ref)) {
			continue
		}
		template, ops := rewritten(find(s.ref)), operationsOn(n, now[i])
		for _, on := range combinations(conditions) {
			was, _ := applyClass(old, s, find(s.ref), on, c.masks) // verifyClass reports a failure
			is, _ := applyClass(migrated, now[i], template, on, c.masks)
			for _, left := range emptyAfter(was, is) {
				for _, op := range ops {
					at := place{op.Entry, object.Pointer(left.path...)}
					if on[op.enabledIf] && !reported[at] && op.leaves(left, on, c.masks) {
						reported[at] = true
						c.manual(op.Line, op.fix(left, ops, template), "the operation leaves %s, which v1beta2 refuses or drops", left)
					}
				}
			}
		}
	}
}

// emptyAfter returns the empty values that a migrated template has, and the converted old one lacks.
func emptyAfter(old, migrated object.Object) []emptyValue {
	want, err := capi.Convert(filled(old))
	if old == nil || migrated == nil || err != nil {
		return nil
	}
	return emptyIn(filled(migrated)["spec"], want["spec"], "spec")
}

// emptyIn returns the empty values in a value that its converted form lacks.
func emptyIn(value, converted any, at ...string) (found []emptyValue) {
	fields, _ := value.(map[string]any)
	items, _ := value.([]any)
	if len(fields) == 0 && converted == nil && capi.Zero(value) {
		return []emptyValue{{starred(at), value}}
	}
	convertedFields, _ := converted.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if other, kept := convertedFields[key]; other != nil || !kept {
			found = append(found, emptyIn(fields[key], other, append(slices.Clone(at), key)...)...)
		}
	}
	convertedItems, _ := converted.([]any)
	for i, item := range items {
		var other any
		if i < len(convertedItems) {
			other = convertedItems[i]
		}
		found = append(found, emptyIn(item, other, append(slices.Clone(at), strconv.Itoa(i))...)...)
	}
	return found
}

func starred(path []string) []string {
	path = slices.Clone(path)
	for i, step := range path {
		if isIndex(step) {
			path[i] = "*"
		}
	}
	return path
}

func (e emptyValue) String() string {
	field := pathText(e.path[min(3, len(e.path)-1):]) // below spec.template.spec
	switch e.value.(type) {
	case []any:
		return "an empty list in " + field
	case map[string]any:
		return "an empty map in " + field
	default:
		return "the empty value " + string(yamltext.ToJSON(e.value)) + " in " + field
	}
}

// classOperation is an item of a class's jsonPatches.
type classOperation struct {
	*yamledit.Entry
	enabledIf string
	path      []string
}

func operationsOn(class *yamledit.Node, s slot) (ops []classOperation) {
	for _, p := range class.At("spec", "patches").Entries() {
		for _, d := range p.Value.At("definitions").Entries() {
			if !s.selectedBy(objectOf(d.Value.At("selector"))) {
				continue
			}
			for _, op := range d.Value.At("jsonPatches").Entries() {
				ops = append(ops, classOperation{op, p.Value.At("enabledIf").Text(), starred(object.Steps(op.Value.At("path").Text()))})
			}
		}
	}
	return ops
}

func (op classOperation) removes() bool { return op.Value.At("op").Text() == "remove" }

// below reports whether the operation acts on something inside the value at a path.
func (op classOperation) below(path []string) bool {
	return len(op.path) > len(path) && slices.Equal(op.path[:len(path)], path)
}

// leaves reports whether the operation writes the empty value, or takes the last entry out of it.
func (op classOperation) leaves(left emptyValue, on map[string]bool, m *masks) bool {
	if op.removes() {
		return op.below(left.path)
	}
	return slices.ContainsFunc(emptyIn(symbolic(objectOf(op.Value), on, m), nil, op.path...),
		func(own emptyValue) bool { return slices.Equal(own.path, left.path) })
}

func (op classOperation) fix(left emptyValue, all []classOperation, template object.Object) string {
	_, absent := patch.Get(map[string]any(template), object.Pointer(left.path...))
	filler := slices.IndexFunc(all, func(other classOperation) bool { return !other.removes() && other.below(left.path) })
	switch name := left.path[len(left.path)-1]; {
	case op.removes():
		return "remove all of " + name + " instead"
	case filler >= 0:
		return "the operation on line " + strconv.Itoa(all[filler].Line) + " adds to it, but not always: " +
			"take the empty " + name + " out, and let that operation write all of it"
	case len(op.path) < len(left.path):
		return "take " + name + " out of the value, and any parent that is then empty"
	case absent == nil:
		return "to clear what the template has, use `op: remove`"
	default:
		return "delete the operation: without the field, the template means the same"
	}
}
