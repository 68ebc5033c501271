package kustomize

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// tracer looks for what set one field of one rendered object.
type tracer struct {
	*folderBuild
	final  object.Object
	field  []string
	origin kustomization.Source
	doc    *yaml.Node
}

func (t *tracer) setBy(p kustomization.Source) (file string, line int, ok bool) {
	if p.Role == kustomization.Bytes {
		return t.embeddedIn(p)
	}
	if p.Role != kustomization.Patch || len(t.field) == 0 {
		return "", 0, false
	}
	for _, doc := range p.Docs {
		if !t.targetedBy(p, doc) {
			continue
		}
		if line, whole := t.lineIn(doc, 0); whole && doc.Kind == yaml.MappingNode && !t.isIdentity() {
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
	if !slices.Equal(steps, t.field[:len(steps)]) {
		return 0, false
	}
	if line, _ := t.lineIn(value, len(steps)); value != nil && len(steps) < len(t.field) {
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
	rest := t.field[from:]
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
	if len(t.field) < 2 || !slices.Contains([]string{"data", "binaryData"}, t.field[0]) {
		return "", 0, false
	}
	data, _ := t.final.Data(t.field[1])
	// A Customization may have changed the bytes, and a patch the name, but seldom both.
	named := strings.Contains(t.final.Name(), p.Generator) || bytes.Equal(data, t.Content[p.File])
	if p.Key != t.field[1] || p.Secret != (t.final.Kind() == object.Secret) || !named {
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
