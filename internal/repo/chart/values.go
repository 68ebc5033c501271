package chart

import (
	"bytes"
	"encoding/base64"
	"iter"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"
	kubeyaml "sigs.k8s.io/yaml"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Values are the values that are written in one place.
type Values struct {
	File string
	// Offset is the number of lines in File before the text that Docs were parsed from.
	Offset int
	Docs   []*yaml.Node

	text []byte
	// prefix is the path of a subchart's values among those of the top chart.
	prefix []string
}

// ParseValues reads a values file.
func ParseValues(file string, data []byte) (Values, []finding.Finding) {
	data = yamltext.Normalize(data)
	text, err := yamltext.Parse(data, limit.OtherOutput)
	text.Docs = slices.DeleteFunc(text.Docs, func(doc *yaml.Node) bool { return doc.Tag == "!!null" })
	for _, doc := range text.Docs {
		if err == nil && doc.Kind != yaml.MappingNode {
			err = &yamltext.Error{Line: doc.Line, Message: "the document is not a map"}
		}
	}
	if err != nil {
		return Values{}, []finding.Finding{finding.FromYAML(finding.BuildFailed, file, err)}
	}
	return Values{File: file, Docs: text.Docs, text: data}, nil
}

// unreadable is the finding for values that Helm or kustomize refuse. Their errors may quote the values.
func (v Values) unreadable() []finding.Finding {
	for _, doc := range v.Docs {
		if _, err := yamltext.Value(doc); err != nil {
			return []finding.Finding{finding.FromYAML(finding.BuildFailed, v.File, err)}
		}
	}
	return []finding.Finding{finding.New(finding.BuildFailed, "Helm cannot read the values").At(v.File, 0)}
}

// line returns the line of as much of a path as the values have, and how many steps that is.
func (v Values) line(path []string) (line, steps int) {
	if len(path) < len(v.prefix) || !slices.Equal(path[:len(v.prefix)], v.prefix) {
		return 0, 0
	}
	for _, doc := range v.Docs {
		if l, n := yamltext.Line(doc, path[len(v.prefix):]...); n > 0 && n+len(v.prefix) >= steps {
			line, steps = v.Offset+l, n+len(v.prefix)
		}
	}
	if isArchive(v.File) {
		line = 0
	}
	return line, steps
}

// merged returns the values that kustomize passes to Helm, as Helm reads them.
func (s Spec) merged() (map[string]any, []finding.Finding) {
	first := s.File
	if len(s.ValuesInline) > 0 {
		inline, err := s.withInline()
		if err == nil {
			first.text, err = kubeyaml.Marshal(inline)
		}
		if err != nil {
			return nil, []finding.Finding{finding.New(finding.BuildFailed, "kustomize cannot merge valuesInline with %s", s.File.File).
				WithHint("a key is twice in the file, or is a map or list in only one of the two")}
		}
	}
	all := map[string]any{}
	for _, layer := range slices.Concat([]Values{first}, s.Additional) {
		values, err := loader.LoadValues(bytes.NewReader(layer.text))
		if err != nil {
			return nil, layer.unreadable()
		}
		all = loader.MergeMaps(all, values)
	}
	return all, nil
}

// withInline merges valuesInline with the values file, by kustomize's rules and not by Helm's.
func (s Spec) withInline() (map[string]any, error) {
	if s.ValuesMerge == "replace" || len(s.File.Docs) == 0 {
		return s.ValuesInline, nil
	}
	loser, err := kyaml.Parse(string(s.File.text))
	if err != nil {
		return nil, err
	}
	winner, err := kyaml.FromMap(s.ValuesInline)
	if err != nil {
		return nil, err
	}
	if s.ValuesMerge == "merge" {
		winner, loser = loser, winner
	}
	both, err := merge2.Merge(winner, loser.Copy(), kyaml.MergeOptions{})
	if err != nil {
		return nil, err
	}
	return both.Map()
}

// layers returns the values that the user gives, the strongest first.
func (s Spec) layers() []Values {
	layers := []Values{s.File, s.Inline}
	switch {
	case s.ValuesMerge == "merge":
		slices.Reverse(layers)
	case s.ValuesMerge == "replace" && len(s.ValuesInline) > 0:
		layers = layers[1:]
	}
	layers = append(layers, s.Additional...)
	slices.Reverse(layers)
	return layers
}

// leaves yields the scalars in a value with their paths, in a fixed order.
func leaves(value any) iter.Seq2[[]string, any] {
	return func(yield func([]string, any) bool) { eachLeaf(value, nil, yield) }
}

func eachLeaf(value any, path []string, yield func([]string, any) bool) bool {
	path = slices.Clip(path)
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range sortedKeys(v) {
			if !eachLeaf(v[key], append(path, key), yield) {
				return false
			}
		}
	case []any:
		for i, item := range v {
			if !eachLeaf(item, append(path, strconv.Itoa(i)), yield) {
				return false
			}
		}
	default:
		return yield(path, v)
	}
	return true
}

// textOf returns a scalar as a template would mostly print it.
func textOf(scalar any) string {
	if text, ok := scalar.(string); ok {
		return text
	}
	return string(yamltext.ToJSON(scalar))
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
