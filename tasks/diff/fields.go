package diff

import (
	"maps"
	"reflect"
	"strconv"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// changes returns the field-level diff of a cluster. The FleetCluster and the Components only repeat the rest, and are left out.
func changes(cl *cluster, known secret.Known) []review.Change {
	var all []review.Change
	for _, p := range cl.pairs {
		o := p.either()
		if o.Kind() == object.FleetCluster || o.Kind() == object.Component {
			continue
		}
		change := review.Change{Object: o.ID().String(), Clusters: []string{cl.path}}
		switch {
		case p.new == nil:
			change.Action = review.Removed
		case p.old == nil:
			change.Action, change.Fields = review.Added, []review.Field{{After: shown(masked(unstamped(p.new), known))}}
		default:
			p.old = maps.Clone(p.old)
			p.old["apiVersion"] = cl.written[o.ID()]
			change.Action, change.Fields = review.Changed, compare("", masked(unstamped(p.old), known), masked(unstamped(p.new), known))
			if len(change.Fields) == 0 {
				continue
			}
		}
		all = append(all, change)
	}
	return all
}

// unstamped leaves out the version of a workload's component, which differs from cluster to cluster.
func unstamped(o object.Object) object.Object {
	if _, stamped := o.Annotation(v1alpha1.AnnotationComponentVersion); stamped {
		o = object.Clone(map[string]any(o)).(map[string]any)
		delete(o.Map("metadata", "annotations"), v1alpha1.AnnotationComponentVersion)
	}
	return o
}

// hidden starts a masked value. What follows tells two of them apart, and is never shown.
const hidden = "\x00hidden"

func masked(o object.Object, known secret.Known) any {
	mask := func(value any) string { return hidden + string(yamltext.ToJSON(value)) }
	return known.Hide(secret.Hide(secret.Open(o), mask), mask)
}

// shown returns a masked value as YAML.
func shown(value any) *string {
	var strip func(any) any
	strip = func(value any) any {
		switch v := value.(type) {
		case map[string]any:
			out := make(map[string]any, len(v))
			for key, item := range v {
				out[shownText(key)] = strip(item)
			}
			return out
		case []any:
			for i, item := range v {
				v[i] = strip(item)
			}
		case string:
			return shownText(v)
		}
		return value
	}
	return new(strings.TrimSuffix(string(yamltext.Marshal(strip(object.Clone(value)))), "\n"))
}

func shownText(text string) string {
	if strings.HasPrefix(text, hidden) {
		return "(hidden)"
	}
	return text
}

func compare(path string, old, value any) []review.Field {
	if reflect.DeepEqual(old, value) {
		return nil
	}
	oldMap, wasMap := old.(map[string]any)
	newMap, isMap := value.(map[string]any)
	if wasMap && isMap {
		return compareMaps(oldMap, newMap, func(key string) string { return path + object.Pointer(shownText(key)) })
	}
	oldList, wasList := old.([]any)
	newList, isList := value.([]any)
	if wasList && isList {
		if fields := compareLists(path, oldList, newList); fields != nil {
			return fields
		}
	}
	return []review.Field{{Path: path, Before: shown(old), After: shown(value)}}
}

func compareMaps(old, m map[string]any, pathOf func(key string) string) []review.Field {
	var fields []review.Field
	for _, key := range object.KeysOf(old, m) {
		before, had := old[key]
		after, has := m[key]
		switch {
		case !had:
			fields = append(fields, review.Field{Path: pathOf(key), After: shown(after)})
		case !has:
			fields = append(fields, review.Field{Path: pathOf(key), Before: shown(before)})
		default:
			fields = append(fields, compare(pathOf(key), before, after)...)
		}
	}
	return fields
}

// compareLists goes by name where the items have one. It returns nothing if only their order differs.
func compareLists(path string, old, list []any) []review.Field {
	if oldNamed, named := byName(old), byName(list); oldNamed != nil && named != nil {
		return compareMaps(oldNamed, named, func(name string) string { return path + object.Pointer("[name="+name+"]") })
	}
	var fields []review.Field
	at := func(i int) string { return path + "/" + strconv.Itoa(i) }
	if len(old) == len(list) {
		for i := range list {
			fields = append(fields, compare(at(i), old[i], list[i])...)
		}
		return fields
	}
	for _, i := range notIn(old, list) {
		fields = append(fields, review.Field{Path: at(i), Before: shown(old[i])})
	}
	for _, i := range notIn(list, old) {
		fields = append(fields, review.Field{Path: at(i), After: shown(list[i])})
	}
	return fields
}

// notIn returns the indices of the items of a that b does not have as often.
func notIn(a, b []any) []int {
	count := map[string]int{}
	for _, item := range b {
		count[string(yamltext.ToJSON(item))]++
	}
	var indices []int
	for i, item := range a {
		key := string(yamltext.ToJSON(item))
		if count[key]--; count[key] < 0 {
			indices = append(indices, i)
		}
	}
	return indices
}

func byName(list []any) map[string]any {
	named := make(map[string]any, len(list))
	for _, item := range list {
		m, _ := item.(map[string]any)
		name := object.Object(m).String("name")
		if name == "" || strings.HasPrefix(name, hidden) || named[name] != nil {
			return nil
		}
		named[name] = item
	}
	return named
}
