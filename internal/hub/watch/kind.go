// Package watch caches the hub's objects for the controller and the CLI. A kind may be absent, forbidden or served at
// another version, and only the fields that the caller decodes are kept.
//
// controller-runtime's cache would hold whole lists before it could strip them, and blocks on a kind that it cannot read.
package watch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/tools/cache"

	"slipway.dev/slipway/internal/hub/view"
)

// ErrPending means that a kind has not been read yet.
var ErrPending = errors.New("not read yet")

// Decoder returns what to keep of an object, or nil to ignore it, and the keys to find it by, its own first.
type Decoder[T any] func(data []byte) (value *T, keys []string)

// Kind caches the objects of one resource. It is safe for concurrent use. Callers must not modify the objects.
type Kind[T any] struct {
	Resource
	client  *Client
	decode  Decoder[T]
	objects cache.ThreadSafeStore

	mutex     sync.Mutex
	state     state
	listeners []func(keys []string)
}

type state struct {
	// version is the one that was listed, or "" if the hub does not serve the kind or refused the list.
	version string
	// listErr and watchErr are refusals. They stand until the same request succeeds.
	listErr, watchErr error
	// lastErr is the error of the last list, or of a later watch that did not reach the hub.
	lastErr error
}

const byKey = "key"

// Views returns a Decoder that keeps the view that decode returns.
func Views[T view.View](decode func(data []byte) T) Decoder[T] {
	return func(data []byte) (*T, []string) {
		value := decode(data)
		return &value, value.Keys()
	}
}

// New returns a Kind that keeps a view of each object. It reads nothing until it is loaded or started.
func New[T view.View](client *Client, r Resource) *Kind[T] {
	return NewDecoded(client, r, Views(view.Decode[T]))
}

// NewDecoded is like New, but keeps what decode returns.
func NewDecoded[T any](client *Client, r Resource, decode Decoder[T]) *Kind[T] {
	indexers := cache.Indexers{byKey: func(o any) ([]string, error) { return o.(*entry[T]).keys, nil }}
	return &Kind[T]{
		Resource: r, client: client, decode: decode,
		objects: cache.NewThreadSafeStore(indexers, cache.Indices{}), state: state{listErr: ErrPending},
	}
}

// Listen registers a function to call with the keys of each object that changes, and with nil when the kind's state does.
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

func (k *Kind[T]) currentState() state {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.state
}

// updateState notifies the listeners if the state changes. The start and the end of an outage count as changes.
func (k *Kind[T]) updateState(update func(*state)) {
	summary := func(s state) string { return fmt.Sprint(s.version, s.listErr, s.watchErr, Transient(s.lastErr)) }
	k.mutex.Lock()
	before := summary(k.state)
	update(&k.state)
	changed := summary(k.state) != before
	k.mutex.Unlock()
	if changed {
		k.notify(nil)
	}
}

// State returns the version that is watched, which is "" if the hub does not serve the kind, or why the hub refuses it.
// An outage does not change the result.
func (k *Kind[T]) State() (string, error) {
	s := k.currentState()
	return s.version, cmp.Or(s.listErr, s.watchErr)
}

// Find returns the objects that have a key, sorted by their own.
func (k *Kind[T]) Find(key string) ([]*T, error) {
	if version, err := k.State(); version == "" || err != nil {
		return nil, err
	}
	found, err := k.objects.ByIndex(byKey, key)
	slices.SortFunc(found, func(a, b any) int { return strings.Compare(a.(*entry[T]).keys[0], b.(*entry[T]).keys[0]) })
	return values[T](found), err
}

// All returns every object, in no order.
func (k *Kind[T]) All() ([]*T, error) {
	if version, err := k.State(); version == "" || err != nil {
		return nil, err
	}
	return values[T](k.objects.List()), nil
}

// LastSeen returns every object as it was last seen, in no order, and the error that keeps the list from being current.
// Unlike All, it reports an outage and an absent kind. It ignores a forbidden watch, because Start then polls.
func (k *Kind[T]) LastSeen() ([]*T, error) {
	err := k.currentState().lastErr // first, so that nil is never paired with objects from before the outage
	return values[T](k.objects.List()), err
}

func values[T any](entries []any) []*T {
	all := make([]*T, len(entries))
	for i, e := range entries {
		all[i] = e.(*entry[T]).value
	}
	return all
}
