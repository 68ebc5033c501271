package view

import "strings"

// ControlPlaneNamespace returns the namespace in which HyperShift runs a hosted cluster.
func ControlPlaneNamespace(namespace, name string) string {
	return namespace + "-" + strings.ReplaceAll(name, ".", "-")
}

// Release is an OpenShift release. A spec has only its image.
type Release struct {
	Image   string `json:"image"`
	Version string `json:"version"`
}

// Versions are the release to reach, and the history, newest first.
type Versions struct {
	Desired Release `json:"desired"`
	History []struct {
		State   string `json:"state"`
		Version string `json:"version"`
	} `json:"history"`
}

// Completed returns the newest version that was rolled out, if any.
func (v Versions) Completed() string {
	for _, entry := range v.History {
		if entry.State == "Completed" {
			return entry.Version
		}
	}
	return ""
}

// Partial says that the newest version is still rolling out.
func (v Versions) Partial() bool { return len(v.History) > 0 && v.History[0].State != "Completed" }

// HostedCluster is HyperShift's.
type HostedCluster struct {
	Metadata Meta `json:"metadata"`
	Spec     struct {
		Release    Release `json:"release"`
		PullSecret Named   `json:"pullSecret"`
	} `json:"spec"`
	Status struct {
		Conditions          Conditions `json:"conditions"`
		Version             Versions   `json:"version"`
		ControlPlaneVersion Versions   `json:"controlPlaneVersion"`
	} `json:"status"`
}

// Keys implements watch.View.
func (v HostedCluster) Keys() []string {
	return []string{v.Metadata.Key(), Of(v.Metadata.Namespace, "")}
}

// HostedControlPlane is HyperShift's. Its own initialized is set unconditionally, and says nothing.
type HostedControlPlane struct {
	Metadata Meta `json:"metadata"`
}

// Keys implements watch.View.
func (v HostedControlPlane) Keys() []string { return []string{v.Metadata.Key()} }

// ControlPlaneComponent is HyperShift's, with RolloutComplete or with the older Progressing.
type ControlPlaneComponent struct {
	Metadata struct {
		Namespace string `json:"namespace"`
		Name      string `json:"name"`
	} `json:"metadata"`
	Status struct {
		Conditions Conditions `json:"conditions"`
		Version    string     `json:"version"`
		// ObservedGeneration is the HostedControlPlane's.
		ObservedGeneration int64 `json:"observedGeneration"`
	} `json:"status"`
}

// Keys implements watch.View.
func (v ControlPlaneComponent) Keys() []string {
	return []string{Key(v.Metadata.Namespace, v.Metadata.Name), Of(v.Metadata.Namespace, "")}
}

// NodePool is HyperShift's.
type NodePool struct {
	Metadata Meta `json:"metadata"`
	Spec     struct {
		Cluster     string  `json:"clusterName"`
		Release     Release `json:"release"`
		Replicas    int32   `json:"replicas"`
		AutoScaling *struct {
			Min int32 `json:"min"`
			Max int32 `json:"max"`
		} `json:"autoScaling"`
		Management struct {
			UpgradeType string `json:"upgradeType"`
		} `json:"management"`
	} `json:"spec"`
	Status struct {
		Conditions Conditions `json:"conditions"`
		Replicas   int32      `json:"replicas"`
		Version    string     `json:"version"`
		NodesInfo  struct {
			Versions []struct {
				Version string `json:"ocpVersion"`
				Ready   int32  `json:"readyNodeCount"`
				Unready int32  `json:"unreadyNodeCount"`
			} `json:"nodeVersions"`
		} `json:"nodesInfo"`
	} `json:"status"`
}

// Keys implements watch.View.
func (v NodePool) Keys() []string {
	return []string{v.Metadata.Key(), Of(v.Metadata.Namespace, v.Spec.Cluster)}
}
