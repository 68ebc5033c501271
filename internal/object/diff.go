package object

import (
	"reflect"
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Difference is a place where two values differ.
type Difference struct {
	// Path holds map keys and list indices. The step to a list item that was matched by name is [name=NAME].
	Path          []string
	Before, After any
	// Added and Removed distinguish a value that is absent on one side from a null.
	Added, Removed bool
}

// Differ compares trees of maps, lists and scalars. Its zero value compares each list as a whole.
type Differ struct {
	// ByIndex compares two lists of the same length item by item.
	ByIndex bool
	// ByContent reports the items that were removed from and added to a list whose length changed.
	ByContent bool
	// ItemName, if set, returns the name of a list item, or "". Two lists whose items all have unique names
	// are matched by name, which takes precedence over the other options.
	ItemName func(item any) string
}

// Diff returns the differences between two values, in the order of their keys.
func (d Differ) Diff(before, after any) []Difference { return d.values(nil, before, after) }

func (d Differ) values(path []string, before, after any) []Difference {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	oldMap, wasMap := before.(map[string]any)
	newMap, isMap := after.(map[string]any)
	if wasMap && isMap {
		return d.maps(oldMap, newMap, func(key string) []string { return extend(path, key) })
	}
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	if wasList && isList {
		if differences := d.lists(path, oldList, newList); differences != nil {
			return differences
		}
	}
	return []Difference{{Path: path, Before: before, After: after}}
}

func (d Differ) maps(oldMap, newMap map[string]any, pathOf func(key string) []string) []Difference {
	var differences []Difference
	for _, key := range KeysOf(oldMap, newMap) {
		before, had := oldMap[key]
		after, has := newMap[key]
		if had && has {
			differences = append(differences, d.values(pathOf(key), before, after)...)
		} else {
			differences = append(differences, Difference{Path: pathOf(key), Before: before, After: after, Added: has, Removed: had})
		}
	}
	return differences
}

// lists returns nil if the items cannot be matched, or if named items differ only in their order.
func (d Differ) lists(path []string, before, after []any) []Difference {
	if oldItems, newItems := d.byName(before), d.byName(after); oldItems != nil && newItems != nil {
		return d.maps(oldItems, newItems, func(name string) []string { return extend(path, "[name="+name+"]") })
	}
	var differences []Difference
	at := func(i int) []string { return extend(path, strconv.Itoa(i)) }
	switch {
	case d.ByIndex && len(before) == len(after):
		for i := range after {
			differences = append(differences, d.values(at(i), before[i], after[i])...)
		}
	case d.ByContent:
		for _, i := range notIn(before, after) {
			differences = append(differences, Difference{Path: at(i), Before: before[i], Removed: true})
		}
		for _, i := range notIn(after, before) {
			differences = append(differences, Difference{Path: at(i), After: after[i], Added: true})
		}
	}
	return differences
}

// byName returns the items by name, or nil unless each has a unique one.
func (d Differ) byName(list []any) map[string]any {
	if d.ItemName == nil {
		return nil
	}
	named := make(map[string]any, len(list))
	for _, item := range list {
		name := d.ItemName(item)
		if name == "" || named[name] != nil {
			return nil
		}
		named[name] = item
	}
	return named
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
		count[key]--
		if count[key] < 0 {
			indices = append(indices, i)
		}
	}
	return indices
}

func extend(path []string, step string) []string { return append(slices.Clip(path), step) }

// At returns the value at a path of map keys and list indices, or nil.
func At(value any, path ...string) any {
	for _, step := range path {
		list, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		} else {
			m, _ := value.(map[string]any)
			value = m[step]
		}
	}
	return value
}

// Changed returns the paths below prefix at which two objects differ. As in Go's API types, an empty value
// equals an absent one.
func Changed(old, o Object, prefix ...string) [][]string {
	var paths [][]string
	for _, d := range (Differ{}).values(prefix, old.Get(prefix...), o.Get(prefix...)) {
		if !reflect.DeepEqual(withoutEmpty(d.Before), withoutEmpty(d.After)) {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

func withoutEmpty(value any) any {
	switch v := value.(type) {
	case map[string]any:
		out := map[string]any{}
		for key, item := range v {
			item = withoutEmpty(item)
			if item != nil {
				out[key] = item
			}
		}
		if len(out) > 0 {
			return out
		}
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = withoutEmpty(item)
		}
		if len(out) > 0 {
			return out
		}
	default:
		if v != "" && v != false {
			return v
		}
	}
	return nil
}
