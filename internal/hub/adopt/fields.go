package adopt

import (
	"maps"
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/secret"
)

const hidden = "(hidden)"

// withoutBookkeeping returns an object without its status and the metadata of the hub, Argo CD and slipway, which a
// handover is expected to change.
func withoutBookkeeping(o object.Object, trackingLabel string) map[string]any {
	labels, annotations := map[string]any{}, map[string]any{}
	maps.Copy(labels, o.Map("metadata", "labels"))
	maps.Copy(annotations, o.Map("metadata", "annotations"))
	bookkeeping := []string{trackingLabel, trackingID, "argocd.argoproj.io/installation-id", lastApplied, argocd.SyncOptions, argocd.SyncWave}
	for _, m := range []map[string]any{labels, annotations} {
		maps.DeleteFunc(m, func(key string, _ any) bool {
			return slices.Contains(bookkeeping, key) || strings.HasPrefix(key, v1alpha1.Group+"/")
		})
	}
	out := map[string]any{}
	maps.Copy(out, o)
	delete(out, "status")
	out["metadata"] = map[string]any{
		"labels": labels, "annotations": annotations,
		"finalizers": o.Get("metadata", "finalizers"), "ownerReferences": o.Get("metadata", "ownerReferences"),
	}
	return out
}

// changedPaths returns the paths at which two objects differ. A null equals an absent field.
func changedPaths(before, after map[string]any) [][]string {
	var paths [][]string
	for _, d := range (object.Differ{ByIndex: true}).Diff(before, after) {
		if d.Before != nil || d.After != nil {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

func changedFields(before, after map[string]any, known func() secret.Known) []Field {
	var fields []Field
	for _, path := range changedPaths(before, after) {
		fields = append(fields, Field{
			Path: known().Cut(object.Pointer(path...)), Live: display(before, path, known()), Synced: display(after, path, known()),
		})
	}
	return fields
}

// display returns a field's value as JSON with secrets hidden, or "" if there is no such field.
func display(o object.Object, path []string, known secret.Known) string {
	if object.At(map[string]any(o), path...) == nil {
		return ""
	}
	mask := func(any) string { return hidden }
	value := object.At(known.Hide(secret.Hide(secret.Open(o), mask), mask), path...)
	if value == nil || value == hidden || o.Kind() == object.Secret {
		return hidden
	}
	if text := []rune(asJSON(value)); len(text) > 200 {
		return string(text[:200]) + "…"
	}
	return asJSON(value)
}
