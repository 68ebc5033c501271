package view

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"slipway.dev/slipway/internal/object"
)

// The views of Cluster API's kinds read v1beta1 and v1beta2 alike.

// Ref is a reference to a provider's object.
type Ref struct {
	APIGroup   string `json:"apiGroup"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
}

// Unversioned returns the v1beta2 form.
func (r Ref) Unversioned() Ref {
	return Ref{APIGroup: cmp.Or(r.APIGroup, object.GroupOf(r.APIVersion)), Kind: r.Kind, Name: r.Name}
}

// Cluster is Cluster API's.
type Cluster struct {
	Metadata Meta `json:"metadata"`
	Spec     struct {
		Paused       bool `json:"paused"`
		ControlPlane Ref  `json:"controlPlaneRef"`
		Topology     struct {
			Version string `json:"version"`
		} `json:"topology"`
	} `json:"spec"`
	Status struct {
		Conditions        Conditions `json:"conditions"`
		Phase             string     `json:"phase"`
		FailureMessage    string     `json:"failureMessage"`
		ControlPlaneReady bool       `json:"controlPlaneReady"`
		V1Beta2           struct {
			Conditions Conditions `json:"conditions"`
		} `json:"v1beta2"`
	} `json:"status"`
	Written `json:",inline"`
}

// Keys implements watch.View.
func (v Cluster) Keys() []string { return []string{v.Metadata.Key()} }

// KubeadmControlPlane is Cluster API's.
type KubeadmControlPlane struct {
	Metadata Meta `json:"metadata"`
	Spec     struct {
		Version string `json:"version"`
	} `json:"spec"`
	Status struct {
		// Version is the lowest of its machines'.
		Version string `json:"version"`
	} `json:"status"`
	Written `json:",inline"`
}

// Keys implements watch.View.
func (v KubeadmControlPlane) Keys() []string { return []string{v.Metadata.Key()} }

// Template has the fields of a machine template whose change replaces machines.
type Template struct {
	Spec struct {
		Version       string `json:"version"`
		FailureDomain string `json:"failureDomain"`
		Bootstrap     struct {
			DataSecretName string `json:"dataSecretName"`
			Config         Ref    `json:"configRef"`
		} `json:"bootstrap"`
		Infrastructure Ref `json:"infrastructureRef"`
	} `json:"spec"`
}

// Same reports whether a machine of the one will do for the other.
func (t Template) Same(other Template) bool {
	for _, each := range []*Template{&t, &other} {
		each.Spec.Bootstrap.Config, each.Spec.Infrastructure = each.Spec.Bootstrap.Config.Unversioned(), each.Spec.Infrastructure.Unversioned()
	}
	return t == other
}

// Counters are a status's numbers of machines. Nil is not reported, which is not zero.
type Counters struct {
	ObservedGeneration int64  `json:"observedGeneration"`
	Replicas           *int32 `json:"replicas"`
	UpToDateReplicas   *int32 `json:"upToDateReplicas"`
	UpdatedReplicas    *int32 `json:"updatedReplicas"`
	AvailableReplicas  *int32 `json:"availableReplicas"`
	V1Beta2            *struct {
		UpToDateReplicas  *int32 `json:"upToDateReplicas"`
		AvailableReplicas *int32 `json:"availableReplicas"`
	} `json:"v1beta2"`
}

// UpToDate prefers the v1beta2 meaning.
func (c Counters) UpToDate() *int32 {
	if c.V1Beta2 != nil {
		return c.V1Beta2.UpToDateReplicas
	}
	return cmp.Or(c.UpToDateReplicas, c.UpdatedReplicas)
}

// Available prefers the v1beta2 meaning.
func (c Counters) Available() *int32 {
	if c.V1Beta2 != nil {
		return c.V1Beta2.AvailableReplicas
	}
	return c.AvailableReplicas
}

// MachineDeployment is Cluster API's, and serves for its MachinePool too.
type MachineDeployment struct {
	Metadata struct {
		Meta   `json:",inline"`
		Labels struct {
			// Topology is set where a ClusterClass made it.
			Topology *string `json:"topology.cluster.x-k8s.io/owned"`
		} `json:"labels"`
		Annotations struct {
			Paused *string `json:"cluster.x-k8s.io/paused"`
		} `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Cluster      string       `json:"clusterName"`
		Replicas     *int32       `json:"replicas"`
		Paused       bool         `json:"paused"`
		Template     Template     `json:"template"`
		RolloutAfter *metav1.Time `json:"rolloutAfter"`
		Rollout      struct {
			After *metav1.Time `json:"after"`
		} `json:"rollout"`
	} `json:"spec"`
	Status  Counters `json:"status"`
	Written `json:",inline"`
}

// Keys implements watch.View.
func (v MachineDeployment) Keys() []string {
	return []string{v.Metadata.Key(), Of(v.Metadata.Namespace, v.Spec.Cluster)}
}

// MachineSet is Cluster API's.
type MachineSet struct {
	Metadata struct {
		Meta   `json:",inline"`
		Owners []struct {
			Name       string    `json:"name"`
			UID        types.UID `json:"uid"`
			Controller bool      `json:"controller"`
		} `json:"ownerReferences"`
		// Annotations are HyperShift's, on the one set of a pool that is upgraded in place.
		Annotations struct {
			Target  string  `json:"hypershift.openshift.io/nodePoolTargetConfigVersion"`
			Current string  `json:"hypershift.openshift.io/nodePoolCurrentConfigVersion"`
			Failure *string `json:"hypershift.openshift.io/nodePoolUpgradeInProgressFalse"`
			Paused  *string `json:"cluster.x-k8s.io/paused"`
		} `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Replicas *int32   `json:"replicas"`
		Template Template `json:"template"`
	} `json:"spec"`
	Status  Counters `json:"status"`
	Written `json:",inline"`
}

// Controller returns the name and UID of its owner, if it has one.
func (v MachineSet) Controller() (string, types.UID) {
	for _, owner := range v.Metadata.Owners {
		if owner.Controller {
			return owner.Name, owner.UID
		}
	}
	return "", ""
}

// Keys implements watch.View.
func (v MachineSet) Keys() []string {
	owner, _ := v.Controller()
	return []string{v.Metadata.Key(), Of(v.Metadata.Namespace, owner)}
}
