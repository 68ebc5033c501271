package view

// ClusterDeployment is Hive's.
type ClusterDeployment struct {
	Metadata struct {
		Meta   `json:",inline"`
		Labels struct {
			Version string `json:"hive.openshift.io/version"`
		} `json:"labels"`
	} `json:"metadata"`
	Spec struct {
		Installed  bool  `json:"installed"`
		PullSecret Named `json:"pullSecretRef"`
	} `json:"spec"`
	Status struct {
		Conditions      Conditions `json:"conditions"`
		PowerState      string     `json:"powerState"`
		InstallRestarts int32      `json:"installRestarts"`
		InstallVersion  string     `json:"installVersion"`
	} `json:"status"`
}

// Keys implements watch.View.
func (v ClusterDeployment) Keys() []string {
	return []string{v.Metadata.Key(), Of(v.Metadata.Namespace, "")}
}

// ClusterPool is Hive's.
type ClusterPool struct {
	Metadata Meta `json:"metadata"`
	Spec     struct {
		Size       int32   `json:"size"`
		Inventory  []Named `json:"inventory"`
		PullSecret Named   `json:"pullSecretRef"`
	} `json:"spec"`
	Status struct {
		Conditions Conditions `json:"conditions"`
		Size       int32      `json:"size"`
		Ready      int32      `json:"ready"`
		Standby    int32      `json:"standby"`
	} `json:"status"`
}

// Keys implements watch.View.
func (v ClusterPool) Keys() []string { return []string{v.Metadata.Key(), Of(v.Metadata.Namespace, "")} }

// Customization is Hive's ClusterDeploymentCustomization. Its messages can hold patch values, so it has none here.
type Customization struct {
	Metadata Meta `json:"metadata"`
	Status   struct {
		Conditions []struct {
			Type   string `json:"type"`
			Status string `json:"status"`
			Reason string `json:"reason"`
		} `json:"conditions"`
	} `json:"status"`
}

// Keys implements watch.View.
func (v Customization) Keys() []string { return []string{v.Metadata.Key()} }

// HivePool is Hive's MachinePool.
type HivePool struct {
	Metadata Meta `json:"metadata"`
	Spec     struct {
		Cluster     Named  `json:"clusterDeploymentRef"`
		Replicas    *int32 `json:"replicas"`
		Autoscaling struct {
			Min int32 `json:"minReplicas"`
		} `json:"autoscaling"`
	} `json:"spec"`
	Status struct {
		Conditions  Conditions `json:"conditions"`
		Replicas    int32      `json:"replicas"`
		MachineSets []struct {
			ReadyReplicas int32  `json:"readyReplicas"`
			ErrorMessage  string `json:"errorMessage"`
		} `json:"machineSets"`
	} `json:"status"`
}

// Keys implements watch.View.
func (v HivePool) Keys() []string {
	return []string{v.Metadata.Key(), Of(v.Metadata.Namespace, v.Spec.Cluster.Name)}
}
