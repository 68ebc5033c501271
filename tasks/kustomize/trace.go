package kustomize

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// tracer looks for what set one field of one rendered object.
type tracer struct {
	*locator
	final  object.Object
	field  []string
	origin kustomization.Source
	doc    *yaml.Node
}

func (b *locator) newTracer(o object.Object) *tracer {
	t := &tracer{locator: b, final: o}
	t.origin, t.doc = b.origin(o)
	return t
}

// trace goes backwards through what kustomize did, and returns the first thing that gives the field its value.
func (t *tracer) trace() (file string, line int) {
	if file, line, ok := t.setByKustomization(); ok {
		return file, line
	}
	for _, a := range t.backwards {
		if a.transforms {
			if line, ok := t.setByTransformer(a.source.Docs[0]); ok {
				return a.source.File, line
			}
		} else if file, line, ok := t.setBy(*a.source); ok {
			return file, line
		}
	}
	if t.doc == nil {
		return t.generatorOf(t.final)
	}
	if file, line, ok := setInChart(t.origin, t.doc, t.pathIn(t.doc, 0)); ok {
		return file, line
	}
	line, _ = t.lineIn(t.doc, 0)
	return t.origin.File, line
}

func isKustomization(p kustomization.Source) bool {
	return p.Role == kustomization.Settings && p.Owner == "" && len(p.Docs) > 0
}

func (t *tracer) setBy(p kustomization.Source) (file string, line int, ok bool) {
	switch {
	case p.Role == kustomization.Bytes:
		return t.embeddedIn(p)
	case len(t.field) == 0:
		return "", 0, false
	case p.Role != kustomization.Patch:
		line, ok := t.setByReplacementIn(p)
		return p.File, p.Offset + line, ok
	}
	for _, doc := range slices.Backward(p.Docs) {
		if !t.targetedBy(p, doc) {
			continue
		}
		if line, whole := t.lineIn(doc, 0); whole && doc.Kind == yaml.MappingNode && !t.isIdentity() && !t.contradicts(doc, 0) {
			return p.File, p.Offset + line, true
		}
		for _, op := range slices.Backward(yamltext.Items(doc)) {
			if line, ok := t.setByOperation(op); ok {
				return p.File, p.Offset + line, true
			}
		}
	}
	return "", 0, false
}

// contradicts reports whether a node that stands for the field's first steps gives it another value than it has.
// kustomize may have put a prefix or a suffix on a name.
func (t *tracer) contradicts(n *yaml.Node, from int) bool {
	written, final := yamltext.At(n, t.pathIn(n, from)...), t.valueAt(len(t.field))
	if written == nil || written.Kind != yaml.ScalarNode || final == nil ||
		yamltext.Mangled(written) != "" || yamltext.OldBoolean(written) {
		return false
	}
	text, isText := final.(string)
	return similarity(written, final) == 0 && (!isText || !strings.Contains(text, written.Value))
}

// pathIn returns the rest of the field as it is in a node that stands for its first steps.
func (t *tracer) pathIn(n *yaml.Node, from int) []string {
	return align(n, t.valueAt(from), t.field[from:])
}

// align translates a path in a value to the path in a node that the value came from. Patches move the items of a list,
// so it takes the item that is most like the value's, and else the one at the same index.
func align(n *yaml.Node, value any, path []string) []string {
	path = slices.Clone(path)
	for i, step := range path {
		value = object.At(value, step)
		most, name := 0, object.At(value, "name")
		if at := yamltext.At(n, step); at != nil && yamltext.Items(n) != nil {
			most = similarity(at, value)
		}
		for j, item := range yamltext.Items(n) {
			same := similarity(item, value)
			if name != nil && name == yamltext.StringAt(item, "name") {
				same += 1000
			}
			if same > most {
				path[i], most = strconv.Itoa(j), same
			}
		}
		n = yamltext.At(n, path[i])
	}
	return path
}

// isIdentity reports whether the field is one that a merge patch has only in order to find its object.
func (t *tracer) isIdentity() bool {
	return slices.Contains([]string{"/apiVersion", "/kind", "/metadata", "/metadata/name", "/metadata/namespace", "/spec"},
		object.Pointer(t.field...))
}

func (t *tracer) targetedBy(p kustomization.Source, doc *yaml.Node) bool {
	kind, name := yamltext.StringAt(doc, "kind"), regexp.QuoteMeta(yamltext.StringAt(doc, "metadata", "name"))
	if p.Target != nil {
		kind, name = p.Target.Kind, p.Target.Name
	}
	return matches(kind, t.final.Kind().Name) &&
		(matches(name, t.final.Name()) || matches(name, yamltext.StringAt(t.doc, "metadata", "name")))
}

// matches reads a pattern as kustomize does in a target: as a whole regular expression, where empty matches all.
func matches(pattern, text string) bool {
	if pattern == "" || pattern == text {
		return true
	}
	if regexp.QuoteMeta(pattern) == pattern { // most are plain names, and compiling one is costly
		return false
	}
	ok, _ := regexp.MatchString("^(?:"+pattern+")$", text)
	return ok
}

func (t *tracer) setByOperation(op *yaml.Node) (int, bool) {
	steps := object.Steps(yamltext.StringAt(op, "path"))
	if verb := yamltext.StringAt(op, "op"); verb == "remove" || verb == "test" || len(steps) == 0 || len(steps) > len(t.field) {
		return 0, false
	}
	value, last := yamltext.At(op, "value"), len(steps)-1
	if steps[last] == "-" && value != nil && similarity(value, t.valueAt(len(steps))) > 0 {
		steps[last] = t.field[last]
	}
	if !slices.Equal(steps, t.field[:len(steps)]) || t.contradicts(value, len(steps)) {
		return 0, false
	}
	line, whole := t.lineIn(value, len(steps))
	if value != nil && !whole && t.valueAt(len(t.field)) != nil { // something later has added it
		return 0, false
	}
	if value != nil && len(steps) < len(t.field) {
		return line, true
	}
	return op.Line, true
}

// valueAt returns the rendered value that the first steps of the field lead to.
func (t *tracer) valueAt(steps int) any {
	return object.At(map[string]any(t.final), t.field[:steps]...)
}

// lineIn follows the field through a node that stands for its first steps, and on into YAML that a block of text holds.
func (t *tracer) lineIn(n *yaml.Node, from int) (line int, whole bool) {
	rest := t.pathIn(n, from)
	line, steps := yamltext.Line(n, rest...)
	if reached := yamltext.At(n, rest[:steps]...); steps < len(rest) && reached != nil && reached.Kind == yaml.ScalarNode && steps > 0 {
		if reached.Style&yaml.LiteralStyle != 0 {
			line = reached.Line + lineInText([]byte(reached.Value), rest[steps:])
		}
		return line, true
	}
	return line, steps == len(rest)
}

// embeddedIn recognises the file that a generator put under the field's key.
func (t *tracer) embeddedIn(p kustomization.Source) (string, int, bool) {
	if len(t.field) < 2 || !slices.Contains([]string{"data", "binaryData"}, t.field[0]) ||
		p.Key != t.field[1] || p.Secret != (t.final.Kind() == object.Secret) {
		return "", 0, false
	}
	data, _ := t.final.Data(t.field[1])
	// A Customization may have changed the bytes, and a patch the name, but seldom both.
	if !strings.Contains(t.final.Name(), p.Generator) && !bytes.Equal(data, t.Content[p.File]) {
		return "", 0, false
	}
	return p.File, lineInText(t.Content[p.File], t.field[2:]), true
}

func lineInText(data []byte, field []string) int {
	text, _ := yamltext.Parse(yamltext.Normalize(data), limit.HubOutput)
	if len(text.Docs) == 0 || len(field) == 0 {
		return 0
	}
	line, _ := yamltext.Line(text.Docs[0], field...)
	return line
}
