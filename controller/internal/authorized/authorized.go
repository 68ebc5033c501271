// Package authorized reports on each Fleet which of its permissions the controller lacks.
package authorized

import (
	"context"
	"errors"
	"strings"
	"time"

	authorization "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/fleetstatus"
	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/internal/hub/install"
	"slipway.dev/slipway/internal/hub/watch"
)

type reconciler struct {
	client.Client
	hub    *hub.Hub
	needed []install.Permission
}

// Setup adds the reconciler to a manager. Every replica runs it, because the missing permission may be for leader
// election.
func Setup(mgr manager.Manager, h *hub.Hub, needed []install.Permission) error {
	return builder.ControllerManagedBy(mgr).Named("authorized").WatchesRawSource(watch.States(h.Watched...)).
		Watches(&v1alpha1.Fleet{}, watch.All(), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WithOptions(controller.Options{NeedLeaderElection: new(false), RateLimiter: watch.Backoff()}).
		Complete(reconciler{mgr.GetClient(), h, needed})
}

func (r reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	var missing []string
	for _, permission := range r.needed {
		var review authorization.SelfSubjectAccessReview
		review.Spec.ResourceAttributes = new(authorization.ResourceAttributes(permission))
		if err := r.Create(ctx, &review); err != nil {
			return reconcile.Result{}, err
		}
		if !review.Status.Allowed {
			missing = append(missing, permission.String())
		}
	}
	status, reason, message, again := metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "", 10*time.Minute
	if len(missing) > 0 {
		status, reason, again = metav1.ConditionFalse, "PermissionsMissing", 10*time.Second
		message = "the controller may not " + strings.Join(missing, ", ")
		log.FromContext(ctx).Info("Permissions are missing", "lacking", missing) // writing the status may be one of them
	}
	fleets, err := r.hub.Fleets(ctx)
	for _, f := range fleets {
		after := f.DeepCopy()
		fleetstatus.Set(after, v1alpha1.ConditionAuthorized, status, reason, message)
		part := fleetstatus.Part{Owner: "authorized", Conditions: []string{v1alpha1.ConditionAuthorized}}
		err = errors.Join(err, part.Save(ctx, r, &f, after))
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: again}, nil
}
