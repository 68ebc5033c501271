package object

import "strings"

// Kind is a kind with its group: Hive and Cluster API both have a MachinePool.
type Kind struct{ Group, Name string }

// API groups.
const (
	GroupHive           = "hive.openshift.io"
	GroupHyperShift     = "hypershift.openshift.io"
	GroupCAPI           = "cluster.x-k8s.io"
	GroupControlPlane   = "controlplane.cluster.x-k8s.io"
	GroupInfrastructure = "infrastructure.cluster.x-k8s.io"
	GroupOCM            = "cluster.open-cluster-management.io"
	GroupExternalSecret = "external-secrets.io"
)

// The kinds that slipway treats specially. Go has no constant structs: nothing assigns to these.
var (
	Namespace         = Kind{"", "Namespace"}
	Secret            = Kind{"", "Secret"}
	ConfigMap         = Kind{"", "ConfigMap"}
	ClusterDeployment = Kind{GroupHive, "ClusterDeployment"}
	ClusterPool       = Kind{GroupHive, "ClusterPool"}
	ClusterClaim      = Kind{GroupHive, "ClusterClaim"}
	ClusterImageSet   = Kind{GroupHive, "ClusterImageSet"}
	HiveMachinePool   = Kind{GroupHive, "MachinePool"}
	HiveCustomization = Kind{GroupHive, "ClusterDeploymentCustomization"}
	HostedCluster     = Kind{GroupHyperShift, "HostedCluster"}
	NodePool          = Kind{GroupHyperShift, "NodePool"}
	CAPICluster       = Kind{GroupCAPI, "Cluster"}
	CAPIMachinePool   = Kind{GroupCAPI, "MachinePool"}
	MachineDeployment = Kind{GroupCAPI, "MachineDeployment"}
	ManagedCluster    = Kind{GroupOCM, "ManagedCluster"}
	FleetCluster      = Kind{"slipway.dev", "FleetCluster"}
	Component         = Kind{"slipway.dev", "Component"}

	Klusterlet            = Kind{"operator.open-cluster-management.io", "Klusterlet"}
	KlusterletAddonConfig = Kind{"agent.open-cluster-management.io", "KlusterletAddonConfig"}
)

// String returns Kind.group, as kubectl takes it.
func (k Kind) String() string { return strings.TrimSuffix(k.Name+"."+k.Group, ".") }

// IsCluster reports whether objects of this kind are cluster objects.
func (k Kind) IsCluster() bool {
	return k == ClusterDeployment || k == ClusterPool || k == HostedCluster || k == CAPICluster
}

// IsPool reports whether this kind is a group of one cluster's machines.
func (k Kind) IsPool() bool {
	return k == HiveMachinePool || k == NodePool || k == CAPIMachinePool || k == MachineDeployment
}

// Workloads returns the kinds whose rollout a component's status goes by.
func Workloads() []Kind {
	return []Kind{{"apps", "Deployment"}, {"apps", "StatefulSet"}, {"apps", "DaemonSet"}, {"batch", "Job"}}
}

// isVital reports whether deleting any object of this kind takes machines or a cluster with it.
func (k Kind) isVital() bool {
	switch k.Group {
	case GroupControlPlane:
		return strings.HasSuffix(k.Name, "ControlPlane")
	case GroupInfrastructure:
		return strings.HasSuffix(k.Name, "Cluster") || strings.HasSuffix(k.Name, "ControlPlane") || strings.HasSuffix(k.Name, "MachinePool")
	default:
		return k.IsCluster() || k.IsPool() || k == ClusterClaim || k == ManagedCluster
	}
}

// ClusterScoped reports whether this kind is known to have no namespace.
func (k Kind) ClusterScoped() bool {
	switch k.Group {
	case "":
		return oneOf(k.Name, "Namespace Node PersistentVolume ComponentStatus")
	case "admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "flowcontrol.apiserver.k8s.io",
		"node.k8s.io", "operator.open-cluster-management.io", "machineconfiguration.openshift.io", "console.openshift.io",
		"user.openshift.io", "multicluster.openshift.io":
		return true
	case "operator.openshift.io":
		return k.Name != "IngressController"
	case "config.openshift.io":
		return k.Name != "ImagePolicy"
	case "storage.k8s.io":
		return k.Name != "CSIStorageCapacity"
	case "rbac.authorization.k8s.io", GroupExternalSecret, "cert-manager.io":
		return strings.HasPrefix(k.Name, "Cluster")
	case "networking.k8s.io":
		return oneOf(k.Name, "IngressClass IPAddress ServiceCIDR")
	case "scheduling.k8s.io", "certificates.k8s.io", "resource.k8s.io", "snapshot.storage.k8s.io", "gateway.networking.k8s.io":
		return strings.HasSuffix(k.Name, "Class") || oneOf(k.Name, "CertificateSigningRequest ClusterTrustBundle ResourceSlice")
	case "security.openshift.io", "quota.openshift.io", "project.openshift.io":
		return oneOf(k.Name, "SecurityContextConstraints ClusterResourceQuota Project")
	case GroupHive:
		return oneOf(k.Name, "ClusterImageSet HiveConfig SelectorSyncSet SelectorSyncIdentityProvider")
	case GroupOCM, "addon.open-cluster-management.io":
		return oneOf(k.Name, "ManagedCluster ManagedClusterSet ClusterClaim ClusterManagementAddOn AddOnTemplate")
	case GroupInfrastructure:
		return oneOf(k.Name, "AWSClusterControllerIdentity AWSClusterRoleIdentity AWSClusterStaticIdentity VSphereClusterIdentity "+
			"VSphereDeploymentZone VSphereFailureDomain OpenStackClusterIdentity")
	default:
		return k == FleetCluster || k == Kind{"runtime.cluster.x-k8s.io", "ExtensionConfig"}
	}
}

func oneOf(name, names string) bool {
	for candidate := range strings.FieldsSeq(names) {
		if candidate == name {
			return true
		}
	}
	return false
}
