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
	ClusterInstance     = object.Kind{Group: groupSiteConfig, Name: "ClusterInstance"}
	BareMetalHost       = object.Kind{Group: groupMetal3, Name: "BareMetalHost"}
	InfraEnv            = object.Kind{Group: groupAgent, Name: "InfraEnv"}
	AgentClusterInstall = object.Kind{Group: groupInstall, Name: "AgentClusterInstall"}
)

// Provider implements provider.Provider.
type Provider struct{}

// Kinds implements provider.Provider.
func (Provider) Kinds() []provider.Kind {
	return slices.Concat([]provider.Kind{
		{Kind: ClusterInstance, Role: provider.Vital},
		{Kind: BareMetalHost, Role: provider.Vital, Owner: infraEnvOf, Needs: bmcCredentials},
		{Kind: InfraEnv, Role: provider.Vital, Owner: deploymentAt("clusterRef")},
		{Kind: AgentClusterInstall, Role: provider.Vital, Owner: deploymentAt("clusterDeploymentRef")},
	},
		provider.HarmlessKinds(groupMetal3, "HostFirmwareSettings", "HostFirmwareComponents", "HostUpdatePolicy", "FirmwareSchema",
			"BMCEventSubscription", "DataImage"),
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

// Platform implements provider.Provider.
func (Provider) Platform() (name, group string) { return "Metal3", groupMetal3 }

// IgnoredFields implements provider.Provider.
func (Provider) IgnoredFields() []provider.IgnoredFields { return nil }
