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
		Tables:  []provider.Table{clusterTable, controlPlaneTable, deploymentTable, setTable, machinePoolTable},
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
	conditions := cluster.Status.all()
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
	switch {
	case cluster.Metadata.Deleted != nil:
		return v.Removing(read(s, cluster, provider.Removal), "Deleting", "Cluster API is removing it")
	case installing && (!plane.True() || whole.False()):
		r := read(s, cluster, provider.Install)
		if len(r.Faults) > 0 {
			return v.Failing(v1alpha1.PhaseFailed, r)
		}
		first := r.Waits[:min(len(r.Waits), 1)] // the later ones sum it up
		return v.With(v1alpha1.PhaseInstalling, "Provisioning", "%s", cmp.Or(first.Text(), "Cluster API is creating it")).
			Explained(r).OrOverdue(last, cluster.Metadata.Created.Time, s.Now, provider.Describe(Cluster, c.Namespace, c.Name))
	default:
		return installedState(s, cluster, v, target)
	}
}

func installedState(s *view.Snapshot, cluster *clusterView, v provider.ClusterState, target string) provider.ClusterState {
	r, upgrading := read(s, cluster, provider.Life), !provider.SameVersion(target, v.Details.Version)
	if len(r.Waits) == 0 && !upgrading {
		r = read(s, cluster, provider.Life|provider.Steady)
	}
	resizes := len(r.Waits) > 0 && (r.Waits[0].Type == "ControlPlaneReady" || r.Waits[0].Type == "Ready")
	v.Available, v.Until = (v.Available || resizes) && !cluster.Status.all().Get("RemoteConnectionProbe").False(), r.Until
	switch {
	case len(r.Faults) > 0:
		return v.Failing(v1alpha1.PhaseDegraded, r)
	case !v.Available:
		return v.With(v1alpha1.PhaseDegraded, "Unavailable", "its control plane is not available").Explained(r).
			Next(provider.Step(readConditions, describeMachines(cluster.Metadata.Namespace, cluster.Metadata.Name)))
	case upgrading && !resizes:
		return v.With(v1alpha1.PhaseUpdating, provider.ReasonUpgrading,
			"upgrading the control plane from %s to %s", v.Details.Version, target).
			Explained(r)
	case len(r.Waits) > 0:
		return v.Because(v1alpha1.PhaseUpdating, r.Waits[0].Condition).Explained(r)
	case unseen(s, cluster):
		return v.With(v1alpha1.PhaseUpdating, v1alpha1.ReasonRollingOut, "Cluster API has yet to take up the change").Explained(r)
	default:
		return v.With(v1alpha1.PhaseRunning, "", "")
	}
}

// unseen reports whether the controller of a cluster, of its topology or of its control plane is behind the spec.
func unseen(s *view.Snapshot, cluster *clusterView) bool {
	m, kcp := cluster.Metadata, watchedControlPlanes.In(s).Get(cluster.Metadata.Namespace, cluster.Spec.ControlPlane.Name)
	return m.Newer(cluster.Status.ObservedGeneration) || m.Newer(cluster.Status.all().Get("TopologyReconciled").ObservedGeneration) ||
		kcp != nil && kcp.Metadata.Newer(kcp.Status.ObservedGeneration)
}

// read reads the conditions of a cluster and of its control plane. A v1beta1 failure is a fault too.
func read(s *view.Snapshot, cluster *clusterView, stage provider.Stage) provider.Reading {
	m, conditions := cluster.Metadata.Meta, cluster.Status.all()
	if cluster.Status.FailureMessage != "" || cluster.Status.Phase == "Failed" {
		failure := view.Condition{Type: "Ready", Status: "False", Severity: "Error", Reason: "Failed", Message: cluster.Status.FailureMessage}
		conditions = slices.Concat(view.Conditions{failure}, conditions)
	}
	r := clusterTable.Read(s.Now, stage, m, conditions)
	if kcp := watchedControlPlanes.In(s).Get(m.Namespace, cluster.Spec.ControlPlane.Name); kcp != nil {
		return r.And(controlPlaneTable.Read(s.Now, stage, kcp.Metadata.Meta, kcp.Status.all()))
	}
	return r
}
