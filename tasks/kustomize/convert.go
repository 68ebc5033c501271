package kustomize

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// objectOf returns the object that `kustomize build` would print. kustomize gets there by writing YAML, reading
// it back and writing JSON, which is a tenth of a build. That is needed only where the round trip may change something.
func objectOf(resource *kyaml.RNode) (object.Object, error) {
	value, ok := direct(resource.YNode())
	if !ok {
		text, err := resource.MarshalJSON()
		if err == nil {
			value, err = yamltext.FromJSON(text)
		}
		if err != nil {
			return nil, err
		}
	}
	m, _ := value.(map[string]any)
	return m, nil
}

// direct converts a node that holds only plain strings, decimal integers and booleans.
func direct(n *yaml.Node) (value any, ok bool) {
	switch n.Kind {
	case yaml.MappingNode:
		m := make(map[string]any, len(n.Content)/2)
		for i := 0; i < len(n.Content); i += 2 {
			key := n.Content[i]
			if m[key.Value], ok = direct(n.Content[i+1]); !ok || !isPlainString(key) {
				return nil, false
			}
		}
		return m, 2*len(m) == len(n.Content) && (n.Tag == "" || n.Tag == "!!map")
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			if list[i], ok = direct(item); !ok {
				return nil, false
			}
		}
		return list, n.Tag == "" || n.Tag == "!!seq"
	case yaml.ScalarNode:
		if n.Style == 0 && n.Tag == "!!int" {
			i, err := strconv.ParseInt(n.Value, 10, 64)
			return i, err == nil && strconv.FormatInt(i, 10) == n.Value
		}
		if n.Style == 0 && n.Tag == "!!bool" {
			return n.Value == "true", n.Value == "true" || n.Value == "false"
		}
		return n.Value, isPlainString(n)
	default:
		return nil, false
	}
}

func isPlainString(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!str" && n.Style&yaml.FoldedStyle == 0 && n.Value != "<<" &&
		utf8.ValidString(n.Value) && strings.TrimLeft(n.Value, " \t\n") == n.Value && !strings.ContainsAny(n.Value, "\u0085\u2028\u2029")
}
