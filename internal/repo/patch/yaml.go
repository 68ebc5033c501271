package patch

import (
	"fmt"
	"reflect"

	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// ApplyToYAML patches text that holds one YAML document. Comments, the order of keys and the spelling of
// untouched values stay, and text that the operations do not change is given back byte for byte.
// It also returns the patched value.
func ApplyToYAML(data []byte, ops []Op, limit int64) ([]byte, any, *Error) {
	text, parseErr := yamltext.Parse(yamltext.Normalize(data), limit)
	if parseErr == nil && len(text.Docs) != 1 {
		parseErr = &yamltext.Error{Message: fmt.Sprintf("it holds %d YAML documents, not one", len(text.Docs))}
	}
	var before any
	if parseErr == nil {
		before, parseErr = yamltext.Value(text.Docs[0])
	}
	if parseErr != nil {
		return nil, nil, unreadable(ops[0], parseErr)
	}
	after, err := Apply(before, ops, limit)
	if err != nil {
		return nil, nil, err
	}
	if reflect.DeepEqual(before, after) {
		return data, after, nil
	}
	data, parseErr = yamledit.ReplaceFirst(data, text.Docs[0], after)
	if parseErr != nil {
		return nil, nil, unreadable(ops[0], parseErr)
	}
	return data, after, nil
}

func unreadable(op Op, parseErr *yamltext.Error) *Error {
	return &Error{Op: op, Message: parseErr.Error(), Hint: parseErr.Hint, TooLarge: parseErr.TooLarge}
}
