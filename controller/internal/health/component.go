package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
)

// ComponentSnapshot is a Component, with its last status, and the objects that its status depends on.
type ComponentSnapshot struct {
	Now           time.Time
	Component     *view.Component
	Workloads     map[object.Kind]*view.Found[view.Workload]
	Components    view.Found[view.Component]
	FleetClusters view.Found[view.FleetCluster]
	// Cluster is nil unless the component depends on its cluster, and the FleetCluster is there.
	Cluster *Snapshot
}

// ComponentStatus returns a Component's status.
func ComponentStatus(s *ComponentSnapshot) v1alpha1.ComponentStatus {
	c := s.Component
	status := v1alpha1.ComponentStatus{ObservedGeneration: c.Metadata.Generation, Version: c.Status.Version}
	gate, available := dependenciesMet(s), condition(v1alpha1.ConditionAvailable, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
	notes := map[v1alpha1.PoolState][]string{}
	for _, o := range c.Spec.Objects {
		resource, up := workload(s, o)
		status.Resources = append(status.Resources, resource)
		note := o.Kind + " " + o.Name + ": " + resource.Message
		notes[resource.State] = append(notes[resource.State], note)
		if !up && available.Status == metav1.ConditionTrue {
			available = condition(v1alpha1.ConditionAvailable, metav1.ConditionFalse, "WaitingForAvailable", note)
		}
	}
	progress := func(is metav1.ConditionStatus, reason string, notes ...string) metav1.Condition {
		return condition(v1alpha1.ConditionProgressing, is, reason, strings.Join(notes, "; "))
	}
	progressing := progress(metav1.ConditionFalse, v1alpha1.ReasonAsExpected)
	switch rolling := slices.Concat(notes[v1alpha1.PoolRollingOut], notes[v1alpha1.PoolMissing]); {
	case len(notes[v1alpha1.PoolUnknown]) > 0:
		progressing = progress(metav1.ConditionUnknown, v1alpha1.ReasonReadFailed, notes[v1alpha1.PoolUnknown]...)
		available = condition(v1alpha1.ConditionAvailable, metav1.ConditionUnknown, progressing.Reason, progressing.Message)
	case gate.Status != metav1.ConditionTrue:
		progressing = progress(metav1.ConditionFalse, v1alpha1.ReasonWaitingForDependencies, gate.Message)
		if status.Version == "" {
			available = condition(v1alpha1.ConditionAvailable, metav1.ConditionFalse, progressing.Reason, progressing.Message)
		}
	case len(notes[v1alpha1.PoolFailed]) > 0:
		progressing = progress(metav1.ConditionFalse, v1alpha1.ReasonReconciliationError, notes[v1alpha1.PoolFailed]...)
	case len(rolling) > 0:
		progressing = progress(metav1.ConditionTrue, v1alpha1.ReasonRollingOut, rolling...)
	default:
		status.Version = c.Spec.Version
	}
	status.Conditions = stamp([]metav1.Condition{available, gate, progressing}, c.Status.Conditions, c.Metadata.Generation, s.Now)
	return status
}

// wait is a dependency that is not met.
type wait struct {
	why string
	// stalled is set if it will not be met until somebody acts.
	stalled bool
}

// dependenciesMet stays true for a version once it has been: a dependency that goes down later
// must not hold up a sync that has nothing to apply.
func dependenciesMet(s *ComponentSnapshot) metav1.Condition {
	c := s.Component
	met := condition(v1alpha1.ConditionDependenciesMet, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
	if c.Status.Version == c.Spec.Version ||
		c.Status.ObservedGeneration == c.Metadata.Generation && meta.IsStatusConditionTrue(c.Status.Conditions, met.Type) {
		return met
	}
	var names, reasons []string
	reason := v1alpha1.ReasonWaitingForDependencies
	for _, name := range c.Spec.DependsOn {
		if w := s.waitFor(name); w != nil {
			names, reasons = append(names, name), append(reasons, name+": "+w.why)
			if w.stalled {
				reason = v1alpha1.ReasonDependencyStalled
			}
		}
	}
	if len(names) == 0 {
		return met
	}
	message := fmt.Sprintf("waiting for %s (%s)", strings.Join(names, ", "), strings.Join(reasons, "; "))
	return condition(met.Type, metav1.ConditionFalse, reason, message)
}

func (s *ComponentSnapshot) waitFor(name string) *wait {
	if err := cmp.Or(s.Components.Err, s.FleetClusters.Err); err != nil {
		return &wait{why: err.Error()}
	}
	if !strings.HasPrefix(name, v1alpha1.DependencyControlPlane) && name != v1alpha1.DependencyCluster {
		other := s.Components.Get(s.Component.Metadata.Namespace, v1alpha1.ComponentName(s.Component.Spec.Application, name))
		summary := summaryOf(name, other)
		if summary.Ready {
			return nil
		}
		return &wait{summary.Reason, isStalled(other)}
	}
	if s.Cluster == nil {
		return &wait{"the FleetCluster is missing", true}
	}
	for _, c := range s.Cluster.FleetCluster.Spec.Clusters {
		state := s.Cluster.stateOf(c)
		if why := s.Cluster.waitForCluster(c, state, name); why != "" {
			resting := []v1alpha1.Phase{v1alpha1.PhaseHibernating, v1alpha1.PhaseRemoving, v1alpha1.PhaseRunning}
			return &wait{why, state.Phase.Rank() <= v1alpha1.PhaseMissing.Rank() || slices.Contains(resting, state.Phase)}
		}
	}
	return nil
}

// isStalled counts a missing object as a fault: its wave has passed, so only another sync would bring it back.
func isStalled(c *view.Component) bool {
	if c == nil || c.Status.ObservedGeneration != c.Metadata.Generation {
		return c == nil
	}
	return slices.ContainsFunc(c.Status.Conditions, func(c metav1.Condition) bool {
		return c.Reason == v1alpha1.ReasonDependencyStalled || c.Reason == v1alpha1.ReasonReconciliationError
	}) || slices.ContainsFunc(c.Status.Resources, func(r v1alpha1.ComponentResource) bool { return r.State == v1alpha1.PoolMissing })
}

// waitForCluster returns why a cluster, or a part of its control plane, does not meet a dependency, or "" if it does.
func (s *Snapshot) waitForCluster(c v1alpha1.DeclaredCluster, state provider.ClusterState, dependency string) string {
	if part, ok := strings.CutPrefix(dependency, v1alpha1.DependencyControlPlane); ok {
		if kind, _ := clusterHealth(c); kind.WaitForControlPlane != nil {
			return kind.WaitForControlPlane(s.Snapshot, c, part)
		}
		return ""
	}
	// Some kinds declare only the version to install, which a running cluster may have left behind.
	upgrading := providers.Lookup(view.KindOf(c.ObjectReference)).RunningVersion != nil &&
		(state.Reason == provider.ReasonUpgrading || !provider.SameVersion(c.Version, state.Details.Version))
	if !state.Available || upgrading {
		return string(state.Phase)
	}
	return ""
}
