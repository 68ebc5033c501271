package hypershift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
		Pools: []provider.PoolHealth{{Kind: NodePool, Collect: collectNodePool, Progress: nodePoolProgress}},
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
	plane := controlPlaneStatus(componentSummaries(s, hc))
	v := provider.ClusterState{Available: conditions.Get("Available").True(), Details: v1alpha1.ClusterStatus{
		UID: hc.Metadata.UID, Version: cmp.Or(version.Completed(), hc.Status.ControlPlaneVersion.Completed()), ControlPlane: plane,
	}}
	v.Details.Initialized = v.Available || conditions.Get("KubeAPIServerAvailable").True() || version.Completed() != "" ||
		s.WasInitialized(c, hc.Metadata)
	before := func(install v1alpha1.Phase) v1alpha1.Phase {
		if v.Details.Initialized {
			return v1alpha1.PhaseDegraded
		}
		return install
	}
	invalid, isInvalid := conditions.First("False", "ValidConfiguration", "ValidReleaseImage", "SupportedHostedCluster",
		"ValidHostedControlPlaneConfiguration", "PlatformCredentialsFound")
	waiting, failing := describeControlPlane(plane)
	// Without workers, the first version never completes.
	hasWorkers := slices.ContainsFunc(watchedNodePools.In(s).With(view.Of(c.Namespace, c.Name)), func(p *nodePoolView) bool {
		return p.Spec.Replicas > 0 || p.Spec.AutoScaling != nil
	})
	unfinished := version.Completed() == "" && version.Partial()
	last, available := s.Last(c), conditions.Get("Available")
	switch {
	case hc.Deleting():
		v.Available = false
		return v.With(v1alpha1.PhaseRemoving, "Deleting", "HyperShift is removing it")
	case isInvalid:
		return v.Because(before(v1alpha1.PhaseBlocked), invalid)
	case failing:
		return v.With(before(v1alpha1.PhaseFailed), v1alpha1.ReasonReconciliationError, "%s", waiting)
	case !v.Available && version.Completed() == "" && (!s.WasInitialized(c, hc.Metadata) || last.Reason == reasonStarting):
		return v.With(v1alpha1.PhaseInstalling, reasonStarting, "%s", cmp.Or(waiting, available.Text(), "its control plane is starting")).
			OrOverdue(hc.Metadata.Created, s.Now)
	case !v.Available:
		return v.With(v1alpha1.PhaseDegraded, cmp.Or(available.Reason, "Unavailable"),
			"%s", cmp.Or(waiting, available.Text(), "its control plane is not available"))
	case unfinished && hasWorkers:
		return v.With(v1alpha1.PhaseInstalling, "CompletingInstall", "its API server is available; %s",
			cmp.Or(waiting, conditions.Get("ClusterVersionProgressing").Message, "the cluster operators are rolling out")).
			OrOverdue(hc.Metadata.Created, s.Now)
	case conditions.Get("Degraded").True():
		return v.Because(v1alpha1.PhaseDegraded, conditions.Get("Degraded"))
	case conditions.Get("ClusterVersionSucceeding").False() && !unfinished && hasWorkers: // operators fail without workers
		v.Progressing = version.Partial()
		return v.Because(v1alpha1.PhaseDegraded, conditions.Get("ClusterVersionSucceeding"))
	case version.Partial() && !unfinished || !atDeclaredRelease(hc, c):
		message := fmt.Sprintf("upgrading to %s; %s", cmp.Or(c.Version, version.Desired.Version), waiting)
		return v.With(v1alpha1.PhaseUpdating, provider.ReasonUpgrading, "%s", strings.TrimSuffix(message, "; "))
	case waiting != "":
		return v.With(v1alpha1.PhaseUpdating, v1alpha1.ReasonRollingOut, "%s", waiting)
	default:
		return v.With(v1alpha1.PhaseRunning, "", "")
	}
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
