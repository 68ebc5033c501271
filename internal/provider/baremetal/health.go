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
	v := installState(ci)
	if ci.Status.Conditions.Get("Provisioned").True() || ci.Spec.ClusterType == typeHosted && ci.Status.ObservedGeneration > 0 {
		cluster, own := made(ci)
		if v = own.State(s, cluster); v.Phase == v1alpha1.PhaseMissing {
			v.Message = "its " + cluster.Kind + " is not on the hub"
		}
	}
	v.Details.UID = ci.Metadata.UID
	stopped, reinstall := v1alpha1.PhaseBlocked, ci.Status.Reinstall
	if v.Details.Initialized {
		stopped = v1alpha1.PhaseDegraded
	}
	invalid, isInvalid := failure(ci.Status.Conditions,
		"ClusterInstanceValidated", "RenderedTemplates", "RenderedTemplatesValidated", "RenderedTemplatesApplied")
	if !isInvalid {
		invalid, isInvalid = failure(reinstall.Conditions, "ReinstallRequestValidated", "ReinstallRequestProcessed")
	}
	switch {
	case ci.Deleting():
		return removalState(ci, v.Details)
	case isInvalid:
		return v.Because(stopped, invalid)
	case ci.Status.Paused != nil:
		return v.With(stopped, "Paused", "SiteConfig has paused: %s", ci.Status.Paused.Reason).
			Advise("Fix the cause, then remove the annotation clusterinstance.%s/paused.", groupSiteConfig)
	case reinstall.InProgress != "" && reinstall.Ended == "":
		return provider.ClusterState{Details: v.Details}.With(v1alpha1.PhaseInstalling, "Reinstalling", "SiteConfig is installing it again")
	case v.Phase == v1alpha1.PhaseRunning && ci.Status.ObservedGeneration < ci.Metadata.Generation:
		return v.With(v1alpha1.PhaseUpdating, v1alpha1.ReasonRollingOut, "SiteConfig has yet to apply the change")
	default:
		return v
	}
}

// failure returns the first of some conditions that has failed. They are also false while SiteConfig is at work.
func failure(conditions view.Conditions, kinds ...string) (view.Condition, bool) {
	for _, kind := range kinds {
		if c := conditions.Get(kind); c.Reason == "Failed" || c.Reason == "TimedOut" {
			return c, true
		}
	}
	return view.Condition{}, false
}

func installState(ci *instanceView) provider.ClusterState {
	install := ci.Status.DeploymentConditions
	if failed, hasFailed := failure(ci.Status.Conditions, "Provisioned"); hasFailed {
		if cause, known := install.First("True", "ClusterInstallFailed"); known {
			failed = cause
		}
		return provider.ClusterState{}.Because(v1alpha1.PhaseFailed, failed).
			Advise("Read the install's conditions: kubectl -n %s describe clusterdeployment %[1]s", ci.Spec.ClusterName)
	}
	if ci.Spec.Held {
		return provider.InPhase(v1alpha1.PhaseInstalling, "Held", "its install waits until holdInstallation is false")
	}
	waiting, _ := install.First("False", "ClusterInstallRequirementsMet", "ClusterInstallCompleted")
	return provider.InPhase(v1alpha1.PhaseInstalling, "Provisioning", "%s", cmp.Or(waiting.Text(), "SiteConfig is installing it"))
}

func removalState(ci *instanceView, details v1alpha1.ClusterStatus) provider.ClusterState {
	if failed, hasFailed := failure(ci.Status.Conditions, "RenderedTemplatesDeleted"); hasFailed {
		return provider.ClusterState{Degraded: true, Details: details}.Because(v1alpha1.PhaseRemoving, failed)
	}
	return provider.ClusterState{Details: details}.With(v1alpha1.PhaseRemoving, "Deleting", "SiteConfig is removing it")
}
