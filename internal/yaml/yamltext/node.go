package yamltext

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Deref returns the node that an alias stands for, and any other node as it is.
func Deref(n *yaml.Node) *yaml.Node {
	if n != nil && n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// Fields yields a mapping's keys and values: its own first, then those that `<<` merges in and it does not override.
func Fields(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		pairs := pairsOf(Deref(n))
		for i := 0; i < len(pairs); i += 2 {
			if !yield(Deref(pairs[i]), Deref(pairs[i+1])) {
				return
			}
		}
	}
}

func pairsOf(n *yaml.Node) []*yaml.Node {
	if n == nil || n.Kind != yaml.MappingNode {
		return nil
	}
	if !slices.ContainsFunc(n.Content, isMerge) {
		return n.Content
	}
	var pairs, sources []*yaml.Node
	seen := map[string]bool{}
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		switch {
		case !isMerge(key):
			pairs, seen[Deref(key).Value] = append(pairs, key, value), true
		case value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	for _, source := range sources {
		for key, value := range Fields(source) {
			if !seen[key.Value] {
				pairs, seen[key.Value] = append(pairs, key, value), true
			}
		}
	}
	return pairs
}

func isMerge(n *yaml.Node) bool { return n.Tag == "!!merge" }

// Items returns a sequence's items, and nothing for any other node.
func Items(n *yaml.Node) []*yaml.Node {
	n = Deref(n)
	if n == nil || n.Kind != yaml.SequenceNode {
		return nil
	}
	return n.Content
}

// At returns the node at a path of keys and list indices, or nil.
func At(n *yaml.Node, path ...string) *yaml.Node {
	for _, step := range path {
		_, n = child(n, step)
	}
	return Deref(n)
}

// StringAt returns the text of the scalar at a path, or "".
func StringAt(n *yaml.Node, path ...string) string {
	n = At(n, path...)
	if n != nil && n.Kind == yaml.ScalarNode {
		return n.Value
	}
	return ""
}

// Line returns the line of the key or item at a path, or of as much of the path as exists, and how many steps that is.
func Line(n *yaml.Node, path ...string) (line, steps int) {
	if n == nil {
		return 0, 0
	}
	line = n.Line
	for _, step := range path {
		var key *yaml.Node
		key, n = child(n, step)
		if n == nil {
			break
		}
		line, steps = key.Line, steps+1
	}
	return line, steps
}

func child(n *yaml.Node, step string) (key, value *yaml.Node) {
	if items := Items(n); items != nil {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
			return items[i], items[i]
		}
	}
	for key, value := range Fields(n) {
		if key.Value == step {
			return key, value
		}
	}
	return nil, nil
}

// Scalars yields every scalar under n as it is written, keys too. It follows no alias.
func Scalars(n *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) { walkScalars(n, yield) }
}

func walkScalars(n *yaml.Node, yield func(*yaml.Node) bool) bool {
	if n == nil {
		return true
	}
	if n.Kind == yaml.ScalarNode {
		return yield(n)
	}
	for _, c := range n.Content {
		if !walkScalars(c, yield) {
			return false
		}
	}
	return true
}

// Objects returns the documents with every Kubernetes List replaced by its items.
func Objects(docs []*yaml.Node) []*yaml.Node {
	var objects []*yaml.Node
	for _, doc := range docs {
		if items := At(doc, "items"); items != nil && strings.HasSuffix(StringAt(doc, "kind"), "List") {
			objects = append(objects, Objects(Items(items))...)
		} else {
			objects = append(objects, Deref(doc))
		}
	}
	return objects
}
