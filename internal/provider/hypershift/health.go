package hypershift

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

// Health implements provider.Provider. The machines of a NodePool are Cluster API's, whose provider watches them.
func (Provider) Health() provider.Health {
	return provider.Health{
		Watches: []view.Resource{
			watchedClusters.Resource, watchedControlPlanes.Resource, watchedComponents.Resource, watchedNodePools.Resource,
		},
		Clusters: []provider.ClusterHealth{{
			Kind: HostedCluster, Collect: collectCluster, State: clusterState, Pools: poolsOnHub, WaitForControlPlane: waitForControlPlane,
			PullSecret: func(v view.View) string { return v.(clusterView).Spec.PullSecret.Name },
		}},
		Pools:  []provider.PoolHealth{{Kind: NodePool, Collect: collectNodePool, Progress: nodePoolProgress}},
		Tables: []provider.Table{clusterTable, controlPlaneTable, componentTable, nodePoolTable},
	}
}

func collectCluster(into view.Collector, c v1alpha1.DeclaredCluster) {
	namespace := controlPlaneNamespace(c.Namespace, c.Name)
	watchedClusters.Collect(into, view.Key(c.Namespace, c.Name))
	watchedControlPlanes.Collect(into, view.Key(namespace, c.Name))
	watchedComponents.Collect(into, view.Of(namespace, ""))
	watchedNodePools.Collect(into, view.Of(c.Namespace, c.Name))
}

func clusterState(s *view.Snapshot, c v1alpha1.DeclaredCluster) provider.ClusterState {
	hc := watchedClusters.In(s).Get(c.Namespace, c.Name)
	if err := cmp.Or(watchedClusters.In(s).Err, watchedControlPlanes.In(s).Err, watchedComponents.In(s).Err); err != nil {
		return provider.ReadFailed(err)
	} else if hc == nil {
		return provider.Missing()
	}
	conditions, version := hc.Status.Conditions, hc.Status.Version
	parts, failed := componentSummaries(s, hc)
	plane := controlPlaneStatus(parts)
	v := provider.ClusterState{Available: conditions.Get("Available").True(), Details: v1alpha1.ClusterStatus{
		UID: hc.Metadata.UID, Version: cmp.Or(version.Completed(), hc.Status.ControlPlaneVersion.Completed()), ControlPlane: plane,
	}}
	v.Details.Initialized = v.Available || conditions.Get("KubeAPIServerAvailable").True() || version.Completed() != "" ||
		s.WasInitialized(c, hc.Metadata)
	waiting, describe := describeControlPlane(plane), provider.Describe(HostedCluster, c.Namespace, c.Name)
	stage := stageOf(s, c, hc, waiting != "")
	r := clusterTable.Read(s.Now, stage, hc.Metadata, conditions)
	r.Faults, v.Until = append(r.Faults, failed...), r.Until
	switch {
	case stage == provider.Removal:
		return v.Removing(r, "Deleting", "HyperShift is removing it")
	case len(r.Faults) > 0:
		return failing(v, r, waiting, version.Partial() && stage&provider.Steady != 0)
	case stage == provider.Install && !v.Available:
		return v.With(v1alpha1.PhaseInstalling, reasonStarting, "%s", cmp.Or(waiting, r.Waits.Text(), "its control plane is starting")).
			Explained(r).OrOverdue(s.Last(c), hc.Metadata.Created.Time, s.Now, describe)
	case stage == provider.Install: // its first workers may come long after its creation
		return v.With(v1alpha1.PhaseInstalling, "CompletingInstall", "its API server is available; %s",
			cmp.Or(waiting, "the cluster operators are rolling out")).Explained(r).OrOverdue(s.Last(c), s.Now, s.Now, describe)
	case !v.Available:
		return v.With(v1alpha1.PhaseDegraded, "Unavailable", "%s", cmp.Or(waiting, "its control plane is not available")).
			Next(provider.Step(checkPods, listPods(c.Namespace, c.Name)))
	case isUpgrading(hc, c):
		message := provider.Join("; ", "upgrading to "+cmp.Or(c.Version, version.Desired.Version), waiting)
		return v.With(v1alpha1.PhaseUpdating, provider.ReasonUpgrading, "%s", message).Explained(r)
	case waiting != "":
		return v.With(v1alpha1.PhaseUpdating, v1alpha1.ReasonRollingOut, "%s", waiting).Explained(r)
	case unseen(hc):
		return v.With(v1alpha1.PhaseUpdating, v1alpha1.ReasonRollingOut, "HyperShift has yet to take up the change").Explained(r)
	default:
		return v.With(v1alpha1.PhaseRunning, "", "")
	}
}

// unseen reports whether the status is of an earlier spec. HyperShift sets ReconciliationSucceeded after it has passed the
// spec on to the HostedControlPlane. The observedGeneration beside the versions is not the HostedCluster's.
func unseen(hc *clusterView) bool {
	return hc.Metadata.Newer(hc.Status.Conditions.Get("ReconciliationSucceeded").ObservedGeneration)
}

func stageOf(s *view.Snapshot, c v1alpha1.DeclaredCluster, hc *clusterView, partsWait bool) provider.Stage {
	conditions, version := hc.Status.Conditions, hc.Status.Version
	// Without workers, the first version never completes, and cluster operators fail.
	pools := watchedNodePools.In(s).With(view.Of(c.Namespace, c.Name))
	wantsWorkers := func(p *nodePoolView) bool { return p.Spec.Replicas > 0 || p.Spec.AutoScaling != nil }
	hasWorkers := func(p *nodePoolView) bool { return wantsWorkers(p) && p.Status.Replicas > 0 }
	available, unfinished := conditions.Get("Available").True(), version.Completed() == "" && version.Partial()
	starting := !available && version.Completed() == "" && (!s.WasInitialized(c, hc.Metadata) || s.Last(c).Reason == reasonStarting)
	switch {
	case hc.Deleting():
		return provider.Removal
	case starting || available && unfinished && slices.ContainsFunc(pools, wantsWorkers):
		return provider.Install
	}
	stage := provider.Life
	if slices.ContainsFunc(pools, hasWorkers) && !unfinished {
		stage |= provider.Steady
	}
	if partsWait || isUpgrading(hc, c) {
		stage |= provider.Rollout
	}
	image := hc.Spec.Release.Image
	newDigest := provider.ReleaseOfImage(image) == "" && image != version.Desired.Image
	if (newDigest || !atDeclaredRelease(hc, c)) && !conditions.Get("ReconciliationActive").False() {
		stage |= provider.Upgrade
	}
	return stage
}

// failing returns the state of a cluster with a fault, which stops the install of one that has never been up.
func failing(v provider.ClusterState, r provider.Reading, waiting string, upgrading bool) provider.ClusterState {
	phase := v1alpha1.PhaseDegraded
	if !v.Details.Initialized {
		phase = v1alpha1.PhaseBlocked
		if r.Faults[0].Reason == v1alpha1.ReasonReconciliationError {
			phase = v1alpha1.PhaseFailed
		}
	}
	v = v.Failing(phase, r)
	v.Message, v.Progressing = provider.Join("; ", v.Message, waiting), upgrading
	return v
}

func isUpgrading(hc *clusterView, c v1alpha1.DeclaredCluster) bool {
	return hc.Status.Version.Partial() && hc.Status.Version.Completed() != "" || !atDeclaredRelease(hc, c)
}

const reasonStarting = "ControlPlaneStarting"

// atDeclaredRelease reports whether HyperShift has taken up the release that the folder asks for.
func atDeclaredRelease(hc *clusterView, c v1alpha1.DeclaredCluster) bool {
	desired := desiredRelease(hc)
	if own := hc.Spec.ControlPlaneRelease.Image; own != "" {
		if !provider.SameVersion(provider.ReleaseOfImage(own), hc.Status.ControlPlaneVersion.Desired.Version) {
			return false
		}
		desired = hc.Status.Version.Desired
	}
	return provider.SameVersion(c.Version, desired.Version) &&
		provider.SameVersion(provider.ReleaseOfImage(hc.Spec.Release.Image), desired.Version)
}

func desiredRelease(hc *clusterView) releaseView {
	return cmp.Or(hc.Status.ControlPlaneVersion.Desired, hc.Status.Version.Desired)
}
