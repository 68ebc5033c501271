// Package baremetal is the provider for Metal3's hosts, and for the operators that install OpenShift on them.
package baremetal

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/run/review"
)

// The API groups of Metal3, the SiteConfig operator and the assisted installer.
const (
	groupMetal3     = "metal3.io"
	groupSiteConfig = "siteconfig.open-cluster-management.io"
	groupAgent      = "agent-install.openshift.io"
	groupInstall    = "extensions." + hive.Group
)

// The platform's kinds. Nothing assigns to these.
var (
	ClusterInstance = object.Kind{Group: groupSiteConfig, Name: "ClusterInstance"}
	BareMetalHost   = object.Kind{Group: groupMetal3, Name: "BareMetalHost"}
	InfraEnv        = object.Kind{Group: groupAgent, Name: "InfraEnv"}
)

// Provider implements provider.Provider.
type Provider struct{}

// Kinds implements provider.Provider.
func (Provider) Kinds() []provider.Kind {
	return slices.Concat([]provider.Kind{
		{Kind: ClusterInstance, Role: provider.Vital, Needs: nodeCredentials, Destroys: instanceLosses},
		{Kind: BareMetalHost, Role: provider.Vital, Owner: infraEnvOf, Needs: bmcCredentials, Destroys: hostLosses},
		{Kind: object.Kind{Group: groupMetal3, Name: "HostClaim"}, Role: provider.Vital, Destroys: hostLosses},
		{
			Kind: object.Kind{Group: groupAgent, Name: "Agent"}, Role: provider.Vital,
			Owner: deploymentAt("clusterDeploymentName"), Destroys: unbound,
		},
		{Kind: InfraEnv, Role: provider.Vital, Owner: deploymentAt("clusterRef")},
		{Kind: object.Kind{Group: groupInstall, Name: "AgentClusterInstall"}, Role: provider.Vital, Owner: deploymentAt("clusterDeploymentRef")},
		{Kind: object.Kind{Group: groupInstall, Name: "ImageClusterInstall"}, Role: provider.Vital, Owner: deploymentAt("clusterDeploymentRef")},
	},
		provider.HarmlessKinds(groupMetal3, "HostFirmwareSettings", "HostFirmwareComponents", "HostUpdatePolicy", "FirmwareSchema",
			"BMCEventSubscription", "DataImage", "HardwareData", "PreprovisioningImage", "HostDeployPolicy", "HostNetworkAttachment",
			"BareMetalSwitch"),
		provider.HarmlessKinds(groupAgent, "NMStateConfig", "AgentClassification"),
	)
}

// Rules implements provider.Provider.
func (Provider) Rules() []provider.Rule { return nil }

// Effects implements provider.Provider.
func (Provider) Effects(*provider.Change) []review.Effect { return nil }

// Health implements provider.Provider. An agent-based cluster reports through its ClusterDeployment.
func (Provider) Health() provider.Health { return provider.Health{} }

func infraEnvOf(host object.Object) object.ID {
	return provider.RefByName(host, InfraEnv, "metadata", "labels", "infraenvs."+groupAgent).To
}

func deploymentAt(field string) func(object.Object) object.ID {
	return func(o object.Object) object.ID {
		id := provider.RefByName(o, hive.ClusterDeployment, "spec", field, "name").To
		id.Namespace = cmp.Or(o.String("spec", field, "namespace"), id.Namespace)
		return id
	}
}

func bmcCredentials(host object.Object) []object.ID {
	if id := provider.RefByName(host, object.Secret, "spec", "bmc", "credentialsName").To; id.Name != "" {
		return []object.ID{id}
	}
	return nil
}

// nodeCredentials returns the Secrets of the hosts that SiteConfig makes for a cluster.
func nodeCredentials(instance object.Object) []object.ID {
	var ids []object.ID
	for _, node := range instance.Maps("spec", "nodes") {
		namespace := cmp.Or(node.String("hostRef", "namespace"), instance.String("spec", "clusterName"), instance.Namespace())
		id := object.ID{Kind: object.Secret, Namespace: namespace, Name: node.String("bmcCredentialsName", "name")}
		if id.Name != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Platform implements provider.Provider.
func (Provider) Platform() (name, group string) { return "Metal3", groupMetal3 }

// IgnoredFields implements provider.Provider.
func (Provider) IgnoredFields() []provider.IgnoredFields { return nil }
