// Package secret finds credentials in objects and text. It matches broadly to keep them out of what slipway prints,
// and narrowly to report them as findings.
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

// fields hides the secrets in a map. isSecret is set for a Secret, a template or patch for one, or a reference to one.
func (h hider) fields(m object.Object, isSecret bool) map[string]any {
	h.inProducer = h.inProducer || !isSecret && strings.HasSuffix(m.String("kind"), "Secret")
	whole := m["kind"] != nil && (m["metadata"] != nil || m["data"] != nil || m["stringData"] != nil)
	out := make(map[string]any, len(m))
	for key, value := range m {
		switch {
		case isEmpty(value) && strings.ContainsAny(key, ":="):
			out[h.mask(valueAsKey(key))] = value
		case isEmpty(value):
			out[key] = value
		case isSecret && !identifiesSecret(key, whole):
			out[key] = h.content(key, value, whole)
		case h.inProducer && slices.Contains([]string{"template", "templates", "secretTemplates"}, key):
			out[key] = h.template(value)
		case isSecretField(m, key):
			out[key] = h.mask(value)
		default:
			out[key] = h.value(value)
		}
	}
	return out
}

// isEmpty reports whether a key has no value. kustomize gives such a key in a flow mapping an empty string.
func isEmpty(value any) bool { return value == nil || value == "" }

// identifiesSecret reports whether a field only identifies a Secret. All other fields are hidden, including misspelt
// ones.
func identifiesSecret(key string, whole bool) bool {
	return slices.Contains([]string{"apiVersion", "kind", "metadata", "type"}, key) || !whole &&
		slices.Contains([]string{"name", "namespace", "key", "group", "apiGroup", "version", "patchType", "engineVersion", "mergePolicy"}, key)
}

// isSecretField reports whether a field's name, or a sibling field, shows that it is secret.
func isSecretField(m object.Object, key string) bool {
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

// content hides a field of a Secret, but keeps the keys of its data.
func (h hider) content(field string, value any, whole bool) any {
	if !whole && !strings.EqualFold(field, "data") && !strings.EqualFold(field, "stringData") {
		return h.mask(byPosition{value})
	}
	m, isMap := value.(map[string]any)
	if !isMap {
		return h.mask(value)
	}
	out := make(map[string]any, len(m))
	for key, item := range m {
		if isEmpty(item) || !dataKey.MatchString(key) {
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
