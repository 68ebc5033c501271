package status

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// mirror holds a V for each object of a resource that is of interest.
// Unlike an informer, it knows when it is out of touch, which a person who watches has to be told.
type mirror[T, V any] struct {
	from resource[T]
	// reduce returns nil for an object of no interest.
	reduce func(*T) *V
	// version is the one to watch from, or "" if a list has to come first. Only load and follow touch it.
	version string

	mutex sync.Mutex
	items map[string]*V
	err   error
	// following says that the first list is past.
	following bool
}

func (m *mirror[T, V]) state() ([]*V, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Collect(maps.Values(m.items)), m.err
}

// outage returns the error of a watch that cannot reach the hub, as opposed to one that the hub turns down.
func (m *mirror[T, V]) outage() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	_, answered := errors.AsType[*apierrors.StatusError](m.err)
	if m.following && (!answered || apierrors.IsServiceUnavailable(m.err) || apierrors.IsTooManyRequests(m.err)) {
		return m.err
	}
	return nil
}

// put reports whether anything of interest may have changed.
func (m *mirror[T, V]) put(items map[string]*V, item *T, deleted bool) bool {
	o := metadata(item)
	o.SetManagedFields(nil)
	key := o.GetNamespace() + "/" + o.GetName()
	if value := m.reduce(item); value != nil && !deleted {
		items[key] = value
		return true
	}
	_, had := items[key]
	delete(items, key)
	return had
}

// load lists anew. If that fails, what was last seen stays.
func (m *mirror[T, V]) load(ctx context.Context) {
	items := map[string]*V{}
	version, err := m.from.list(ctx, func(item *T) { m.put(items, item, false) })
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.err = err; err == nil || apierrors.IsNotFound(err) {
		m.items = items
	}
	m.version = version
}

// follow keeps up with the hub until ctx ends.
func (m *mirror[T, V]) follow(ctx context.Context, changed func()) {
	const shortest = 250 * time.Millisecond
	m.mutex.Lock()
	m.following = true
	m.mutex.Unlock()
	for pause := shortest; ; {
		began := time.Now()
		if m.version == "" {
			m.load(ctx)
			changed()
		}
		if m.version != "" {
			m.version = m.watch(ctx, m.version, changed)
		}
		// An absent kind or a refusal is likely to last, and an outage is not.
		longest := 4 * time.Second
		if _, err := m.state(); apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
			longest = 30 * time.Second
		}
		if pause = min(2*pause, longest); time.Since(began) > longest {
			pause = shortest
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

// watch returns "" after a failure. The list that follows tells whether the hub is lost.
func (m *mirror[T, V]) watch(ctx context.Context, version string, changed func()) string {
	version, err := m.from.watch(ctx, version, func(item *T, deleted bool) {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		if m.put(m.items, item, deleted) {
			changed()
		}
	})
	if err != nil {
		return ""
	}
	return version
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
