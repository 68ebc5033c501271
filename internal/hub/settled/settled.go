// Package settled decides whether a FleetCluster has finished applying its spec and is healthy.
// Everything that waits for a cluster uses this one definition. What could not be read never counts as settled.
package settled

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
)

// Current reports whether a status was computed from the object's present spec.
func Current(generation, observedGeneration int64) bool { return observedGeneration == generation }

// Phase reports whether a cluster in this phase is healthy and has no change in progress.
func Phase(p v1alpha1.Phase) bool {
	return p == v1alpha1.PhaseRunning || p == v1alpha1.PhaseHibernating
}

// Cluster reports whether a FleetCluster is settled: its rollouts have ended, its phase is Running or Hibernating,
// its components are ready, and the published output is applied. Registration does not count.
func Cluster(generation int64, status v1alpha1.FleetClusterStatus) bool {
	return Check(generation, status) == nil
}

// Check returns the first reason why a FleetCluster is not settled, or nil if it is.
func Check(generation int64, status v1alpha1.FleetClusterStatus) error {
	if err := CheckRollouts(generation, status); err != nil {
		return err
	}
	if !Phase(status.Phase) {
		return fmt.Errorf("its phase is %s", status.Phase)
	}
	components := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionComponentsReady)
	if components != nil && components.Status != metav1.ConditionTrue {
		return fmt.Errorf("%s is %s: %s", components.Type, components.Status, components.Message)
	}
	return CheckApplied(status)
}

// CheckApplied is the part of Check that is about the sync. It passes where no sync is tracked.
func CheckApplied(status v1alpha1.FleetClusterStatus) error {
	applied := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionApplied)
	if applied == nil || applied.Status == metav1.ConditionTrue || applied.Reason == v1alpha1.ReasonNotTracked {
		return nil
	}
	return errors.New(applied.Message)
}

// CheckRollouts is the part of Check that ignores health. It returns nil if the status is current and shows that
// no control plane or pool has a rollout left to finish.
func CheckRollouts(generation int64, status v1alpha1.FleetClusterStatus) error {
	if !Current(generation, status.ObservedGeneration) {
		return fmt.Errorf("status is of generation %d, not %d", status.ObservedGeneration, generation)
	}
	if status.Phase == v1alpha1.PhaseUnknown || status.Phase == v1alpha1.PhaseUpdating {
		return fmt.Errorf("its phase is %s", status.Phase)
	}
	// The overall phase is the worst one, so a failure can hide a rollout.
	for _, c := range status.Clusters {
		if c.Phase == v1alpha1.PhaseUnknown || c.Phase == v1alpha1.PhaseUpdating {
			return fmt.Errorf("%s %s is %s", c.Kind, c.Name, c.Phase)
		}
	}
	for _, p := range status.Pools {
		// The pools of a hibernating cluster cannot complete until it resumes.
		asleep := p.State == v1alpha1.PoolWaiting && status.Phase == v1alpha1.PhaseHibernating
		if p.State != v1alpha1.PoolComplete && !asleep {
			return fmt.Errorf("%s %s is %s", p.Kind, p.Name, p.State)
		}
	}
	return nil
}
