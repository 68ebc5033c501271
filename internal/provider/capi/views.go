package capi

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
)

// The kinds that the controller watches. Their views read both versions. Nothing assigns to these.
var (
	watchedClusters      = view.NewKind[clusterView](Cluster, "v1beta2", "v1beta1")
	watchedControlPlanes = view.NewKind[controlPlaneView](KubeadmControlPlane, "v1beta2", "v1beta1")
	watchedMachinePools  = view.NewKind[DeploymentView](MachinePool, "v1beta2", "v1beta1")
	WatchedDeployments   = view.NewKind[DeploymentView](MachineDeployment, "v1beta2", "v1beta1")
	WatchedSets          = view.NewKind[SetView](object.Kind{Group: Group, Name: "MachineSet"}, "v1beta2", "v1beta1")
)

// metaView also keeps who has written the object, and through which API version.
type metaView struct {
	view.Meta     `json:",inline"`
	ManagedFields []struct {
		Manager    string `json:"manager"`
		APIVersion string `json:"apiVersion"`
	} `json:"managedFields"`
}

type objectView struct {
	Metadata metaView `json:"metadata"`
}

// Keys implements view.View.
func (v objectView) Keys() []string { return []string{v.Metadata.Key()} }

func (v objectView) meta() metaView     { return v.Metadata }
func (v DeploymentView) meta() metaView { return v.Metadata.metaView }
func (v SetView) meta() metaView        { return v.Metadata.metaView }

// refView is a reference to a provider's object.
type refView struct {
	APIGroup   string `json:"apiGroup"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
}

// unversioned returns the v1beta2 form.
func (r refView) unversioned() refView {
	return refView{APIGroup: cmp.Or(r.APIGroup, object.GroupOf(r.APIVersion)), Kind: r.Kind, Name: r.Name}
}

// conditionsView has a status's conditions. At v1beta1, the newer ones are beside the older, if the hub has them at all.
type conditionsView struct {
	Conditions view.Conditions `json:"conditions"`
	V1Beta2    struct {
		Conditions view.Conditions `json:"conditions"`
	} `json:"v1beta2"`
}

func (c conditionsView) all() view.Conditions { return newest(c.V1Beta2.Conditions, c.Conditions) }

// newest returns the newer conditions if there are any, with those of the older that are errors, which they cannot express.
func newest(newer, older view.Conditions) view.Conditions {
	if len(newer) == 0 {
		return older
	}
	return slices.Concat(newer, slices.DeleteFunc(slices.Clone(older), func(c view.Condition) bool { return c.Severity != "Error" }))
}

type clusterView struct {
	objectView `json:",inline"`
	Spec       struct {
		Paused       bool    `json:"paused"`
		ControlPlane refView `json:"controlPlaneRef"`
		Topology     struct {
			Version string `json:"version"`
		} `json:"topology"`
	} `json:"spec"`
	Status struct {
		conditionsView     `json:",inline"`
		ObservedGeneration int64  `json:"observedGeneration"`
		Phase              string `json:"phase"`
		FailureMessage     string `json:"failureMessage"`
		ControlPlaneReady  bool   `json:"controlPlaneReady"`
	} `json:"status"`
}

// controlPlaneView is a KubeadmControlPlane.
type controlPlaneView struct {
	objectView `json:",inline"`
	Spec       struct {
		Version string `json:"version"`
	} `json:"spec"`
	Status struct {
		conditionsView     `json:",inline"`
		ObservedGeneration int64 `json:"observedGeneration"`
		// Version is the lowest of its machines'.
		Version string `json:"version"`
	} `json:"status"`
}

// templateView has the fields of a machine template whose change replaces machines.
type templateView struct {
	Spec struct {
		Version       string `json:"version"`
		FailureDomain string `json:"failureDomain"`
		Bootstrap     struct {
			DataSecretName string  `json:"dataSecretName"`
			Config         refView `json:"configRef"`
		} `json:"bootstrap"`
		Infrastructure refView `json:"infrastructureRef"`
	} `json:"spec"`
}

// same reports whether two templates make the same machines.
func (t templateView) same(other templateView) bool {
	for _, each := range []*templateView{&t, &other} {
		each.Spec.Bootstrap.Config = each.Spec.Bootstrap.Config.unversioned()
		each.Spec.Infrastructure = each.Spec.Infrastructure.unversioned()
	}
	return t == other
}

// countersView has a pool's conditions and machine counts. Nil means not reported, which differs from zero.
type countersView struct {
	ObservedGeneration int64           `json:"observedGeneration"`
	Replicas           *int32          `json:"replicas"`
	UpToDateReplicas   *int32          `json:"upToDateReplicas"`
	UpdatedReplicas    *int32          `json:"updatedReplicas"`
	AvailableReplicas  *int32          `json:"availableReplicas"`
	Conditions         view.Conditions `json:"conditions"`
	V1Beta2            *struct {
		Conditions        view.Conditions `json:"conditions"`
		UpToDateReplicas  *int32          `json:"upToDateReplicas"`
		AvailableReplicas *int32          `json:"availableReplicas"`
	} `json:"v1beta2"`
}

func (c countersView) all() view.Conditions {
	if c.V1Beta2 != nil {
		return newest(c.V1Beta2.Conditions, c.Conditions)
	}
	return c.Conditions
}

// UpToDate prefers the v1beta2 meaning.
func (c countersView) UpToDate() *int32 {
	if c.V1Beta2 != nil {
		return c.V1Beta2.UpToDateReplicas
	}
	return cmp.Or(c.UpToDateReplicas, c.UpdatedReplicas)
}

// Available prefers the v1beta2 meaning.
func (c countersView) Available() *int32 {
	if c.V1Beta2 != nil {
		return c.V1Beta2.AvailableReplicas
	}
	return c.AvailableReplicas
}

// DeploymentView is a MachineDeployment or a MachinePool.
type DeploymentView struct {
	Metadata struct {
		metaView `json:",inline"`
		Labels   struct {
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
		Template     templateView `json:"template"`
		RolloutAfter *metav1.Time `json:"rolloutAfter"`
		Rollout      struct {
			After *metav1.Time `json:"after"`
		} `json:"rollout"`
	} `json:"spec"`
	Status countersView `json:"status"`
}

// Keys implements view.View.
func (v DeploymentView) Keys() []string {
	return []string{v.Metadata.Key(), view.Of(v.Metadata.Namespace, v.Spec.Cluster)}
}

// Deleting reports whether the object is being deleted.
func (v DeploymentView) Deleting() bool { return v.Metadata.Deleted != nil }

// SetView is a MachineSet.
type SetView struct {
	Metadata struct {
		metaView `json:",inline"`
		Owners   []struct {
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
		Replicas *int32       `json:"replicas"`
		Template templateView `json:"template"`
	} `json:"spec"`
	Status countersView `json:"status"`
}

// controller returns the name and UID of its owner, if it has one.
func (v SetView) controller() (string, types.UID) {
	for _, owner := range v.Metadata.Owners {
		if owner.Controller {
			return owner.Name, owner.UID
		}
	}
	return "", ""
}

// Keys implements view.View.
func (v SetView) Keys() []string {
	owner, _ := v.controller()
	return []string{v.Metadata.Key(), view.Of(v.Metadata.Namespace, owner)}
}
