package ocm

import (
	"cmp"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

func collectImported(into view.Collector, c v1alpha1.DeclaredCluster) {
	watchedClusters.Collect(into, view.Key("", c.Name))
	watchedKlusterlets.Collect(into, view.Key("", HostedPrefix+c.Name))
}

// importedState returns the state of a cluster that the hub knows only by its ManagedCluster.
func importedState(s *view.Snapshot, c v1alpha1.DeclaredCluster) provider.ClusterState {
	found := watchedClusters.In(s)
	mc := found.Get("", c.Name)
	if found.Err != nil {
		return provider.ReadFailed(found.Err)
	} else if mc == nil {
		return provider.Missing()
	}
	v := agentState(s, c, mc)
	if klusterlet := watchedKlusterlets.In(s).Get("", HostedPrefix+c.Name); klusterlet != nil && !v.Available {
		v.Message = provider.Join("; ", v.Message, klusterletFaults(s, klusterlet))
	}
	return v
}

// agentState counts the time until the agent first reports as the install.
func agentState(s *view.Snapshot, c v1alpha1.DeclaredCluster, mc *clusterView) provider.ClusterState {
	stage, up := mc.stage(), mc.Status.Conditions.Get(available)
	r, describe := clusterTable.Read(s.Now, stage, mc.Metadata, mc.Status.Conditions), provider.Describe(ManagedCluster, "", c.Name)
	v := provider.ClusterState{Details: v1alpha1.ClusterStatus{
		UID: mc.Metadata.UID, Version: mc.Status.Version.Kubernetes, Initialized: stage != provider.Install,
	}}
	refused, failed := v1alpha1.PhaseBlocked, v1alpha1.PhaseFailed
	if stage == provider.Life {
		refused, failed = v1alpha1.PhaseDegraded, v1alpha1.PhaseDegraded
	}
	switch {
	case stage == provider.Removal:
		return v.Removing(r, "Detaching", "the hub is detaching it")
	case !mc.Spec.Accepted:
		return v.With(refused, "NotAccepted", "hubAcceptsClient is false").Next(provider.Step(acceptClient, describe))
	case stage == provider.Life && up.Status == "Unknown":
		return v.Failing(v1alpha1.PhaseUnreachable, r)
	case len(r.Faults) > 0:
		return v.Failing(failed, r)
	case stage == provider.Life && up.True():
		v.Available = true
		return v.With(v1alpha1.PhaseRunning, v1alpha1.ReasonAsExpected, "")
	default:
		return v.With(v1alpha1.PhaseInstalling, "Joining", "%s", cmp.Or(r.Waits.Text(), "its agent has not reported yet")).
			OrOverdue(s.Last(c), mc.Metadata.Created.Time, s.Now, describe)
	}
}
