package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ConditionUsesV1beta1 says whether a FleetCluster declares Cluster API's v1beta1, or has an object that is written through it.
const ConditionUsesV1beta1 = "UsesV1beta1"

// Migration takes a Fleet's Cluster API objects from v1beta1 to v1beta2, in Git and on the hub. It lives beside its Fleet.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=slipway
// +kubebuilder:printcolumn:name="Fleet",type=string,JSONPath=`.spec.fleet`
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name="Step",type=string,JSONPath=`.status.step`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type Migration struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec MigrationSpec `json:"spec"`
	// +optional
	Status MigrationStatus `json:"status,omitzero"`
}

// MigrationSpec says what to migrate. A change to anything but Suspend starts again from the first step.
type MigrationSpec struct {
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Fleet string `json:"fleet"`
	// Clusters names FleetClusters. Empty is all of the Fleet's, and only then is storage migrated.
	// +kubebuilder:validation:MaxItems=500
	// +kubebuilder:validation:items:MinLength=1
	Clusters []string `json:"clusters,omitempty"`
	// +kubebuilder:default=Plan
	Mode MigrationMode `json:"mode,omitempty"`
	// Contract fills in the v1beta2 initialization fields that hosted clusters' objects lack.
	Contract bool `json:"contract,omitempty"`
	// Suspend stops the step that is under way. Clearing it resumes with that step.
	Suspend bool `json:"suspend,omitempty"`
}

// MigrationMode is Plan, which writes nothing, or Apply.
//
// +kubebuilder:validation:Enum=Plan;Apply
type MigrationMode string

// The modes.
const (
	MigrationPlan  MigrationMode = "Plan"
	MigrationApply MigrationMode = "Apply"
)

// MigrationStep is a step, and the type of its condition.
type MigrationStep string

// The steps.
const (
	StepInventory MigrationStep = "Inventory"
	StepVerify    MigrationStep = "Verify"
	StepPropose   MigrationStep = "Propose"
	StepWait      MigrationStep = "Wait"
	StepStorage   MigrationStep = "Storage"
	StepContract  MigrationStep = "Contract"
)

// MigrationSteps returns the steps in order.
func MigrationSteps() []MigrationStep {
	return []MigrationStep{StepInventory, StepVerify, StepPropose, StepWait, StepStorage, StepContract}
}

// The reasons of a step's condition, in addition to the results of a failed run.
const (
	ReasonDone = "Done"
	// ReasonPlanned is for a step that would have written something.
	ReasonPlanned = "Planned"
	ReasonSkipped = "Skipped"
	// ReasonWaiting is for a step that others have to finish.
	ReasonWaiting = "Waiting"
)

// MigrationStatus holds all that the controller remembers.
type MigrationStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, and one for each step, which is true once the step is behind.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Step is the first that is not behind.
	Step MigrationStep `json:"step,omitempty"`
	// Inputs is a hash of the settings, and of the request, that the conditions are about.
	Inputs string `json:"inputs,omitempty"`
	// Run is the last run of that step. Its revision is the Fleet's when it started.
	Run *Run `json:"run,omitempty"`
	// Sequence counts the runs. Their names follow from it, so that none can be started twice.
	Sequence int64 `json:"sequence,omitempty"`
}

// MigrationList is a list of Migrations.
//
// +kubebuilder:object:root=true
type MigrationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Migration `json:"items"`
}
