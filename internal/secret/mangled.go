package secret

import (
	"bytes"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// MangledFinding returns the finding for a scalar that changes value. It shows both values unless they may be secret.
func MangledFinding(doc, scalar *yaml.Node, becomes string) finding.Finding {
	whole, _ := yamltext.Value(doc)
	value, _ := yamltext.Value(scalar)
	hidden := whole == nil
	Hide(whole, func(secret any) string {
		hidden = hidden || bytes.Contains(yamltext.ToJSON(secret), yamltext.ToJSON(value))
		return ""
	})
	f := finding.Warn(finding.ScalarMangled, "the unquoted %s becomes %s", scalar.Value, becomes)
	if hidden {
		f.Message = "an unquoted value changes on the way"
	}
	f.Field = fieldOf(doc, scalar)
	return f.WithHint("quote it if it is text")
}

// fieldOf returns the pointer to a scalar in its document, so that a waiver can be for it alone.
// In a JSON patch it is where the value goes, which stays the same as operations are added.
func fieldOf(doc, scalar *yaml.Node) string {
	steps, _ := stepsTo(doc, scalar)
	for i, step := range steps {
		op := yamltext.At(doc, steps[:i]...)
		if path := yamltext.StringAt(op, "path"); step == "value" && yamltext.At(op, "op") != nil && strings.HasPrefix(path, "/") {
			return path + object.Pointer(steps[i+1:]...)
		}
	}
	return object.Pointer(steps...)
}

// stepsTo returns the path to a scalar, without following aliases. For a key, which may contain a secret, it returns
// the path to its map.
func stepsTo(n, scalar *yaml.Node) ([]string, bool) {
	for i, child := range n.Content {
		steps, found := stepsTo(child, scalar)
		switch {
		case !found:
		case n.Kind == yaml.SequenceNode:
			return append([]string{strconv.Itoa(i)}, steps...), true
		case i%2 == 1:
			return append([]string{n.Content[i-1].Value}, steps...), true
		default:
			return nil, true
		}
	}
	return nil, n == scalar
}
