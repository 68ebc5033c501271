// Package rollouts reports how far each Fleet's rollout has come, and tells when it needs a run. rollout.Decide makes
// every decision, and the package fleet starts the runs.
package rollouts

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/flowcontrol"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	events "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/hub/watch"
)

const (
	// pace is how long changes to clusters collect before a reconcile, which bounds the writes to a Fleet.
	pace = time.Second
	// patience is how long a new leader keeps a rollout's status while it catches up with the clusters.
	patience = time.Minute
)

type reconciler struct {
	*Observer
	runner *runs.Runner
	// ringed has the requests of the Fleets with rings as its keys.
	ringed  sync.Map
	forges  *flowcontrol.Backoff
	leading func() time.Time
}

// Setup adds the reconciler to a manager.
func Setup(mgr manager.Manager, o *Observer, runner *runs.Runner) error {
	r := &reconciler{
		Observer: o, runner: runner, forges: flowcontrol.NewBackOff(2*time.Second, 5*time.Minute), leading: sync.OnceValue(time.Now),
	}
	clusters := source.Func(func(_ context.Context, queue watch.Queue) error {
		o.hub.FleetClusters.Listen(func([]string) {
			for req := range r.ringed.Range {
				queue.AddAfter(req.(reconcile.Request), pace)
			}
		})
		return nil
	})
	return builder.ControllerManagedBy(mgr).Named("rollout").WatchesRawSource(clusters).
		Watches(&v1alpha1.Fleet{}, &handler.EnqueueRequestForObject{}, builder.WithPredicates(inputsChanged())).
		WithOptions(controller.Options{MaxConcurrentReconciles: runs.Workers, RateLimiter: watch.Backoff()}).Complete(r)
}

// inputsChanged leaves out the reconciler's own writes, after which it would see more clusters changed, and write again at once.
func inputsChanged() predicate.Funcs {
	inputs := func(o client.Object) []any {
		f := o.(*v1alpha1.Fleet)
		return []any{f.UID, f.Generation, f.Annotations[v1alpha1.AnnotationPromote], f.Status.Run, f.Status.RenderedCommit}
	}
	return predicate.Funcs{UpdateFunc: func(e events.UpdateEvent) bool { return !reflect.DeepEqual(inputs(e.ObjectOld), inputs(e.ObjectNew)) }}
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	// Events and commit statuses follow from the saved status, so a stale one will not do.
	f := &v1alpha1.Fleet{}
	if err := r.runner.Live.Get(ctx, req.NamespacedName, f); err != nil || f.DeletionTimestamp != nil {
		r.ringed.Delete(req)
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	since := r.leading()
	r.ringed.Store(req, nil) // before the look, so that no change falls between the two
	v, err := r.Look(ctx, f)
	if err != nil || len(v.input.Rings) == 0 {
		r.ringed.Delete(req)
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	next := []time.Time{v.Due}
	if attempt, at := v.NextRun(f); attempt > 0 && time.Now().Before(at) {
		next = append(next, at)
	} else if attempt > 0 {
		r.wake(ctx, f)
	}
	if v.catchingUp && len(v.input.Rings) > 0 {
		if time.Since(since) < patience {
			return reconcile.Result{RequeueAfter: pace}, nil
		}
		next = append(next, time.Now().Add(pace))
	}
	before := f.DeepCopy()
	setStatus(f, v)
	if err := part().Save(ctx, r.runner, before, f); err != nil {
		return reconcile.Result{}, err
	}
	for _, e := range eventsOf(before, f, v) {
		r.record(f, e)
	}
	err = r.endPromotion(ctx, f, v)
	before = f.DeepCopy()
	next = append(next, r.report(ctx, f)) // last, so that a forge that hangs delays nothing else
	if err := errors.Join(err, part().Save(ctx, r.runner, before, f)); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: untilFirst(next)}, nil
}

// untilFirst returns how long it is until the first of the times that are set, or 0 if none is.
func untilFirst(times []time.Time) time.Duration {
	times = slices.DeleteFunc(times, time.Time.IsZero)
	if len(times) == 0 {
		return 0
	}
	return max(time.Until(slices.MinFunc(times, time.Time.Compare)), 100*time.Millisecond)
}
