package patch

import (
	"fmt"
	"reflect"

	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// ApplyToYAML patches text that holds one YAML document. Comments, the order of keys and the spelling of
// untouched values stay, and text that the operations do not change is given back byte for byte.
func ApplyToYAML(data []byte, ops []Op, limit int64) ([]byte, *Error) {
	if len(ops) == 0 {
		return data, nil
	}
	text, parseErr := yamltext.Parse(yamltext.Normalize(data), limit)
	if parseErr == nil && len(text.Docs) != 1 {
		parseErr = &yamltext.Error{Message: fmt.Sprintf("it holds %d YAML documents, not one", len(text.Docs))}
	}
	var before any
	if parseErr == nil {
		before, parseErr = yamltext.Value(text.Docs[0])
	}
	if parseErr != nil {
		return nil, unreadable(ops[0], parseErr)
	}
	after, err := Apply(before, ops, limit)
	if err != nil {
		return nil, err
	}
	if reflect.DeepEqual(before, after) {
		return data, nil
	}
	data, parseErr = yamledit.ReplaceFirst(data, text.Docs[0], after)
	if parseErr != nil {
		return nil, unreadable(ops[0], parseErr)
	}
	return data, nil
}

func unreadable(op Op, parseErr *yamltext.Error) *Error {
	return &Error{Op: op, Message: parseErr.Error(), Hint: parseErr.Hint, TooLarge: parseErr.TooLarge}
}
