package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// The conditions of a FleetCluster. A Component has the first two.
const (
	ConditionAvailable       = "Available"
	ConditionProgressing     = "Progressing"
	ConditionDegraded        = "Degraded"
	ConditionUpgradeable     = "Upgradeable"
	ConditionRegistered      = "Registered"
	ConditionComponentsReady = "ComponentsReady"
	// ConditionApplied means that Argo CD has applied exactly the published output.
	ConditionApplied = "Applied"
)

// Phase is one word on a cluster and its pools. Registration and components have conditions of their own.
type Phase string

// The phases.
const (
	PhaseFailed      Phase = "Failed"      // the install has failed, for good or for now
	PhaseBlocked     Phase = "Blocked"     // the install cannot start
	PhaseDegraded    Phase = "Degraded"    // something that was under way, or was working, has gone wrong
	PhaseUnreachable Phase = "Unreachable" // the hub cannot connect to it
	PhaseMissing     Phase = "Missing"     // a declared object is not on the hub
	PhaseUnknown     Phase = "Unknown"     // a read failed
	PhaseRemoving    Phase = "Removing"
	PhaseInstalling  Phase = "Installing"
	PhaseUpdating    Phase = "Updating"
	PhaseResuming    Phase = "Resuming"
	PhaseHibernating Phase = "Hibernating"
	PhaseRunning     Phase = "Running"
)

// Phases returns all phases, the worst first.
func Phases() []Phase {
	return []Phase{PhaseFailed, PhaseBlocked, PhaseDegraded, PhaseUnreachable, PhaseMissing, PhaseUnknown,
		PhaseRemoving, PhaseInstalling, PhaseUpdating, PhaseResuming, PhaseHibernating, PhaseRunning}
}

// Rank is lower for a worse phase.
func (p Phase) Rank() int { return slices.Index(Phases(), p) }

// Troubled reports whether the phase needs attention.
func (p Phase) Troubled() bool { return p.Rank() <= PhaseUnknown.Rank() }

// FleetClusterStatus says what became of the folder's objects.
type FleetClusterStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Phase is the worst of the clusters' and the pools'.
	Phase Phase `json:"phase,omitempty"`
	// Message says why the phase is other than Running, and then names every other fault.
	Message string `json:"message,omitempty"`
	// NextSteps say what a person can do about each fault, the worst fault first.
	NextSteps []NextStep `json:"nextSteps,omitempty"`
	// Actions are the next steps as sentences, with their commands in them.
	Actions []string `json:"actions,omitempty"`
	// Version is the one that the first cluster runs, where the hub knows.
	Version    string             `json:"version,omitempty"`
	Clusters   []ClusterStatus    `json:"clusters,omitempty"`
	Pools      []PoolStatus       `json:"pools,omitempty"`
	Components []ComponentSummary `json:"components,omitempty"`
	// Source relates the cluster to the rendered branch, if that is a Fleet's.
	Source *ClusterSource `json:"source,omitempty"`
	// SettledDigest is the published output's digest, once the cluster has settled on it. Later trouble leaves it set.
	SettledDigest string `json:"settledDigest,omitempty"`
	// SettledSince is when the cluster settled on the published output. It is unset while it is not settled.
	SettledSince *metav1.Time `json:"settledSince,omitempty"`
	// SyncPending says that later sync waves of the folder may be still to come. Argo CD's health check then lets them through.
	SyncPending bool `json:"syncPending,omitempty"`
	// ChangedAt is when a folder with later waves last changed.
	ChangedAt *metav1.Time `json:"changedAt,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ClusterSource says which source commit a cluster runs. A commit that leaves its output as it is does not count.
type ClusterSource struct {
	// Applied is the source commit of the last output that the hub has applied.
	Applied string `json:"applied,omitempty"`
	// Published is the source commit of its output on the rendered branch, and Digest the digest of that output.
	Published string `json:"published,omitempty"`
	Digest    string `json:"digest,omitempty"`
	// Behind is set if the source asks for a newer output than the published one.
	Behind bool `json:"behind,omitempty"`
	// Ring is its ring, if the config repo has rings.
	Ring string `json:"ring,omitempty"`
}

// NextStep is one thing to do about a fault.
type NextStep struct {
	Text string `json:"text"`
	// Command is kubectl or slipway, and then its arguments. They are not quoted, and do not select a hub.
	Command []string `json:"command,omitempty"`
	// Deletes says that the command deletes something.
	Deletes bool `json:"deletes,omitempty"`
}

// ClusterStatus is about one cluster object.
type ClusterStatus struct {
	Kind      string    `json:"kind"`
	Namespace string    `json:"namespace,omitempty"`
	Name      string    `json:"name"`
	UID       types.UID `json:"uid,omitempty"`
	Phase     Phase     `json:"phase"`
	Reason    string    `json:"reason,omitempty"`
	Message   string    `json:"message,omitempty"`
	// Version is the one that it runs. Hive knows only the one that it is heading for.
	Version string `json:"version,omitempty"`
	// Initialized says that its API server has been available.
	Initialized bool `json:"initialized,omitempty"`
	// InstallingSince is when the present stage of its install began, where slipway limits that to an hour.
	InstallingSince *metav1.Time `json:"installingSince,omitempty"`
	// Registration is NotImported, Detaching, NotAccepted, ImportFailed, Joining, Available, Unavailable, Unreachable or Unknown.
	Registration string              `json:"registration,omitempty"`
	ControlPlane *ControlPlaneStatus `json:"controlPlane,omitempty"`
	ClusterPool  *ClusterPoolStatus  `json:"clusterPool,omitempty"`
}

// ControlPlaneStatus is about a hosted cluster's ControlPlaneComponents.
type ControlPlaneStatus struct {
	Total int32 `json:"total"`
	Done  int32 `json:"done"`
	// Blocking is the one that most of the others wait for.
	Blocking string `json:"blocking,omitempty"`
	// Pending are those that are not done.
	Pending []ComponentSummary `json:"pending,omitempty"`
}

// ClusterPoolStatus is about a Hive ClusterPool.
type ClusterPoolStatus struct {
	Size int32 `json:"size"`
	// Ready are awake, and Standby installed and asleep.
	Ready   int32 `json:"ready"`
	Standby int32 `json:"standby"`
	// Free, Reserved and Broken count the inventory, if there is one. A missing entry is broken.
	Free     int32 `json:"free,omitempty"`
	Reserved int32 `json:"reserved,omitempty"`
	Broken   int32 `json:"broken,omitempty"`
}

// PoolState is how far a pool's rollout has come.
type PoolState string

// The states.
const (
	PoolComplete   PoolState = "Complete"
	PoolRollingOut PoolState = "RollingOut"
	PoolPaused     PoolState = "Paused"
	PoolFailed     PoolState = "Failed"
	PoolMissing    PoolState = "Missing"
	PoolUnknown    PoolState = "Unknown"
	// PoolWaiting is for a Hive pool whose cluster is not running.
	PoolWaiting PoolState = "Waiting"
)

// The reasons of a pool.
const (
	ReasonMachinesLost = "MachinesLost" // it was complete, and has since lost machines
	ReasonNoProgress   = "NoProgress"   // its rollout has not moved for an hour
)

// PoolStatus is about a group of machines.
type PoolStatus struct {
	Kind      string    `json:"kind"`
	Namespace string    `json:"namespace,omitempty"`
	Name      string    `json:"name"`
	Cluster   string    `json:"cluster,omitempty"`
	State     PoolState `json:"state"`
	// Reason is MachinesLost for a pool that was complete and has since lost machines, NoProgress for a rollout that
	// has not moved for an hour, and otherwise empty.
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// Cause is what the platform says that an incomplete pool waits for. Message ends with it.
	Cause string `json:"cause,omitempty"`
	// ProgressedAt is when the counts of a pool that is rolling out last changed.
	ProgressedAt *metav1.Time `json:"progressedAt,omitempty"`
	// Version is the last one at which the pool was complete, and TargetVersion the one that it is to have.
	Version       string `json:"version,omitempty"`
	TargetVersion string `json:"targetVersion,omitempty"`
	// Desired is how many machines there are to be. Updated are available and of the current template, and Old of another.
	Desired int32 `json:"desired"`
	Updated int32 `json:"updated"`
	Old     int32 `json:"old,omitempty"`
}

// ComponentSummary is a component in a few words.
type ComponentSummary struct {
	Name string `json:"name"`
	// Ready says that it is available at its target version.
	Ready   bool   `json:"ready"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// DependsOn names its dependencies. Of a control plane component, only those that it still waits for are known.
	DependsOn []string `json:"dependsOn,omitempty"`
}
