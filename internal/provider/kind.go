package provider

import (
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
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

	// Facts returns what an object of the folder contributes to the cross-checks of other folders.
	Facts func(f *Folder, o object.Object) []object.ID

	// Validate returns the reasons for which the hub would refuse the object, beyond its schema.
	Validate func(f *Folder, o object.Object) []finding.Finding
	// Frozen returns the edits that the hub would refuse, beyond its schema. Both objects have the same API version.
	Frozen func(old, o object.Object) []finding.Finding
	// CheckUpgrade returns the reasons for which the hub would refuse to go from one running version to another.
	CheckUpgrade func(old, o object.Object) []finding.Finding
	// Removed checks the removal of an object that other folders may use without naming it in References.
	// A change to such an object makes a review render every folder.
	Removed func(id object.ID, fleet Fleet) []finding.Finding
	// Duplicate returns the finding for an object that several folders render, if the general one does not fit.
	Duplicate func(id object.ID, folders string) finding.Finding
	// PatchesReferrer is set if the object changes whatever refers to it, which cannot be checked across folders.
	PatchesReferrer bool
	// HostsControlPlane is set for a cluster whose control plane runs on the hub.
	HostsControlPlane bool

	// SizeField is the field of the spec that counts machines or clusters, if it is not replicas.
	SizeField string
	// Deletion describes what deleting the object does, or returns "" if that simply destroys it.
	Deletion func(object.Object) string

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
