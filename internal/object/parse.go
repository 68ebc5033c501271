package object

import (
	"path"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Parse reads text that holds one YAML map, and returns nil for anything else.
func Parse(data []byte) Object {
	text, err := yamltext.Parse(yamltext.Normalize(data), limit.OtherOutput)
	if err != nil || len(text.Docs) != 1 {
		return nil
	}
	value, _ := yamltext.Value(text.Docs[0])
	m, _ := value.(map[string]any)
	return m
}

// AsApplied returns a document as kubectl and Argo CD read it, or nil if it is not a map to them.
func AsApplied(doc *yaml.Node) Object {
	o, _ := yamltext.AppliedValue(doc).(map[string]any)
	return o
}

// From returns the object for a Go value of ours.
func From[T any](typed T) Object {
	value, _ := yamltext.FromJSON(yamltext.ToJSON(typed)) // it has just been written as JSON
	m, _ := value.(map[string]any)
	return m
}

// YAML returns the text of a rendered file.
func (o Object) YAML() []byte { return yamltext.Marshal(map[string]any(o)) }

// New returns an object with nothing but its identity.
func New(id ID, version string) Object {
	o := Object{"apiVersion": path.Join(id.Kind.Group, version), "kind": id.Kind.Name, "metadata": map[string]any{"name": id.Name}}
	if id.Namespace != "" {
		o.Set(id.Namespace, "metadata", "namespace")
	}
	return o
}

// KindOf returns the kind of a document.
func KindOf(doc *yaml.Node) Kind {
	return Kind{Group: GroupOf(yamltext.StringAt(doc, "apiVersion")), Name: yamltext.StringAt(doc, "kind")}
}
