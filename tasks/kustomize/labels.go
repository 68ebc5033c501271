package kustomize

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// setByKustomization finds the kustomization that gave the field, a label or annotation, its value.
func (t *tracer) setByKustomization() (file string, line int, ok bool) {
	if len(t.field) < 2 {
		return "", 0, false
	}
	parent, key := t.field[len(t.field)-2], t.field[len(t.field)-1]
	value, isText := t.valueAt(len(t.field)).(string)
	for _, p := range t.Sources { // a kustomization comes before its bases, and wins over them
		if p.Role != kustomization.Settings || len(p.Docs) == 0 || !isText {
			continue
		}
		for _, pairs := range commonPairs(p.Docs[0], parent) {
			if n := yamltext.At(pairs, key); n != nil && n.Value == value {
				line, _ := yamltext.Line(pairs, key)
				return p.File, p.Offset + line, true
			}
		}
	}
	return "", 0, false
}

// commonPairs returns the maps that a kustomization copies into the named field, in order of precedence.
func commonPairs(doc *yaml.Node, field string) []*yaml.Node {
	switch field {
	case "annotations":
		return []*yaml.Node{yamltext.At(doc, "commonAnnotations")}
	case "labels", "matchLabels", "selector":
		all := []*yaml.Node{yamltext.At(doc, "commonLabels")}
		for _, entry := range slices.Backward(yamltext.Items(yamltext.At(doc, "labels"))) {
			all = append(all, yamltext.At(entry, "pairs"))
		}
		return all
	default:
		return nil
	}
}
