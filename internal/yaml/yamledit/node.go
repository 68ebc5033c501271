package yamledit

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Node is a map, a list or a scalar. Its getters accept a nil receiver, which means absent.
type Node struct {
	kind    yaml.Kind
	entries []*Entry
	// written is the node as it was parsed or made, for its style and a scalar's text.
	written *yaml.Node
	// was is the original value as JSON. It is empty for a block, whose entries keep their own text.
	was string
	// anchor is the node that this one was an alias of. This one is a copy, and is written as an alias while the two
	// are equal.
	anchor *Node
	// block is set for a map or list that has a line for each entry.
	block bool
	// offset is the indentation of its entries relative to its own key or dash, or -1 for the default.
	offset int
}

// Entry is a field of a map, or an item of a list.
type Entry struct {
	Key   string
	Value *Node
	// Line is where it was written, or 0.
	Line int

	// lead and foot are the comments and blank lines before and after it, at the column col.
	lead, foot []string
	col        int
	// keyText is the key as written, while Key is still keyWas.
	keyText, keyWas string
	// rest is the text after the key or dash, with any further lines of a scalar or flow value. restOf is the value
	// that it spells.
	rest   []string
	restOf *Node
	// comments are those in rest.
	comments []string
	// gone marks a removed entry, of which only the comments are written.
	gone bool
}

// New returns a node for a value.
func New(value any) *Node {
	n := fromYAML(yamltext.NodeOf(value), nil)
	n.unfold()
	return n
}

// unfold sets block style on a value that has no text of its own.
func (n *Node) unfold() {
	n.block = n.kind != yaml.ScalarNode
	for _, e := range n.entries {
		e.Value.unfold()
	}
}

// Field returns a new entry.
func Field(key string, value *Node) *Entry { return &Entry{Key: key, Value: value} }

// fromYAML returns a node with no text for its entries.
func fromYAML(y *yaml.Node, anchors map[*yaml.Node]*Node) *Node {
	if y.Kind == yaml.AliasNode {
		n := fromYAML(y.Alias, nil)
		n.anchor = anchors[y.Alias]
		if n.anchor == nil {
			n.unfold()
		}
		n.written = new(*n.written)
		n.written.Anchor = ""
		return n
	}
	n := &Node{kind: y.Kind, written: y, offset: -1}
	if y.Anchor != "" && anchors != nil {
		anchors[y] = n
	} else if y.Anchor != "" {
		n.written = new(*y)
		n.written.Anchor = ""
	}
	for i := 0; i < len(y.Content); i++ {
		e := &Entry{Line: y.Content[i].Line}
		if y.Kind == yaml.MappingNode {
			e.Key = yamltext.Deref(y.Content[i]).Value
			i++
		}
		e.Value, n.entries = fromYAML(y.Content[i], anchors), append(n.entries, e)
	}
	return n
}

// IsMap reports whether n is a map.
func (n *Node) IsMap() bool { return n != nil && n.kind == yaml.MappingNode }

// IsList reports whether n is a list.
func (n *Node) IsList() bool { return n != nil && n.kind == yaml.SequenceNode }

// Text returns a scalar's text, and "" for anything else.
func (n *Node) Text() string {
	if n == nil || n.kind != yaml.ScalarNode {
		return ""
	}
	return n.written.Value
}

// Entries returns a copy of the list of its fields or items.
func (n *Node) Entries() []*Entry {
	if n == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.entries), func(e *Entry) bool { return e.gone })
}

// Entry returns the entry at a path of keys and indices, or nil.
func (n *Node) Entry(path ...string) (found *Entry) {
	for _, step := range path {
		entries := n.Entries()
		i := slices.IndexFunc(entries, func(e *Entry) bool { return e.Key == step })
		if index, err := strconv.Atoi(step); n.IsList() && err == nil {
			i = index
		}
		if i < 0 || i >= len(entries) {
			return nil
		}
		found, n = entries[i], entries[i].Value
	}
	return found
}

// At returns the value at a path, or nil.
func (n *Node) At(path ...string) *Node {
	if e := n.Entry(path...); e != nil {
		return e.Value
	} else if len(path) == 0 {
		return n
	}
	return nil
}

// Line returns the line of the longest prefix of path that is in the original text.
func (n *Node) Line(path ...string) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if e := n.Entry(path...); e != nil && e.Line > 0 {
			return e.Line
		}
	}
	if entries := n.Entries(); len(entries) > 0 {
		return entries[0].Line
	}
	return 0
}

// Value returns what the node holds now, with merge keys resolved.
func (n *Node) Value() any {
	if n == nil {
		return nil
	}
	value, _ := yamltext.Value(n.toYAML(false)) // a value that no reader takes fails its proof
	return value
}

func (n *Node) json() string { return string(yamltext.ToJSON(n.Value())) }

// toYAML returns a node with no comments, and with anchors and aliases if asked.
func (n *Node) toYAML(aliases bool) *yaml.Node {
	if aliases && n.stillAlias() {
		return &yaml.Node{Kind: yaml.AliasNode, Value: n.anchor.written.Anchor}
	}
	y := &yaml.Node{Kind: n.kind}
	if aliases {
		y.Anchor = n.written.Anchor
	}
	if n.kind == yaml.ScalarNode {
		y.Value, y.Tag, y.Style = n.written.Value, n.written.Tag, n.written.Style
	}
	for _, e := range n.Entries() {
		if n.kind == yaml.MappingNode && e.Key == "<<" {
			y.Content = append(y.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!merge", Value: e.Key})
		} else if n.kind == yaml.MappingNode {
			y.Content = append(y.Content, yamltext.NodeOf(e.Key))
		}
		y.Content = append(y.Content, e.Value.toYAML(aliases))
	}
	return y
}

func (n *Node) stillAlias() bool {
	return n.anchor != nil && n.anchor.written.Anchor != "" && n.json() == n.anchor.json()
}
