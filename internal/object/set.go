package object

import (
	"cmp"
	"maps"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
)

// Set is the objects of one folder.
type Set []Object

// Sort orders the objects by identity, so that nothing depends on how the source lists them.
func (s Set) Sort() {
	slices.SortStableFunc(s, func(a, b Object) int { return a.ID().Compare(b.ID()) })
}

// Find returns the object with an identity, or nil.
func (s Set) Find(id ID) Object {
	for _, o := range s {
		if o.Name() == id.Name && o.ID() == id {
			return o
		}
	}
	return nil
}

// Where returns the objects whose kind passes a test.
func (s Set) Where(test func(Kind) bool) Set {
	var out Set
	for _, o := range s {
		if test(o.Kind()) {
			out = append(out, o)
		}
	}
	return out
}

// OfKind returns the objects of one kind.
func (s Set) OfKind(kind Kind) Set { return s.Where(func(k Kind) bool { return k == kind }) }

// Clusters returns the cluster objects.
func (s Set) Clusters() Set { return s.Where(Kind.IsCluster) }

// Vital returns the objects whose deletion destroys machines or a cluster, or detaches one.
func (s Set) Vital() map[ID]bool {
	vital := map[ID]bool{}
	for _, o := range s.Where(Kind.isVital) {
		vital[o.ID()] = true
		if o.Kind() == CAPICluster {
			// A provider may use any group.
			vital[o.Referent("spec", "controlPlaneRef")] = true
			vital[o.Referent("spec", "infrastructureRef")] = true
		}
	}
	return vital
}

// Referent returns what a Cluster API reference at a path names, in either API version's form.
func (o Object) Referent(path ...string) ID {
	ref := o.Map(path...)
	kind := Kind{cmp.Or(ref.String("apiGroup"), GroupOf(ref.String("apiVersion"))), ref.String("kind")}
	return ID{kind, o.Namespace(), ref.String("name")}
}

// ManagedClusterName returns the name under which a cluster object is registered.
func (o Object) ManagedClusterName() string {
	if name, _ := o.Annotation(GroupOCM + "/managedcluster-name"); name != "" && o.Kind() == HostedCluster {
		return name
	}
	return o.Name()
}

// ManagedClusterOf returns a cluster's ManagedCluster: the one of its name, or the only one beside the only cluster.
func (s Set) ManagedClusterOf(cluster Object) Object {
	if named := s.Find(ID{Kind: ManagedCluster, Name: cluster.ManagedClusterName()}); named != nil {
		return named
	}
	if all := s.OfKind(ManagedCluster); len(all) == 1 && len(s.Clusters()) == 1 {
		return all[0]
	}
	return nil
}

// KlusterletOf returns the Klusterlet for a ManagedCluster's name, or nil.
func (s Set) KlusterletOf(name string) Object {
	for _, o := range s.OfKind(Klusterlet) {
		if o.String("spec", "clusterName") == name {
			return o
		}
	}
	return nil
}

// ClusterOfPool returns the cluster object that a pool names.
func (o Object) ClusterOfPool() ID {
	switch o.Kind() {
	case HiveMachinePool:
		return ID{ClusterDeployment, o.Namespace(), o.String("spec", "clusterDeploymentRef", "name")}
	case NodePool:
		return ID{HostedCluster, o.Namespace(), o.String("spec", "clusterName")}
	default:
		return ID{CAPICluster, o.Namespace(), o.String("spec", "clusterName")}
	}
}

// Owns reports whether o is the cluster object, or is known to be a part of that cluster.
func (s Set) Owns(cluster, o Object) bool {
	switch id := o.ID(); {
	case id.Kind.IsCluster():
		return id == cluster.ID()
	case id.Kind.IsPool():
		return o.ClusterOfPool() == cluster.ID()
	case id.Kind == ManagedCluster:
		return s.ManagedClusterOf(cluster).ID() == id
	default:
		return id == cluster.Referent("spec", "controlPlaneRef") || id == cluster.Referent("spec", "infrastructureRef")
	}
}

// ClusterLabels returns what a selector sees of a cluster. Its own labels win over its ManagedCluster's.
func (s Set) ClusterLabels(cluster Object) map[string]string {
	labels := s.ManagedClusterOf(cluster).Labels()
	maps.Copy(labels, cluster.Labels())
	labels[v1alpha1.LabelKind] = cluster.Kind().Name
	labels[v1alpha1.LabelName] = cluster.Name()
	return labels
}
