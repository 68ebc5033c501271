package yamltext

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// PlainValue converts a node that holds only plain strings, decimal integers and booleans. Every YAML reader agrees
// on those, and they survive being written and read again. For any other node, ok is false.
func PlainValue(n *yaml.Node) (value any, ok bool) {
	switch n.Kind {
	case yaml.MappingNode:
		m := make(map[string]any, len(n.Content)/2)
		for i := 0; i < len(n.Content); i += 2 {
			key := n.Content[i]
			m[key.Value], ok = PlainValue(n.Content[i+1])
			if !ok || !isPlainString(key) {
				return nil, false
			}
		}
		return m, 2*len(m) == len(n.Content) && (n.Tag == "" || n.Tag == "!!map")
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i], ok = PlainValue(item)
			if !ok {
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
	return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!str" && n.Style&yaml.FoldedStyle == 0 && n.Value != "<<" && !OldBoolean(n) &&
		utf8.ValidString(n.Value) && strings.TrimLeft(n.Value, " \t\n") == n.Value && !strings.ContainsAny(n.Value, "\u0085\u2028\u2029")
}
