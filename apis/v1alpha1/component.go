package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// How objects form components.
const (
	// LabelComponent puts an object in the component of that name.
	LabelComponent = Group + "/component"
	// AnnotationDependsOn, on any of a component's objects, lists what it waits for, separated by commas.
	AnnotationDependsOn = Group + "/depends-on"
	// AnnotationComponentVersion is put on a component's workloads by the render, to tell the applied version from an older one.
	AnnotationComponentVersion = Group + "/component-version"

	// DependencyCluster is the folder's cluster.
	DependencyCluster = "cluster"
	// DependencyControlPlane, followed by a name, is a ControlPlaneComponent of the folder's hosted cluster.
	DependencyControlPlane = "controlplane/"
)

// ConditionDependenciesMet is all that Argo CD's health of a Component goes by.
const ConditionDependenciesMet = "DependenciesMet"

// The reasons of a Component's conditions.
const (
	ReasonAsExpected             = "AsExpected"
	ReasonWaitingForDependencies = "WaitingForDependencies"
	// ReasonDependencyStalled is for a wait that will not end by itself.
	ReasonDependencyStalled   = "DependencyStalled"
	ReasonReconciliationError = "ReconciliationError"
	ReasonRollingOut          = "RollingOut"
	ReasonReadFailed          = "ReadFailed"
)

// Component is a group of one folder's objects. The render writes it, named APPLICATION.NAME, one sync wave before them.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=slipway
// +kubebuilder:printcolumn:name="Available",type=string,JSONPath=`.status.conditions[?(@.type=="Available")].status`
// +kubebuilder:printcolumn:name="Progressing",type=string,JSONPath=`.status.conditions[?(@.type=="Progressing")].reason`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Progressing")].message`,priority=1
type Component struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ComponentSpec `json:"spec"`
	// +optional
	Status ComponentStatus `json:"status,omitzero"`
}

// ComponentName returns the name of the object for a folder's component.
func ComponentName(application, name string) string { return application + "." + name }

// ComponentSpec is what the folder declares.
type ComponentSpec struct {
	// Application names the folder's Application, and its FleetCluster if it has one.
	Application string `json:"application"`
	// Version is a hash of the objects.
	Version string            `json:"version"`
	Objects []ObjectReference `json:"objects,omitempty"`
	// DependsOn are other components of the folder, "cluster", and "controlplane/NAME".
	DependsOn []string `json:"dependsOn,omitempty"`
}

// ComponentStatus goes by the Deployments, StatefulSets, DaemonSets and Jobs among the objects.
type ComponentStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Version is the last one whose rollout has ended.
	Version string `json:"version,omitempty"`
	// Resources are the objects. A workload has a state.
	Resources []ComponentResource `json:"resources,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ComponentResource is one of a component's objects.
type ComponentResource struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// State is Complete, RollingOut, Failed, Missing or Unknown.
	State   PoolState `json:"state,omitempty"`
	Message string    `json:"message,omitempty"`
}

// ComponentList is a list of Components.
//
// +kubebuilder:object:root=true
type ComponentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Component `json:"items"`
}
