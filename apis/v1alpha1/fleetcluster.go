package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FleetCluster says what one folder of the config repo declares. The render writes it, named like the folder's Application.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=fc,categories=slipway
// +kubebuilder:printcolumn:name="Kind",type=string,JSONPath=`.spec.clusters[0].kind`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Available",type=string,JSONPath=`.status.conditions[?(@.type=="Available")].status`
// +kubebuilder:printcolumn:name="Registered",type=string,JSONPath=`.status.conditions[?(@.type=="Registered")].status`
// +kubebuilder:printcolumn:name="Applied",type=string,JSONPath=`.status.conditions[?(@.type=="Applied")].status`
// +kubebuilder:printcolumn:name="Behind",type=boolean,JSONPath=`.status.source.behind`
// +kubebuilder:printcolumn:name="Source",type=string,JSONPath=`.status.source.applied`,priority=1
// +kubebuilder:printcolumn:name="Ring",type=string,JSONPath=`.status.source.ring`,priority=1
// +kubebuilder:printcolumn:name="Declared",type=string,JSONPath=`.spec.clusters[0].version`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type FleetCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec FleetClusterSpec `json:"spec"`
	// +optional
	Status FleetClusterStatus `json:"status,omitzero"`
}

// FleetClusterSpec holds no path, so that moving a folder changes nothing on the hub.
type FleetClusterSpec struct {
	// Digest covers the folder's whole output, so that the hub shows which one it has been given.
	Digest string `json:"digest,omitempty"`
	// Clusters are the folder's cluster objects.
	// +kubebuilder:validation:MinItems=1
	Clusters []DeclaredCluster `json:"clusters"`
	// Pools are the folder's node pools, machine pools and MachineDeployments.
	Pools []DeclaredPool `json:"pools,omitempty"`
	// Components are the folder's components, which live in the first cluster's namespace.
	Components []DeclaredComponent `json:"components,omitempty"`
	// OwnWaves is set where the user's own sync waves come after this object's. It changes whenever the folder does.
	OwnWaves string `json:"ownWaves,omitempty"`
}

// DeclaredComponent is a component at its target version.
type DeclaredComponent struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// DependsOn is as in its Component, which reaches the hub only with its sync wave.
	DependsOn []string `json:"dependsOn,omitempty"`
	// After is the last thing that it waits for, at first hand or through others. It is empty if it waits for nothing.
	After Stage `json:"after,omitempty"`
}

// Stage is a kind of dependency.
//
// +kubebuilder:validation:Enum=Components;ControlPlane;Cluster
type Stage string

// The stages, in order.
const (
	AfterComponents   Stage = "Components"
	AfterControlPlane Stage = "ControlPlane"
	AfterCluster      Stage = "Cluster"
)

// ObjectReference names an object on the hub.
type ObjectReference struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// DeclaredCluster is a ClusterDeployment, ClusterPool, HostedCluster, ClusterInstance or Cluster API Cluster.
type DeclaredCluster struct {
	ObjectReference `json:",inline"`

	// Version is the OpenShift or Kubernetes version, where the source spells it out.
	// For a Hive cluster it is the version to install, unless UpgradedBy is set.
	Version string `json:"version,omitempty"`
	// UpgradedBy is the kind and name of the object that asks a Hive cluster to run Version, such as "SyncSet upgrade".
	UpgradedBy string `json:"upgradedBy,omitempty"`
	// Image is the release that it asks for, where the source does not spell out the version.
	Image string `json:"image,omitempty"`
	// CredentialsMode is the mode that a Hive cluster's cloud credential operator is installed with:
	// Mint, Passthrough, Manual, or empty where the operator decides.
	CredentialsMode string `json:"credentialsMode,omitempty"`
	// CredentialsSource says what decided the mode: Default, InstallConfig, OverrideAnnotation, CloudCredential
	// or LegacyConfigMap. It is empty where the source does not show it.
	CredentialsSource string `json:"credentialsSource,omitempty"`
	// ManagedCluster names the cluster's registration, where the folder has one.
	ManagedCluster string `json:"managedCluster,omitempty"`
}

// DeclaredPool is a group of machines.
type DeclaredPool struct {
	ObjectReference `json:",inline"`

	// Cluster is the name of the cluster object that the pool belongs to.
	Cluster string `json:"cluster,omitempty"`
	// Version is the pool's own version, where the source spells it out.
	Version string `json:"version,omitempty"`
	// Infrastructure and Bootstrap name a MachineDeployment's templates.
	Infrastructure string `json:"infrastructure,omitempty"`
	Bootstrap      string `json:"bootstrap,omitempty"`
}

// FleetClusterList is a list of FleetClusters.
//
// +kubebuilder:object:root=true
type FleetClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FleetCluster `json:"items"`
}
