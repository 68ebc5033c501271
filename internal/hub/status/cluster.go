package status

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/settled"
)

// NoStatus describes an object that the controller has not written to.
const NoStatus = "no status yet"

// lag describes how a status is behind its object, or returns "" if it is current.
func lag(generation, observed int64) string {
	if settled.Current(generation, observed) {
		return ""
	}
	return fmt.Sprintf("status is of generation %d, not %d", observed, generation)
}

// Stale returns why a cluster's status is out of date, or "" if it is current.
func Stale(c *v1alpha1.FleetCluster) string {
	if c.Status.Phase == "" {
		return NoStatus
	}
	return lag(c.Generation, c.Status.ObservedGeneration)
}

// Settled reports whether a cluster is settled.
func Settled(c *v1alpha1.FleetCluster) bool { return settled.Cluster(c.Generation, c.Status) }

// Troubled reports whether a cluster needs attention: for its phase, a failed teardown, its registration or components, or
// anything else that has a next step.
func Troubled(c *v1alpha1.FleetCluster) bool {
	return c.Status.Phase.Troubled() || len(c.Status.NextSteps) > 0 ||
		meta.IsStatusConditionTrue(c.Status.Conditions, v1alpha1.ConditionDegraded) ||
		Failing(c, v1alpha1.ConditionRegistered) || Failing(c, v1alpha1.ConditionComponentsReady)
}

// Failing reports whether a condition is false for a reason that will not resolve itself.
func Failing(c *v1alpha1.FleetCluster, condition string) bool {
	found := meta.FindStatusCondition(c.Status.Conditions, condition)
	return found != nil && found.Status == metav1.ConditionFalse && !InProgress(found.Reason)
}

// InProgress reports whether a condition's reason describes normal progress.
func InProgress(reason string) bool {
	return slices.Contains([]string{"Waiting", "NotApplied", v1alpha1.ReasonWaitingForDependencies, v1alpha1.ReasonRollingOut}, reason)
}

// Reasons returns why a cluster is not simply running, the most important reason first.
func Reasons(c *v1alpha1.FleetCluster) []string {
	var reasons []string
	for _, text := range []string{Stale(c), c.Status.Message} {
		if text != "" {
			reasons = append(reasons, text)
		}
	}
	explain := func(label, condition string) {
		found := meta.FindStatusCondition(c.Status.Conditions, condition)
		reasons = append(reasons, label+": "+cmp.Or(found.Message, found.Reason))
	}
	if Failing(c, v1alpha1.ConditionRegistered) {
		explain("registration", v1alpha1.ConditionRegistered)
	}
	// Components always wait until the cluster is up, so that is not reported.
	const components = v1alpha1.ConditionComponentsReady
	if Failing(c, components) || settled.Phase(c.Status.Phase) && meta.IsStatusConditionFalse(c.Status.Conditions, components) {
		explain("components", components)
	}
	// Components that could not be read show in neither the phase nor the message.
	if err := settled.Check(c.Generation, c.Status); err != nil && len(reasons) == 0 && settled.Phase(c.Status.Phase) {
		reasons = append(reasons, err.Error())
	}
	return reasons
}

// Explain is like Reasons, but returns at least one reason for a cluster that is not settled.
func Explain(c *v1alpha1.FleetCluster) []string {
	if reasons := Reasons(c); len(reasons) > 0 || Settled(c) {
		return reasons
	}
	return []string{"its phase is " + string(c.Status.Phase)}
}

// Stuck reports whether a component will not become ready by itself.
func Stuck(s v1alpha1.ComponentSummary) bool {
	return s.Reason == v1alpha1.ReasonReconciliationError || s.Reason == v1alpha1.ReasonDependencyStalled
}

// Pools returns the pools in the status, and then the declared pools that it lacks, with no state.
func Pools(c *v1alpha1.FleetCluster) []v1alpha1.PoolStatus {
	all := slices.Clone(c.Status.Pools)
	for _, d := range c.Spec.Pools {
		if !slices.ContainsFunc(all, func(p v1alpha1.PoolStatus) bool {
			return p.Kind == d.Kind && p.Namespace == d.Namespace && p.Name == d.Name
		}) {
			all = append(all, v1alpha1.PoolStatus{Kind: d.Kind, Namespace: d.Namespace, Name: d.Name, Cluster: d.Cluster})
		}
	}
	return all
}

func troubledFirst(a, b *v1alpha1.FleetCluster) int {
	return cmp.Or(trueFirst(Troubled(a), Troubled(b)), cmp.Compare(rank(a), rank(b)),
		trueFirst(!Settled(a), !Settled(b)), cmp.Compare(a.Name, b.Name))
}

// rank treats an empty phase, or one from a newer controller, as Unknown.
func rank(c *v1alpha1.FleetCluster) int {
	if r := c.Status.Phase.Rank(); r >= 0 {
		return r
	}
	return v1alpha1.PhaseUnknown.Rank()
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// Components returns the components in the status, and then the declared ones that it lacks.
func Components(c *v1alpha1.FleetCluster) []v1alpha1.ComponentSummary {
	all := slices.Clone(c.Status.Components)
	for _, d := range c.Spec.Components {
		if !slices.ContainsFunc(all, func(s v1alpha1.ComponentSummary) bool { return s.Name == d.Name }) {
			all = append(all, v1alpha1.ComponentSummary{Name: d.Name, DependsOn: d.DependsOn, Reason: NoStatus})
		}
	}
	return all
}
