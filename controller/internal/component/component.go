// Package component writes the status of Components.
package component

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/controller/internal/health"
	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
)

// Setup adds the reconciler to a manager.
func Setup(mgr manager.Manager, h *hub.Hub) error {
	tracker := watch.Track(h.Components)
	return builder.ControllerManagedBy(mgr).Named("component").WatchesRawSource(tracker).
		WithOptions(controller.Options{RateLimiter: watch.Backoff()}).
		Complete(reconcile.Func(func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
			reads := tracker.Begin(req)
			found, _ := h.Components.Find(view.Key(req.Namespace, req.Name)) // after an error, all are queued again
			if len(found) == 0 {
				return reconcile.Result{}, nil
			}
			c := found[0]
			status := health.ComponentStatus(h.ComponentSnapshot(reads, c, time.Now()))
			if reads.Pending || equality.Semantic.DeepEqual(status, c.Status) {
				return reconcile.Result{}, nil
			}
			_, err := hub.WriteStatus(ctx, h, "components", c.Metadata, status)
			return reconcile.Result{}, err
		}))
}
