package ocm

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/baremetal"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
)

// The labels and annotations that the hub reads on a ManagedCluster.
const (
	LabelClusterSet     = Group + "/clusterset"
	DeployMode          = "import.open-cluster-management.io/klusterlet-deploy-mode"
	HostingCluster      = "import.open-cluster-management.io/hosting-cluster-name"
	KlusterletNamespace = "import.open-cluster-management.io/klusterlet-namespace"
	DisableAutoImport   = "import.open-cluster-management.io/disable-auto-import"
	ImmediateImport     = "import.open-cluster-management.io/immediate-import"
	CreatedVia          = "open-cluster-management/created-via"
)

// HostedPrefix starts the name of a hosted Klusterlet, which is also its namespace on the hub.
const HostedPrefix = "klusterlet-"

// Addons are those that a KlusterletAddonConfig can switch on.
func Addons() []string {
	return []string{"applicationManager", "certPolicyController", "iamPolicyController", "policyController", "searchCollector"}
}

// Register returns the objects that register one of a folder's clusters. They hold nothing that the hub writes:
// no taints, client configs or status, and not the cluster's namespace.
func Register(r *v1alpha1.Registration, written *object.Index, clusters object.Set, cluster object.Object) object.Set {
	if cluster.Kind() == hive.ClusterPool {
		return nil // its clusters have no names yet
	}
	if cluster.Kind() == baremetal.ClusterInstance {
		return nil // SiteConfig makes them
	}
	if cluster.Kind() == ManagedCluster {
		return nil // it is registered as its folder says
	}
	name := cmp.Or(ManagedClusterOf(written, clusters, cluster).Name(), NameOf(cluster))
	objects := object.Set{managedCluster(r, cluster, name)}
	if len(r.Addons) > 0 {
		config := object.New(object.ID{Kind: KlusterletAddonConfig, Namespace: name, Name: name}, "v1")
		config["spec"] = map[string]any{"clusterName": name, "clusterNamespace": name}
		for _, addon := range Addons() {
			config.Set(slices.Contains(r.Addons, addon), "spec", addon, "enabled")
		}
		objects = append(objects, config)
	}
	if r.Import == v1alpha1.ImportHosted && KlusterletOf(written, name) == nil {
		klusterlet := object.New(object.ID{Kind: Klusterlet, Name: HostedPrefix + name}, "v1")
		klusterlet["spec"] = map[string]any{
			"clusterName": name, "namespace": "open-cluster-management-agent", "deployOption": map[string]any{"mode": "Hosted"},
		}
		objects = append(objects, klusterlet, object.New(object.ID{Kind: object.Namespace, Name: HostedPrefix + name}, "v1"))
	}
	return objects
}

func managedCluster(r *v1alpha1.Registration, cluster object.Object, name string) object.Object {
	labels := map[string]string{"name": name}
	if r.Import != v1alpha1.ImportHosted {
		labels["cloud"], labels["vendor"] = "auto-detect", "auto-detect" // which asks MCE to fill them in
	}
	if r.SyncLabels {
		own := cluster.Labels()
		maps.DeleteFunc(own, func(key, _ string) bool {
			return key == "app.kubernetes.io/instance" || strings.HasPrefix(key, v1alpha1.Group+"/")
		})
		maps.Copy(labels, own)
	}
	if r.ClusterSet != "" {
		labels[LabelClusterSet] = r.ClusterSet
	}
	o := object.New(object.ID{Kind: ManagedCluster, Name: name}, "v1")
	o.Set(true, "spec", "hubAcceptsClient")
	for key, value := range labels {
		o.Set(value, "metadata", "labels", key)
	}
	if cluster.Kind() == hypershift.HostedCluster {
		// The HyperShift addon sets these only on a ManagedCluster that it creates itself.
		o.Set(map[string]any{
			DeployMode: "Hosted", HostingCluster: cmp.Or(r.HostingCluster, "local-cluster"), CreatedVia: "hypershift",
		}, "metadata", "annotations")
	}
	return o
}
