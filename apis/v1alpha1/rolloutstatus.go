package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ConditionRolloutStopped is true on a Fleet with rings while failed clusters keep a change from going on.
const ConditionRolloutStopped = "RolloutStopped"

// AnnotationPromote asks for the promotion of a ring of a Fleet. `slipway rollout promote` sets it.
const AnnotationPromote = Group + "/promote"

// RolloutPhase is one word on a rollout.
type RolloutPhase string

// The phases of a rollout.
const (
	RolloutComplete    RolloutPhase = "Complete"    // no cluster is behind or changing
	RolloutProgressing RolloutPhase = "Progressing" // it goes on by itself, or with an approval
	RolloutStopped     RolloutPhase = "Stopped"     // clusters have failed
)

// RolloutStatus says how far the published source has come.
type RolloutStatus struct {
	Phase RolloutPhase `json:"phase"`
	// Serial identifies the output that waits. An approval covers no output of a later serial.
	Serial int64        `json:"serial,omitempty"`
	Rings  []RingStatus `json:"rings,omitempty"`
}

// RingStatus counts a ring's clusters, each under one heading, and says what the ring waits for.
type RingStatus struct {
	Name  string `json:"name"`
	Total int32  `json:"total"`
	// MaxConcurrent is how many of them change at one time, if the ring limits that.
	MaxConcurrent int32 `json:"maxConcurrent,omitempty"`
	// Window is the ring's, if it has one.
	Window *Window `json:"window,omitempty"`
	// Behind wait for their new output.
	Behind int32 `json:"behind,omitempty"`
	// Changing have their new output, and are not known to have settled.
	Changing int32 `json:"changing,omitempty"`
	// Soaking have settled, for less than the ring's soak.
	Soaking int32 `json:"soaking,omitempty"`
	// Failed have their new output and are unhealthy, or fail their checks.
	Failed int32 `json:"failed,omitempty"`
	// PassedOver sleep or are held.
	PassedOver int32 `json:"passedOver,omitempty"`
	// UpToDate are the rest.
	UpToDate int32 `json:"upToDate,omitempty"`
	// FailedClusters are the folders of the first failed clusters.
	FailedClusters []string `json:"failedClusters,omitempty"`
	// Stopped is set if the ring's failed clusters stop the rollout.
	Stopped bool `json:"stopped,omitempty"`
	// Approval is set if some of its clusters need an approval, whatever else they wait for.
	Approval bool `json:"approval,omitempty"`
	// Waiting is what its next cluster waits for, if one waits.
	Waiting *Wait `json:"waiting,omitempty"`
}

// Wait is why a cluster keeps its output.
type Wait struct {
	Reason  WaitReason `json:"reason"`
	Message string     `json:"message"`
	// Until is when the soak ends or the window opens.
	Until *metav1.Time `json:"until,omitempty"`
}

// WaitReason is the kind of a Wait.
type WaitReason string

// The reasons to wait.
const (
	WaitFailed        WaitReason = "ClustersFailed" // too many clusters have failed
	WaitChecksFailed  WaitReason = "ChecksFailed"   // a cluster of an earlier ring, or the configuration, fails its checks
	WaitStatusUnknown WaitReason = "StatusUnknown"  // the status of a cluster cannot be read
	WaitEarlierRing   WaitReason = "EarlierRing"    // clusters of an earlier ring have not settled
	WaitSoak          WaitReason = "Soak"
	WaitMaxConcurrent WaitReason = "MaxConcurrent"
	WaitApproval      WaitReason = "Approval"
	WaitWindow        WaitReason = "Window"
)
