package health

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
)

func (s *Snapshot) component(declared v1alpha1.DeclaredComponent) *view.Component {
	fc := s.FleetCluster
	return s.Components.Get(fc.Spec.Clusters[0].Namespace, v1alpha1.ComponentName(fc.Metadata.Name, declared.Name))
}

// components does not affect the phase, so that a component can depend on its cluster.
func components(s *Snapshot) (reports []provider.Report) {
	const kind = v1alpha1.ConditionComponentsReady
	for _, declared := range s.FleetCluster.Spec.Components {
		c := s.component(declared)
		summary, status := summaryOf(declared.Name, c), metav1.ConditionFalse
		if s.Components.Err != nil {
			summary.Reason, summary.Message, status = v1alpha1.ReasonReadFailed, s.Components.Err.Error(), metav1.ConditionUnknown
		} else if c != nil && c.Spec.Version != declared.Version {
			summary.Ready, summary.Reason, summary.Message = false, notApplied, "its new version has not been applied yet"
		}
		summary.DependsOn = declared.DependsOn // the Component may be missing, or still at its last version
		r := provider.Report{Record: func(status *v1alpha1.FleetClusterStatus) { status.Components = append(status.Components, summary) }}
		if !summary.Ready {
			r.Conditions = []metav1.Condition{condition(kind, status, summary.Reason, declared.Name+": "+summary.Message)}
		}
		r.Steps = s.componentSteps(declared, summary)
		if summary.Reason == v1alpha1.ReasonReconciliationError { // the cause goes before those that wait for it
			reports = append([]provider.Report{{Conditions: r.Conditions}}, reports...)
		}
		reports = append(reports, r)
	}
	return append(reports, provider.ConditionReport(kind, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, ""))
}

func (s *Snapshot) componentSteps(declared v1alpha1.DeclaredComponent, summary v1alpha1.ComponentSummary) []v1alpha1.NextStep {
	fc, text := s.FleetCluster, "Find the component's workload that fails, and push a fix."
	ordinary := []string{notApplied, v1alpha1.ReasonWaitingForDependencies, v1alpha1.ReasonRollingOut}
	switch {
	case summary.Reason == v1alpha1.ReasonReadFailed:
		return []v1alpha1.NextStep{provider.DoctorStep()}
	case summary.Reason == v1alpha1.ReasonWaitingForDependencies && slices.Contains(declared.DependsOn, v1alpha1.DependencyCluster) &&
		s.anyClusterIs(v1alpha1.PhaseHibernating):
		text = "A change to a component waits for the cluster. Wake it, or revert the change."
	case summary.Ready || slices.Contains(ordinary, summary.Reason):
		return nil
	}
	kind, name := object.Kind{Group: v1alpha1.Group, Name: "Component"}, v1alpha1.ComponentName(fc.Metadata.Name, declared.Name)
	return []v1alpha1.NextStep{provider.Step(text, provider.Describe(kind, fc.Spec.Clusters[0].Namespace, name))}
}

const notApplied = "NotApplied"

func summaryOf(name string, c *view.Component) v1alpha1.ComponentSummary {
	if c == nil {
		return v1alpha1.ComponentSummary{Name: name, Reason: notApplied, Message: "it has not been applied yet"}
	}
	summary := v1alpha1.ComponentSummary{Name: name, Reason: notApplied, Message: "it has no status yet"}
	available := meta.FindStatusCondition(c.Status.Conditions, v1alpha1.ConditionAvailable)
	progressing := meta.FindStatusCondition(c.Status.Conditions, v1alpha1.ConditionProgressing)
	switch {
	case c.Status.ObservedGeneration != c.Metadata.Generation || available == nil || progressing == nil:
	case available.Status == metav1.ConditionTrue && c.Status.Version == c.Spec.Version:
		summary.Ready, summary.Reason, summary.Message = true, "", ""
	default:
		summary.Reason, summary.Message = progressing.Reason, cmp.Or(progressing.Message, available.Message)
	}
	return summary
}

// grace is how long after a change its later waves are let through, whatever has become of the cluster.
const grace = 2 * time.Minute

// letSyncThrough sets SyncPending, and returns the time at which that ends by itself.
//
// The FleetCluster is in wave 0, and Argo CD applies no later wave, and takes no new commit, while it is Progressing. So
// where there are later waves, it never is. A fault fails the sync instead, which is tried again with the newest commit.
// But the fix may be in those waves, so a fault is not shown while they have a change that is fresh.
func letSyncThrough(s *Snapshot, status *v1alpha1.FleetClusterStatus) time.Time {
	fc, available := s.FleetCluster, meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionAvailable)
	later, changed := fc.Spec.OwnWaves != "", fc.Spec.OwnWaves != "" // the progress of the user's own waves is unknown
	for _, declared := range fc.Spec.Components {
		c := s.component(declared)
		later = later || declared.After != ""
		changed = changed || declared.After != "" && (c == nil || c.Status.Version != declared.Version) &&
			(declared.After != v1alpha1.AfterCluster || available)
	}
	if !later {
		return time.Time{}
	}
	status.ChangedAt = fc.Status.ChangedAt
	if status.ChangedAt == nil || fc.Status.ObservedGeneration != fc.Metadata.Generation {
		status.ChangedAt = new(metav1.NewTime(s.Now.Truncate(time.Second)))
	}
	end := status.ChangedAt.Add(grace)
	status.SyncPending = changed && s.Now.Before(end) || status.Phase.Rank() > v1alpha1.PhaseUnreachable.Rank()
	return end
}
