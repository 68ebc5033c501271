package schema

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
)

// unknown returns the finding for a field that a Go type lacks. The hub may run a later release of a platform, so there
// it is a warning, unless the field is a misspelling or belongs to another API version.
func (g *goTypes) unknown(o object.Object, steps []string) finding.Finding {
	gvk, parent, name := gvkOf(o), steps[:len(steps)-1], steps[len(steps)-1]
	types := g.scheme.AllKnownTypes()
	beside := fieldsAt(types[gvk], parent)
	f := unknownField(o, steps, beside)
	if !strings.HasSuffix(gvk.Group, "cluster.x-k8s.io") && !strings.HasSuffix(gvk.Group, "open-cluster-management.io") {
		return f
	}
	for _, version := range g.scheme.VersionsForGroupKind(gvk.GroupKind()) {
		if version != gvk.GroupVersion() && slices.Contains(fieldsAt(types[version.WithKind(gvk.Kind)], parent), name) {
			return f.WithHint("it is a field of %s, not of %s", version.Version, gvk.Version)
		}
	}
	var written any = map[string]any(o)
	for _, step := range parent {
		written = object.At(written, step)
	}
	meant := func(known string) bool {
		return object.At(written, known) == nil && len(name) <= len(known)+1 &&
			levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(known)) <= 1
	}
	if slices.ContainsFunc(beside, meant) {
		return f
	}
	return f.AsWarning().WithHint("%s", strings.TrimSpace(f.Hint+" If your hub is newer and has the field, run `slipway schemas pull`"))
}

// fieldsAt returns the JSON names of the fields that a type has at a path.
func fieldsAt(t reflect.Type, steps []string) []string {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t == nil:
		return nil
	case len(steps) == 0:
		return slices.Sorted(maps.Keys(jsonFields(t)))
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		return fieldsAt(t.Elem(), steps[1:])
	default:
		return fieldsAt(jsonFields(t)[steps[0]], steps[1:])
	}
}

// jsonFields returns the types of a struct's fields by their JSON names, with those of embedded structs.
func jsonFields(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	if t.Kind() != reflect.Struct {
		return fields
	}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Type
		} else if field.Anonymous {
			maps.Copy(fields, jsonFields(field.Type))
		}
	}
	return fields
}
