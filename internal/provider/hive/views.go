package hive

import (
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
)

// The kinds that the controller watches. Nothing assigns to these.
var (
	watchedDeployments    = view.NewKind[deploymentView](ClusterDeployment, "v1")
	watchedClusterPools   = view.NewKind[clusterPoolView](ClusterPool, "v1")
	watchedCustomizations = view.NewKind[customizationView](CustomizationKind, "v1")
	watchedMachinePools   = view.NewKind[machinePoolView](MachinePool, "v1")

	watchedSyncSets         = view.NewKind[syncSetView](SyncSet, "v1")
	watchedSelectorSyncSets = view.NewKind[syncSetView](SelectorSyncSet, "v1")
	watchedSyncs            = view.NewKind[clusterSyncView](object.Kind{Group: "hiveinternal.openshift.io", Name: "ClusterSync"}, "v1alpha1")
)

// deploymentView is a ClusterDeployment.
type deploymentView struct {
	Metadata struct {
		view.Meta `json:",inline"`
		Labels    struct {
			Version string `json:"hive.openshift.io/version"`
		} `json:"labels"`
	} `json:"metadata"`
	Spec struct {
		Installed  bool       `json:"installed"`
		PullSecret view.Named `json:"pullSecretRef"`
	} `json:"spec"`
	Status struct {
		Conditions      view.Conditions `json:"conditions"`
		PowerState      string          `json:"powerState"`
		InstallRestarts int32           `json:"installRestarts"`
		InstallVersion  string          `json:"installVersion"`
		Version         *versionView    `json:"clusterVersionStatus"`
	} `json:"status"`
}

// Keys implements view.View.
func (v deploymentView) Keys() []string {
	return []string{v.Metadata.Key(), view.Of(v.Metadata.Namespace, "")}
}

type clusterPoolView struct {
	view.Object `json:",inline"`
	Spec        struct {
		Size       int32        `json:"size"`
		Inventory  []view.Named `json:"inventory"`
		PullSecret view.Named   `json:"pullSecretRef"`
	} `json:"spec"`
	Status struct {
		Conditions view.Conditions `json:"conditions"`
		Size       int32           `json:"size"`
		Ready      int32           `json:"ready"`
		Standby    int32           `json:"standby"`
	} `json:"status"`
}

// Keys implements view.View.
func (v clusterPoolView) Keys() []string {
	return []string{v.Metadata.Key(), view.Of(v.Metadata.Namespace, "")}
}

// customizationView leaves out the conditions' messages, which can contain a patch's values.
type customizationView struct {
	view.Object `json:",inline"`
	Status      struct {
		Conditions []struct {
			Type   string `json:"type"`
			Status string `json:"status"`
			Reason string `json:"reason"`
		} `json:"conditions"`
	} `json:"status"`
}

type machinePoolView struct {
	view.Object `json:",inline"`
	Spec        struct {
		Cluster     view.Named `json:"clusterDeploymentRef"`
		Replicas    *int32     `json:"replicas"`
		Autoscaling struct {
			Min int32 `json:"minReplicas"`
		} `json:"autoscaling"`
	} `json:"spec"`
	Status struct {
		Conditions  view.Conditions `json:"conditions"`
		Replicas    int32           `json:"replicas"`
		MachineSets []struct {
			ReadyReplicas int32  `json:"readyReplicas"`
			ErrorMessage  string `json:"errorMessage"`
		} `json:"machineSets"`
	} `json:"status"`
}

// Keys implements view.View.
func (v machinePoolView) Keys() []string {
	return []string{v.Metadata.Key(), view.Of(v.Metadata.Namespace, v.Spec.Cluster.Name)}
}
