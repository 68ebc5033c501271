package hypershift

import (
	"strings"

	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
)

// The kinds that the controller watches. Nothing assigns to these.
var (
	watchedClusters      = view.NewKind[clusterView](HostedCluster, "v1beta1")
	watchedControlPlanes = view.NewKind[view.Object](object.Kind{Group: Group, Name: "HostedControlPlane"}, "v1beta1")
	watchedComponents    = view.NewKind[componentView](object.Kind{Group: Group, Name: "ControlPlaneComponent"}, "v1beta1")
	watchedNodePools     = view.NewKind[nodePoolView](NodePool, "v1beta1")
)

// controlPlaneNamespace returns the namespace in which HyperShift runs a hosted cluster.
func controlPlaneNamespace(namespace, name string) string {
	return namespace + "-" + strings.ReplaceAll(name, ".", "-")
}

// releaseView is an OpenShift release. A spec has only its image.
type releaseView struct {
	Image   string `json:"image"`
	Version string `json:"version"`
}

// versionsView has the release to reach, and the history, newest first.
type versionsView struct {
	Desired releaseView `json:"desired"`
	History []struct {
		State   string `json:"state"`
		Version string `json:"version"`
	} `json:"history"`
}

// Completed returns the newest version that was rolled out, if any.
func (v versionsView) Completed() string {
	for _, entry := range v.History {
		if entry.State == "Completed" {
			return entry.Version
		}
	}
	return ""
}

// Partial reports whether the newest version is still rolling out.
func (v versionsView) Partial() bool { return len(v.History) > 0 && v.History[0].State != "Completed" }

// clusterView is a HostedCluster. Its HostedControlPlane's status.initialized is always set, so that is not read.
type clusterView struct {
	view.Object `json:",inline"`
	Spec        struct {
		Release             releaseView `json:"release"`
		ControlPlaneRelease releaseView `json:"controlPlaneRelease"`
		PullSecret          view.Named  `json:"pullSecret"`
	} `json:"spec"`
	Status struct {
		Conditions          view.Conditions `json:"conditions"`
		Version             versionsView    `json:"version"`
		ControlPlaneVersion versionsView    `json:"controlPlaneVersion"`
	} `json:"status"`
}

// Keys implements view.View.
func (v clusterView) Keys() []string {
	return []string{v.Metadata.Key(), view.Of(v.Metadata.Namespace, "")}
}

// componentView is a ControlPlaneComponent, with RolloutComplete or with the older Progressing.
type componentView struct {
	Metadata struct {
		Namespace string `json:"namespace"`
		Name      string `json:"name"`
	} `json:"metadata"`
	Status struct {
		Conditions view.Conditions `json:"conditions"`
		Version    string          `json:"version"`
		// ObservedGeneration is the HostedControlPlane's.
		ObservedGeneration int64 `json:"observedGeneration"`
	} `json:"status"`
}

// Keys implements view.View.
func (v componentView) Keys() []string {
	return []string{view.Key(v.Metadata.Namespace, v.Metadata.Name), view.Of(v.Metadata.Namespace, "")}
}

type nodePoolView struct {
	view.Object `json:",inline"`
	Spec        struct {
		Cluster     string      `json:"clusterName"`
		Release     releaseView `json:"release"`
		Replicas    int32       `json:"replicas"`
		AutoScaling *struct {
			Min int32 `json:"min"`
			Max int32 `json:"max"`
		} `json:"autoScaling"`
		Management struct {
			UpgradeType string `json:"upgradeType"`
		} `json:"management"`
	} `json:"spec"`
	Status struct {
		Conditions view.Conditions `json:"conditions"`
		Replicas   int32           `json:"replicas"`
		Version    string          `json:"version"`
		NodesInfo  struct {
			Versions []struct {
				Version string `json:"ocpVersion"`
				Ready   int32  `json:"readyNodeCount"`
				Unready int32  `json:"unreadyNodeCount"`
			} `json:"nodeVersions"`
		} `json:"nodesInfo"`
	} `json:"status"`
}

// Keys implements view.View.
func (v nodePoolView) Keys() []string {
	return []string{v.Metadata.Key(), view.Of(v.Metadata.Namespace, v.Spec.Cluster)}
}
