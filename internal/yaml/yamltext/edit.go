package yamltext

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	documentMarker = regexp.MustCompile(`^(---|\.\.\.)(\s|$)`)
	firstIndent    = regexp.MustCompile(`\n([ \t]+)\S`)
)

// ReplaceFirst returns a file with its first document, which Parse gave as doc, holding value instead.
// The other documents stay as they are written, JSON stays JSON, and Windows line ends stay too.
// It returns an error, and no text, unless that reads back as the value.
func ReplaceFirst(file []byte, doc *yaml.Node, value any) ([]byte, *Error) {
	text, node := Decode(file), Rewrite(doc, value)
	var out []byte
	if json.Valid(text) {
		out = EncodeJSON(node, text)
	} else {
		start, end := extentOf(text, doc.Line)
		if start > 0 || end < len(text) {
			node = Rewrite(ownComments(text[start:end], doc), value)
		}
		out = slices.Concat(text[:start], Encode(encodable(node, false)), text[end:])
	}
	if !StartsWith(out, value) {
		return nil, &Error{Message: "it is written in a form of YAML that slipway does not edit", Hint: "write it without tags, directives and anchors"}
	}
	if bytes.Contains(file, []byte("\r\n")) {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	return out, nil
}

// StartsWith reports whether a file is YAML whose first document holds value.
func StartsWith(file []byte, value any) bool {
	text, _ := Parse(Normalize(file), hugeSize)
	if len(text.Docs) == 0 {
		return value == nil
	}
	held, fault := Value(text.Docs[0])
	return fault == nil && bytes.Equal(ToJSON(held), ToJSON(value))
}

// encodable steers a node from Rewrite round the forms that the encoder writes as something else.
func encodable(n *yaml.Node, inFlow bool) *yaml.Node {
	switch {
	case n.Style&(yaml.FoldedStyle|yaml.LiteralStyle) != 0 && strings.Contains(n.Value, "\n"):
		// It adds blank lines to folded text, and loses those that a block starts with.
		n.Style = n.Style&yaml.TaggedStyle | stringNode(n.Value).Style
	case inFlow && n.Tag == "!!null" && n.Value == "":
		n.Value = "null" // and not ''
	}
	for i, child := range n.Content {
		encodable(child, inFlow || n.Style&yaml.FlowStyle != 0)
		// After a key's comment, it would start {} or [] on the next line, in the first column.
		if onKeysLine := len(child.Content) == 0 || child.Style&yaml.FlowStyle != 0; n.Kind == yaml.MappingNode && i%2 == 1 && onKeysLine {
			key := n.Content[i-1]
			key.LineComment, child.LineComment = "", strings.TrimSpace(key.LineComment+" "+child.LineComment)
		}
	}
	return n
}

// extentOf returns the offsets between the markers around a line.
func extentOf(text []byte, line int) (start, end int) {
	number, offset := 0, 0
	for content := range bytes.Lines(text) {
		if number++; documentMarker.Match(content) {
			if number > line {
				return start, offset
			}
			if start = offset + len(content); number == line { // the document starts on its marker's line
				start = offset
			}
		}
		offset += len(content)
	}
	return start, len(text)
}

// ownComments parses a document alone, since in a stream the parser gives it some comments from beyond its markers.
func ownComments(text []byte, inStream *yaml.Node) *yaml.Node {
	if alone, err := Parse(text, hugeSize); err == nil && len(alone.Docs) == 1 {
		return alone.Docs[0]
	}
	return inStream
}

// EncodeJSON keeps the order of keys, and indents like the old text.
func EncodeJSON(n *yaml.Node, like []byte) []byte {
	out := appendJSON(nil, n)
	if m := firstIndent.FindSubmatch(like); m != nil {
		var indented bytes.Buffer
		_ = json.Indent(&indented, out, "", string(m[1])) // the input is JSON
		out = indented.Bytes()
	}
	if bytes.HasSuffix(like, []byte("\n")) {
		out = append(out, '\n')
	}
	return out
}

func appendJSON(out []byte, n *yaml.Node) []byte {
	if n.Kind == yaml.ScalarNode {
		if n.ShortTag() != "!!str" && json.Valid([]byte(n.Value)) {
			return append(out, n.Value...) // a number as it was spelled
		}
		return append(out, ToJSON(n.Value)...)
	}
	brackets := "[]"
	if n.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			out = append(out, ':')
		} else if i > 0 {
			out = append(out, ',')
		}
		out = appendJSON(out, child)
	}
	return append(out, brackets[1])
}
