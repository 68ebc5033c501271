package health

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
)

func capiCluster(s *Snapshot, c v1alpha1.DeclaredCluster) verdict {
	cluster := s.Clusters.Get(c.Namespace, c.Name)
	if err := cmp.Or(s.Clusters.Err, s.KubeadmControlPlanes.Err); err != nil {
		return unread(err)
	} else if cluster == nil {
		return missing()
	}
	// At v1beta1, the newer conditions are beside the older ones, if the hub has them at all.
	conditions := slices.Concat(cluster.Status.V1Beta2.Conditions, cluster.Status.Conditions)
	whole, plane := conditions.Get("Available", "Ready"), conditions.Get("ControlPlaneAvailable", "ControlPlaneReady", "Available", "Ready")
	target, running := cmp.Or(c.Version, cluster.Spec.Topology.Version), ""
	if kcp := s.KubeadmControlPlanes.Get(c.Namespace, cluster.Spec.ControlPlane.Name); kcp != nil {
		target, running = cmp.Or(target, kcp.Spec.Version), kcp.Status.Version
	}
	// Its own initialized fields are no evidence: some providers set them unconditionally. Nor is controlPlaneReady on a hub
	// with the newer conditions, where it may be converted from one of them.
	wasReady := cluster.Status.ControlPlaneReady && len(cluster.Status.V1Beta2.Conditions) == 0
	v := verdict{available: plane.True(), details: v1alpha1.ClusterStatus{
		UID: cluster.Metadata.UID, Version: running, Initialized: plane.True() || wasReady || s.wasInitialized(c, cluster.Metadata),
	}}
	last := s.last(c)
	installing := !v.details.Initialized || last.UID == cluster.Metadata.UID && (last.Phase == v1alpha1.PhaseInstalling || last.Reason == "InstallOverdue")
	change, changing := conditions.First("True", "RollingOut", "ScalingUp", "ScalingDown")
	if failure, failed := capiFailure(cluster, conditions); cluster.Metadata.Deleted != nil {
		v.available = false
		return v.is(v1alpha1.PhaseRemoving, "Deleting", "%s", cmp.Or(conditions.Get("Deleting").Message, "Cluster API is removing it"))
	} else if failed && installing {
		return v.because(v1alpha1.PhaseFailed, failure)
	} else if failed {
		return v.because(v1alpha1.PhaseDegraded, failure)
	}
	switch {
	case installing && (!plane.True() || whole.False()):
		waitsFor, _ := conditions.First("False", "InfrastructureReady", plane.Type, whole.Type)
		return v.is(v1alpha1.PhaseInstalling, "Provisioning", "%s", cmp.Or(waitsFor.Text(), "Cluster API is creating it")).overdue(cluster.Metadata.Created, s.Now)
	case conditions.Get("RemoteConnectionProbe").False():
		v.available = false
		return v.because(v1alpha1.PhaseUnreachable, conditions.Get("RemoteConnectionProbe"))
	case slices.Contains([]string{"RollingUpdateInProgress", "ScalingUp", "ScalingDown"}, plane.Reason): // at v1beta1, a control plane is not ready while it changes
		v.available = true
		return v.because(v1alpha1.PhaseUpdating, plane)
	case !plane.True():
		return v.is(v1alpha1.PhaseDegraded, cmp.Or(plane.Reason, "Unavailable"), "its control plane is not available: %s", plane.Text())
	case !sameVersion(target, running):
		return v.is(v1alpha1.PhaseUpdating, "Upgrading", "upgrading the control plane from %s to %s", running, target)
	case changing:
		return v.because(v1alpha1.PhaseUpdating, change)
	case conditions.Get("TopologyReconciled").False():
		return v.because(v1alpha1.PhaseUpdating, conditions.Get("TopologyReconciled"))
	case whole.False():
		return v.because(v1alpha1.PhaseDegraded, whole)
	default:
		return v.is(v1alpha1.PhaseRunning, "", "")
	}
}

func capiFailure(cluster *view.Cluster, conditions view.Conditions) (view.Condition, bool) {
	topology, ready := conditions.Get("TopologyReconciled"), conditions.Get("Ready")
	switch {
	case cluster.Status.FailureMessage != "" || cluster.Status.Phase == "Failed":
		return view.Condition{Reason: "Failed", Message: cluster.Status.FailureMessage}, true
	case topology.False() && slices.Contains([]string{"ReconcileFailed", "TopologyReconcileFailed"}, topology.Reason):
		return topology, true
	default:
		return ready, ready.False() && ready.Severity == "Error"
	}
}
