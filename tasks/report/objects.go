package report

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Blame returns the file and line that last set a field. The file is "" if slipway did.
type Blame func(o object.Object, field []string) (file string, line int)

// Objects returns objects as YAML, with the YAML in their values opened and the secrets of the whole folder hidden.
// If blame is not nil, each value has a comment that says what set it.
func Objects(objects, folder object.Set, blame Blame) string {
	known := secret.Known{}
	known.AddFrom(folder)
	mask := func(any) string { return secret.Hidden }
	docs := make([]string, len(objects))
	for i, o := range objects {
		n := yamltext.NodeOf(known.Hide(secret.Hide(secret.Open(o), mask), mask))
		if blame != nil {
			annotate(n, nil, func(field []string) string { return place(blame(o, field)) })
		}
		for scalar := range yamltext.Scalars(n) {
			if escape.Text(scalar.Value) != scalar.Value {
				scalar.Style = yaml.DoubleQuotedStyle // only there is an escape the same value
			}
		}
		docs[i] = escape.Text(string(yamltext.Encode(n))) // the encoder leaves the marks that reorder text
	}
	return strings.Join(docs, "---\n")
}

func place(file string, line int) string {
	switch {
	case file == "":
		return "slipway"
	case line == 0:
		return escape.Line(file)
	default:
		return escape.Line(file) + ":" + strconv.Itoa(line)
	}
}

// annotate sets a comment on each scalar, and on each empty map or list.
func annotate(n *yaml.Node, field []string, comment func(field []string) string) {
	field = field[:len(field):len(field)]
	switch {
	case len(n.Content) == 0:
		if n.Kind != yaml.ScalarNode {
			n.Style = yaml.FlowStyle
		}
		n.LineComment = comment(field)
	case n.Kind == yaml.MappingNode:
		for key, value := range yamltext.Fields(n) {
			annotate(value, append(field, key.Value), comment)
		}
	default:
		for i, item := range n.Content {
			annotate(item, append(field, strconv.Itoa(i)), comment)
		}
	}
}
