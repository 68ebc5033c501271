package chart

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"iter"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// SetBy returns where a field of doc, one of the manifest's objects, comes from: the value that it is made of, or else
// the template. The field may go on into YAML that a string holds. The line is 0 if it is not known.
//
// A value that only looks like the field does not count: the chart is rendered again with it changed.
func (m *Manifest) SetBy(doc *yaml.Node, field []string) (file string, line int) {
	r, i := m.release, slices.Index(yamltext.Objects(m.Docs), doc)
	isTemplate := strings.HasPrefix(r.files[m.name].Name, "templates/")
	if got := valueAt(objectOf(doc), field); isTemplate && got != nil && i >= 0 && len(field) > 0 {
		for _, c := range r.candidates(got, field[len(field)-1]) {
			if probed := valueAt(objectOf(m.counterpart(i, r.probe(m.name, c))), field); probed != nil && !reflect.DeepEqual(probed, got) {
				return c.file, c.line
			}
		}
	}
	return m.inTemplate(doc, field)
}

// valueAt follows a field through an object, and into the YAML, perhaps in base64, that its strings hold.
func valueAt(o map[string]any, field []string) any {
	var value any = o
	for _, step := range field {
		if text, ok := value.(string); ok {
			docs, _ := yamltext.Embedded([]byte(decoded(text)))
			if value = docs; len(docs) == 1 {
				value = docs[0]
			}
		}
		value = object.At(value, step)
	}
	return value
}

func decoded(text string) string {
	if data, err := base64.StdEncoding.DecodeString(text); err == nil {
		return string(data)
	}
	return text
}

// candidate is a value that a field may be made of.
type candidate struct {
	path  []string
	value any
	file  string
	line  int
	score int
}

// candidates returns the few values that are most like a scalar under key.
func (r *Release) candidates(scalar any, key string) []candidate {
	switch scalar.(type) {
	case map[string]any, []any:
		return nil
	}
	text := textOf(scalar)
	plain := decoded(text)
	var all []candidate
	for path, leaf := range leaves(r.values) {
		c, own := candidate{path: path, value: leaf}, textOf(leaf)
		switch {
		case own == text || own == plain:
			c.score = 4
		case !hasWord(text, own) && !hasWord(plain, own):
			continue
		}
		if strings.EqualFold(path[len(path)-1], key) {
			c.score += 2
		}
		if c.file, c.line = r.writtenAt(path); c.file == "" {
			continue
		}
		if !strings.HasPrefix(c.file, r.chart.Dir+"/") {
			c.score++
		}
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(len(textOf(b.value)), len(textOf(a.value))))
	})
	const most = 8 // each costs a render
	return all[:min(len(all), most)]
}

// hasWord reports whether text has word with no letter or digit on either side.
func hasWord(text, word string) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for start := 0; word != ""; start++ {
		i := strings.Index(text[start:], word)
		if i < 0 {
			break
		}
		start += i
		if !inWord(utf8.DecodeLastRuneInString(text[:start])) && !inWord(utf8.DecodeRuneInString(text[start+len(word):])) {
			return true
		}
	}
	return false
}

// only returns the chart without its CRDs, and with no more templates than one usually needs.
func (r *Release) only(name string) *helm.Chart {
	part, own := clone(r.enabled), r.files[name]
	visit(part, nil, func(ch *helm.Chart, _ []string) {
		ch.Files = slices.DeleteFunc(slices.Clone(ch.Files), func(f *common.File) bool { return strings.HasPrefix(f.Name, "crds/") })
		ch.Templates = slices.DeleteFunc(slices.Clone(ch.Templates), func(f *common.File) bool {
			base := path.Base(f.Name)
			return f != own && !strings.HasPrefix(base, "_") && !bytes.Contains(own.Data, []byte(base))
		})
	})
	return part
}

// probe renders a template with one value changed.
func (r *Release) probe(name string, c candidate) []*Manifest {
	key := [2]string{name, object.Pointer(c.path...)}
	if known, ok := r.probes.Load(key); ok {
		return known.([]*Manifest)
	}
	var changed any = textOf(c.value) + "0"
	switch v := c.value.(type) {
	case bool:
		changed = !v
	case float64:
		changed = v + 1
	}
	run := func(ch *helm.Chart) ([]*Manifest, []finding.Finding) {
		values := object.Clone(r.values).(map[string]any)
		setLeaf(values, c.path, changed)
		return r.runPart(ch, newWorld(0), values)
	}
	manifests, faults := run(r.only(name))
	if faults != nil {
		manifests, _ = run(r.enabled)
	}
	r.probes.Store(key, manifests)
	return manifests
}

func setLeaf(values map[string]any, path []string, value any) {
	switch last := path[len(path)-1]; parent := object.At(values, path[:len(path)-1]...).(type) {
	case map[string]any:
		parent[last] = value
	case []any:
		i, _ := strconv.Atoi(last)
		parent[i] = value
	}
}

// writtenAt returns the strongest of the places that have most of a path among the values.
func (r *Release) writtenAt(path []string) (file string, line int) {
	layers := r.spec.layers()
	visit(r.enabled, nil, func(ch *helm.Chart, prefix []string) {
		if f := rawFile(ch, ValuesFile); f != nil {
			layer := r.chart.valuesIn(f)
			layer.prefix = prefix
			layers = append(layers, layer)
		}
	})
	if i := slices.Index(path, "global"); i > 0 { // a subchart gets the globals of the top chart, which win
		for _, layer := range layers {
			if line, steps := layer.line(path[i:]); steps == len(path)-i {
				return layer.File, line
			}
		}
	}
	most := 0
	for _, layer := range layers {
		if l, steps := layer.line(path); steps > most {
			file, line, most = layer.File, l, steps
		}
	}
	return file, line
}

// inTemplate returns the line of the template that has as much of the field's keys as can be found in order.
func (m *Manifest) inTemplate(doc *yaml.Node, field []string) (string, int) {
	lines := strings.Split(string(m.release.files[m.name].Data), "\n")
	kind := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "kind: "+yamltext.StringAt(doc, "kind") })
	from := max(kind, 0)
	for from > 0 && !strings.HasPrefix(lines[from], "---") {
		from--
	}
	found, depth := kind, -1
	for i, step := range field {
		if _, err := strconv.Atoi(step); err == nil {
			if at := findItem(lines, from, depth, yamltext.At(doc, field[:i+1]...)); at >= 0 {
				found, from = at, at
			}
			continue
		}
		at, indent := findKey(lines, from, depth, step, yamltext.At(doc, field[:i+1]...))
		if at < 0 {
			break
		}
		found, from, depth = at, at+1, indent
	}
	return m.release.position(m.name, found+1)
}

// block yields the index and the indent of the lines of YAML from a line on, while they are indented beyond depth.
// The dash of an item counts as indent.
func block(lines []string, from, depth int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := from; i < len(lines); i++ {
			text := strings.TrimLeft(lines[i], " -")
			if strings.TrimSpace(text) == "" || strings.HasPrefix(text, "{{") || text[0] == '#' {
				continue
			}
			if indent := len(lines[i]) - len(text); indent <= depth || !yield(i, indent) {
				return
			}
		}
	}
}

// findItem returns the line of a block that starts an item of a list, by its text or its name, or -1.
func findItem(lines []string, from, depth int, item *yaml.Node) int {
	if item == nil {
		return -1
	}
	start := "- " + cmp.Or(item.Value, "name: "+yamltext.StringAt(item, "name"))
	top := 0 // the indent of the list's own items
	for i, indent := range block(lines, from, depth) {
		if top = cmp.Or(top, indent); indent == top && strings.ReplaceAll(strings.TrimSpace(lines[i]), `"`, "") == start {
			return i
		}
	}
	return -1
}

// findKey returns the least indented line of a block that has a key, or -1. Of several, such as the branches of an if,
// it takes the one that is most likely to give the value.
func findKey(lines []string, from, depth int, key string, value *yaml.Node) (at, indent int) {
	at, best := -1, 0
	for i, n := range block(lines, from, depth) {
		name, text, ok := strings.Cut(lines[i][n:], ":")
		if !ok || strings.Trim(name, `"'`) != key {
			continue
		}
		if fit := fitOf(text, value); at < 0 || n < indent || n == indent && fit > best {
			at, indent, best = i, n, fit
		}
	}
	return at, indent
}

// fitOf is 2 if the text of a template is a scalar, 1 if it may give the scalar, and else 0.
func fitOf(text string, value *yaml.Node) int {
	switch {
	case value == nil || value.Kind != yaml.ScalarNode:
		return 0
	case strings.Trim(text, " \r\"'") == value.Value:
		return 2
	case strings.Contains(text, "{{"):
		return 1
	default:
		return 0
	}
}
