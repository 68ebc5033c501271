// Package fleetcluster writes the status of FleetClusters. It owns nothing that it watches.
package fleetcluster

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/health"
	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
)

type reconciler struct {
	hub      *hub.Hub
	tracker  *watch.Tracker
	handlers []health.Handler
	events   events.EventRecorder
	sources  *sources
}

// Setup adds the reconcilers to a manager.
func Setup(mgr manager.Manager, h *hub.Hub, handlers []health.Handler, members *runs.Members) error {
	tracker, read := watch.Track(h.FleetClusters), make(chan event.GenericEvent, 1)
	r := &reconciler{h, tracker, handlers, members.Events, &sources{members: members, changed: func() {
		tracker.RequestAll()
		select {
		case read <- event.GenericEvent{}:
		default: // one is waiting already
		}
	}}}
	return errors.Join(
		builder.ControllerManagedBy(mgr).Named("fleetcluster").WatchesRawSource(tracker).
			WithOptions(controller.Options{MaxConcurrentReconciles: 8, RateLimiter: watch.Backoff()}).Complete(r),
		builder.ControllerManagedBy(mgr).Named("fleetcluster-sources").For(&v1alpha1.Fleet{}).
			WatchesRawSource(watch.States()). // one request at the start, for a hub with no Fleet
			WithOptions(controller.Options{RateLimiter: watch.Backoff()}).Complete(r.sources),
		builder.ControllerManagedBy(mgr).Named("fleetcluster-reflected").WatchesRawSource(watch.Changes(h.FleetClusters)).
			WatchesRawSource(source.Channel(read, watch.All())).Watches(&v1alpha1.Fleet{}, watch.All()).
			WithOptions(controller.Options{RateLimiter: watch.Backoff()}).Complete(reconcile.Func(r.recordReflected)),
	)
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	reads := r.tracker.Begin(req)
	found, _ := r.hub.FleetClusters.Find(view.Key("", req.Name)) // after an error, all are queued again
	if len(found) == 0 {
		r.hub.Confirmed.Delete(req.Name)
		return reconcile.Result{}, nil
	}
	fc, now := found[0], time.Now()
	delivery := r.hub.Delivery(reads, req.Name) // first, for Confirm
	delivery.Source, delivery.Unread = r.sources.lookUp(req.Name)
	snapshot := r.hub.Snapshot(reads, fc, now)
	if reads.Pending {
		return reconcile.Result{}, nil
	}
	snapshot.Delivery = delivery
	status, until := health.Status(snapshot, r.handlers)
	if health.Unconfirmed(status) {
		var err error
		if snapshot.Confirmed, err = reads.Confirm(ctx); snapshot.Confirmed {
			status, until = health.Status(snapshot, r.handlers)
		} else {
			until = now.Add(2 * time.Second) // a watch that catches up usually comes sooner
		}
		if err != nil { // the status is still written, as Argo CD's health check waits for it
			log.FromContext(ctx).Error(err, "Cannot confirm that the output is applied")
		}
	}
	if !equality.Semantic.DeepEqual(status, fc.Status) {
		written, err := hub.WriteStatus(ctx, r.hub, "fleetclusters", fc.Metadata, status)
		if !written {
			return reconcile.Result{}, err
		}
		r.recordEvent(fc, status)
	} else { // also after a write, once the watch shows it
		r.hub.Confirmed.Store(req.Name, nil)
	}
	return reconcile.Result{RequeueAfter: max(0, until.Sub(now))}, nil
}

// recordEvent records a change of phase. It skips the first status of a healthy cluster, since a new install has thousands.
func (r *reconciler) recordEvent(fc *view.FleetCluster, status v1alpha1.FleetClusterStatus) {
	if status.Phase == fc.Status.Phase || fc.Status.Phase == "" && !status.Phase.Troubled() {
		return
	}
	kind := corev1.EventTypeNormal
	if status.Phase.Troubled() {
		kind = corev1.EventTypeWarning
	}
	about := &corev1.ObjectReference{
		APIVersion: v1alpha1.APIVersion, Kind: "FleetCluster",
		Name: fc.Metadata.Name, UID: fc.Metadata.UID, ResourceVersion: fc.Metadata.ResourceVersion,
	}
	r.events.Eventf(about, nil, kind, string(status.Phase), "Observe", "%.250s", cmp.Or(status.Message, "it is "+string(status.Phase)))
}
