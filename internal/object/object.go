// Package object reads rendered Kubernetes objects without Go types, so that no field of a user's is ever dropped,
// and knows the kinds that a fleet is made of.
package object

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
)

// Object is a rendered object, or any map inside one. Its getters return the zero value for what is absent or of another type.
type Object map[string]any

// Get returns the value at a path of keys.
func (o Object) Get(path ...string) any {
	var value any = map[string]any(o)
	for _, key := range path {
		m, _ := value.(map[string]any)
		value = m[key]
	}
	return value
}

// String returns the string at a path.
func (o Object) String(path ...string) string {
	s, _ := o.Get(path...).(string)
	return s
}

// Int returns the integer at a path, and whether there is one.
func (o Object) Int(path ...string) (int64, bool) {
	i, ok := o.Get(path...).(int64)
	return i, ok
}

// Map returns the map at a path.
func (o Object) Map(path ...string) Object {
	m, _ := o.Get(path...).(map[string]any)
	return m
}

// List returns the list at a path.
func (o Object) List(path ...string) []any {
	list, _ := o.Get(path...).([]any)
	return list
}

// Maps returns the list of maps at a path. An item that is no map is nil, so that indices stay.
func (o Object) Maps(path ...string) []Object {
	list := o.List(path...)
	out := make([]Object, len(list))
	for i, item := range list {
		out[i], _ = item.(map[string]any)
	}
	return out
}

// Strings returns a copy of the string values of the map at a path.
func (o Object) Strings(path ...string) map[string]string {
	out := map[string]string{}
	for key, value := range o.Map(path...) {
		if s, ok := value.(string); ok {
			out[key] = s
		}
	}
	return out
}

// Set stores a value at a path, making the maps on the way.
func (o Object) Set(value any, path ...string) {
	for _, key := range path[:len(path)-1] {
		if o.Map(key) == nil {
			o[key] = map[string]any{}
		}
		o = o.Map(key)
	}
	o[path[len(path)-1]] = value
}

// APIVersion returns group/version.
func (o Object) APIVersion() string { return o.String("apiVersion") }

// Version returns the version alone.
func (o Object) Version() string {
	apiVersion := o.APIVersion()
	return apiVersion[strings.IndexByte(apiVersion, '/')+1:]
}

// Kind returns the group and kind.
func (o Object) Kind() Kind { return Kind{GroupOf(o.APIVersion()), o.String("kind")} }

// Name returns metadata.name.
func (o Object) Name() string { return o.String("metadata", "name") }

// Namespace is empty for a cluster-scoped kind, whatever kustomize has stamped on the object.
func (o Object) Namespace() string {
	if o.Kind().ClusterScoped() {
		return ""
	}
	return o.String("metadata", "namespace")
}

// Labels returns a copy of the labels.
func (o Object) Labels() map[string]string { return o.Strings("metadata", "labels") }

// Annotation returns one annotation, and whether it is there.
func (o Object) Annotation(key string) (string, bool) {
	value, ok := o.Map("metadata", "annotations")[key]
	s, _ := value.(string)
	return s, ok
}

// ID returns the object's identity on the hub.
func (o Object) ID() ID { return ID{o.Kind(), o.Namespace(), o.Name()} }

// Reference returns the object's identity and API version, as slipway's own kinds list them.
func (o Object) Reference() v1alpha1.ObjectReference {
	return v1alpha1.ObjectReference{APIVersion: o.APIVersion(), Kind: o.Kind().Name, Namespace: o.Namespace(), Name: o.Name()}
}

// GroupOf returns the group of an apiVersion.
func GroupOf(apiVersion string) string {
	if group, _, found := strings.Cut(apiVersion, "/"); found {
		return group
	}
	return ""
}

// ID is an object's identity. It has no version: the hub serves one object at all of them.
type ID struct {
	Kind      Kind
	Namespace string
	Name      string
}

// String returns Kind/namespace/name, or Kind/name, as `destroy` and `release` spell it.
func (id ID) String() string {
	if id.Namespace == "" {
		return id.Kind.Name + "/" + id.Name
	}
	return id.Kind.Name + "/" + id.Namespace + "/" + id.Name
}

// Fact returns an ID that represents a fact about the object, so that other folders can look it up.
func (id ID) Fact(name string) ID {
	id.Kind.Name += "." + name
	return id
}

// Compare orders by group, kind, namespace and name.
func (id ID) Compare(other ID) int {
	return cmp.Or(strings.Compare(id.Kind.Group, other.Kind.Group), strings.Compare(id.Kind.Name, other.Kind.Name),
		strings.Compare(id.Namespace, other.Namespace), strings.Compare(id.Name, other.Name))
}

// MarshalText returns group/Kind/namespace/name, and nothing for the zero ID.
func (id ID) MarshalText() ([]byte, error) {
	if id == (ID{}) {
		return nil, nil
	}
	return []byte(id.Kind.Group + "/" + id.Kind.Name + "/" + id.Namespace + "/" + id.Name), nil
}

// UnmarshalText reads what MarshalText wrote.
func (id *ID) UnmarshalText(text []byte) error {
	switch parts := strings.SplitN(string(text), "/", 4); {
	case len(text) == 0:
		*id = ID{}
	case len(parts) == 4:
		*id = ID{Kind{parts[0], parts[1]}, parts[2], parts[3]}
	default:
		return fmt.Errorf("%q is not group/Kind/namespace/name", text)
	}
	return nil
}

// Clone copies a value deeply.
func Clone(value any) any {
	switch v := value.(type) {
	case map[string]any:
		out := make(map[string]any, len(v))
		for key, item := range v {
			out[key] = Clone(item)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = Clone(item)
		}
		return out
	default:
		return value
	}
}

// Size returns no more than the number of bytes that a value takes as YAML, without writing it.
func Size(value any) int64 {
	size := int64(0)
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			size += int64(len(key)+len(":\n")) + Size(item)
		}
	case []any:
		for _, item := range v {
			size += int64(len("- ")) + Size(item)
		}
	case string:
		size = int64(len(v))
	}
	return size
}

// KeysOf returns the keys that are in either map, sorted.
func KeysOf(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
