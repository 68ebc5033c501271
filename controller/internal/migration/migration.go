// Package migration takes each Migration through its steps, by one PipelineRun at a time. It writes no object of Cluster API's.
package migration

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/hub/watch"
)

// poll is how often to check a run, or the clusters being waited for. Migrations are too few to be worth a watch.
const poll = 2 * time.Second

type reconciler struct {
	*runs.Runner
	hub      *hub.Hub
	branches *runs.Branches[[]folder]
}

// Setup adds the reconciler to a manager, and the one that creates Migrations.
func Setup(mgr manager.Manager, h *hub.Hub, members *runs.Members) error {
	r := &reconciler{members.Runner, h, runs.NewBranches(members.Runner, foldersIn)}
	requested := predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	return errors.Join(setupCreator(mgr, h, members), builder.ControllerManagedBy(mgr).Named("migration").
		For(&v1alpha1.Migration{}, builder.WithPredicates(requested)).
		Watches(&v1alpha1.Fleet{}, handler.EnqueueRequestsFromMapFunc(r.ofFleet)).
		WithOptions(controller.Options{RateLimiter: watch.Backoff()}).Complete(r))
}

func (r *reconciler) ofFleet(ctx context.Context, f client.Object) (requests []reconcile.Request) {
	var all v1alpha1.MigrationList
	_ = r.List(ctx, &all, client.InNamespace(f.GetNamespace())) // if they cannot be read, each is requested when they can
	for _, m := range all.Items {
		if m.Spec.Fleet == f.GetName() {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&m)})
		}
	}
	return requests
}

// Reconcile advances a Migration as far as it can, and writes the status once.
func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	// The status is the record of what was started, so a stale one will not do.
	m := &v1alpha1.Migration{}
	if err := r.Live.Get(ctx, req.NamespacedName, m); err != nil || m.DeletionTimestamp != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	before := m.DeepCopy()
	if inputs := inputsOf(m); inputs != m.Status.Inputs {
		if err := r.stop(ctx, m); err != nil {
			return reconcile.Result{}, err
		}
		restart(m, inputs)
	}
	again, blocker := r.advance(ctx, m)
	if blocker != nil {
		set(m, metav1.ConditionFalse, string(v1alpha1.RunEnvironmentFailed), blocker.Error())
	}
	summarize(m)
	if !equality.Semantic.DeepEqual(before.Status, m.Status) {
		if err := r.Status().Update(ctx, m); err != nil {
			return reconcile.Result{}, client.IgnoreNotFound(err)
		}
		r.recordEvents(before, m)
	}
	if blocker != nil {
		return reconcile.Result{}, blocker
	}
	return reconcile.Result{RequeueAfter: again}, nil
}

// advance runs steps until one has to wait. It returns when to check again, or 0 if only a change can help.
func (r *reconciler) advance(ctx context.Context, m *v1alpha1.Migration) (time.Duration, error) {
	for m.Status.Step != "" {
		f := &v1alpha1.Fleet{}
		if err := r.Get(ctx, client.ObjectKey{Namespace: m.Namespace, Name: m.Spec.Fleet}, f); apierrors.IsNotFound(err) {
			set(m, metav1.ConditionFalse, string(v1alpha1.RunMisconfigured), "there is no Fleet "+m.Spec.Fleet)
			return 0, r.stop(ctx, m)
		} else if err != nil {
			return 0, err
		}
		if m.Spec.Suspend || f.Spec.Suspend {
			set(m, metav1.ConditionUnknown, "Suspended", "nothing runs while the Migration or its Fleet has spec.suspend set")
			return 0, r.stop(ctx, m)
		}
		again, err := r.work(ctx, m, f)
		if err != nil || !meta.IsStatusConditionTrue(m.Status.Conditions, string(m.Status.Step)) {
			return again, err
		}
		m.Status.Step, m.Status.Run = firstUnfinished(m), nil
	}
	return 0, nil
}

// work sets the condition of the current step.
func (r *reconciler) work(ctx context.Context, m *v1alpha1.Migration, f *v1alpha1.Fleet) (time.Duration, error) {
	if why := skipReason(m); why != "" {
		set(m, metav1.ConditionTrue, v1alpha1.ReasonSkipped, why)
		return 0, nil
	}
	if m.Status.Step == v1alpha1.StepWait {
		return poll, r.wait(ctx, m, f)
	}
	if running(m.Status.Run) {
		err := r.follow(ctx, m, f)
		if err != nil || running(m.Status.Run) || meta.IsStatusConditionTrue(m.Status.Conditions, string(m.Status.Step)) {
			return poll, err
		}
	}
	if due, in := dueIn(m.Status.Run, f.Status.LastAttemptedRevision, time.Now()); !due {
		return in, nil
	}
	return poll, r.start(ctx, m, f)
}

func (r *reconciler) recordEvents(before, m *v1alpha1.Migration) {
	for _, c := range m.Status.Conditions {
		was := meta.FindStatusCondition(before.Status.Conditions, c.Type)
		if c.Type == v1alpha1.ConditionReady || c.Status == metav1.ConditionUnknown || was != nil && was.Reason == c.Reason {
			continue
		}
		kind := corev1.EventTypeNormal
		if c.Status == metav1.ConditionFalse {
			kind = corev1.EventTypeWarning
		}
		r.Events.Eventf(m, nil, kind, c.Reason, c.Type, "%s: %.900s", c.Type, c.Message)
	}
}
