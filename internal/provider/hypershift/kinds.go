// Package hypershift is the provider for HyperShift, which runs OpenShift control planes on the hub.
package hypershift

import (
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
)

// Group is HyperShift's API group.
const Group = "hypershift.openshift.io"

// HyperShift's kinds. Nothing assigns to these.
var (
	HostedCluster = object.Kind{Group: Group, Name: "HostedCluster"}
	NodePool      = object.Kind{Group: Group, Name: "NodePool"}
)

// Provider implements provider.Provider.
type Provider struct{}

// Kinds implements provider.Provider.
func (Provider) Kinds() []provider.Kind {
	return append([]provider.Kind{
		{
			Kind: HostedCluster, Role: provider.Cluster, References: clusterRefs, Needs: provider.SecretsUnder("platform"),
			RunningVersion: release, HostsControlPlane: true, Complete: addClusterTag,
			Validate: validateCluster, CheckUpgrade: checkUpgrade, Claims: claims,
			Judged: append(nodeFields(), "controlPlaneRelease", "sshKey", "channel", "updateService", "platform.aws.resourceTags"),
		},
		{
			Kind: NodePool, Role: provider.Pool, ClusterRef: clusterRef, RunningVersion: release, References: poolRefs, Validate: validatePool,
			Judged: []string{
				"config", "tuningConfig", "osImageStream", "platform", "nodeLabels", "taints",
				"nodeDrainTimeout", "nodeVolumeDetachTimeout", "management.replace.rollingUpdate", "management.inPlace",
			},
		},
	}, provider.HarmlessKinds(Group, "CertificateSigningRequestApproval", "ControlPlaneComponent", "HCPEtcdBackup")...)
}

// Rules implements provider.Provider.
func (Provider) Rules() []provider.Rule { return nil }

func clusterRef(pool object.Object) object.Reference {
	return provider.RefByName(pool, HostedCluster, "spec", "clusterName")
}

func clusterRefs(cluster object.Object) []object.Reference {
	return append(cluster.SecretRefs(), trustBundles(cluster)...)
}

func trustBundles(cluster object.Object) []object.Reference {
	return []object.Reference{
		provider.RefByName(cluster, object.ConfigMap, "spec", "additionalTrustBundle", "name"),
		provider.RefByName(cluster, object.ConfigMap, "spec", "configuration", "proxy", "trustedCA", "name"),
	}
}

func sshKey(cluster object.Object) object.Reference {
	return provider.RefByName(cluster, object.Secret, "spec", "sshKey", "name")
}

func poolRefs(pool object.Object) []object.Reference {
	return append(provider.RefsByName(pool, object.ConfigMap, "config"), provider.RefsByName(pool, object.ConfigMap, "tuningConfig")...)
}

func platformOf(o object.Object) string { return o.String("spec", "platform", "type") }

// annotation returns the path of one of HyperShift's annotations.
func annotation(name string) []string { return []string{"metadata", "annotations", Group + "/" + name} }

// claims returns a cluster's identities, and the DNS names at which it is reached.
func claims(_ *provider.Folder, cluster object.Object) []provider.Claim {
	var all []provider.Claim
	add := func(what, value string, path ...string) {
		if value != "" {
			all = append(all, provider.Claim{What: what, Value: strings.ToLower(value), Path: path})
		}
	}
	add("infraID", cluster.String("spec", "infraID"), "spec", "infraID")
	add("clusterID", cluster.String("spec", "clusterID"), "spec", "clusterID")
	if domain := cluster.String("spec", "dns", "baseDomain"); domain != "" {
		prefix, isSet := cluster.Get("spec", "dns", "baseDomainPrefix").(string)
		if !isSet {
			prefix = cluster.Name()
		}
		add("DNS name", strings.Trim(prefix+"."+domain, "."), "spec", "dns", "baseDomain")
	}
	add("DNS name", cluster.String("spec", "kubeAPIServerDNSName"), "spec", "kubeAPIServerDNSName")
	for _, s := range servicesOf(cluster) {
		add("DNS name", s.hostname, s.path...)
	}
	return all
}
