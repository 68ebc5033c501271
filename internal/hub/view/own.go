package view

import (
	"slipway.dev/slipway/apis/v1alpha1"
)

// Workload is a Deployment, StatefulSet, DaemonSet or Job.
type Workload struct {
	Metadata struct {
		Meta        `json:",inline"`
		Annotations struct {
			Version string `json:"slipway.dev/component-version"`
		} `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Replicas       *int32 `json:"replicas"`
		UpdateStrategy struct {
			Type          string `json:"type"`
			RollingUpdate struct {
				Partition int32 `json:"partition"`
			} `json:"rollingUpdate"`
		} `json:"updateStrategy"`
	} `json:"spec"`
	Status struct {
		Conditions         Conditions `json:"conditions"`
		ObservedGeneration int64      `json:"observedGeneration"`
		Replicas           int32      `json:"replicas"`
		Updated            int32      `json:"updatedReplicas"`
		Available          int32      `json:"availableReplicas"`
		DaemonsDesired     int32      `json:"desiredNumberScheduled"`
		DaemonsUpdated     int32      `json:"updatedNumberScheduled"`
		DaemonsAvailable   int32      `json:"numberAvailable"`
	} `json:"status"`
}

// Keys implements View.
func (v Workload) Keys() []string { return []string{v.Metadata.Key()} }

// Ours is the metadata of an object whose status the controller writes.
type Ours struct {
	Meta            `json:",inline"`
	ResourceVersion string `json:"resourceVersion"`
}

// FleetCluster is the view of a FleetCluster.
type FleetCluster struct {
	Metadata Ours                        `json:"metadata"`
	Spec     v1alpha1.FleetClusterSpec   `json:"spec"`
	Status   v1alpha1.FleetClusterStatus `json:"status"`
}

// Keys implements View.
func (v FleetCluster) Keys() []string { return []string{v.Metadata.Key()} }

// Component is the view of a Component.
type Component struct {
	Metadata Ours                     `json:"metadata"`
	Spec     v1alpha1.ComponentSpec   `json:"spec"`
	Status   v1alpha1.ComponentStatus `json:"status"`
}

// Keys implements View.
func (v Component) Keys() []string { return []string{v.Metadata.Key()} }
