// Package watch keeps views of the hub's objects, of kinds that may be absent, forbidden or served at another version,
// and tells each reconcile when something that it read has changed.
//
// controller-runtime's cache would hold whole lists before it could strip them, and blocks on a kind that it cannot read.
package watch

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"

	"slipway.dev/slipway/internal/hub/view"
)

// ErrPending is for a kind that has not been read yet.
var ErrPending = errors.New("not read yet")

// Resource says what to watch.
type Resource struct {
	Group, Plural string
	// Versions are tried in order.
	Versions       []string
	Labels, Fields string
}

func (r Resource) String() string { return strings.TrimSuffix(r.Plural+"."+r.Group, ".") }

// Kind holds the views of one resource.
type Kind[T view.View] struct {
	Resource
	// Decode returns the view of an object. It may be replaced before Start.
	Decode func(data []byte) T

	client   dynamic.Interface
	informer cache.SharedIndexInformer

	mutex sync.Mutex
	// served is the version in use, and empty while the hub has no such kind.
	served    string
	err       error
	listeners []func(keys []string)
}

const byKey = "key"

// entry is a view as an informer needs it.
type entry[T view.View] struct {
	metav1.ObjectMeta
	value T
}

func (e *entry[T]) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

// DeepCopyObject need not copy, as nothing changes an entry.
func (e *entry[T]) DeepCopyObject() runtime.Object { return e }

// New makes a Kind, which reads nothing until it is started.
func New[T view.View](client dynamic.Interface, r Resource) *Kind[T] {
	k := &Kind[T]{Resource: r, Decode: view.Decode[T], client: client, err: ErrPending}
	k.informer = cache.NewSharedIndexInformer(reader[T]{k}, &entry[T]{}, 0, cache.Indexers{
		byKey: func(o any) ([]string, error) { return o.(*entry[T]).value.Keys(), nil },
	})
	return k
}

// Start implements manager.Runnable.
func (k *Kind[T]) Start(ctx context.Context) error {
	changed := func(o any) {
		if gone, ok := o.(cache.DeletedFinalStateUnknown); ok {
			o = gone.Obj
		}
		k.notify(o.(*entry[T]).value.Keys())
	}
	if _, err := k.informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: changed, DeleteFunc: changed, UpdateFunc: func(was, is any) {
		if !reflect.DeepEqual(was.(*entry[T]).value, is.(*entry[T]).value) {
			changed(was)
			changed(is)
		}
	}}); err != nil {
		return err
	}
	go func() {
		if cache.WaitForCacheSync(ctx.Done(), k.informer.HasSynced) {
			k.notify(nil)
		}
	}()
	k.informer.RunWithContext(ctx)
	return nil
}

// Listen has a function told the keys of each object that changes, and nil when anything may have.
func (k *Kind[T]) Listen(listener func(keys []string)) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.listeners = append(k.listeners, listener)
}

func (k *Kind[T]) notify(keys []string) {
	k.mutex.Lock()
	listeners := k.listeners
	k.mutex.Unlock()
	for _, listener := range listeners {
		listener(keys)
	}
}

func (k *Kind[T]) setState(served string, err error) {
	k.mutex.Lock()
	same := served == k.served && fmt.Sprint(err) == fmt.Sprint(k.err)
	k.served, k.err = served, err
	k.mutex.Unlock()
	if !same {
		k.notify(nil)
	}
}

// State returns the version that is watched, which is empty if the hub has no such kind, or why it cannot be read.
func (k *Kind[T]) State() (string, error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.err == nil && k.served != "" && !k.informer.HasSynced() {
		return "", ErrPending
	}
	return k.served, k.err
}

// Find returns the objects with a key, by name.
func (k *Kind[T]) Find(key string) ([]*T, error) {
	if served, err := k.State(); served == "" || err != nil {
		return nil, err
	}
	found, err := k.informer.GetIndexer().ByIndex(byKey, key)
	slices.SortFunc(found, func(a, b any) int { return strings.Compare(a.(*entry[T]).Name, b.(*entry[T]).Name) })
	return values[T](found), err
}

// All returns every object, in no order.
func (k *Kind[T]) All() ([]*T, error) {
	if served, err := k.State(); served == "" || err != nil {
		return nil, err
	}
	return values[T](k.informer.GetStore().List()), nil
}

func values[T view.View](entries []any) []*T {
	all := make([]*T, len(entries))
	for i, e := range entries {
		all[i] = &e.(*entry[T]).value
	}
	return all
}
