// Package summary sums each Fleet's clusters by phase, and reports those that two Fleets publish.
package summary

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/fleetstatus"
	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/internal/text/english"
)

type reconciler struct {
	*runs.Members
	hub *hub.Hub
}

// Setup adds the reconciler to a manager. It has one request, for all Fleets.
func Setup(mgr manager.Manager, h *hub.Hub, members *runs.Members) error {
	return builder.ControllerManagedBy(mgr).Named("summary").WatchesRawSource(watch.Changes(h.FleetClusters)).
		Watches(&v1alpha1.Fleet{}, handler.Funcs{ // not at once, as its own writes come back here
			CreateFunc: func(_ context.Context, _ event.CreateEvent, q watch.Queue) { watch.Soon(q) },
			UpdateFunc: func(_ context.Context, _ event.UpdateEvent, q watch.Queue) { watch.Soon(q) },
			DeleteFunc: func(_ context.Context, _ event.DeleteEvent, q watch.Queue) { watch.Soon(q) },
		}).
		WithOptions(controller.Options{RateLimiter: watch.Backoff()}).Complete(reconciler{members, h})
}

func (r reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	clusters, err := r.hub.FleetClusters.All()
	if err != nil {
		return reconcile.Result{}, nil //nolint:nilerr // it runs again when they can be read
	}
	var fleets v1alpha1.FleetList
	err = r.List(ctx, &fleets)
	rolls := map[string]runs.MemberSet{}
	for _, f := range fleets.Items {
		roll, unread := r.Of(ctx, &f)
		err = errors.Join(err, unread)
		if unread == nil {
			rolls[f.Name] = roll
		}
	}
	part := fleetstatus.Part{Owner: "summary", Conditions: []string{v1alpha1.ConditionExclusive},
		Fields: func(s v1alpha1.FleetStatus) v1alpha1.FleetStatus { return v1alpha1.FleetStatus{Clusters: s.Clusters} }}
	for _, f := range fleets.Items {
		after := f.DeepCopy()
		if roll, read := rolls[f.Name]; read {
			after.Status.Clusters = count(roll, clusters)
		}
		setExclusive(after, rolls, len(fleets.Items))
		err = errors.Join(err, part.Save(ctx, r, &f, after))
	}
	return reconcile.Result{}, err
}

func count(roll runs.MemberSet, clusters []*view.FleetCluster) *v1alpha1.ClusterCounts {
	counts := &v1alpha1.ClusterCounts{Phases: map[v1alpha1.Phase]int32{}}
	for _, fc := range clusters {
		if phase := cmp.Or(fc.Status.Phase, v1alpha1.PhaseUnknown); roll.Has(fc.Metadata.Name) {
			counts.Total++
			counts.Phases[phase]++
			if phase.Troubled() {
				counts.Troubled++
			}
		}
	}
	return counts
}

// setExclusive takes the rolls that could be read, by the Fleet's name.
func setExclusive(f *v1alpha1.Fleet, rolls map[string]runs.MemberSet, fleets int) {
	var clashes []string
	for _, other := range slices.Sorted(maps.Keys(rolls)) {
		if other == f.Name {
			continue
		}
		if shared := inBoth(rolls[f.Name], rolls[other]); len(shared) > 0 {
			clashes = append(clashes, fmt.Sprintf("the Fleet %s publishes %s too", other, english.List(shared)))
		}
	}
	switch {
	case fleets == 1:
		meta.RemoveStatusCondition(&f.Status.Conditions, v1alpha1.ConditionExclusive)
	case len(clashes) > 0:
		fleetstatus.Set(f, v1alpha1.ConditionExclusive, metav1.ConditionFalse, "ClustersShared", strings.Join(clashes, "; "))
	case len(rolls) < fleets:
		fleetstatus.Set(f, v1alpha1.ConditionExclusive, metav1.ConditionUnknown, v1alpha1.ReasonReadFailed,
			"the rendered branch of a Fleet cannot be read")
	default:
		fleetstatus.Set(f, v1alpha1.ConditionExclusive, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
	}
}

func inBoth(a, b runs.MemberSet) (names []string) {
	for name := range a.Names {
		if b.Names[name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
