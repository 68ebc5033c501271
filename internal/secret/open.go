package secret

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Open returns a copy of an object for Hide, in which the YAML that a Secret, its template or a ConfigMap holds is parsed.
// In a Secret, only an install-config and manifests are parsed. Anything else is secret as a whole.
func Open(o object.Object) map[string]any {
	template := []string{"spec", "target", "template", "data"}
	if o.Kind() != object.Secret && o.Kind() != object.ConfigMap && o.Map(template...) == nil {
		return o
	}
	out := object.Object(object.Clone(map[string]any(o)).(map[string]any))
	if o.Kind().Name == "ExternalSecret" {
		for key := range o.Map(template...) {
			if value := parse(key, []byte(o.Map(template...).String(key)), true); value != nil {
				out.Map(template...)[key] = value
			}
		}
	} else if o.Kind() == object.Secret || o.Kind() == object.ConfigMap {
		for _, key := range o.DataKeys() {
			data, _ := o.Data(key)
			if value := parse(key, data, o.Kind() == object.Secret); value != nil {
				out.Set(value, o.DataPath(key)...)
			}
		}
	}
	return out
}

// parse returns the parsed documents in data, or nil if data should stay text.
func parse(key string, data []byte, inSecret bool) any {
	docs, ok := yamltext.Embedded(data)
	manifests := !slices.ContainsFunc(docs, func(doc any) bool {
		return object.Object(doc.(map[string]any)).Name() == "" || doc.(map[string]any)["kind"] == nil
	})
	if !ok || !manifests && key != object.InstallConfigKey && (inSecret || !source.IsManifest(key)) {
		return nil
	}
	for i, doc := range docs {
		docs[i] = Open(doc.(map[string]any))
	}
	var value any = docs
	if len(docs) == 1 {
		value = docs[0]
	}
	if inSecret {
		return Parsed{value, manifests && (key != object.InstallConfigKey || object.Object(docs[0].(map[string]any))["baseDomain"] == nil)}
	}
	return value
}
