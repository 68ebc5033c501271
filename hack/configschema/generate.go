package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"slipway.dev/slipway/apis/v1alpha1"
)

// schema is in draft 7, the latest that all of the common editors read.
type schema = map[string]any

type generator struct {
	docs comments
	// overrides holds keywords that add to or replace those of a Type or a Type.Field.
	overrides map[string]schema
}

func (g generator) document(t reflect.Type) schema {
	s := g.of(t)
	s["$schema"], s["title"], s["description"] = "http://json-schema.org/draft-07/schema#", "slipway "+t.Name(), g.docs[t.Name()]
	s["$comment"] = "Generated from slipway's Go types. `slipway schemas editor` writes the current one."
	properties := s["properties"].(schema)
	properties["apiVersion"] = schema{"description": "The version of this file's format.", "enum": []string{v1alpha1.APIVersion}}
	properties["kind"] = schema{"description": g.docs[t.Name()], "enum": []string{t.Name()}}
	s["required"] = append([]string{"apiVersion", "kind"}, s["required"].([]string)...)
	return s
}

func (g generator) of(t reflect.Type) schema {
	switch t {
	case reflect.TypeFor[json.RawMessage]():
		return schema{}
	case reflect.TypeFor[intstr.IntOrString]():
		return schema{"type": []string{"integer", "string", "null"}, "minimum": 0, "pattern": "^[0-9]+ ?%?$"}
	case reflect.TypeFor[v1alpha1.Duration]():
		return schema{"type": []string{"integer", "string", "null"}, "minimum": 0, "maximum": 0, "pattern": `^(0|([0-9.]+(h|ms?|s))*)$`}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return g.of(t.Elem())
	case reflect.Struct:
		return g.object(t)
	case reflect.Slice:
		return schema{"type": "array", "items": g.of(t.Elem())}
	case reflect.Map:
		return schema{"type": "object", "additionalProperties": g.of(t.Elem())}
	case reflect.String:
		return schema{"type": "string"}
	case reflect.Bool:
		return schema{"type": "boolean"}
	case reflect.Int32:
		return schema{"type": "integer", "minimum": math.MinInt32, "maximum": math.MaxInt32}
	default:
		panic("there is no schema for " + t.String())
	}
}

func (g generator) object(t reflect.Type) schema {
	properties, required := schema{}, []string{}
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" {
			continue
		}
		s := g.field(t, f)
		s["description"] = g.describe(t, f, name)
		// slipway also takes a Customization with no spec, and an entry with no patches.
		if options == "" && !slices.Contains([]string{"spec", "patches"}, name) {
			required = append(required, name)
		} else if kind, single := s["type"].(string); single {
			s["type"] = []string{kind, "null"} // a key with no value counts as absent
		}
		properties[name] = s
	}
	s := schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
	maps.Copy(s, g.overrides[t.Name()])
	return s
}

func (g generator) field(t reflect.Type, f reflect.StructField) schema {
	s, key := g.of(f.Type), t.Name()+"."+f.Name
	if key == "PatchTarget.LabelSelector" {
		s = g.of(reflect.TypeFor[metav1.LabelSelector]())
	}
	maps.Copy(s, g.overrides[key])
	return s
}

// describe returns a field's comment, or else that of its type, or else that of the struct that holds it.
func (g generator) describe(t reflect.Type, f reflect.StructField, name string) string {
	if upstream, ok := reflect.Zero(t).Interface().(interface{ SwaggerDoc() map[string]string }); ok && g.docs[t.Name()] == "" {
		return upstream.SwaggerDoc()[name]
	}
	inner := f.Type
	if inner.Kind() == reflect.Slice {
		inner = inner.Elem()
	}
	return cmp.Or(g.docs[t.Name()+"."+f.Name], g.docs[inner.Name()], g.docs[t.Name()])
}
