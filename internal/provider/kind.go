package provider

import (
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
)

// Role is what the objects of a kind are to a fleet.
type Role int

// The roles. Every role but Harmless is vital: deleting the object may destroy machines or a cluster, or detach one.
// A kind that is in a provider's API group, and that the provider does not list, is Vital.
const (
	Harmless Role = iota
	Cluster       // a cluster, or a pool of clusters
	Pool          // a group of one cluster's machines
	Vital         // anything else that is vital
)

// Kind describes one kind of a platform. Any function may be nil.
type Kind struct {
	// A Name that starts with * matches every kind of the group that ends in the rest.
	object.Kind
	Role Role
	// Imports is set if an object of the kind is the cluster of a folder that has no other, unless that is a hub folder.
	Imports bool

	// ClusterRef returns the cluster that a pool belongs to.
	ClusterRef func(pool object.Object) object.Reference
	// Parts returns the vital objects that a cluster or pool names. They may be of any kind. Their controllers delete them
	// with their owner, so they are pruned last.
	Parts func(owner object.Object) []object.ID
	// Owner returns the object that a vital object says it belongs to, if it is not a pool.
	Owner func(object.Object) object.ID
	// Needs returns the credentials without which the object cannot be deleted cleanly. Each may need others in turn.
	Needs func(object.Object) []object.ID
	// Destroys returns what the platform deletes because of an edit. old is nil if the object is new,
	// and empty if it is on the hub and its content is unknown. objects are those of the folder after the edit.
	Destroys func(objects *object.Index, old, o object.Object) []Loss
	// Embeds returns the manifests in an object that are deleted with it. A harmless kind is vital if they have machines.
	Embeds func(object.Object) []object.Object
	// OutlivesCluster reports whether the object must not be deleted until its cluster is gone.
	OutlivesCluster func(objects *object.Index, o object.Object) bool
	// References returns the objects that must exist for this one to work.
	References func(object.Object) []object.Reference
	// MayBeElsewhere is set if objects of the kind may reach the hub some other way. A reference to a missing one is a
	// warning, unless the folder has one that nothing in it refers to.
	MayBeElsewhere bool
	// Generated reports whether a controller made the object, though it has no owner reference.
	Generated func(object.Object) bool

	// Facts returns what an object of the folder contributes to the cross-checks of other folders.
	Facts func(f *Folder, o object.Object) []object.ID

	// Complete adds to an atomic list what the platform's controller would add. Argo CD cannot ignore such an item:
	// it would then keep the whole list as it is on the hub, and drop later edits.
	Complete func(object.Object)
	// Validate returns the reasons for which the hub would refuse the object, beyond its schema, or overwrite it.
	Validate func(f *Folder, o object.Object) []finding.Finding
	// Frozen returns the edits that the hub would refuse, beyond its schema. Both objects have the same API version.
	Frozen func(f *Folder, old, o object.Object) []finding.Finding
	// Claims returns the values that no other object in the fleet may have.
	Claims func(f *Folder, o object.Object) []Claim
	// CheckUpgrade returns the reasons for which the hub would refuse to go from one running version to another.
	CheckUpgrade func(old, o object.Object) []finding.Finding
	// Removed checks the removal of an object that other folders may use without naming it in References.
	Removed func(id object.ID, fleet Fleet) []finding.Finding
	// Duplicate returns the finding for an object that several folders render, if the general one does not fit.
	Duplicate func(id object.ID, folders string) finding.Finding
	// PatchesReferrer is set if the object changes whatever refers to it, which cannot be checked across folders.
	PatchesReferrer bool
	// HostsControlPlane is set for a cluster whose control plane runs on the hub.
	HostsControlPlane bool

	// Judged are the dotted fields of the spec whose edits the provider's Effects describe, or that leave running machines
	// and control planes alone. A step of * matches any key or item. A review lists edits of other fields as not judged.
	Judged []string
	// SizeField is the field of the spec that counts machines or clusters, if it is not replicas.
	SizeField string
	// Deletion describes what deleting the object does, or returns "" if that simply destroys it.
	Deletion func(object.Object) string

	// RunningVersion returns the field whose change upgrades a running cluster or pool, and the version in it.
	RunningVersion func(object.Object) (path []string, version string)
	// Requests returns the release that the object asks a cluster to run or, if cluster is nil, whichever it applies to.
	Requests func(o, cluster object.Object) Request
	// Version returns the declared version, where that is not the running one.
	Version func(objects *object.Index, o object.Object) string
	// DeclareCluster and DeclarePool fill in the platform's own fields of a FleetCluster's spec.
	DeclareCluster func(objects *object.Index, o object.Object, into *v1alpha1.DeclaredCluster)
	DeclarePool    func(o object.Object, into *v1alpha1.DeclaredPool)
}

// Claim is a value that must be unique in the fleet, such as a cluster's DNS name.
type Claim struct {
	What, Value string
	// Likely is set if the value is a guess, so that a clash is only a warning.
	Likely bool
	// Path is the field that sets it.
	Path []string
}

// HarmlessKinds returns a row for each of a group's kinds whose deletion destroys nothing.
func HarmlessKinds(group string, names ...string) []Kind {
	rows := make([]Kind, len(names))
	for i, name := range names {
		rows[i].Kind = object.Kind{Group: group, Name: name}
	}
	return rows
}

// SecretsUnder returns a function that finds the Secrets to which an object's spec refers in or below any of the fields.
func SecretsUnder(fields ...string) func(object.Object) []object.ID {
	return func(o object.Object) []object.ID {
		var ids []object.ID
		for _, ref := range o.SecretRefs() {
			if slices.ContainsFunc(ref.Path, func(field string) bool { return slices.Contains(fields, field) }) {
				ids = append(ids, ref.To)
			}
		}
		return ids
	}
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

// RefsByName returns the references that a list of names in the spec makes to objects in the same namespace.
func RefsByName(from object.Object, kind object.Kind, field string) []object.Reference {
	var refs []object.Reference
	for i, item := range from.Maps("spec", field) {
		to := object.ID{Kind: kind, Namespace: from.Namespace(), Name: item.String("name")}
		refs = append(refs, object.Reference{To: to, Path: []string{"spec", field, strconv.Itoa(i), "name"}})
	}
	return refs
}
