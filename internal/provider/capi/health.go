package capi

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

// Health implements provider.Provider.
func (Provider) Health() provider.Health {
	return provider.Health{
		Watches: []view.Resource{
			watchedClusters.Resource, watchedControlPlanes.Resource,
			WatchedDeployments.Resource, watchedMachinePools.Resource, WatchedSets.Resource,
		},
		Clusters: []provider.ClusterHealth{{Kind: Cluster, Collect: collectCluster, State: clusterState, Pools: poolsOnHub}},
		Pools: []provider.PoolHealth{
			{Kind: MachineDeployment, Progress: deploymentProgress, Collect: func(into view.Collector, p v1alpha1.DeclaredPool) {
				CollectDeployment(into, p.Namespace, p.Name)
			}},
			{Kind: MachinePool, Progress: machinePoolProgress, Collect: func(into view.Collector, p v1alpha1.DeclaredPool) {
				watchedMachinePools.Collect(into, view.Key(p.Namespace, p.Name))
			}},
		},
		Reports: reportV1beta1,
	}
}

func collectCluster(into view.Collector, c v1alpha1.DeclaredCluster) {
	cluster := watchedClusters.Collect(into, view.Key(c.Namespace, c.Name)).Get(c.Namespace, c.Name)
	if cluster != nil && cluster.Spec.ControlPlane.Kind == KubeadmControlPlane.Name {
		watchedControlPlanes.Collect(into, view.Key(c.Namespace, cluster.Spec.ControlPlane.Name))
	}
	WatchedDeployments.Collect(into, view.Of(c.Namespace, c.Name))
	watchedMachinePools.Collect(into, view.Of(c.Namespace, c.Name))
}

func clusterState(s *view.Snapshot, c v1alpha1.DeclaredCluster) provider.ClusterState {
	cluster := watchedClusters.In(s).Get(c.Namespace, c.Name)
	if err := cmp.Or(watchedClusters.In(s).Err, watchedControlPlanes.In(s).Err); err != nil {
		return provider.ReadFailed(err)
	} else if cluster == nil {
		return provider.Missing()
	}
	// At v1beta1, the newer conditions are beside the older ones, if the hub has them at all.
	conditions := slices.Concat(cluster.Status.V1Beta2.Conditions, cluster.Status.Conditions)
	whole := conditions.Get("Available", "Ready")
	plane := conditions.Get("ControlPlaneAvailable", "ControlPlaneReady", "Available", "Ready")
	target, running := cmp.Or(c.Version, cluster.Spec.Topology.Version), ""
	if kcp := watchedControlPlanes.In(s).Get(c.Namespace, cluster.Spec.ControlPlane.Name); kcp != nil {
		target, running = cmp.Or(target, kcp.Spec.Version), kcp.Status.Version
	}
	// Its own initialized fields are no evidence: some providers set them unconditionally. Nor is controlPlaneReady on a hub
	// with the newer conditions, where it may be converted from one of them.
	wasReady := cluster.Status.ControlPlaneReady && len(cluster.Status.V1Beta2.Conditions) == 0
	v := provider.ClusterState{Available: plane.True(), Details: v1alpha1.ClusterStatus{
		UID: cluster.Metadata.UID, Version: running, Initialized: plane.True() || wasReady || s.WasInitialized(c, cluster.Metadata.Meta),
	}}
	last := s.Last(c)
	installing := !v.Details.Initialized ||
		last.UID == cluster.Metadata.UID && (last.Phase == v1alpha1.PhaseInstalling || last.Reason == provider.ReasonInstallOverdue)
	change, changing := conditions.First("True", "RollingOut", "ScalingUp", "ScalingDown")
	failure, failed := clusterFailure(cluster, conditions)
	switch {
	case cluster.Metadata.Deleted != nil:
		v.Available = false
		return v.With(v1alpha1.PhaseRemoving, "Deleting", "%s", cmp.Or(conditions.Get("Deleting").Message, "Cluster API is removing it"))
	case failed && installing:
		return v.Because(v1alpha1.PhaseFailed, failure)
	case failed:
		return v.Because(v1alpha1.PhaseDegraded, failure)
	case installing && (!plane.True() || whole.False()):
		waitsFor, _ := conditions.First("False", "InfrastructureReady", plane.Type, whole.Type)
		return v.With(v1alpha1.PhaseInstalling, "Provisioning", "%s", cmp.Or(waitsFor.Text(), "Cluster API is creating it")).
			OrOverdue(cluster.Metadata.Created, s.Now)
	case conditions.Get("RemoteConnectionProbe").False():
		v.Available = false
		return v.Because(v1alpha1.PhaseUnreachable, conditions.Get("RemoteConnectionProbe"))
	case slices.Contains([]string{"RollingUpdateInProgress", "ScalingUp", "ScalingDown"}, plane.Reason):
		// At v1beta1, a control plane is not ready while it changes.
		v.Available = true
		return v.Because(v1alpha1.PhaseUpdating, plane)
	case !plane.True():
		return v.With(v1alpha1.PhaseDegraded, cmp.Or(plane.Reason, "Unavailable"), "its control plane is not available: %s", plane.Text())
	case !provider.SameVersion(target, running):
		return v.With(v1alpha1.PhaseUpdating, provider.ReasonUpgrading, "upgrading the control plane from %s to %s", running, target)
	case changing:
		return v.Because(v1alpha1.PhaseUpdating, change)
	case conditions.Get("TopologyReconciled").False():
		return v.Because(v1alpha1.PhaseUpdating, conditions.Get("TopologyReconciled"))
	case whole.False():
		return v.Because(v1alpha1.PhaseDegraded, whole)
	default:
		return v.With(v1alpha1.PhaseRunning, "", "")
	}
}

func clusterFailure(cluster *clusterView, conditions view.Conditions) (view.Condition, bool) {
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
