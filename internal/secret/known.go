package secret

import (
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/text/charset"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Known is a set of secret values. A patch or a replacement may copy one to a field that does not look secret.
type Known map[string]bool

// Add adds a value and its base64 decoding.
func (k Known) Add(value any) {
	text := textOf(value)
	k[text] = true
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		k[strings.TrimSpace(string(charset.Decode(decoded)))] = true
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

// AddFrom adds the secret values of the objects. It leaves out what is also part of a name in them, as when a Secret
// holds its cluster's name: names are printed anyway, and a message needs them.
func (k Known) AddFrom(objects object.Set) { k.addFrom(objects, k.Add) }

// addFrom calls add with what Hide would hide in the objects, except what it hides only by position.
func (k Known) addFrom(objects object.Set, add func(value any)) {
	var names []string
	for _, o := range objects {
		names = appendNames(names, Hide(Open(o), func(value any) string {
			if _, isByPosition := value.(byPosition); !isByPosition {
				add(value)
			}
			return ""
		}))
	}
	maps.DeleteFunc(k, func(value string, _ bool) bool { return partOfAny(names, value) })
}

// Split returns the secret texts in a value, and the names and namespaces in the rest of it.
func Split(value any) (secrets, names []string) {
	names = appendNames(nil, Hide(value, func(hidden any) string {
		if text, ok := hidden.(string); ok {
			secrets = append(secrets, text)
		}
		return ""
	}))
	return secrets, names
}

// appendNames appends the names and namespaces that a value has, refers to, or sets by a patch operation.
func appendNames(names []string, value any) []string {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			names = appendNames(names, item)
		}
	case map[string]any:
		for key, item := range v {
			if key == "value" {
				key = path.Base(object.Object(v).String("path"))
			}
			if text, ok := item.(string); ok && (key == "name" || key == "namespace" || key == "clusterName") {
				names = append(names, text)
			}
			names = appendNames(names, item)
		}
	}
	return names
}

func partOfAny(names []string, text string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, text) })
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
