package kustomize

import (
	"reflect"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// directory returns the objects of a folder that has no kustomization, as they are written. kustomize is not used: it
// would drop some, and Argo CD does not.
func (b *folderBuild) directory() object.Set {
	var objects object.Set
	seen := map[object.ID]object.Object{}
	for _, p := range b.Sources {
		for _, doc := range yamltext.Objects(p.Docs) {
			if doc.Tag == "!!null" {
				continue
			}
			o, err := asArgoCDReads(doc)
			switch first := seen[o.ID()]; {
			case err != nil || o.APIVersion() == "" || o.Kind().Name == "" || o.Name() == "":
				b.Findings = append(b.Findings, finding.New(finding.BuildFailed,
					"a document has no apiVersion, kind or name").At(p.File, doc.Line))
			case first == nil:
				objects, seen[o.ID()] = append(objects, o), o
			case !reflect.DeepEqual(first, o):
				b.Findings = append(b.Findings, finding.New(finding.BuildFailed,
					"%s is in the folder twice, with different content", o.ID()).
					At(p.File, doc.Line).WithHint("remove one: Argo CD would apply only the last"))
			}
		}
	}
	objects.Sort()
	return objects
}

// asArgoCDReads reads a document as YAML 1.1, in which an unquoted yes is true.
func asArgoCDReads(doc *yaml.Node) (object.Object, error) {
	text, err := kubeyaml.YAMLToJSON(yamltext.Encode(expanded(doc)))
	if err != nil {
		return nil, err
	}
	value, err := yamltext.FromJSON(text)
	o, _ := value.(map[string]any)
	return o, err
}

// expanded returns a copy of a node with no aliases, since their anchors may lie outside it.
func expanded(n *yaml.Node) *yaml.Node {
	n = yamltext.Deref(n)
	out := &yaml.Node{Kind: n.Kind, Style: n.Style, Value: n.Value}
	if n.Style&yaml.TaggedStyle != 0 {
		out.Tag = n.Tag
	}
	if n.Style&(yaml.FoldedStyle|yaml.LiteralStyle) != 0 { // the encoder does not keep every block's lines
		out.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range n.Content {
		out.Content = append(out.Content, expanded(child))
	}
	return out
}
