package baremetal

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
)

// typeHosted is the clusterType for which SiteConfig makes a HostedCluster, and no ClusterDeployment.
const typeHosted = "HostedControlPlane"

// watchedInstances is the kind that the controller watches. Nothing assigns to it.
var watchedInstances = view.NewKind[instanceView](ClusterInstance, "v1alpha1")

type instanceView struct {
	view.Object `json:",inline"`
	Spec        struct {
		ClusterName string     `json:"clusterName"`
		ClusterType string     `json:"clusterType"`
		Held        bool       `json:"holdInstallation"`
		PullSecret  view.Named `json:"pullSecretRef"`
	} `json:"spec"`
	Status struct {
		Conditions           view.Conditions `json:"conditions"`
		DeploymentConditions view.Conditions `json:"deploymentConditions"`
		ObservedGeneration   int64           `json:"observedGeneration"`
		Paused               *struct {
			Reason string `json:"reason"`
		} `json:"paused"`
		Reinstall struct {
			Conditions view.Conditions `json:"conditions"`
			InProgress string          `json:"inProgressGeneration"`
			Ended      string          `json:"requestEndTime"`
		} `json:"reinstall"`
	} `json:"status"`
}

// Keys implements view.View.
func (v instanceView) Keys() []string {
	return []string{v.Metadata.Key(), view.Of(v.Metadata.Namespace, "")}
}

// Health implements provider.Provider. An agent-based cluster with no ClusterInstance reports through its ClusterDeployment.
func (Provider) Health() provider.Health {
	return provider.Health{
		Watches: []view.Resource{watchedInstances.Resource},
		Tables:  []provider.Table{instanceTable},
		Clusters: []provider.ClusterHealth{{
			Kind: ClusterInstance, Collect: collectInstance, State: instanceState,
			PullSecret: func(v view.View) string { return v.(instanceView).Spec.PullSecret.Name },
		}},
	}
}

// made returns the cluster object that SiteConfig makes of an instance, and its provider's health functions.
func made(ci *instanceView) (v1alpha1.DeclaredCluster, provider.ClusterHealth) {
	kind, all := hive.ClusterDeployment, hive.Provider{}.Health().Clusters
	if ci.Spec.ClusterType == typeHosted {
		kind, all = hypershift.HostedCluster, hypershift.Provider{}.Health().Clusters
	}
	ref := v1alpha1.ObjectReference{Kind: kind.Name, Namespace: ci.Spec.ClusterName, Name: ci.Spec.ClusterName}
	i := slices.IndexFunc(all, func(h provider.ClusterHealth) bool { return h.Kind == kind })
	return v1alpha1.DeclaredCluster{ObjectReference: ref}, all[i]
}

func collectInstance(into view.Collector, c v1alpha1.DeclaredCluster) {
	if ci := watchedInstances.Collect(into, view.Key(c.Namespace, c.Name)).Get(c.Namespace, c.Name); ci != nil {
		cluster, own := made(ci)
		own.Collect(into, cluster)
	}
}

// instanceState follows SiteConfig up to the end of the install. From then on only the cluster that it made has a current status.
func instanceState(s *view.Snapshot, c v1alpha1.DeclaredCluster) provider.ClusterState {
	ci := watchedInstances.In(s).Get(c.Namespace, c.Name)
	if err := watchedInstances.In(s).Err; err != nil {
		return provider.ReadFailed(err)
	} else if ci == nil {
		return provider.Missing()
	}
	v, stage := provider.InPhase(v1alpha1.PhaseInstalling, "Provisioning", "SiteConfig is installing it"), provider.Life
	switch {
	case ci.Status.Conditions.Get("Provisioned").True() || ci.Spec.ClusterType == typeHosted && ci.Status.ObservedGeneration > 0:
		v = madeState(s, ci, s.Last(c))
	case ci.Spec.Held:
		v = v.With(v1alpha1.PhaseInstalling, "Held", "its install waits until holdInstallation is false")
	default:
		stage = provider.Install
	}
	v.Details.UID = ci.Metadata.UID
	stopped, reinstall := v1alpha1.PhaseBlocked, ci.Status.Reinstall
	if v.Details.Initialized {
		stopped = v1alpha1.PhaseDegraded
	}
	conditions := slices.Concat(ci.Status.Conditions, ci.Status.DeploymentConditions, reinstall.Conditions)
	switch r := instanceTable.Read(s.Now, stage, ci.Metadata, conditions); {
	case ci.Deleting():
		r = instanceTable.Read(s.Now, provider.Removal, ci.Metadata, conditions)
		return provider.ClusterState{Details: v.Details}.Removing(r, "Deleting", "SiteConfig is removing it")
	case len(r.Faults) > 0:
		return v.Failing(stopped, r)
	case ci.Status.Paused != nil:
		const unpause = "clusterinstance." + groupSiteConfig + "/paused-"
		resume := provider.Kubectl(c.Namespace, "annotate", provider.Target(ClusterInstance, c.Name), unpause)
		return v.With(stopped, "Paused", "SiteConfig has paused: %s", ci.Status.Paused.Reason).
			Next(provider.Step("Fix the cause, then let SiteConfig go on.", resume))
	case reinstall.InProgress != "" && reinstall.Ended == "":
		return provider.ClusterState{Details: v.Details}.With(v1alpha1.PhaseInstalling,
			"Reinstalling", "SiteConfig is installing it again").
			Explained(r)
	case stage == provider.Install:
		v.Message = cmp.Or(r.Waits.Text(), v.Message)
		return v.Explained(r)
	case v.Phase == v1alpha1.PhaseRunning && ci.Status.ObservedGeneration < ci.Metadata.Generation:
		return v.With(v1alpha1.PhaseUpdating, v1alpha1.ReasonRollingOut, "SiteConfig has yet to apply the change")
	default:
		return v
	}
}

// madeState returns the state of the cluster that SiteConfig made. The instance's last status stands in for that cluster's.
func madeState(s *view.Snapshot, ci *instanceView, last v1alpha1.ClusterStatus) provider.ClusterState {
	cluster, own := made(ci)
	v := own.State(s, cluster)
	if v.Phase == v1alpha1.PhaseMissing {
		v.Message = "its " + cluster.Kind + " is not on the hub"
		describe := provider.Describe(ClusterInstance, ci.Metadata.Namespace, ci.Metadata.Name)
		return v.Next(provider.Step("Find why SiteConfig has not applied it.", describe))
	}
	if last.UID != ci.Metadata.UID {
		return v
	}
	last.Kind, last.Namespace, last.Name, last.UID = cluster.Kind, cluster.Namespace, cluster.Name, v.Details.UID
	alias := *s
	alias.FleetCluster = &view.FleetCluster{Status: v1alpha1.FleetClusterStatus{Clusters: []v1alpha1.ClusterStatus{last}}}
	return own.State(&alias, cluster)
}
