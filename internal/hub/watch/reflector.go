package watch

import (
	"context"
	"fmt"
	"reflect"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metainternal "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"
)

// Load lists the objects once. LastSeen returns the result.
func (k *Kind[T]) Load(ctx context.Context) {
	s := &syncer[T]{kind: k}
	if list, err := s.list(ctx, metav1.ListOptions{}); err == nil {
		var entries []any
		for _, item := range list.(*metainternal.List).Items {
			entries = append(entries, item)
		}
		_ = s.Replace(entries, "") // it never fails
	}
}

// Start keeps the cache current until ctx ends. It implements manager.Runnable.
func (k *Kind[T]) Start(ctx context.Context) error {
	// The cap is how long it can take to notice a new CRD, a new permission or the end of an outage.
	backoff := wait.Backoff{Duration: 250 * time.Millisecond, Factor: 2, Jitter: 0.2, Steps: 5, Cap: 3 * time.Second}
	s := &syncer[T]{kind: k}
	s.ListWatch = cache.ListWatch{ListWithContextFunc: s.list, WatchFuncWithContext: s.watch}
	reflector := cache.NewReflectorWithOptions(s, &entry[T]{}, s, cache.ReflectorOptions{TypeDescription: k.String(), Backoff: &backoff})
	// Reflector.Run would log an absent or forbidden kind on every attempt.
	_ = backoff.DelayWithReset(clock.RealClock{}, time.Minute).Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		err := reflector.ListAndWatchWithContext(ctx)
		if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsForbidden(err) {
			cache.DefaultWatchErrorHandler(ctx, reflector, err)
		}
		return false, nil
	})
	return nil
}

// entry is a decoded object in the form that a reflector needs. Only watch events have a resource version.
type entry[T any] struct {
	metav1.ObjectMeta
	value *T
	keys  []string
}

func (e *entry[T]) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

// DeepCopyObject need not copy, because entries never change.
func (e *entry[T]) DeepCopyObject() runtime.Object { return e }

// syncer is both the source and the store of a Kind's reflector.
type syncer[T any] struct {
	cache.ListWatch
	kind *Kind[T]
	// version is the one that the last list used.
	version string
}

// IsWatchListSemanticsUnSupported makes the reflector start with a list, which is where the version is chosen.
func (s *syncer[T]) IsWatchListSemanticsUnSupported() bool { return true }

func (s *syncer[T]) decode(data []byte, resourceVersion string) *entry[T] {
	value, keys := s.kind.decode(data)
	return &entry[T]{metav1.ObjectMeta{ResourceVersion: resourceVersion}, value, keys}
}

func (s *syncer[T]) list(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	k, list := s.kind, &metainternal.List{}
	var err error
	for _, s.version = range k.Versions {
		list.Items = nil
		list.ResourceVersion, err = k.client.list(ctx, k.Resource, s.version, func(data []byte) {
			list.Items = append(list.Items, s.decode(data, ""))
		})
		if !apierrors.IsNotFound(err) {
			break
		}
	}
	switch {
	case err == nil:
		return list, nil
	case Transient(err):
		k.updateState(func(st *state) { st.lastErr = err })
	case apierrors.IsNotFound(err):
		k.updateState(func(st *state) { *st = state{lastErr: err} })
		s.deleteExcept(nil)
	default:
		k.updateState(func(st *state) { *st = state{listErr: fmt.Errorf("listing %s: %w", k.Resource, err), lastErr: err} })
	}
	return nil, err
}

func (s *syncer[T]) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	k := s.kind
	options.Watch = true
	events, err := k.client.request(k.Resource, s.version, options).Watch(ctx)
	k.updateState(func(st *state) {
		switch {
		case err == nil:
			st.watchErr, st.lastErr = nil, nil
		case Transient(err):
			st.lastErr = err
		case apierrors.IsForbidden(err):
			st.watchErr = fmt.Errorf("watching %s: %w", k.Resource, err)
		}
	})
	if err != nil {
		return nil, err
	}
	return watch.Filter(events, func(e watch.Event) (watch.Event, bool) {
		if u, ok := e.Object.(*unstructured.Unstructured); ok && e.Type != watch.Error {
			data, _ := u.MarshalJSON() // it was decoded from JSON
			e.Object = s.decode(data, u.GetResourceVersion())
		}
		return e, true
	}), nil
}

// Add implements cache.ReflectorStore.
func (s *syncer[T]) Add(o any) error { return s.Update(o) }

// Update implements cache.ReflectorStore. An equal value keeps its pointer, and notifies no listener.
func (s *syncer[T]) Update(o any) error {
	e := o.(*entry[T])
	if e.value == nil {
		return s.Delete(e)
	}
	old, found := s.kind.objects.Get(e.keys[0])
	if found && reflect.DeepEqual(old.(*entry[T]).value, e.value) {
		return nil
	}
	s.kind.objects.Update(e.keys[0], e)
	if found {
		s.kind.notify(old.(*entry[T]).keys)
	}
	s.kind.notify(e.keys)
	return nil
}

// Delete implements cache.ReflectorStore.
func (s *syncer[T]) Delete(o any) error {
	s.delete(o.(*entry[T]).keys[0])
	return nil
}

// Replace implements cache.ReflectorStore.
func (s *syncer[T]) Replace(entries []any, _ string) error {
	listed := sets.New[string]()
	for _, e := range entries {
		listed.Insert(e.(*entry[T]).keys[0])
		_ = s.Update(e) // it never fails
	}
	s.deleteExcept(listed)
	s.kind.updateState(func(st *state) { st.version, st.listErr, st.lastErr = s.version, nil, nil })
	return nil
}

// Resync implements cache.ReflectorStore.
func (s *syncer[T]) Resync() error { return nil }

func (s *syncer[T]) deleteExcept(keep sets.Set[string]) {
	for _, key := range s.kind.objects.ListKeys() {
		if !keep.Has(key) {
			s.delete(key)
		}
	}
}

func (s *syncer[T]) delete(key string) {
	if old, found := s.kind.objects.Get(key); found {
		s.kind.objects.Delete(key)
		s.kind.notify(old.(*entry[T]).keys)
	}
}
