package settled

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	seen := rollout.Observation{Health: rollout.Changing, Arrived: digest != "" && status.SettledDigest == digest}
	applied := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionApplied)
	current := Current(fc.Metadata.Generation, status.ObservedGeneration) && fc.Spec.Digest == digest &&
		status.Source != nil && status.Source.Published == source
	switch {
	case applied == nil || applied.Status == metav1.ConditionUnknown || status.Phase == v1alpha1.PhaseUnknown:
		seen.Health = rollout.Unknown
	case status.Phase.Troubled() && (status.Phase != v1alpha1.PhaseMissing || applied.Status == metav1.ConditionTrue):
		seen.Health = rollout.Failed
	case !current || applied.Status != metav1.ConditionTrue:
	case status.Phase == v1alpha1.PhaseHibernating:
		seen.Health = rollout.Asleep
	case status.SettledSince != nil:
		seen.Health, seen.For = rollout.Settled, now.Sub(status.SettledSince.Time)
	}
	return seen
}
