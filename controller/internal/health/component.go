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
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
)

// ComponentSnapshot is a Component, with its last status, and the objects that bear on it.
type ComponentSnapshot struct {
	Now           time.Time
	Component     *view.Component
	Workloads     map[object.Kind]*view.Found[view.Workload]
	Components    view.Found[view.Component]
	FleetClusters view.Found[view.FleetCluster]
	// Cluster is nil unless the component depends on its cluster, and the FleetCluster is there.
	Cluster *Snapshot
}

// ComponentStatus works a Component's status out.
func ComponentStatus(s *ComponentSnapshot) v1alpha1.ComponentStatus {
	c := s.Component
	status := v1alpha1.ComponentStatus{ObservedGeneration: c.Metadata.Generation, Version: c.Status.Version}
	gate, available := dependenciesMet(s), condition(v1alpha1.ConditionAvailable, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
	notes := map[v1alpha1.PoolState][]string{}
	for _, o := range c.Spec.Objects {
		resource, up := workload(s, o)
		status.Resources = append(status.Resources, resource)
		note := o.Kind + " " + o.Name + ": " + resource.Message
		if notes[resource.State] = append(notes[resource.State], note); !up && available.Status == metav1.ConditionTrue {
			available = condition(v1alpha1.ConditionAvailable, metav1.ConditionFalse, "WaitingForAvailable", note)
		}
	}
	say := func(is metav1.ConditionStatus, reason string, notes ...string) metav1.Condition {
		return condition(v1alpha1.ConditionProgressing, is, reason, strings.Join(notes, "; "))
	}
	progressing := say(metav1.ConditionFalse, v1alpha1.ReasonAsExpected)
	switch rolling := slices.Concat(notes[v1alpha1.PoolRollingOut], notes[v1alpha1.PoolMissing]); {
	case len(notes[v1alpha1.PoolUnknown]) > 0:
		progressing = say(metav1.ConditionUnknown, v1alpha1.ReasonReadFailed, notes[v1alpha1.PoolUnknown]...)
		available = condition(v1alpha1.ConditionAvailable, metav1.ConditionUnknown, progressing.Reason, progressing.Message)
	case gate.Status != metav1.ConditionTrue:
		if progressing = say(metav1.ConditionFalse, v1alpha1.ReasonWaitingForDependencies, gate.Message); status.Version == "" {
			available = condition(v1alpha1.ConditionAvailable, metav1.ConditionFalse, progressing.Reason, progressing.Message)
		}
	case len(notes[v1alpha1.PoolFailed]) > 0:
		progressing = say(metav1.ConditionFalse, v1alpha1.ReasonReconciliationError, notes[v1alpha1.PoolFailed]...)
	case len(rolling) > 0:
		progressing = say(metav1.ConditionTrue, v1alpha1.ReasonRollingOut, rolling...)
	default:
		status.Version = c.Spec.Version
	}
	status.Conditions = stamp([]metav1.Condition{available, gate, progressing}, c.Status.Conditions, c.Metadata.Generation, s.Now)
	return status
}

// wait is a dependency that is not met.
type wait struct {
	why string
	// stalled says that it will not be met until somebody acts.
	stalled bool
}

// dependenciesMet stays true for a version once it has been: a dependency that goes down later must not hold up a sync that has nothing to apply.
func dependenciesMet(s *ComponentSnapshot) metav1.Condition {
	c := s.Component
	met := condition(v1alpha1.ConditionDependenciesMet, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
	if c.Status.Version == c.Spec.Version || c.Status.ObservedGeneration == c.Metadata.Generation && meta.IsStatusConditionTrue(c.Status.Conditions, met.Type) {
		return met
	}
	var names, reasons []string
	reason := v1alpha1.ReasonWaitingForDependencies
	for _, name := range c.Spec.DependsOn {
		if w := s.waitFor(name); w != nil {
			if names, reasons = append(names, name), append(reasons, name+": "+w.why); w.stalled {
				reason = v1alpha1.ReasonDependencyStalled
			}
		}
	}
	if len(names) == 0 {
		return met
	}
	return condition(met.Type, metav1.ConditionFalse, reason, fmt.Sprintf("waiting for %s (%s)", strings.Join(names, ", "), strings.Join(reasons, "; ")))
}

func (s *ComponentSnapshot) waitFor(name string) *wait {
	part, ofControlPlane := strings.CutPrefix(name, v1alpha1.DependencyControlPlane)
	if err := cmp.Or(s.Components.Err, s.FleetClusters.Err); err != nil {
		return &wait{why: err.Error()}
	}
	if !ofControlPlane && name != v1alpha1.DependencyCluster {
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
		v := s.Cluster.verdictOn(c)
		stalled := v.phase.Rank() <= v1alpha1.PhaseMissing.Rank() || v.phase == v1alpha1.PhaseHibernating || v.phase == v1alpha1.PhaseRemoving
		switch {
		case !ofControlPlane && !s.Cluster.atTarget(c, v):
			return &wait{string(v.phase), stalled || v.phase == v1alpha1.PhaseRunning}
		case ofControlPlane && KindOf(c.ObjectReference) == hypershift.HostedCluster:
			if why := s.Cluster.waitForControlPlane(c, part); why != "" {
				return &wait{why, stalled || v.phase == v1alpha1.PhaseRunning}
			}
		}
	}
	return nil
}

// isStalled takes what is missing for a fault: its wave has passed, so only another sync would bring it back.
func isStalled(c *view.Component) bool {
	if c == nil || c.Status.ObservedGeneration != c.Metadata.Generation {
		return c == nil
	}
	return slices.ContainsFunc(c.Status.Conditions, func(c metav1.Condition) bool {
		return c.Reason == v1alpha1.ReasonDependencyStalled || c.Reason == v1alpha1.ReasonReconciliationError
	}) || slices.ContainsFunc(c.Status.Resources, func(r v1alpha1.ComponentResource) bool { return r.State == v1alpha1.PoolMissing })
}

// atTarget says that a cluster is available, and not on its way to the declared version. Hive declares none to go to.
func (s *Snapshot) atTarget(c v1alpha1.DeclaredCluster, v verdict) bool {
	if kind := KindOf(c.ObjectReference); kind == hive.ClusterDeployment || kind == hive.ClusterPool {
		return v.available
	}
	return v.available && v.reason != "Upgrading" && sameVersion(c.Version, v.details.Version)
}

func (s *Snapshot) waitForControlPlane(c v1alpha1.DeclaredCluster, name string) string {
	hc := s.HostedClusters.Get(c.Namespace, c.Name)
	if hc == nil || desiredRelease(hc).Version == "" || !atDeclaredRelease(hc, c) {
		return "the HostedCluster has not taken up its release"
	}
	for _, part := range controlPlane(s, hc) {
		if part.Name == name && part.Ready {
			return ""
		} else if part.Name == name {
			return cmp.Or(part.Reason, "it is not available")
		}
	}
	return "it does not exist"
}
