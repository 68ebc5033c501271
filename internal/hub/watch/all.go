package watch

import (
	"context"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// Queue holds a controller's requests.
type Queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Watched is a Kind of any type.
type Watched interface {
	manager.Runnable
	Load(context.Context)
	String() string
	State() (version string, err error)
	Listen(func(keys []string))
}

// All maps every event to the single request of a reconciler that handles all objects at once.
func All() handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request { return []reconcile.Request{{}} })
}

// Soon queues that request after a second, so that a burst of changes shares one reconcile.
func Soon(queue Queue) { queue.AddAfter(reconcile.Request{}, time.Second) }

// Changes queues that request at the start, and soon after any object of these kinds changes.
func Changes(kinds ...Watched) source.Source { return listen(kinds, true) }

// States queues that request at the start, and soon after the state of one of these kinds changes.
func States(kinds ...Watched) source.Source { return listen(kinds, false) }

func listen(kinds []Watched, toObjects bool) source.Source {
	return source.Func(func(_ context.Context, queue Queue) error {
		for _, kind := range kinds {
			kind.Listen(func(keys []string) {
				if keys == nil || toObjects {
					Soon(queue)
				}
			})
		}
		queue.Add(reconcile.Request{})
		return nil
	})
}
