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
	text, fault := yamltext.Parse(yamltext.Normalize(data), limit)
	if fault == nil && len(text.Docs) != 1 {
		fault = &yamltext.Error{Message: fmt.Sprintf("it holds %d YAML documents, not one", len(text.Docs))}
	}
	var before any
	if fault == nil {
		before, fault = yamltext.Value(text.Docs[0])
	}
	if fault != nil {
		return nil, unreadable(ops[0], fault)
	}
	after, err := Apply(before, ops, limit)
	if err != nil {
		return nil, err
	}
	if reflect.DeepEqual(before, after) {
		return data, nil
	}
	if data, fault = yamledit.ReplaceFirst(data, text.Docs[0], after); fault != nil {
		return nil, unreadable(ops[0], fault)
	}
	return data, nil
}

func unreadable(op Op, fault *yamltext.Error) *Error {
	return &Error{Op: op, Message: fault.Error(), Hint: fault.Hint, TooLarge: fault.TooLarge}
}
