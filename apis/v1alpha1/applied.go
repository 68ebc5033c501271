package v1alpha1

// The reasons of the condition Applied, besides AsExpected and ReadFailed.
const (
	ReasonSyncing       = "Syncing"       // False: the sync has not begun, or has not ended
	ReasonSyncFailed    = "SyncFailed"    // False: an attempt to sync this output has failed
	ReasonClusterAsleep = "ClusterAsleep" // False: the cluster has its part, and a component has had to wait for it to wake
	ReasonNoApplication = "NoApplication" // Unknown: Argo CD has no Application of the FleetCluster's name
	ReasonNotCompared   = "NotCompared"   // Unknown: Argo CD cannot read the branch
	ReasonBranchUnread  = "BranchUnread"  // Unknown: the controller has not read the branch
	// ReasonNotTracked is Unknown on a hub with no Argo CD, and for an output with no digest whose Application cannot be
	// read. Such a cluster can be settled, but is no evidence for a rollout.
	ReasonNotTracked = "NotTracked"
)

// Reflected says how far the FleetClusters' status has followed a Fleet's rendered branch.
type Reflected struct {
	// Commit is the last rendered commit that the status of all its FleetClusters has taken into account.
	Commit string `json:"commit,omitempty"`
	// AbsentCount counts the clusters of that commit that have no FleetCluster yet, and Absent lists the first of them.
	AbsentCount int32           `json:"absentCount,omitempty"`
	Absent      []AbsentCluster `json:"absent,omitempty"`
}

// AbsentCluster is a FleetCluster that is published, and is not on the hub.
type AbsentCluster struct {
	Name   string            `json:"name"`
	Labels map[string]string `json:"labels,omitempty"`
}
