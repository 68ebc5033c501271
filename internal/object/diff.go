package object

import (
	"reflect"
	"slices"
)

// Changed returns the paths below prefix at which two objects differ. As in Go's types, an empty value is an absent one.
func Changed(old, o Object, prefix ...string) [][]string {
	a, b := old.Get(prefix...), o.Get(prefix...)
	if reflect.DeepEqual(withoutEmpty(a), withoutEmpty(b)) {
		return nil
	}
	if old.Map(prefix...) == nil || o.Map(prefix...) == nil {
		return [][]string{prefix}
	}
	var paths [][]string
	for _, key := range KeysOf(old.Map(prefix...), o.Map(prefix...)) {
		paths = append(paths, Changed(old, o, append(slices.Clone(prefix), key)...)...)
	}
	return paths
}

func withoutEmpty(value any) any {
	switch v := value.(type) {
	case map[string]any:
		out := map[string]any{}
		for key, item := range v {
			if item = withoutEmpty(item); item != nil {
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
