package chart

import (
	"cmp"
	"encoding/base64"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	helm "helm.sh/helm/v4/pkg/chart/v2"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// SetBy returns where a field of doc, one of the manifest's objects, comes from: the value that it is made of, or else
// the template. The field may go on into YAML that a string holds. The line is 0 if it is not known.
//
// A value that only looks like the field does not count: the chart is rendered again with it changed.
func (m *Manifest) SetBy(doc *yaml.Node, field []string) (file string, line int) {
	r, i := m.release, slices.Index(yamltext.Objects(m.Docs), doc)
	if got := valueAt(objectOf(doc), field); got != nil && i >= 0 && len(field) > 0 {
		for _, c := range r.candidates(got, field[len(field)-1]) {
			if probed := valueAt(objectOf(m.counterpart(i, r.probe(c))), field); probed != nil && !reflect.DeepEqual(probed, got) {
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
		case own == "" || !strings.Contains(text, own) && !strings.Contains(plain, own):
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
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	const most = 8 // each costs a render
	return all[:min(len(all), most)]
}

// probe renders the chart with one value changed.
func (r *Release) probe(c candidate) []*Manifest {
	key := object.Pointer(c.path...)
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
	values := object.Clone(r.values).(map[string]any)
	setLeaf(values, c.path, changed)
	manifests, _ := r.run(newWorld(0), values)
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
	for _, step := range field {
		if _, err := strconv.Atoi(step); err == nil {
			continue
		}
		at, indent := findKey(lines, from, depth, step)
		if at < 0 {
			break
		}
		found, from, depth = at, at+1, indent
	}
	return m.release.position(m.name, found+1)
}

// findKey returns the least indented line with a key in the block that starts at from and is indented beyond depth, or -1.
func findKey(lines []string, from, depth int, key string) (at, indent int) {
	at = -1
	for i := from; i < len(lines); i++ {
		text := strings.TrimLeft(lines[i], " -")
		n := len(lines[i]) - len(text)
		if strings.TrimSpace(text) == "" || strings.HasPrefix(text, "{{") || text[0] == '#' {
			continue
		} else if n <= depth {
			break
		}
		if name, _, ok := strings.Cut(text, ":"); ok && strings.Trim(name, `"'`) == key && (at < 0 || n < indent) {
			at, indent = i, n
		}
	}
	return at, indent
}
