package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/intstr"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/suggest"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// document is one of our own YAML documents being read. It gathers every fault, each with its line.
type document struct {
	file     string
	top      *yaml.Node
	findings []finding.Finding
}

// field is a path in a document.
type field []string

func (f field) key(keys ...string) field { return slices.Concat(f, keys) }
func (f field) item(i int) field         { return f.key(strconv.Itoa(i)) }

func (f field) String() string {
	if len(f) == 0 {
		return "the document"
	}
	return object.Pointer(f...)
}

func (d *document) line(at field) int {
	line, _ := yamltext.Line(d.top, at...)
	return line
}

func (d *document) report(at field, f finding.Finding) {
	d.findings = append(d.findings, f.At(d.file, d.line(at)))
}

func invalid(format string, args ...any) finding.Finding {
	return finding.New(finding.ConfigInvalid, format, args...)
}

// decode fills one of the types of v1alpha1, and reports whether the document has its shape.
func decode[T any](d *document, kind string, into *T) bool {
	value, err := yamltext.Value(d.top)
	if err != nil {
		d.findings = append(d.findings, finding.FromYAML(finding.ConfigInvalid, d.file, err))
		return false
	}
	if m, ok := value.(map[string]any); ok {
		for key, want := range map[string]string{"apiVersion": v1alpha1.APIVersion, "kind": kind} {
			if m[key] != want {
				d.report(field{key}, invalid("%s must be %s", key, want))
			}
		}
	}
	return decodeAt(d, nil, value, into)
}

func decodeAt[T any](d *document, at field, value any, into *T) bool {
	before := len(d.findings)
	if d.checkShape(at, value, reflect.TypeFor[T]()); len(d.findings) > before {
		return false
	}
	if err := json.Unmarshal(yamltext.ToJSON(value), into); err != nil {
		d.report(at, invalid("%v", err))
		return false
	}
	return true
}

// checkShape does what a strict decoder does, but finds all faults and knows their lines.
func (d *document) checkShape(at field, value any, t reflect.Type) {
	if value == nil || t == reflect.TypeFor[json.RawMessage]() {
		return
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	is, want := yamltext.TypeName(value), typeName(t)
	if t == reflect.TypeFor[intstr.IntOrString]() || t == reflect.TypeFor[v1alpha1.Duration]() {
		if want = "a number or a string"; is == "a number" || is == "a string" {
			return
		}
	}
	if is != want {
		f := invalid("%s is %s, and must be %s", at, is, want)
		if t.Kind() == reflect.String && yamltext.At(d.top, at...).Kind == yaml.ScalarNode {
			f = f.WithHint("quote it")
		}
		d.report(at, f)
		return
	}
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			d.checkShape(at.item(i), item, t.Elem())
		}
	case map[string]any:
		d.checkKeys(at, v, t)
	}
}

func (d *document) checkKeys(at field, m map[string]any, t reflect.Type) {
	known := fieldsOf(t)
	for key, value := range m {
		switch inner, ok := known[key]; {
		case t.Kind() == reflect.Map:
			d.checkShape(at.key(key), value, t.Elem())
		case ok:
			d.checkShape(at.key(key), value, inner)
		default:
			inBraces := yamltext.At(d.top, at...).Style&yaml.FlowStyle != 0
			d.report(at.key(key), unknownField(at, key, value == nil && inBraces, slices.Sorted(maps.Keys(known))))
		}
	}
}

var fieldName = regexp.MustCompile(`^[\w.-]*`)

// unknownField does not quote a key that may be a value, and so a secret: that of {value:abc}, or the bare one of {value: a,bc}.
func unknownField(at field, key string, bare bool, known []string) finding.Finding {
	name := fieldName.FindString(key)
	hint := suggest.DidYouMean(name, slices.Values(known))
	switch {
	case name != key && hint != "":
		return invalid("unknown field %s", at.key(name+"…")).WithHint("put a colon and a space after the field's name")
	case name != key || bare && hint == "":
		return invalid("unknown field %s", at.key("…")).WithHint("quote a value that has a comma or a colon")
	default:
		return invalid("unknown field %s", at.key(key)).WithHint("%s", cmp.Or(hint, "the fields here are "+strings.Join(known, ", ")))
	}
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	if t.Kind() != reflect.Struct {
		return fields
	}
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
			fields[name] = f.Type
		}
	}
	return fields
}

func typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "a map"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "a boolean"
	default:
		return "a number"
	}
}
