package yamltext

import (
	"maps"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Rewrite returns a node that holds value and is written like old wherever the two agree: comments, the order
// of keys and the spelling of scalars stay, so an untouched 4.20 or 012345678901 does too. Aliases are expanded.
func Rewrite(old *yaml.Node, value any) *yaml.Node {
	old = Deref(old)
	n := *old
	n.Anchor, n.Content = "", nil
	if len(old.Content) == 0 && old.Kind != yaml.ScalarNode {
		n.Style = 0 // {} and [] are only how an empty collection has to be written
	}
	switch v := value.(type) {
	case map[string]any:
		if old.Kind == yaml.MappingNode {
			n.Content = rewriteFields(old, v)
			return &n
		}
	case []any:
		if old.Kind == yaml.SequenceNode {
			n.Content = rewriteItems(old.Content, v)
			return &n
		}
	default:
		if holds(old, value) {
			return &n
		}
	}
	fresh := NodeOf(value)
	fresh.HeadComment, fresh.FootComment = old.HeadComment, old.FootComment
	if fresh.Kind == yaml.ScalarNode {
		fresh.LineComment = old.LineComment
	}
	return fresh
}

func holds(n *yaml.Node, value any) bool {
	held, err := Value(n)
	return err == nil && reflect.DeepEqual(held, value)
}

func rewriteFields(old *yaml.Node, m map[string]any) []*yaml.Node {
	var content []*yaml.Node
	left := maps.Clone(m)
	for key, node := range Fields(old) {
		if value, kept := left[key.Value]; kept {
			delete(left, key.Value)
			plain := *key
			plain.Anchor = ""
			content = append(content, &plain, Rewrite(node, value))
		}
	}
	return append(content, NodeOf(left).Content...)
}

// rewriteItems pairs each item with an equal old one, wherever that was, and the others with the old ones left, in order.
func rewriteItems(old []*yaml.Node, list []any) []*yaml.Node {
	equal := map[string][]int{}
	for i, node := range old {
		if value, err := Value(node); err == nil {
			key := string(ToJSON(value))
			equal[key] = append(equal[key], i)
		}
	}
	content, left := make([]*yaml.Node, len(list)), slices.Clone(old)
	for i, item := range list {
		key := string(ToJSON(item))
		if same := equal[key]; len(same) > 0 {
			content[i], left[same[0]], equal[key] = Rewrite(old[same[0]], item), nil, same[1:]
		}
	}
	left = slices.DeleteFunc(left, func(n *yaml.Node) bool { return n == nil })
	for i, item := range list {
		switch {
		case content[i] != nil:
		case len(left) > 0:
			content[i], left = Rewrite(left[0], item), left[1:]
		default:
			content[i] = NodeOf(item)
		}
	}
	return content
}

// Bare strips a node from Rewrite of its comments and flow style, for showing it: a comment may hold anything.
func Bare(n *yaml.Node) *yaml.Node {
	n.HeadComment, n.LineComment, n.FootComment = "", "", ""
	n.Style &^= yaml.FlowStyle
	for _, child := range n.Content {
		Bare(child)
	}
	return n
}
