package yamledit

import (
	"maps"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Rewrite returns a node for value that keeps old's comments, key order and spelling of scalars wherever the two agree,
// so an unchanged 4.20 or 012345678901 stays as written. Aliases are expanded.
func Rewrite(old *yaml.Node, value any) *yaml.Node {
	old = yamltext.Deref(old)
	n := *old
	n.Anchor, n.Content = "", nil
	if len(old.Content) == 0 && old.Kind != yaml.ScalarNode {
		n.Style = 0 // an empty collection is in flow style only because it has to be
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
		if current, err := yamltext.Value(old); err == nil && reflect.DeepEqual(current, value) {
			return &n
		}
	}
	fresh := yamltext.NodeOf(value)
	fresh.HeadComment, fresh.FootComment = old.HeadComment, old.FootComment
	if fresh.Kind == yaml.ScalarNode {
		fresh.LineComment = old.LineComment
	}
	return fresh
}

func rewriteFields(old *yaml.Node, m map[string]any) []*yaml.Node {
	var content []*yaml.Node
	left := maps.Clone(m)
	for key, node := range yamltext.Fields(old) {
		if value, kept := left[key.Value]; kept {
			delete(left, key.Value)
			plain := *key
			plain.Anchor = ""
			content = append(content, &plain, Rewrite(node, value))
		}
	}
	return append(content, yamltext.NodeOf(left).Content...)
}

// rewriteItems pairs each item with an equal old item at any position, and the rest with the remaining old items in
// order.
func rewriteItems(old []*yaml.Node, list []any) []*yaml.Node {
	equal := map[string][]int{}
	for i, node := range old {
		if value, err := yamltext.Value(node); err == nil {
			key := string(yamltext.ToJSON(value))
			equal[key] = append(equal[key], i)
		}
	}
	content, left := make([]*yaml.Node, len(list)), slices.Clone(old)
	for i, item := range list {
		key := string(yamltext.ToJSON(item))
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
			content[i] = yamltext.NodeOf(item)
		}
	}
	return content
}

// StripComments removes the comments and flow style of a node from Rewrite, for display: a comment may contain a
// secret.
func StripComments(n *yaml.Node) *yaml.Node {
	n.HeadComment, n.LineComment, n.FootComment = "", "", ""
	n.Style &^= yaml.FlowStyle
	for _, child := range n.Content {
		StripComments(child)
	}
	return n
}
