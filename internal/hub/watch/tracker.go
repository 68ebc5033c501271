package watch

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/internal/hub/view"
)

// Tracker is a source of requests. It repeats a request when anything that its last reconcile read changes.
type Tracker struct {
	mutex   sync.Mutex
	queue   Queue
	heard   map[*Resource]bool
	readers map[lookup][]reconcile.Request
	last    map[reconcile.Request][]lookup
	// first returns the requests for the objects that are there at the start.
	first func() []string
}

type lookup struct {
	kind *Resource
	key  string
}

// Track returns a Tracker that also queues a request for each object of a kind.
func Track[T view.View](kind *Kind[T]) *Tracker {
	t := &Tracker{heard: map[*Resource]bool{}, readers: map[lookup][]reconcile.Request{}, last: map[reconcile.Request][]lookup{}}
	t.first = func() (keys []string) {
		all, _ := kind.All() // the listener is called once the kind can be read
		for _, item := range all {
			keys = append(keys, (*item).Keys()[0])
		}
		return keys
	}
	kind.Listen(func(keys []string) {
		if keys == nil {
			t.request(t.first())
		} else {
			t.request(keys[:1])
		}
	})
	return t
}

// Start implements source.Source.
func (t *Tracker) Start(_ context.Context, queue Queue) error {
	t.mutex.Lock()
	t.queue = queue
	t.mutex.Unlock()
	t.request(t.first())
	return nil
}

// RequestAll queues a request for each object.
func (t *Tracker) RequestAll() { t.request(t.first()) }

func (t *Tracker) String() string { return "what each reconcile read" }

func (t *Tracker) request(keys []string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for i := 0; i < len(keys) && t.queue != nil; i++ {
		namespace, name, _ := strings.Cut(keys[i], "/")
		t.queue.Add(reconcile.Request{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}})
	}
}

func (t *Tracker) changed(kind *Resource, keys []string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if keys == nil {
		for l := range t.readers {
			if l.kind == kind {
				keys = append(keys, l.key)
			}
		}
	}
	for _, key := range keys {
		for _, request := range t.readers[lookup{kind, key}] {
			t.queue.Add(request)
		}
	}
}

// Backoff retries a failed reconcile within a minute, so that the controller is back soon after the hub is.
func Backoff() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](200*time.Millisecond, time.Minute)
}

// Reads records the lookups of one reconcile.
type Reads struct {
	tracker *Tracker
	request reconcile.Request
	// Pending is set if a kind has not been read yet. The request is repeated once it has.
	Pending bool
	found   []foundObject
}

// Begin forgets what the request's last reconcile read.
func (t *Tracker) Begin(request reconcile.Request) *Reads {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, l := range t.last[request] {
		t.readers[l] = slices.DeleteFunc(t.readers[l], func(r reconcile.Request) bool { return r == request })
		if len(t.readers[l]) == 0 {
			delete(t.readers, l)
		}
	}
	delete(t.last, request)
	return &Reads{tracker: t, request: request}
}

// Read adds the objects with a key to found. The look-up is noted before it is made, so that no change falls between the two.
func Read[T view.View](r *Reads, kind *Kind[T], found *view.Found[T], key string) {
	t, l := r.tracker, lookup{&kind.Resource, key}
	t.mutex.Lock()
	if !t.heard[l.kind] {
		t.heard[l.kind] = true
		kind.Listen(func(keys []string) { t.changed(l.kind, keys) })
	}
	if !slices.Contains(t.last[r.request], l) {
		t.readers[l], t.last[r.request] = append(t.readers[l], r.request), append(t.last[r.request], l)
	}
	t.mutex.Unlock()
	items, err := kind.Find(key)
	found.Add(items, err)
	for i := 0; i < len(items) && !strings.HasSuffix(key, "/"); i++ {
		own := (*items[i]).Keys()[0]
		unchanged := func(ctx context.Context) (bool, error) { return kind.matches(ctx, own, items[i]) }
		r.found = append(r.found, foundObject{lookup{l.kind, own}, unchanged})
	}
	r.Pending = r.Pending || errors.Is(err, ErrPending)
}
