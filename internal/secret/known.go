package secret

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Known is a set of secret values. A patch or a replacement may copy one to a field that does not look secret.
type Known map[string]bool

// Add adds a value and its base64 decoding.
func (k Known) Add(value any) {
	text := textOf(value)
	k[text] = true
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		k[strings.TrimSpace(string(decoded))] = true
	}
}

// Has reports whether a value is in the set.
func (k Known) Has(value any) bool { return k[textOf(value)] }

func textOf(value any) string {
	if text, ok := value.(string); ok {
		return strings.TrimSpace(text)
	}
	return string(yamltext.ToJSON(value))
}

// AddFrom adds the secret values of the objects.
func (k Known) AddFrom(objects object.Set) { forEachSecret(objects, k.Add) }

// forEachSecret visits what Hide would hide in the objects, except what it hides only by position.
func forEachSecret(objects object.Set, visit func(value any)) {
	for _, o := range objects {
		Hide(Open(o), func(value any) string {
			if _, isByPosition := value.(byPosition); !isByPosition {
				visit(value)
			}
			return ""
		})
	}
}

// minLength keeps a secret such as "1" from hiding half of every text.
const minLength = 6

// Cut returns text with an ellipsis in place of each known value.
func (k Known) Cut(text string) string {
	return scrub(text, slices.Collect(maps.Keys(k)), minLength, "…")
}

// Hide returns a copy of a value with mask's result in place of every string that contains a known value.
func (k Known) Hide(value any, mask func(any) string) any {
	switch v := value.(type) {
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, item := range v {
			out[key] = k.Hide(item, mask)
		}
		return out
	case []any:
		return mapItems(v, func(item any) any { return k.Hide(item, mask) })
	case string:
		for known := range k {
			if len(known) >= minLength && strings.Contains(v, known) {
				return mask(v)
			}
		}
	}
	return value
}
