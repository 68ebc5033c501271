package provider

import (
	"fmt"
	"slices"

	"slipway.dev/slipway/internal/object"
)

// Loss is something that a platform deletes because an object was edited.
type Loss struct {
	// Part names what is deleted in a destroy entry. It is empty for the whole object.
	Part string
	// Text describes the loss, and starts with a verb.
	Text string
	// Path is the field that causes it.
	Path     []string
	Machines int64
}

// HasMachines reports whether a kind stands for a cluster or for machines. It is for manifests that another object
// embeds, which may be applied to any cluster, and so be of kinds that no provider has.
func HasMachines(kind object.Kind) bool {
	var names []string
	switch kind.Group {
	case "machine.openshift.io", "cluster.x-k8s.io":
		names = []string{"Cluster", "Machine", "MachineSet", "MachineDeployment", "MachinePool"}
	case "hive.openshift.io", "extensions.hive.openshift.io":
		names = []string{"ClusterDeployment", "ClusterPool", "ClusterClaim", "MachinePool", "AgentClusterInstall", "ImageClusterInstall"}
	case "hypershift.openshift.io":
		names = []string{"HostedCluster", "NodePool"}
	case "metal3.io", "agent-install.openshift.io":
		names = []string{"BareMetalHost", "InfraEnv"}
	case "cluster.open-cluster-management.io":
		names = []string{"ManagedCluster"}
	case "resources.azure.com", "containerservice.azure.com":
		names = []string{"ResourceGroup", "ManagedCluster", "ManagedClustersAgentPool"}
	}
	return slices.Contains(names, kind.Name)
}

// Dropped returns a loss for each manifest of before that has machines, and that o no longer lists at path.
func Dropped(before []object.Object, o object.Object, path ...string) []Loss {
	var losses []Loss
	for _, manifest := range before {
		if HasMachines(manifest.Kind()) && object.Set(o.Maps(path...)).Find(manifest.ID()) == nil {
			text := fmt.Sprintf("destroys the %s of the %s", Named(manifest), Named(o))
			losses = append(losses, Loss{Part: manifest.Name(), Text: text, Path: path, Machines: Machines(manifest)})
		}
	}
	return losses
}
