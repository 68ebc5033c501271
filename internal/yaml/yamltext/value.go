package yamltext

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Value returns what a parsed node holds. A date stays the text that was written.
func Value(n *yaml.Node) (any, *Error) {
	switch n = Deref(n); n.Kind {
	case yaml.MappingNode:
		return mappingValue(n)
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			var err *Error
			if list[i], err = Value(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	default:
		return scalarValue(n)
	}
}

// valueInKey matches the value in a key such as that of {password:abc}.
var valueInKey = regexp.MustCompile(`(?s)([:=]).+`)

func mappingValue(n *yaml.Node) (any, *Error) {
	m := make(map[string]any, len(n.Content)/2)
	for key, node := range Fields(n) {
		if key.Kind != yaml.ScalarNode {
			return nil, &Error{Line: key.Line, Message: "a key is a map or a list", Hint: "quote a value that starts with {{"}
		}
		if _, twice := m[key.Value]; twice {
			return nil, &Error{Line: key.Line, Message: fmt.Sprintf("the key %q is there twice",
				valueInKey.ReplaceAllString(key.Value, "$1…"))}
		}
		value, err := Value(node)
		if err != nil {
			return nil, err
		}
		m[key.Value] = value
	}
	return m, nil
}

func scalarValue(n *yaml.Node) (any, *Error) {
	tag := n.ShortTag()
	if tag == "!!str" || tag == "!!timestamp" {
		return n.Value, nil
	}
	var value any
	if n.Decode(&value) != nil {
		return nil, &Error{Line: n.Line, Message: "the value is not a valid " + tag}
	}
	switch v := value.(type) {
	case int:
		return int64(v), nil
	case uint64:
		return json.Number(strconv.FormatUint(v, 10)), nil
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return nil, &Error{Line: n.Line, Message: "JSON has no such number", Hint: "quote it"}
		}
		return fromFloat(v), nil
	}
	return value, nil
}

// fromFloat makes 3.0 and 3 the same value, as they are once written as JSON.
func fromFloat(f float64) any {
	if f == math.Trunc(f) && math.Abs(f) < 1<<53 {
		return int64(f)
	}
	return f
}

// FromJSON reads exactly one JSON value, keeping 64-bit integers whole.
func FromJSON(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more than one JSON value")
	}
	return withNumbers(value), nil
}

func withNumbers(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			v[key] = withNumbers(item)
		}
	case []any:
		for i, item := range v {
			v[i] = withNumbers(item)
		}
	case json.Number:
		if i, err := v.Int64(); err == nil {
			return i
		}
		if _, err := strconv.ParseUint(string(v), 10, 64); err == nil {
			return v
		}
		if f, err := v.Float64(); err == nil {
			return fromFloat(f)
		}
	}
	return value
}

// ToJSON writes a value with sorted keys and without HTML escapes.
func ToJSON(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Errorf("not a JSON value: %w", err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// TypeName returns the name of a value's type, for a message.
func TypeName(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case string:
		return "a string"
	case []any:
		return "a list"
	case map[string]any:
		return "a map"
	default:
		return "a number"
	}
}

// Embedded returns the documents of text that a string holds, if it is YAML or JSON and they are all maps.
func Embedded(data []byte) ([]any, bool) {
	const limit = 10_000_000
	text, parseErr := Parse(Normalize(data), limit)
	docs := make([]any, len(text.Docs))
	for i, doc := range text.Docs {
		docs[i], parseErr = Value(doc)
		if parseErr != nil || doc.Kind != yaml.MappingNode {
			return nil, false
		}
	}
	return docs, parseErr == nil && len(docs) > 0
}
