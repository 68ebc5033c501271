package capi

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	kjson "sigs.k8s.io/json"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// ConversionData is where a hub keeps, in a v1beta1 read, what only v1beta2 can say.
const ConversionData = Group + "/conversion-data"

// Convert returns upstream's v1beta2 spec of an old object, with its own metadata and no status. Any other object is given back as it is.
func Convert(o object.Object) (object.Object, error) {
	c, old := converters[sourceOf(o)]
	if !old {
		return o, nil
	}
	input := object.Object{"spec": o["spec"]}
	out := object.Object(object.Clone(map[string]any(o)).(map[string]any))
	if data, has := o.Annotation(ConversionData); has {
		input.Set(data, "metadata", "annotations", ConversionData)
		delete(out.Map("metadata", "annotations"), ConversionData)
	}
	from, to := reflect.New(c.from).Interface(), reflect.New(c.to).Interface()
	if err := kjson.UnmarshalCaseSensitivePreserveInts(yamltext.ToJSON(input), from); err != nil {
		return nil, fmt.Errorf("it is no valid %s %s: %w", o.Version(), o.Kind().Name, err)
	}
	if err := c.convert(from, to); err != nil {
		return nil, fmt.Errorf("upstream cannot convert it: %w", err)
	}
	converted, err := settled(to, c.to)
	out["apiVersion"], out["spec"] = o.Kind().Group+"/"+Version, converted["spec"]
	if o.Map("spec", "selector") != nil && out.Get("spec", "selector") == nil { // an empty one is left out, though the CRD requires it
		out.Set(map[string]any{}, "spec", "selector")
	}
	if delete(out, "status"); out["spec"] == nil {
		delete(out, "spec")
	}
	return out, err
}

// settled returns a typed object's JSON as a client would send it again. The converters leave an empty list behind,
// and so a parent such as `apiServer: {}`, which v1beta2 refuses.
func settled(typed any, t reflect.Type) (object.Object, error) {
	for last := ""; ; {
		text, err := json.Marshal(typed)
		if err != nil || string(text) == last {
			value, _ := yamltext.FromJSON(text) // it has just been written
			o, _ := value.(map[string]any)
			return o, err
		}
		last, typed = string(text), reflect.New(t).Interface()
		if err := json.Unmarshal(text, typed); err != nil {
			return nil, err
		}
	}
}

// Zero reports whether a value is one that Go's types take for absent.
func Zero(value any) bool {
	switch v := value.(type) {
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(v)), func(item any) bool { return !Zero(item) })
	case []any:
		return len(v) == 0
	default:
		return v == nil || reflect.ValueOf(v).IsZero()
	}
}

// Differs returns the first path at which a value departs from upstream's conversion, and whether there is one.
// It need not have the zero values that Go's types write for what was never said, but it may have nothing more.
func Differs(got, converted any, at ...string) ([]string, bool) {
	switch want := converted.(type) {
	case map[string]any:
		have, ok := got.(map[string]any)
		for _, key := range object.KeysOf(have, want) {
			_, had := have[key]
			if _, wanted := want[key]; !wanted {
				return append(slices.Clone(at), key), true
			} else if !had && Zero(want[key]) {
				continue
			}
			if path, differs := Differs(have[key], want[key], append(slices.Clone(at), key)...); differs {
				return path, true
			}
		}
		return at, !ok
	case []any:
		have, ok := got.([]any)
		for i := range min(len(have), len(want)) {
			if path, differs := Differs(have[i], want[i], append(slices.Clone(at), fmt.Sprint(i))...); differs {
				return path, true
			}
		}
		return at, !ok || len(have) != len(want)
	default:
		return at, string(yamltext.ToJSON(got)) != string(yamltext.ToJSON(want))
	}
}

// Like returns an old object as the hub serves it at the version of its successor, so that the two compare. Where only
// the version has changed, the result has the successor's very spec.
func Like(old, successor object.Object) object.Object {
	if successor.Version() != Version {
		return old
	}
	converted, err := Convert(old)
	if err != nil || !Old(old) {
		return old
	}
	if _, differs := Differs(successor["spec"], converted["spec"]); !differs {
		converted["spec"] = successor["spec"]
	}
	return converted
}

// decode returns an object as a webhook gets it: at v1beta2, with its CRD's defaults, and without a status.
// It returns nil for no object, and for one that does not fit the type.
func decode[T any](o object.Object) *T {
	if Type(sourceOf(o)) == nil {
		return nil
	}
	if strategy := []string{"spec", "template", "spec", "rolloutStrategy"}; Old(o) && o.Kind() == kubeadmTemplate && o.Get(strategy...) == nil {
		o = object.Clone(map[string]any(o)).(map[string]any)
		o.Set(map[string]any{"type": "RollingUpdate", "rollingUpdate": map[string]any{"maxSurge": int64(1)}}, strategy...)
	}
	o, err := Convert(o)
	if err != nil {
		return nil
	}
	typed := new(T)
	if kjson.UnmarshalCaseSensitivePreserveInts(yamltext.ToJSON(object.Object{"metadata": o["metadata"], "spec": o["spec"]}), typed) != nil {
		return nil
	}
	return typed
}
