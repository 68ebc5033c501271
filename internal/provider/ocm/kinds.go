// Package ocm is the provider for Open Cluster Management, with which the other providers' clusters are registered.
// A cluster that none of them made is imported: its ManagedCluster is its cluster object.
package ocm

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/baremetal"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/run/review"
)

// Group is the API group of a ManagedCluster.
const Group = "cluster.open-cluster-management.io"

const groupWork = "work.open-cluster-management.io"

// Open Cluster Management's kinds. Nothing assigns to these.
var (
	ManagedCluster        = object.Kind{Group: Group, Name: "ManagedCluster"}
	ClusterCurator        = object.Kind{Group: Group, Name: "ClusterCurator"}
	Klusterlet            = object.Kind{Group: "operator.open-cluster-management.io", Name: "Klusterlet"}
	KlusterletAddonConfig = object.Kind{Group: "agent.open-cluster-management.io", Name: "KlusterletAddonConfig"}
)

// Provider implements provider.Provider.
type Provider struct{}

// Kinds implements provider.Provider.
func (Provider) Kinds() []provider.Kind {
	return slices.Concat([]provider.Kind{
		{
			Kind: ManagedCluster, Role: provider.Vital, Imports: true, Duplicate: registeredTwice,
			Judged:   []string{"leaseDurationSeconds", "managedClusterClientConfigs", "taints"}, // Argo CD does not sync these
			Deletion: func(o object.Object) string { return "detaches the " + provider.Named(o) },
		},
		{Kind: ClusterCurator, Destroys: destroyCuration, Validate: repeatedCuration, Requests: requestedByCurator},
		{Kind: object.Kind{Group: groupWork, Name: "ManifestWork"}, Embeds: delivered, Destroys: undelivered, Owner: recipient},
		{Kind: object.Kind{Group: groupWork, Name: "ManifestWorkReplicaSet"}, Embeds: delivered, Destroys: undelivered},
	},
		provider.HarmlessKinds(Group, "ManagedClusterSet", "ManagedClusterSetBinding", "Placement", "PlacementDecision",
			"AddOnPlacementScore", "ClusterClaim", "BackupSchedule", "Restore"),
	)
}

// Effects implements provider.Provider.
func (Provider) Effects(*provider.Change) []review.Effect { return nil }

// NameOf returns the name under which a cluster is registered.
func NameOf(cluster object.Object) string {
	if name, _ := cluster.Annotation(Group + "/managedcluster-name"); name != "" && cluster.Kind() == hypershift.HostedCluster {
		return name
	}
	if name := cluster.String("spec", "clusterName"); name != "" && cluster.Kind() == baremetal.ClusterInstance {
		return name
	}
	return cluster.Name()
}

// ManagedClusterOf returns a cluster's ManagedCluster, or nil: the one of its name, or the only one in a folder with
// one cluster. clusters are the cluster objects among objects. An imported cluster has none besides itself.
func ManagedClusterOf(objects *object.Index, clusters object.Set, cluster object.Object) object.Object {
	if cluster.Kind() == ManagedCluster {
		return nil
	}
	if named := objects.Find(object.ID{Kind: ManagedCluster, Name: NameOf(cluster)}); named != nil || len(clusters) != 1 {
		return named
	}
	if all := objects.OfKind(ManagedCluster); len(all) == 1 {
		return all[0]
	}
	return nil
}

// KlusterletOf returns the Klusterlet for a ManagedCluster's name, or nil.
func KlusterletOf(objects *object.Index, name string) object.Object {
	for _, o := range objects.OfKind(Klusterlet) {
		if o.String("spec", "clusterName") == name {
			return o
		}
	}
	return nil
}
