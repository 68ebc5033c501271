// Package scope lists the kinds that have no namespace. It is apart from the providers because an object's identity,
// on which they all build, depends on it.
package scope

import (
	"slices"
	"strings"
)

// ClusterScoped reports whether a kind is known to have no namespace.
func ClusterScoped(group, kind string) bool {
	oneOf := func(kinds ...string) bool { return slices.Contains(kinds, kind) }
	switch group {
	case "":
		return oneOf("Namespace", "Node", "PersistentVolume", "ComponentStatus")
	case "admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "flowcontrol.apiserver.k8s.io",
		"node.k8s.io", "operator.open-cluster-management.io", "machineconfiguration.openshift.io", "console.openshift.io",
		"user.openshift.io", "multicluster.openshift.io":
		return true
	case "operator.openshift.io":
		return kind != "IngressController"
	case "config.openshift.io":
		return kind != "ImagePolicy"
	case "storage.k8s.io":
		return kind != "CSIStorageCapacity"
	case "rbac.authorization.k8s.io", "external-secrets.io", "cert-manager.io":
		return strings.HasPrefix(kind, "Cluster")
	case "networking.k8s.io":
		return oneOf("IngressClass", "IPAddress", "ServiceCIDR")
	case "scheduling.k8s.io", "certificates.k8s.io", "resource.k8s.io", "snapshot.storage.k8s.io", "gateway.networking.k8s.io":
		return strings.HasSuffix(kind, "Class") || oneOf("CertificateSigningRequest", "ClusterTrustBundle", "ResourceSlice")
	case "security.openshift.io", "quota.openshift.io", "project.openshift.io":
		return oneOf("SecurityContextConstraints", "ClusterResourceQuota", "Project")
	case "hive.openshift.io":
		return oneOf("ClusterImageSet", "HiveConfig", "SelectorSyncSet", "SelectorSyncIdentityProvider")
	case "cluster.open-cluster-management.io", "addon.open-cluster-management.io":
		return oneOf("ManagedCluster", "ManagedClusterSet", "ClusterClaim", "ClusterManagementAddOn", "AddOnTemplate")
	case "infrastructure.cluster.x-k8s.io":
		return oneOf("AWSClusterControllerIdentity", "AWSClusterRoleIdentity", "AWSClusterStaticIdentity",
			"VSphereClusterIdentity", "VSphereDeploymentZone", "VSphereFailureDomain", "OpenStackClusterIdentity")
	case "agent-install.openshift.io", "metal3.io":
		return oneOf("AgentServiceConfig", "Provisioning")
	case "runtime.cluster.x-k8s.io":
		return kind == "ExtensionConfig"
	default:
		return group == "slipway.dev" && kind == "FleetCluster"
	}
}

// Namespaced reports whether a kind is known to need a namespace. A kind of unknown scope is neither this nor ClusterScoped.
func Namespaced(group, kind string) bool {
	oneOf := func(kinds ...string) bool { return slices.Contains(kinds, kind) }
	switch group {
	case "", "apps", "autoscaling", "batch", "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io", "networking.k8s.io",
		"rbac.authorization.k8s.io", "storage.k8s.io", "external-secrets.io", "cert-manager.io", "bitnami.com", "route.openshift.io",
		"hypershift.openshift.io", "cluster.x-k8s.io", "addons.cluster.x-k8s.io", "bootstrap.cluster.x-k8s.io",
		"controlplane.cluster.x-k8s.io", "addon.open-cluster-management.io", "agent.open-cluster-management.io":
		return !ClusterScoped(group, kind)
	case "policy":
		return kind == "PodDisruptionBudget"
	case "argoproj.io":
		return oneOf("Application", "ApplicationSet", "AppProject")
	case "operators.coreos.com":
		return oneOf("Subscription", "OperatorGroup", "CatalogSource")
	case "hive.openshift.io":
		return oneOf("SyncSet", "SyncIdentityProvider", "DNSZone")
	case "infrastructure.cluster.x-k8s.io":
		return slices.ContainsFunc([]string{"Cluster", "ControlPlane", "Machine", "MachinePool", "Template"},
			func(suffix string) bool { return strings.HasSuffix(kind, suffix) })
	default:
		return false
	}
}
