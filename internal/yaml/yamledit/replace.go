package yamledit

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// ReplaceFirst returns file with its first document set to value. doc is that document, as yamltext.Parse returned it.
// Comments, key order and the spelling of unchanged scalars are kept; indentation and blank lines are not.
func ReplaceFirst(file []byte, doc *yaml.Node, value any) ([]byte, *yamltext.Error) {
	text, node := yamltext.Decode(file), Rewrite(doc, value)
	var out []byte
	if json.Valid(text) {
		out = encodeJSON(node, text)
	} else {
		sections := slices.DeleteFunc(split(text), func(s section) bool { return s.linesBefore >= doc.Line })
		own := sections[len(sections)-1]
		if own.end-own.start < len(text) {
			node = Rewrite(ownComments(text[own.start:own.end], doc), value)
		}
		out = slices.Concat(text[:own.start], yamltext.Encode(encodable(node, false)), text[own.end:])
	}
	if !StartsWith(out, value) {
		return nil, &yamltext.Error{Message: errUnsupported.Error(), Hint: "write it without tags, directives and anchors"}
	}
	return withLineEndingsOf(file, out), nil
}

// encodable rewrites the forms in a node from Rewrite that the encoder would write incorrectly.
func encodable(n *yaml.Node, inFlow bool) *yaml.Node {
	switch {
	case n.Style&(yaml.FoldedStyle|yaml.LiteralStyle) != 0 && strings.Contains(n.Value, "\n"):
		// The encoder adds blank lines to folded text, and drops those at the start of a block.
		n.Style = n.Style&yaml.TaggedStyle | yamltext.NodeOf(n.Value).Style
	case inFlow && n.Tag == "!!null" && n.Value == "":
		n.Value = "null" // and not ''
	}
	for i, child := range n.Content {
		encodable(child, inFlow || n.Style&yaml.FlowStyle != 0)
		// After a comment on the key, the encoder would start {} or [] on the next line, in the first column.
		onKeysLine := len(child.Content) == 0 || child.Style&yaml.FlowStyle != 0
		if n.Kind == yaml.MappingNode && i%2 == 1 && onKeysLine {
			key := n.Content[i-1]
			key.LineComment, child.LineComment = "", strings.TrimSpace(key.LineComment+" "+child.LineComment)
		}
	}
	return n
}

// ownComments parses a document alone. In a stream, the parser attaches comments from beyond the markers to it.
func ownComments(text []byte, inStream *yaml.Node) *yaml.Node {
	if alone, err := yamltext.Parse(text, limit.OtherOutput); err == nil && len(alone.Docs) == 1 {
		return alone.Docs[0]
	}
	return inStream
}
