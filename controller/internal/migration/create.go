package migration

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
)

// creator maintains a Migration, of the same name, for each Fleet that asks for one. One request covers all Fleets.
type creator struct {
	*runs.Members
	hub *hub.Hub
}

func setupCreator(mgr manager.Manager, h *hub.Hub, members *runs.Members) error {
	return builder.ControllerManagedBy(mgr).Named("migration-creator").WatchesRawSource(watch.Changes(h.FleetClusters)).
		Watches(&v1alpha1.Fleet{}, watch.All()).Watches(&v1alpha1.Migration{}, watch.All()).
		WithOptions(controller.Options{RateLimiter: watch.Backoff()}).Complete(creator{members, h})
}

func (c creator) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	var fleets v1alpha1.FleetList
	err := c.List(ctx, &fleets)
	for _, f := range fleets.Items {
		err = errors.Join(err, c.sync(ctx, &f))
	}
	return reconcile.Result{}, err
}

func (c creator) sync(ctx context.Context, f *v1alpha1.Fleet) error {
	m := &v1alpha1.Migration{}
	switch err := c.Get(ctx, client.ObjectKeyFromObject(f), m); {
	case apierrors.IsNotFound(err):
		return c.createIfNeeded(ctx, f)
	case err != nil || !metav1.IsControlledBy(m, f) || m.Spec.Mode == f.Spec.Migration:
		return err
	case f.Spec.Migration == "":
		return client.IgnoreNotFound(c.Delete(ctx, m, client.Preconditions{UID: &m.UID}))
	default:
		patch := client.MergeFromWithOptions(m.DeepCopy(), client.MergeFromWithOptimisticLock{})
		m.Spec.Mode = f.Spec.Migration
		return c.Patch(ctx, m, patch)
	}
}

func (c creator) createIfNeeded(ctx context.Context, f *v1alpha1.Fleet) error {
	if f.Spec.Migration == "" || f.Spec.Suspend || f.DeletionTimestamp != nil {
		return nil
	}
	clusters, _ := c.hub.FleetClusters.All() // the request is repeated once they can be read
	members, err := c.Of(ctx, f)
	if err != nil || !slices.ContainsFunc(clusters, func(fc *view.FleetCluster) bool {
		return members.Has(fc.Metadata.Name) && meta.IsStatusConditionTrue(fc.Status.Conditions, v1alpha1.ConditionUsesV1beta1)
	}) {
		return err
	}
	return client.IgnoreAlreadyExists(c.Create(ctx, &v1alpha1.Migration{
		ObjectMeta: metav1.ObjectMeta{
			Name: f.Name, Namespace: f.Namespace,
			OwnerReferences: runs.OwnedBy("Fleet", f),
		},
		Spec: v1alpha1.MigrationSpec{Fleet: f.Name, Mode: f.Spec.Migration},
	}))
}
