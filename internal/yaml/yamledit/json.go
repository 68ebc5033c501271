package yamledit

import (
	"bytes"
	"encoding/json"
	"regexp"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

var firstIndent = regexp.MustCompile(`\n([ \t]+)\S`)

// encodeJSON returns a node as JSON, with its keys in order and the indentation of like.
func encodeJSON(n *yaml.Node, like []byte) []byte {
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
		return append(out, yamltext.ToJSON(n.Value)...)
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
