package kustomization

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Mount is where kustomize sees the repo. It is not /, where one .. too many would do no harm and go unnoticed.
const Mount = "/.slipway-repo"

// edits are the changes that a kustomization, or the configuration of plugins, needs before kustomize may read it.
type edits struct {
	// entries maps an entry as it is written to what stands in for it.
	entries map[entry]string
	// charts are the bases, which are not in the repo, that hold the output of charts.
	charts []string
}

// entry is a reference as it is written. Among a generator's files, the same text also gives a key.
type entry struct {
	text     string
	embedded bool
}

func (e *edits) replace(old entry, with string) {
	if e.entries == nil {
		e.entries = map[entry]string{}
	}
	e.entries[old] = with
}

// entryFields are the fields that hold entries, or lead to them. A URL in any other field is the user's data.
var entryFields = []string{
	"resources", "components", "configurations", "crds", "generators", "transformers", "validators", "openapi",
	"patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "configMapGenerator", "secretGenerator",
	"path", "paths", "files", "env", "envs", "targetFilePath",
}

// apply replaces the entries in a value, in place.
func (e *edits) apply(value any, embedded bool) any {
	switch v := value.(type) {
	case string:
		if with, ok := e.entries[entry{v, embedded}]; ok {
			return with
		}
	case []any:
		for i := range v {
			v[i] = e.apply(v[i], embedded)
		}
	case map[string]any:
		for key := range v {
			if slices.ContainsFunc(entryFields, func(field string) bool { return strings.EqualFold(field, key) }) {
				v[key] = e.apply(v[key], strings.EqualFold(key, "files"))
			}
		}
	}
	return value
}

// kustomization returns k with copies for URLs, and resources for charts.
func (e *edits) kustomization(k *kustomization) []byte {
	edited := *k.Kustomization
	edited.HelmCharts, edited.HelmGlobals = nil, nil
	edited.Resources = slices.Concat(edited.Resources, e.charts)
	value, _ := yamltext.FromJSON(yamltext.ToJSON(edited))
	return yamltext.Marshal(e.apply(value, false))
}

// plugins returns the configuration of plugins with copies for URLs, and without the generators of charts.
func (e *edits) plugins(docs []*yaml.Node) []byte {
	text := []byte("---\n")
	for _, doc := range slices.DeleteFunc(slices.Clone(docs), isChartGenerator) {
		value, _ := yamltext.Value(doc)
		text = slices.Concat(text, yamltext.Marshal(e.apply(value, false)), []byte("---\n"))
	}
	return text
}

func isChartGenerator(doc *yaml.Node) bool {
	return yamltext.StringAt(doc, "apiVersion") == "builtin" && yamltext.StringAt(doc, "kind") == "HelmChartInflationGenerator"
}
