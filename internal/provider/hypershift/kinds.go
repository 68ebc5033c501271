// Package hypershift is the provider for HyperShift, which runs OpenShift control planes on the hub.
package hypershift

import (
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
			Kind: HostedCluster, Role: provider.Cluster, References: object.Object.SecretRefs, Needs: provider.SecretsUnder("platform"),
			RunningVersion: release, HostsControlPlane: true, Complete: addClusterTag, Validate: overwritten,
		},
		{Kind: NodePool, Role: provider.Pool, ClusterRef: clusterRef, RunningVersion: release},
	}, provider.HarmlessKinds(Group, "CertificateSigningRequestApproval", "ControlPlaneComponent", "HCPEtcdBackup")...)
}

// Rules implements provider.Provider.
func (Provider) Rules() []provider.Rule { return nil }

func clusterRef(pool object.Object) object.Reference {
	return provider.RefByName(pool, HostedCluster, "spec", "clusterName")
}

func release(o object.Object) ([]string, string) {
	path := []string{"spec", "release", "image"}
	return path, provider.ReleaseOfImage(o.String(path...))
}
