package providers

import (
	"maps"
	"path"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/baremetal"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/ocm"
)

// Clusters returns the cluster objects of a rendered folder. Its FleetCluster tells an imported cluster from an object of
// a hub folder.
func Clusters(objects object.Set) object.Set {
	return SourceClusters(objects, len(objects.OfKind(object.FleetCluster)) == 0)
}

// SourceClusters returns the cluster objects of a folder that may have no FleetCluster yet.
func SourceClusters(objects object.Set, hubFolder bool) object.Set {
	if made := objects.Where(IsCluster); len(made) > 0 || hubFolder {
		return made
	}
	return objects.Where(Imports)
}

// Vital returns the objects whose deletion may destroy machines or a cluster, or detach one.
func Vital(objects object.Set) map[object.ID]bool {
	vital := map[object.ID]bool{}
	for _, o := range objects {
		// Deleting a CRD deletes all objects of its kind, also those that are not in Git.
		if IsVital(o.Kind()) || embedsMachines(o) || o.Kind() == object.CRD && kinds[o.String("spec", "group")] != nil {
			vital[o.ID()] = true
			for _, part := range Parts(o) {
				vital[part] = true
			}
		}
	}
	return vital
}

// Needs returns the credentials without which an object cannot be deleted cleanly.
func Needs(o object.Object) []object.ID {
	if needs := Lookup(o.Kind()).Needs; needs != nil {
		return needs(o)
	}
	return nil
}

// DirectOwners returns the object that each vital object belongs to, if any. The owner may be in another folder.
func DirectOwners(objects *object.Index) map[object.ID]object.ID {
	owners, clusters := map[object.ID]object.ID{}, Clusters(objects.All)
	for _, o := range objects.All {
		if kind := Lookup(o.Kind()); kind.ClusterRef != nil {
			owners[o.ID()] = kind.ClusterRef(o).To
		} else if kind.Owner != nil {
			owners[o.ID()] = kind.Owner(o)
		}
	}
	for _, o := range objects.All {
		for _, part := range Parts(o) {
			owners[part] = o.ID()
		}
	}
	for _, cluster := range clusters {
		if managed := ocm.ManagedClusterOf(objects, clusters, cluster); managed != nil {
			owners[managed.ID()] = cluster.ID()
		}
	}
	maps.DeleteFunc(owners, func(id, owner object.ID) bool { return owner.Name == "" || IsCluster(id.Kind) })
	return owners
}

// ParseEntry returns the vital objects that an entry of destroy or release may name, since it has no API group.
func ParseEntry(entry string) []object.ID {
	name, rest, _ := strings.Cut(entry, "/")
	var ids []object.ID
	for _, kind := range KindsWhere(func(k provider.Kind) bool { return k.Name == name && k.Role != provider.Harmless }) {
		namespace, _, _ := strings.Cut(path.Dir(rest), ".")
		ids = append(ids, object.ID{Kind: kind, Namespace: namespace, Name: path.Base(rest)})
	}
	return ids
}

// Parts returns the vital objects that a cluster or pool names.
func Parts(cluster object.Object) []object.ID {
	if parts := Lookup(cluster.Kind()).Parts; parts != nil {
		return parts(cluster)
	}
	return nil
}

// ClusterOfPool returns the cluster object that a pool names, or the zero ID if the object is no pool.
func ClusterOfPool(pool object.Object) object.ID {
	if ref := Lookup(pool.Kind()).ClusterRef; ref != nil {
		return ref(pool).To
	}
	return object.ID{}
}

// References returns the objects that must exist for o to work.
func References(o object.Object) []object.Reference {
	var refs []object.Reference
	kind := Lookup(o.Kind())
	if kind.ClusterRef != nil {
		refs = append(refs, kind.ClusterRef(o))
	}
	if kind.References != nil {
		refs = append(refs, kind.References(o)...)
	}
	return refs
}

// Generated reports whether a platform's controller made an object that has no owner reference.
func Generated(o object.Object) bool {
	generated := Lookup(o.Kind()).Generated
	return generated != nil && generated(o)
}

// Owners returns the cluster object that each cluster object, or part of one, belongs to.
func Owners(objects *object.Index, clusters object.Set) map[object.ID]object.ID {
	owners := map[object.ID]object.ID{}
	for _, cluster := range clusters {
		for _, part := range Parts(cluster) {
			owners[part] = cluster.ID()
		}
		if managed := ocm.ManagedClusterOf(objects, clusters, cluster); managed != nil {
			owners[managed.ID()] = cluster.ID()
		}
		owners[cluster.ID()] = cluster.ID()
	}
	for _, pool := range objects.All.Where(IsPool) {
		if cluster := ClusterOfPool(pool); owners[cluster] == cluster {
			owners[pool.ID()] = cluster
		}
	}
	return owners
}

// ClusterLabels returns the labels that a selector sees on a cluster. Its own override its ManagedCluster's.
func ClusterLabels(objects *object.Index, clusters object.Set, cluster object.Object) map[string]string {
	labels := ocm.ManagedClusterOf(objects, clusters, cluster).Labels()
	maps.Copy(labels, cluster.Labels())
	labels[v1alpha1.LabelKind] = cluster.Kind().Name
	labels[v1alpha1.LabelName] = cluster.Name()
	return labels
}

// RunningVersion returns the field whose change upgrades a running cluster or pool, if any, and the version in it.
func RunningVersion(o object.Object) (path []string, version string) {
	if running := Lookup(o.Kind()).RunningVersion; running != nil {
		return running(o)
	}
	return nil, ""
}

// Version returns the version that a cluster or pool declares, or "" if the source does not spell it out.
func Version(objects *object.Index, o object.Object) string {
	if declared := Lookup(o.Kind()).Version; declared != nil {
		return declared(objects, o)
	}
	_, version := RunningVersion(o)
	return version
}

// Declare returns the clusters and pools of a folder as a FleetCluster lists them.
func Declare(objects *object.Index, clusters object.Set) (spec v1alpha1.FleetClusterSpec) {
	ask := askers(objects.All)
	for _, o := range clusters {
		declared := v1alpha1.DeclaredCluster{
			ObjectReference: o.Reference(), Version: Version(objects, o),
			ManagedCluster: ocm.ManagedClusterOf(objects, clusters, o).Name(),
		}
		if r := requested(ask, o); r.Release() != "" {
			declared.Version, declared.Image, declared.UpgradedBy = r.Version, r.Image, r.By.Kind.Name+" "+r.By.Name
		}
		if declare := Lookup(o.Kind()).DeclareCluster; declare != nil {
			declare(objects, o, &declared)
		}
		spec.Clusters = append(spec.Clusters, declared)
	}
	for _, o := range objects.All.Where(IsPool) {
		declared := v1alpha1.DeclaredPool{ObjectReference: o.Reference(), Cluster: ClusterOfPool(o).Name, Version: Version(objects, o)}
		if declare := Lookup(o.Kind()).DeclarePool; declare != nil {
			declare(o, &declared)
		}
		spec.Pools = append(spec.Pools, declared)
	}
	return spec
}

// Like returns old as the hub serves it at the API version of its successor, or unchanged if it cannot be converted.
func Like(old, successor object.Object) object.Object { return capi.Like(old, successor) }

// SuccessorOfPlugin returns the kind that replaces a kustomize plugin's kind, or "".
func SuccessorOfPlugin(kind string) string {
	if kind == "SiteConfig" {
		return baremetal.ClusterInstance.Name
	}
	return ""
}
