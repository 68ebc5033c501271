// Package secret finds credentials in objects and text. It matches broadly to keep them out of what slipway prints,
// and narrowly to report them as findings.
package secret

import (
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
)

// Hidden is printed in place of a secret value.
const Hidden = "(hidden)"

// Parsed replaces the value of a Secret's key when that is a document of which only parts are secret. Hide descends
// into it.
type Parsed struct {
	Value any
	// Manifests may hold a secret in any field, unlike an install-config, whose secret fields are known.
	Manifests bool
}

// byPosition wraps a value that is hidden only because of where it is. Most are ordinary words, so they are not
// searched for elsewhere.
type byPosition struct{ Value any }

// valueAsKey wraps a key that may contain a value. Without a space, {password:abc} parses as one key.
type valueAsKey string

// Hide returns a copy of a value with mask's result in place of everything that may be secret: the content of a Secret
// or its template, the value of a key such as password, and text that looks like a credential.
func Hide(value any, mask func(value any) string) any { return hider{mask: mask}.value(value) }

type hider struct {
	mask func(any) string
	// inProducer is set within a kind such as ExternalSecret, whose template becomes a Secret.
	inProducer bool
}

func (h hider) value(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return h.fields(v, isSecret(v))
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			if i > 0 && isSecretArgument(v[i-1], item) {
				out[i] = h.mask(item)
			} else {
				out[i] = h.value(item)
			}
		}
		return out
	case string:
		if Suspect(v) {
			return h.mask(v)
		}
	}
	return value
}

func mapItems(list []any, f func(any) any) []any {
	out := make([]any, len(list))
	for i, item := range list {
		out[i] = f(item)
	}
	return out
}

// fields hides the secrets in a map. inSecret is set for a Secret, a template or patch for one, or a reference to one.
func (h hider) fields(m object.Object, inSecret bool) map[string]any {
	h.inProducer = h.inProducer || !inSecret && strings.HasSuffix(strings.ToLower(m.String("kind")), "secret")
	whole := m["kind"] != nil && (m["metadata"] != nil || m["data"] != nil || m["stringData"] != nil)
	out := make(map[string]any, len(m))
	for key, value := range m {
		switch {
		case isValueAsKey(m, key):
			out[h.mask(valueAsKey(key))] = h.maskLeaves(value)
		case isEmpty(value):
			out[key] = value
		case inSecret && !identifiesSecret(key, whole):
			out[key] = h.content(key, value, whole)
		case h.inProducer && slices.Contains([]string{"template", "templates", "secretTemplates"}, key):
			out[key] = h.template(value)
		case (key == "data" || key == "binaryData") && isConfigMap(m) && m.Map(key) != nil:
			out[key] = h.settings(m.Map(key), key == "binaryData")
		case isSecretField(m, key):
			out[key] = h.mask(value)
		default:
			out[key] = h.value(value)
		}
	}
	return out
}

// settings hides the secrets in a ConfigMap's data. A bare key beside a secret may be the rest of that secret.
func (h hider) settings(data object.Object, binary bool) map[string]any {
	hasSecret, mask := false, h.mask
	h.mask = func(value any) string { hasSecret = true; return mask(value) }
	out := h.fields(data, false)
	for key, value := range data {
		_, isShown := out[key]
		if _, isText := value.(string); isShown && isBare(value) && (hasSecret || isNoName(key)) {
			delete(out, key)
			out[mask(valueAsKey(key))] = value
		} else if isShown && isText && binary {
			out[key] = mask(byPosition{value})
		}
	}
	return out
}

func (h hider) template(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return h.fields(v, true)
	case []any:
		return mapItems(v, h.template)
	default:
		return h.mask(value)
	}
}

// content hides a field of a Secret, but keeps the keys of its data.
func (h hider) content(field string, value any, whole bool) any {
	if !whole && !strings.EqualFold(field, "data") && !strings.EqualFold(field, "stringData") {
		return h.mask(byPosition{value})
	}
	m, ok := value.(map[string]any)
	if !ok {
		return h.mask(value)
	}
	out := make(map[string]any, len(m))
	for key, item := range m {
		if isBare(item) || isNoName(key) {
			key = h.mask(valueAsKey(key))
		}
		switch parsed, isParsed := item.(Parsed); {
		case !isParsed:
			out[key] = h.mask(item)
		case parsed.Manifests:
			out[key] = h.manifest(h.value(parsed.Value))
		default:
			out[key] = h.value(parsed.Value)
		}
	}
	return out
}

// manifest hides all values of an object but its apiVersion, kind, name and namespace.
func (h hider) manifest(value any) any {
	if docs, several := value.([]any); several {
		return mapItems(docs, h.manifest)
	}
	o := object.Object(value.(map[string]any))
	out := object.Object(h.maskLeaves(value).(map[string]any))
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		if text := o.String(path...); text != "" {
			out.Set(text, path...)
		}
	}
	return map[string]any(out)
}

func (h hider) maskLeaves(value any) any {
	switch v := value.(type) {
	case nil:
		return nil
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, item := range v {
			out[key] = h.maskLeaves(item)
		}
		return out
	case []any:
		return mapItems(v, h.maskLeaves)
	default:
		return h.mask(byPosition{value})
	}
}
