package fleetcluster

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/fleetstatus"
	"slipway.dev/slipway/internal/hub/view"
)

// maxAbsent limits the size of a Fleet's status.
const maxAbsent = 50

// recordReflected writes each Fleet's status.reflected, which tells a client that cannot read Git how current the
// FleetClusters are.
func (r *reconciler) recordReflected(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	if _, err := r.hub.FleetClusters.State(); err != nil {
		return reconcile.Result{}, nil //nolint:nilerr // it runs again when they can be read
	}
	part := fleetstatus.Part{Owner: "fleetcluster", Fields: func(s v1alpha1.FleetStatus) v1alpha1.FleetStatus {
		return v1alpha1.FleetStatus{Reflected: s.Reflected}
	}}
	var fleets v1alpha1.FleetList
	err := r.sources.members.List(ctx, &fleets)
	for _, f := range fleets.Items {
		after := f.DeepCopy()
		after.Status.Reflected = cmp.Or(after.Status.Reflected, &v1alpha1.Reflected{})
		if b, known := r.sources.branches()[f.Name]; known && b.err == nil {
			if reflected, done := r.reflected(b); done {
				after.Status.Reflected = reflected
			}
		}
		err = errors.Join(err, part.Save(ctx, r.sources.members, &f, after))
	}
	return reconcile.Result{}, err
}

// reflected reports whether the status of every FleetCluster on a branch has that branch's digest, and lists the absent ones.
func (r *reconciler) reflected(b branch) (*v1alpha1.Reflected, bool) {
	reflected := &v1alpha1.Reflected{Commit: b.commit}
	for _, name := range slices.Sorted(maps.Keys(b.clusters)) {
		found, _ := r.hub.FleetClusters.Find(view.Key("", name)) // the caller has checked the kind's state
		if len(found) == 0 {
			if reflected.AbsentCount++; reflected.AbsentCount <= maxAbsent {
				reflected.Absent = append(reflected.Absent, v1alpha1.AbsentCluster{Name: name, Labels: b.clusters[name].Labels})
			}
			continue
		}
		want, _ := r.sources.lookUp(name) // of two Fleets that publish it, the status follows one
		if has := found[0].Status.Source; want == nil || has == nil || has.Digest != want.Digest || has.Behind != want.Behind {
			return nil, false
		}
	}
	return reflected, true
}
