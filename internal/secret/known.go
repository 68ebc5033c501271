package secret

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Known are secret values that have been met. A patch or a replacement may copy one to where nothing marks it.
type Known map[string]bool

// Add notes a value, and what it is the base64 of.
func (k Known) Add(value any) {
	text := textOf(value)
	k[text] = true
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		k[strings.TrimSpace(string(decoded))] = true
	}
}

// Has reports whether a value has been met.
func (k Known) Has(value any) bool { return k[textOf(value)] }

func textOf(value any) string {
	if text, ok := value.(string); ok {
		return strings.TrimSpace(text)
	}
	return string(yamltext.ToJSON(value))
}

// AddFrom notes the secret values of the objects.
func (k Known) AddFrom(objects object.Set) { each(objects, k.Add) }

// each visits what Hide would hide in the objects, apart from what is only veiled.
func each(objects object.Set, visit func(value any)) {
	for _, o := range objects {
		Hide(Open(o), func(value any) string {
			if _, isVeiled := value.(veiled); !isVeiled {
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

// Hide copies a value, with mask's answer in place of every string that holds a known value.
func (k Known) Hide(value any, mask func(any) string) any {
	switch v := value.(type) {
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, item := range v {
			out[key] = k.Hide(item, mask)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = k.Hide(item, mask)
		}
		return out
	case string:
		for known := range k {
			if len(known) >= minLength && strings.Contains(v, known) {
				return mask(v)
			}
		}
	}
	return value
}
