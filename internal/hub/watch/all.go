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

// Watched is a Kind, whatever its view.
type Watched interface {
	manager.Runnable
	Load(context.Context)
	String() string
	State() (version string, err error)
	Listen(func(keys []string))
}

// All turns any event into the one request of a reconciler that sees to everything at once.
func All() handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request { return []reconcile.Request{{}} })
}

// Soon makes that request in a second, so that the changes until then share one reconcile.
func Soon(queue Queue) { queue.AddAfter(reconcile.Request{}, time.Second) }

// Changes makes that request at the start, and soon after anything of these kinds changes.
func Changes(kinds ...Watched) source.Source { return listen(kinds, true) }

// States makes that request at the start, and soon after the State of one of these kinds changes.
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
