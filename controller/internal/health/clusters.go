package health

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
)

func clusterHealth(c v1alpha1.DeclaredCluster) (provider.ClusterHealth, bool) {
	for _, kind := range providers.ClusterHealth() {
		if kind.Kind == view.KindOf(c.ObjectReference) {
			return kind, true
		}
	}
	return provider.ClusterHealth{}, false
}

// stateOf returns the state of a declared cluster. One of a kind that no provider knows is never found on the hub.
func (s *Snapshot) stateOf(c v1alpha1.DeclaredCluster) provider.ClusterState {
	if kind, known := clusterHealth(c); known {
		return kind.State(s.Snapshot, c)
	}
	return provider.Missing()
}

// anyClusterIs reports whether any declared cluster is in a phase.
func (s *Snapshot) anyClusterIs(phase v1alpha1.Phase) bool {
	return slices.ContainsFunc(s.FleetCluster.Spec.Clusters, func(c v1alpha1.DeclaredCluster) bool { return s.stateOf(c).Phase == phase })
}

// clusters reports on the declared clusters, in the providers' order of kinds.
func clusters(s *Snapshot) (reports []provider.Report) {
	for _, kind := range providers.ClusterHealth() {
		for _, c := range s.FleetCluster.Spec.Clusters {
			if view.KindOf(c.ObjectReference) == kind.Kind {
				reports = append(reports, s.reportCluster(c, kind.State(s.Snapshot, c)))
			}
		}
	}
	return reports
}

func (s *Snapshot) reportCluster(c v1alpha1.DeclaredCluster, state provider.ClusterState) provider.Report {
	details := state.Details
	if state.Phase == v1alpha1.PhaseUnknown { // only the status records these, so they must outlast a failed read
		last := s.Last(c)
		details.UID, details.Initialized, details.InstallingSince = last.UID, last.Initialized, last.InstallingSince
	}
	details.Kind, details.Namespace, details.Name = c.Kind, c.Namespace, c.Name
	details.Phase, details.Reason, details.Message = state.Phase, state.Reason, state.Message
	r := provider.Report{Phase: state.Phase, Message: state.Message, Steps: state.Steps, Until: state.Until}
	if state.Phase == v1alpha1.PhaseMissing && len(r.Steps) == 0 {
		r.Steps = append(r.Steps, provider.SyncStep(s.FleetCluster.Metadata.Name))
	}
	if state.Message != "" && (len(s.FleetCluster.Spec.Clusters) > 1 || state.Phase == v1alpha1.PhaseMissing) {
		r.Message = c.Kind + " " + c.Name + ": " + state.Message
	}
	r.Record = func(status *v1alpha1.FleetClusterStatus) { status.Clusters = append(status.Clusters, details) }
	changing := []v1alpha1.Phase{v1alpha1.PhaseInstalling, v1alpha1.PhaseUpdating, v1alpha1.PhaseResuming, v1alpha1.PhaseRemoving}
	for kind, is := range map[string]bool{
		v1alpha1.ConditionAvailable:   state.Available,
		v1alpha1.ConditionProgressing: state.Progressing || slices.Contains(changing, state.Phase),
		v1alpha1.ConditionDegraded:    state.Degraded || state.Phase.Troubled(),
	} {
		if state.Phase == v1alpha1.PhaseUnknown {
			r.Conditions = append(r.Conditions, condition(kind, metav1.ConditionUnknown, state.Reason, r.Message))
		} else if statusOf(is) != healthy(kind) {
			r.Conditions = append(r.Conditions, condition(kind, statusOf(is), state.Reason, r.Message))
		}
	}
	return r
}
