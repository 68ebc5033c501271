package yamltext

import (
	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

// AppliedValue returns what a parsed node holds for kubectl, Argo CD and Helm, or nil if they refuse it. They read
// YAML 1.1, in which an unquoted yes is true.
func AppliedValue(n *yaml.Node) any {
	text, err := kubeyaml.YAMLToJSON(Encode(expanded(n)))
	if err != nil {
		return nil
	}
	value, _ := FromJSON(text) // it has just been written as JSON
	return value
}

// expanded returns a copy of a node with no aliases, since their anchors may lie outside it.
func expanded(n *yaml.Node) *yaml.Node {
	n = Deref(n)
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
