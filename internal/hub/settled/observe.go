package settled

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/run/rollout"
)

// Observe returns what a FleetCluster shows of a published output, given its digest and its source commit.
// fc is nil if the hub has none yet.
func Observe(fc *view.FleetCluster, digest, source string, now time.Time) rollout.Observation {
	if fc == nil {
		return rollout.Observation{Health: rollout.Changing}
	}
	status := fc.Status
	unknown := metav1.Condition{Status: metav1.ConditionUnknown}
	applied := ptr.Deref(meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionApplied), unknown)
	// Only a status of this very output is evidence of health.
	current := Current(fc.Metadata.Generation, status.ObservedGeneration) && fc.Spec.Digest == digest &&
		status.Source != nil && status.Source.Digest == digest && status.Source.Published == source
	seen := rollout.Observation{Health: rollout.Changing, Arrived: current && digest != "" && status.SettledDigest == digest}
	synced := current && applied.Status == metav1.ConditionTrue
	switch {
	case failed(status, applied):
		seen.Health = rollout.Failed
	case applied.Status == metav1.ConditionUnknown || status.Phase == v1alpha1.PhaseUnknown:
		seen.Health = rollout.Unknown
	case status.Phase == v1alpha1.PhaseHibernating && (synced || current && applied.Reason == v1alpha1.ReasonClusterAsleep):
		seen.Health = rollout.Asleep
	case synced && status.SettledSince != nil && Cluster(fc.Metadata.Generation, status):
		seen.Health, seen.For = rollout.Settled, max(0, now.Sub(status.SettledSince.Time))
	}
	return seen
}

// failed does not wait for the sync, except where an object is missing: the sync may be about to create it.
func failed(status v1alpha1.FleetClusterStatus, applied metav1.Condition) bool {
	broken := func(c v1alpha1.ComponentSummary) bool { return c.Reason == v1alpha1.ReasonReconciliationError }
	switch {
	case applied.Reason == v1alpha1.ReasonSyncFailed || slices.ContainsFunc(status.Components, broken):
		return true
	case status.Phase == v1alpha1.PhaseMissing:
		return applied.Status == metav1.ConditionTrue
	default:
		return status.Phase != "" && status.Phase != v1alpha1.PhaseUnknown && status.Phase.Troubled()
	}
}
