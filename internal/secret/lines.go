package secret

import (
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// HideLines returns a YAML file's text without its secret values, for a textual diff.
func HideLines(file []byte) string {
	known := Known{}
	text, _ := yamltext.Parse(yamltext.Normalize(file), limit.OtherOutput) // invalid YAML has no documents
	for _, doc := range yamltext.Objects(text.Docs) {
		value, _ := yamltext.Value(doc)
		if o, ok := value.(map[string]any); ok {
			value = Open(object.Object(o))
		}
		Hide(value, func(hidden any) string {
			known.Add(hidden)
			whole, _ := hidden.(string)
			for line := range strings.Lines(whole) {
				known.Add(strings.TrimSpace(line))
			}
			return ""
		})
	}
	return known.Cut(string(file))
}
