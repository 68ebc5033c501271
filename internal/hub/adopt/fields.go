package adopt

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/secret"
)

const hidden = "(hidden)"

// essence returns an object without the bookkeeping of the hub, Argo CD and slipway, which a handover is meant to change.
func essence(o object.Object, trackingLabel string) map[string]any {
	labels, annotations := map[string]any{}, map[string]any{}
	maps.Copy(labels, o.Map("metadata", "labels"))
	maps.Copy(annotations, o.Map("metadata", "annotations"))
	books := []string{trackingLabel, trackingID, "argocd.argoproj.io/installation-id", lastApplied, argocd.SyncOptions, argocd.SyncWave}
	for _, m := range []map[string]any{labels, annotations} {
		maps.DeleteFunc(m, func(key string, _ any) bool {
			return slices.Contains(books, key) || strings.HasPrefix(key, v1alpha1.Group+"/")
		})
	}
	out := map[string]any{}
	maps.Copy(out, o)
	delete(out, "status")
	out["metadata"] = map[string]any{
		"labels": labels, "annotations": annotations, "finalizers": o.Get("metadata", "finalizers"), "ownerReferences": o.Get("metadata", "ownerReferences"),
	}
	return out
}

// differ returns the paths at which two values differ.
func differ(path []string, before, after any) [][]string {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	var steps []string
	oldMap, wasMap := before.(map[string]any)
	newMap, isMap := after.(map[string]any)
	oldList, _ := before.([]any)
	newList, _ := after.([]any)
	switch {
	case wasMap && isMap:
		steps = object.KeysOf(oldMap, newMap)
	case len(oldList) > 0 && len(oldList) == len(newList):
		for i := range oldList {
			steps = append(steps, strconv.Itoa(i))
		}
	default:
		return [][]string{slices.Clone(path)}
	}
	var paths [][]string
	for _, step := range steps {
		paths = append(paths, differ(append(path, step), at(before, step), at(after, step))...)
	}
	return paths
}

// at returns the value at a path, or nil.
func at(value any, path ...string) any {
	for _, step := range path {
		switch v := value.(type) {
		case map[string]any:
			value = v[step]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i >= len(v) {
				return nil
			}
			value = v[i]
		default:
			return nil
		}
	}
	return value
}

func changedFields(before, after map[string]any, known func() secret.Known) []Field {
	var fields []Field
	for _, path := range differ(nil, before, after) {
		fields = append(fields, Field{Path: known().Cut(object.Pointer(path...)), Live: shown(before, path, known()), Synced: shown(after, path, known())})
	}
	return fields
}

// shown returns a field's value as JSON, without what may be secret. It is empty where there is no such field.
func shown(o object.Object, path []string, known secret.Known) string {
	if at(map[string]any(o), path...) == nil {
		return ""
	}
	mask := func(any) string { return hidden }
	value := at(known.Hide(secret.Hide(secret.Open(o), mask), mask), path...)
	if value == nil || value == hidden || o.Kind() == object.Secret {
		return hidden
	}
	if text := []rune(asJSON(value)); len(text) > 200 {
		return string(text[:200]) + "…"
	}
	return asJSON(value)
}
