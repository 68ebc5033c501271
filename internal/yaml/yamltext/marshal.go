package yamltext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Marshal writes a value with sorted keys, quoting whatever YAML 1.1 or 1.2 would read as something else.
func Marshal(value any) []byte {
	if m, _ := value.(map[string]any); len(m) > 0 {
		if w := (blockWriter{out: make([]byte, 0, 1024)}); w.mapping(m, 0) {
			return bytes.Clone(w.out)
		}
	}
	return Encode(NodeOf(value))
}

// Encode writes a node the way kubectl and kustomize indent.
func Encode(n *yaml.Node) []byte {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if err := encoder.Encode(n); err != nil {
		panic(fmt.Errorf("not a YAML node: %w", err))
	}
	_ = encoder.Close() // it writes to memory
	return out.Bytes()
}

// NodeOf returns the node for a value.
func NodeOf(value any) *yaml.Node {
	switch v := value.(type) {
	case map[string]any:
		n := &yaml.Node{Kind: yaml.MappingNode, Content: make([]*yaml.Node, 0, 2*len(v))}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			n.Content = append(n.Content, stringNode(key), NodeOf(v[key]))
		}
		return n
	case []any:
		n := &yaml.Node{Kind: yaml.SequenceNode, Content: make([]*yaml.Node, len(v))}
		for i, item := range v {
			n.Content[i] = NodeOf(item)
		}
		return n
	case string:
		return stringNode(v)
	case int64:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatInt(v, 10)}
	case nil, bool, float64, json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(ToJSON(v))}
	default:
		panic(fmt.Errorf("not a JSON value: %T", value))
	}
}

func stringNode(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	if needsQuotes(s) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

var sexagesimal = regexp.MustCompile(`^[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?$`)

// needsQuotes reports whether a string needs quotes that the encoder would omit: for the words and numbers of YAML 1.1,
// and for block text that would not read back the same.
func needsQuotes(s string) bool {
	if len(s) <= len("off") && (s == "<<" || s == "=" || slices.Contains(booleans, s)) || strings.ContainsAny(s, "\u0085\u2028\u2029") {
		return true
	}
	if strings.Contains(s, "\n") {
		return s[0] == ' ' || s[0] == '\t' || s[0] == '\n'
	}
	return strings.Contains(s, ":") && sexagesimal.MatchString(s)
}
