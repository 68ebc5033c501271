package health

import (
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
)

// workload returns the state of one of a component's objects, and whether it is available. Other objects always are.
func workload(s *ComponentSnapshot, o v1alpha1.ObjectReference) (r v1alpha1.ComponentResource, available bool) {
	r = v1alpha1.ComponentResource{Group: view.KindOf(o).Group, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}
	found, c := s.Workloads[view.KindOf(o)], s.Component
	if found == nil {
		return r, true
	}
	w := found.Get(o.Namespace, o.Name)
	switch {
	case found.Err != nil:
		r.State, r.Message = v1alpha1.PoolUnknown, found.Err.Error()
	case w == nil && o.Kind == "Job" && (c.Status.Version == c.Spec.Version || wasComplete(c, r)): // it has run, and has been cleaned up
		r.State, available = v1alpha1.PoolComplete, true
	case w == nil:
		r.State, r.Message = v1alpha1.PoolMissing, "it is not on the hub"
	default:
		r.State, r.Message, available = workloadState(o.Kind, w)
		if w.Metadata.Annotations.Version != c.Spec.Version {
			r.State, r.Message = v1alpha1.PoolRollingOut, "its new version has not been applied yet"
		}
	}
	return r, available
}

func wasComplete(c *view.Component, r v1alpha1.ComponentResource) bool {
	r.State = v1alpha1.PoolComplete
	return c.Status.ObservedGeneration == c.Metadata.Generation && slices.Contains(c.Status.Resources, r)
}

func workloadState(kind string, w *view.Workload) (state v1alpha1.PoolState, message string, available bool) {
	status, observed := w.Status, w.Status.ObservedGeneration >= w.Metadata.Generation
	want, updated, up := ptr.Deref(w.Spec.Replicas, 1), status.Updated, status.Available
	var failure view.Condition
	switch kind {
	case "Job":
		failure = status.Conditions.Get("Failed")
		if failure.True() {
			return v1alpha1.PoolFailed, failure.Text(), false
		} else if status.Conditions.Get("Complete").True() {
			return v1alpha1.PoolComplete, "", true
		}
		return v1alpha1.PoolRollingOut, "it has not finished", false
	case "DaemonSet":
		want, updated, up = status.DaemonsDesired, status.DaemonsUpdated, status.DaemonsAvailable
		status.Replicas = want
	case "Deployment":
		failure, _ = status.Conditions.First("True", "ReplicaFailure")
		if status.Conditions.Get("Progressing").Reason == "ProgressDeadlineExceeded" {
			failure = status.Conditions.Get("Progressing")
		}
	}
	available = up > 0 || want == 0 && observed
	if kind == "Deployment" {
		available = status.Conditions.Get("Available").True()
	}
	// Pods that the strategy leaves alone are not waited for.
	toUpdate := want - w.Spec.UpdateStrategy.RollingUpdate.Partition
	if w.Spec.UpdateStrategy.Type == "OnDelete" {
		toUpdate = 0
	}
	switch {
	case observed && failure.Type != "":
		return v1alpha1.PoolFailed, failure.Text(), available
	case observed && status.Replicas == want && updated >= toUpdate && up == want:
		return v1alpha1.PoolComplete, "", available
	default:
		return v1alpha1.PoolRollingOut, fmt.Sprintf("of %d pods, %d are updated and %d available", want, updated, up), available
	}
}
