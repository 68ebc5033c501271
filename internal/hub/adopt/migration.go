package adopt

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"slipway.dev/slipway/internal/object"
)

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// afterMigration returns an applied object without the fields that only a client-side apply has set. Argo CD's first
// server-side apply takes those over and applies again, which removes them. No single dry run shows that.
func afterMigration(applied *unstructured.Unstructured, target object.Object) (object.Object, error) {
	// No manager owns an object's name, or the data that stringData turns into.
	taken, kept := fieldpath.NewSet(), fieldpath.NewSet(fieldpath.MakePathOrDie("metadata"), fieldpath.MakePathOrDie("data"))
	for key := range target.Map("stringData") {
		kept.Insert(fieldpath.MakePathOrDie("data", key))
	}
	for _, entry := range applied.GetManagedFields() {
		fields := fieldpath.NewSet()
		if entry.FieldsV1 != nil {
			if err := fields.FromJSON(entry.FieldsV1.GetRawReader()); err != nil {
				return nil, fmt.Errorf("reading the fields that %s manages: %w", entry.Manager, err)
			}
		}
		clientSide := entry.Manager == "kubectl-client-side-apply" ||
			fields.Has(fieldpath.MakePathOrDie("metadata", "annotations", lastApplied))
		if clientSide && entry.Operation == metav1.ManagedFieldsOperationUpdate && entry.APIVersion == applied.GetAPIVersion() {
			taken = taken.Union(fields)
		} else {
			kept = kept.Union(fields)
		}
	}
	return removeFields(applied.DeepCopy().Object, taken, kept).(map[string]any), nil
}

// removeFields removes from a value the fields and items that are in taken and not in kept.
// The library's own RemoveItems needs the kind's schema to find the items of a list.
func removeFields(from any, taken, kept *fieldpath.Set) any {
	switch v := from.(type) {
	case map[string]any:
		for key, item := range v {
			step := fieldpath.FieldNameElement(key)
			if reaches(taken, step) && !reaches(kept, step) {
				delete(v, key)
			} else {
				v[key] = removeFields(item, taken.WithPrefix(step), kept.WithPrefix(step))
			}
		}
	case []any:
		list := []any{}
		for _, item := range v {
			if step := stepTo(item, taken); !reaches(taken, step) || reaches(kept, step) {
				list = append(list, removeFields(item, taken.WithPrefix(step), kept.WithPrefix(step)))
			}
		}
		return list
	}
	return from
}

// reaches reports whether a set has a path that starts with step.
func reaches(set *fieldpath.Set, step fieldpath.PathElement) bool {
	return set.Members.Has(step) || !set.WithPrefix(step).Empty()
}

// stepTo returns the path element for a list item: the keys by which the set knows it, or else its value.
func stepTo(item any, set *fieldpath.Set) fieldpath.PathElement {
	differs := func(key value.Field) bool {
		return !value.Equals(key.Value, value.NewValueInterface(object.At(item, key.Name)))
	}
	step := fieldpath.ValueElement(value.NewValueInterface(item))
	set.Iterate(func(path fieldpath.Path) {
		if keys := path[0].Key; keys != nil && !slices.ContainsFunc(*keys, differs) {
			step = path[0]
		}
	})
	return step
}
