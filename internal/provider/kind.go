package provider

import (
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
)

// Role is what the objects of a kind are to a fleet.
type Role int

// The roles. Every role but None is vital: deleting the object destroys machines or a cluster, or detaches one.
const (
	None    Role = iota
	Cluster      // a cluster, or a pool of clusters
	Pool         // a group of one cluster's machines
	Vital        // anything else that is vital
)

// Kind describes one kind of a platform. Any function may be nil.
type Kind struct {
	// A Name that starts with * matches every kind of the group that ends in the rest.
	object.Kind
	Role Role

	// ClusterRef returns the cluster that a pool belongs to.
	ClusterRef func(pool object.Object) object.Reference
	// Parts returns the vital objects that a cluster names. They may be of any kind.
	Parts func(cluster object.Object) []object.ID
	// References returns the objects that must exist for this one to work.
	References func(object.Object) []object.Reference
	// Generated reports whether a controller made the object, though it has no owner reference.
	Generated func(object.Object) bool

	// RunningVersion returns the field whose change upgrades a running cluster or pool, and the version in it.
	RunningVersion func(object.Object) (path []string, version string)
	// Version returns the declared version, where that is not the running one.
	Version func(objects object.Set, o object.Object) string
	// DeclareCluster and DeclarePool fill in the platform's own fields of a FleetCluster's spec.
	DeclareCluster func(objects object.Set, o object.Object, into *v1alpha1.DeclaredCluster)
	DeclarePool    func(o object.Object, into *v1alpha1.DeclaredPool)
}

// Matches reports whether the row describes a kind.
func (k *Kind) Matches(kind object.Kind) bool {
	if k.Group != kind.Group {
		return false
	}
	suffix, isPattern := strings.CutPrefix(k.Name, "*")
	return k.Name == kind.Name || isPattern && strings.HasSuffix(kind.Name, suffix)
}

// RefByName returns the reference that the name at path makes to an object in the same namespace.
func RefByName(from object.Object, kind object.Kind, path ...string) object.Reference {
	return object.Reference{To: object.ID{Kind: kind, Namespace: from.Namespace(), Name: from.String(path...)}, Path: path}
}
