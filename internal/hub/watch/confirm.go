package watch

import (
	"context"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/fields"
)

// Confirm reports whether the objects that a reconcile has found are still as it found them, by reading each from the
// API server, in the order of the lookups. Watches of different kinds keep no order between them, so a cached object can
// be older than another that was written after it. Lookups of a whole namespace are left out.
func (r *Reads) Confirm(ctx context.Context) (bool, error) {
	done := map[lookup]bool{}
	for _, o := range r.found {
		if done[o.lookup] {
			continue
		}
		if same, err := o.unchanged(ctx); !same {
			return false, err
		}
		done[o.lookup] = true
	}
	return true, nil
}

// foundObject is an object that a lookup has returned, under its own key.
type foundObject struct {
	lookup
	unchanged func(context.Context) (bool, error)
}

// matches reports whether the API server has this value under an object's own key. It lists, as a watcher may not get.
func (k *Kind[T]) matches(ctx context.Context, key string, value *T) (bool, error) {
	namespace, name, _ := strings.Cut(key, "/")
	one, same := k.Resource, false
	one.Namespace, one.Fields = namespace, fields.OneTermEqualSelector("metadata.name", name).String()
	_, err := k.client.list(ctx, one, k.currentState().version, func(data []byte) {
		live, _ := k.decode(data)
		same = reflect.DeepEqual(live, value)
	})
	return same && err == nil, err
}
