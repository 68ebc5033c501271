// Package secret finds credentials in objects: generously, to keep them out of what slipway prints, and strictly, to report them.
package secret

import (
	"regexp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

var (
	secretKey  = regexp.MustCompile(`(?i)(` + keyWords + `)$`)
	secretPath = regexp.MustCompile(`(?i)^/?(data|stringData)(/|$)|/template/data(/|$)|(` + keyWords + `)$`)
	dataKey    = regexp.MustCompile(`^[\w.-]+$`)
)

// Parsed stands under a Secret's key for text that is more than a secret. Hide looks into it.
type Parsed struct {
	Value any
	// Manifests may hold a secret in any field, unlike an install-config, whose secret fields are known.
	Manifests bool
}

// veiled wraps a value that is hidden only for where it stands. Most are ordinary words, so they are not looked for elsewhere.
type veiled struct{ Value any }

// strayKey wraps a key that is a value gone astray: for want of a space, {password:abc} is one key.
type strayKey string

// Hide copies a value, with mask's answer in place of everything that may be secret: what a Secret holds or is made from,
// what stands under a key such as password, and text that looks like a credential.
func Hide(value any, mask func(value any) string) any { return hider{mask: mask}.value(value) }

type hider struct {
	mask func(any) string
	// inProducer is set within a kind such as ExternalSecret, whose template becomes a Secret.
	inProducer bool
}

func (h hider) value(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return h.fields(v, v["kind"] == "Secret")
	case []any:
		return mapItems(v, h.value)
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

// fields hides within a map. ofSecret says that it is a Secret, a template or patch for one, or a reference to one.
func (h hider) fields(m object.Object, ofSecret bool) map[string]any {
	h.inProducer = h.inProducer || !ofSecret && strings.HasSuffix(m.String("kind"), "Secret")
	whole := m["kind"] != nil && (m["metadata"] != nil || m["data"] != nil || m["stringData"] != nil)
	out := make(map[string]any, len(m))
	for key, value := range m {
		switch {
		case isEmpty(value) && strings.ContainsAny(key, ":="):
			out[h.mask(strayKey(key))] = value
		case isEmpty(value):
			out[key] = value
		case ofSecret && !describes(key, whole):
			out[key] = h.content(key, value, whole)
		case h.inProducer && slices.Contains([]string{"template", "templates", "secretTemplates"}, key):
			out[key] = h.template(value)
		case marked(m, key):
			out[key] = h.mask(value)
		default:
			out[key] = h.value(value)
		}
	}
	return out
}

// isEmpty covers a key with no value, which kustomize gives an empty string where it is in braces.
func isEmpty(value any) bool { return value == nil || value == "" }

// describes reports whether a field only tells which Secret is meant. All others are hidden, so that a misspelt one is too.
func describes(key string, whole bool) bool {
	return slices.Contains([]string{"apiVersion", "kind", "metadata", "type"}, key) || !whole &&
		slices.Contains([]string{"name", "namespace", "key", "group", "apiGroup", "version", "patchType", "engineVersion", "mergePolicy"}, key)
}

// marked reports whether a field's name, or a field beside it, gives it away as secret.
func marked(m object.Object, key string) bool {
	switch key {
	case "value", "valueJSON": // of an environment variable or a patch operation
		return secretKey.MatchString(m.String("name")) || m["op"] != nil && secretPath.MatchString(m.String("path"))
	case "patch":
		return m.String("target", "kind") == "Secret"
	}
	name := yamltext.TypeName(m[key])
	return (name == "a string" || name == "a number") && secretKey.MatchString(key) || strings.HasSuffix(key, "/last-applied-configuration")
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

// content hides a field of a Secret, and leaves the keys of its data.
func (h hider) content(field string, value any, whole bool) any {
	if !whole && !strings.EqualFold(field, "data") && !strings.EqualFold(field, "stringData") {
		return h.mask(veiled{value})
	}
	m, isMap := value.(map[string]any)
	if !isMap {
		return h.mask(value)
	}
	out := make(map[string]any, len(m))
	for key, item := range m {
		if isEmpty(item) || !dataKey.MatchString(key) {
			key = h.mask(strayKey(key))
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

// manifest leaves the shape of an object, and what tells which it is.
func (h hider) manifest(value any) any {
	if docs, several := value.([]any); several {
		return mapItems(docs, h.manifest)
	}
	o := object.Object(value.(map[string]any))
	out := object.Object(h.veil(value).(map[string]any))
	for _, path := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		if text := o.String(path...); text != "" {
			out.Set(text, path...)
		}
	}
	return map[string]any(out)
}

func (h hider) veil(value any) any {
	switch v := value.(type) {
	case nil:
		return nil
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, item := range v {
			out[key] = h.veil(item)
		}
		return out
	case []any:
		return mapItems(v, h.veil)
	default:
		return h.mask(veiled{value})
	}
}
