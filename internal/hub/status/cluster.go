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

// NoStatus is said of an object that the controller has not written to.
const NoStatus = "no status yet"

// Lag says how a status is behind its object, or gives "".
func Lag(generation, observed int64) string {
	if settled.Current(generation, observed) {
		return ""
	}
	return fmt.Sprintf("status is of generation %d, not %d", observed, generation)
}

// Stale says why a cluster's status is not to be trusted, or gives "".
func Stale(c *v1alpha1.FleetCluster) string {
	if c.Status.Phase == "" {
		return NoStatus
	}
	return Lag(c.Generation, c.Status.ObservedGeneration)
}

// Settled reports whether a cluster is settled.
func Settled(c *v1alpha1.FleetCluster) bool { return settled.Cluster(c.Generation, c.Status) }

// Troubled says that a cluster calls for a look, by its phase, its registration or its components.
func Troubled(c *v1alpha1.FleetCluster) bool {
	return c.Status.Phase.Troubled() || Fault(c, v1alpha1.ConditionRegistered) || Fault(c, v1alpha1.ConditionComponentsReady)
}

// Fault says that a condition is false for a reason that will not pass by itself.
func Fault(c *v1alpha1.FleetCluster, condition string) bool {
	found := meta.FindStatusCondition(c.Status.Conditions, condition)
	return found != nil && found.Status == metav1.ConditionFalse && !Passing(found.Reason)
}

// Passing says that a reason stands for work in its usual course.
func Passing(reason string) bool {
	return slices.Contains([]string{"Waiting", "NotApplied", v1alpha1.ReasonWaitingForDependencies, v1alpha1.ReasonRollingOut}, reason)
}

// Reasons say why a cluster is not simply running, the weightiest first.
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
	if Fault(c, v1alpha1.ConditionRegistered) {
		explain("registration", v1alpha1.ConditionRegistered)
	}
	// Until the cluster is up, it goes without saying that its components wait.
	const components = v1alpha1.ConditionComponentsReady
	if Fault(c, components) || settled.Phase(c.Status.Phase) && meta.IsStatusConditionFalse(c.Status.Conditions, components) {
		explain("components", components)
	}
	// A paused pool, or components that could not be read, show in neither the phase nor the message.
	if err := settled.Check(c.Generation, c.Status); err != nil && len(reasons) == 0 && settled.Phase(c.Status.Phase) {
		reasons = append(reasons, err.Error())
	}
	return reasons
}

// Verdict is Reasons, with one at least for a cluster that is not settled.
func Verdict(c *v1alpha1.FleetCluster) []string {
	if reasons := Reasons(c); len(reasons) > 0 || Settled(c) {
		return reasons
	}
	return []string{"its phase is " + string(c.Status.Phase)}
}

// Stuck says that a component will not get ready by itself.
func Stuck(s v1alpha1.ComponentSummary) bool {
	return s.Reason == v1alpha1.ReasonReconciliationError || s.Reason == v1alpha1.ReasonDependencyStalled
}

// Pools adds the declared pools that the status does not know yet, with no state.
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
	return cmp.Or(before(Troubled(a), Troubled(b)), cmp.Compare(rank(a), rank(b)), before(!Settled(a), !Settled(b)), cmp.Compare(a.Name, b.Name))
}

// rank takes no phase, or one of a newer controller, for Unknown.
func rank(c *v1alpha1.FleetCluster) int {
	if r := c.Status.Phase.Rank(); r >= 0 {
		return r
	}
	return v1alpha1.PhaseUnknown.Rank()
}

func before(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}
