// Package baremetal is the provider for Metal3's hosts, and for the operators that install OpenShift on them.
package baremetal

import (
	"cmp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive"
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
	NMStateConfig       = object.Kind{Group: groupAgent, Name: "NMStateConfig"}
	AgentClusterInstall = object.Kind{Group: groupInstall, Name: "AgentClusterInstall"}
)

// Provider implements provider.Provider.
type Provider struct{}

// Kinds implements provider.Provider.
func (Provider) Kinds() []provider.Kind {
	return slices.Concat([]provider.Kind{
		{
			Kind: ClusterInstance, Role: provider.Cluster, Needs: nodeCredentials, Destroys: instanceLosses, References: instanceRefs,
			Version: installVersion, Facts: imageSetFacts, Claims: instanceClaims, Validate: validateInstance, Frozen: frozenInstance,
			Judged: []string{"nodes", "clusterImageSetNameRef", "holdInstallation", "reinstall"},
		},
		{
			Kind: BareMetalHost, Role: provider.Vital, Owner: infraEnvOf, Needs: bmcCredentials, Destroys: hostLosses,
			Validate: validateHost, Frozen: frozenHost,
			Judged: append(provisioningFields(), "online", "bootMACAddress", "image", "customDeploy", "bmc", "description", "automatedCleaningMode"),
		},
		{Kind: object.Kind{Group: groupMetal3, Name: "HostClaim"}, Role: provider.Vital, Destroys: hostLosses},
		{
			Kind: object.Kind{Group: groupAgent, Name: "Agent"}, Role: provider.Vital,
			Owner: deploymentAt("clusterDeploymentName"), Destroys: unbound,
		},
		{
			Kind: InfraEnv, Role: provider.Vital, Owner: deploymentAt("clusterRef"),
			Validate: validateInfraEnv, Frozen: frozenInfraEnv, Judged: []string{"*"},
		},
		{
			Kind: AgentClusterInstall, Role: provider.Vital, Owner: deploymentAt("clusterDeploymentRef"), References: manifestRefs,
			Facts: imageSetFacts, Validate: validateInstall, Frozen: frozenInstall, Judged: []string{"*"},
		},
		{Kind: object.Kind{Group: groupInstall, Name: "ImageClusterInstall"}, Role: provider.Vital, Owner: deploymentAt("clusterDeploymentRef")},
	},
		provider.HarmlessKinds(groupMetal3, "HostFirmwareSettings", "HostFirmwareComponents", "HostUpdatePolicy", "FirmwareSchema",
			"BMCEventSubscription", "DataImage", "HardwareData", "PreprovisioningImage", "HostDeployPolicy", "HostNetworkAttachment",
			"BareMetalSwitch"),
		provider.HarmlessKinds(groupAgent, NMStateConfig.Name, "AgentClassification"),
	)
}

// Rules implements provider.Provider.
func (Provider) Rules() []provider.Rule { return nil }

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

func instanceRefs(instance object.Object) []object.Reference {
	refs := append(manifestRefs(instance), provider.RefByName(instance, object.Secret, "spec", "pullSecretRef", "name"))
	for _, id := range nodeCredentials(instance) {
		refs = append(refs, object.Reference{To: id, Path: []string{"spec", "nodes"}})
	}
	return refs
}

// manifestRefs returns the ConfigMaps whose manifests a ClusterInstance or an AgentClusterInstall adds to the install.
func manifestRefs(o object.Object) []object.Reference {
	if o.Kind() == ClusterInstance {
		return provider.RefsByName(o, object.ConfigMap, "extraManifestsRefs")
	}
	if refs := provider.RefsByName(o, object.ConfigMap, "manifestsConfigMapRefs"); len(refs) > 0 {
		return refs
	}
	return []object.Reference{provider.RefByName(o, object.ConfigMap, "spec", "manifestsConfigMapRef", "name")}
}

func imageSetOf(o object.Object) object.ID {
	return object.ID{Kind: hive.ClusterImageSet, Name: cmp.Or(o.String("spec",
		"clusterImageSetNameRef"), o.String("spec", "imageSetRef", "name"))}
}

// imageSetFacts records the use of an image set as that of the ClusterDeployment which is installed from it.
func imageSetFacts(_ *provider.Folder, o object.Object) []object.ID {
	if id := imageSetOf(o); id.Name != "" {
		return []object.ID{hive.UsedBy(id, hive.ClusterDeployment)}
	}
	return nil
}

// installVersion returns the version that a cluster is installed with. It says nothing of a running cluster.
func installVersion(objects *object.Index, instance object.Object) string {
	id := imageSetOf(instance)
	return cmp.Or(provider.ReleaseOfImage(objects.Find(id).String("spec", "releaseImage")), provider.ReleaseIn(id.Name))
}

func instanceClaims(_ *provider.Folder, instance object.Object) []provider.Claim {
	name, domain := instance.String("spec", "clusterName"), instance.String("spec", "baseDomain")
	if name == "" || domain == "" {
		return nil
	}
	return []provider.Claim{{What: "DNS name", Value: strings.ToLower(name + "." + domain), Path: []string{"spec", "clusterName"}}}
}

// held reports whether the install of a ClusterInstance or an AgentClusterInstall is held back.
func held(o object.Object) bool { return o.Get("spec", "holdInstallation") == true }

// nodesOf returns a ClusterInstance's nodes by the name with which SiteConfig matches them.
func nodesOf(instance object.Object) object.Object {
	nodes := object.Object{}
	for _, node := range instance.Maps("spec", "nodes") {
		nodes[node.String("hostName")] = map[string]any(node)
	}
	return nodes
}
