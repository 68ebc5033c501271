// Package pullsecret keeps a copy of a Fleet's pull Secret in each namespace that asks for one.
package pullsecret

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/fleetstatus"
	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/internal/text/english"
)

type reconciler struct {
	client.Client
	hub *hub.Hub
	// namespaces and secrets are nil unless the controller has the component's rights.
	namespaces *watch.Kind[view.Object]
	secrets    *watch.Kind[secret]
}

// Setup adds the reconciler to a manager. It has one request, for everything. It needs no finalizer, which would
// outlive an uninstall: a copy whose Fleet is gone is found by its label.
func Setup(mgr manager.Manager, h *hub.Hub, enabled bool) error {
	r := &reconciler{Client: mgr.GetClient(), hub: h}
	b := builder.ControllerManagedBy(mgr).Named("pullsecret").WithOptions(controller.Options{RateLimiter: watch.Backoff()}).
		Watches(&v1alpha1.Fleet{}, watch.All(), builder.WithPredicates(predicate.GenerationChangedPredicate{}))
	if !enabled {
		return b.Complete(r)
	}
	r.namespaces = watch.New[view.Object](h.Client, watch.Resource{
		Plural: "namespaces", Versions: []string{"v1"}, Labels: v1alpha1.LabelPullSecret + "=true",
	})
	r.secrets = watch.New[secret](h.Client, watch.Resource{
		Plural: "secrets", Versions: []string{"v1"}, Fields: "metadata.name=" + v1alpha1.PullSecretName,
	})
	watched := []watch.Watched{r.namespaces, r.secrets}
	for _, kind := range pullSecretUsers() {
		watched = append(watched, h.Platforms[kind.Kind])
	}
	return errors.Join(mgr.Add(r.namespaces), mgr.Add(r.secrets), b.WatchesRawSource(watch.Changes(watched...)).Complete(r))
}

func (r *reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	fleets, err := r.hub.Fleets(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	slices.SortFunc(fleets, func(a, b v1alpha1.Fleet) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	var owner *v1alpha1.Fleet
	var result reconcile.Result
	if i := slices.IndexFunc(fleets, func(f v1alpha1.Fleet) bool { return f.Spec.PullSecretRef != nil }); i >= 0 {
		owner, result.RequeueAfter = &fleets[i], fleets[i].Spec.Interval.Duration // to see a rotation
	}
	foreign, failure := r.copyAll(ctx, owner)
	if errors.Is(failure, watch.ErrPending) {
		return result, nil
	}
	err = failure
	for _, f := range fleets {
		after := f.DeepCopy()
		r.setCondition(after, owner, foreign, failure)
		part := fleetstatus.Part{Owner: "pull-secret", Conditions: []string{v1alpha1.ConditionPullSecret}}
		err = errors.Join(err, part.Save(ctx, r, &f, after))
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	return result, nil
}

func (r *reconciler) setCondition(f, owner *v1alpha1.Fleet, foreign []string, failure error) {
	set := func(status metav1.ConditionStatus, reason, message string) {
		fleetstatus.Set(f, v1alpha1.ConditionPullSecret, status, reason, message)
	}
	switch {
	case f.Spec.PullSecretRef == nil:
		meta.RemoveStatusCondition(&f.Status.Conditions, v1alpha1.ConditionPullSecret)
	case r.secrets == nil:
		set(metav1.ConditionFalse, "NotInstalled", "install slipway with the component pull-secret")
	case f.Name != owner.Name:
		set(metav1.ConditionFalse, "OtherFleet", "the Fleet "+owner.Name+" has a pull Secret already, and there is one for the hub")
	case failure != nil:
		set(metav1.ConditionFalse, string(v1alpha1.RunEnvironmentFailed), failure.Error())
	case len(foreign) > 0:
		set(metav1.ConditionFalse, "ForeignSecret",
			fmt.Sprintf("a Secret %s that is not slipway's is left alone in %s", v1alpha1.PullSecretName, english.List(foreign)))
	default:
		set(metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
	}
}

// copyAll returns the namespaces in which somebody else's Secret is in the way.
func (r *reconciler) copyAll(ctx context.Context, owner *v1alpha1.Fleet) (foreign []string, err error) {
	if r.secrets == nil {
		return nil, nil
	}
	asking, err := r.namespaces.All()
	existing, otherErr := r.secrets.All()
	if err := cmp.Or(err, otherErr); err != nil {
		return nil, err
	}
	var original corev1.Secret
	wanted := map[string]bool{}
	if owner != nil {
		if err := r.Get(ctx, client.ObjectKey{Namespace: owner.Namespace, Name: owner.Spec.PullSecretRef.Name}, &original); err != nil {
			return nil, fmt.Errorf("reading the pull Secret: %w", err)
		}
		for _, n := range asking {
			if n.Metadata.Deleted == nil && n.Metadata.Name != owner.Namespace {
				wanted[n.Metadata.Name] = true
			}
		}
	}
	for _, s := range existing {
		at, ours := s.Metadata.Namespace, s.Metadata.Labels[labelCopy] == "true"
		switch {
		case !ours && wanted[at]:
			foreign = append(foreign, at)
		case !ours:
		case !wanted[at] && !r.needed(at):
			err = cmp.Or(err, r.remove(ctx, s))
		case owner != nil:
			err = cmp.Or(err, r.refresh(ctx, s, &original))
		}
		delete(wanted, at)
	}
	for at := range wanted {
		err = cmp.Or(err, client.IgnoreAlreadyExists(r.Create(ctx, copyOf(&original, at))))
	}
	slices.Sort(foreign)
	return foreign, err
}
