// Package v1alpha1 holds the kinds of the group slipway.dev: the files of a config repo, and the resources on the hub.
//
// +kubebuilder:object:generate=true
// +groupName=slipway.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The group and version of every kind here.
const (
	Group      = "slipway.dev"
	Version    = "v1alpha1"
	APIVersion = Group + "/" + Version
)

// Labels that selectors see on every cluster, and that its FleetCluster and Application carry.
const (
	// LabelKind is the kind of the cluster object.
	LabelKind = Group + "/kind"
	// LabelName is the name of the cluster object.
	LabelName = Group + "/name"
)

// AddToScheme registers the kinds that live on the hub.
func AddToScheme(s *runtime.Scheme) error {
	gv := schema.GroupVersion{Group: Group, Version: Version}
	s.AddKnownTypes(gv, &Fleet{}, &FleetList{}, &FleetCluster{}, &FleetClusterList{},
		&Component{}, &ComponentList{}, &Migration{}, &MigrationList{})
	metav1.AddToGroupVersion(s, gv)
	return nil
}
