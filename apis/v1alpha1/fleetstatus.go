package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// FleetStatus holds all that the controller remembers, so that it depends on no old PipelineRun.
type FleetStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// LastAttemptedRevision is the source commit of the last run.
	LastAttemptedRevision string `json:"lastAttemptedRevision,omitempty"`
	// LastPublishedRevision is the source commit that the rendered branch was last made from.
	LastPublishedRevision string `json:"lastPublishedRevision,omitempty"`
	// RenderedCommit is the rendered branch's commit, as last seen.
	RenderedCommit string `json:"renderedCommit,omitempty"`
	// Reflected says how far the FleetClusters' status has followed the rendered branch.
	Reflected *Reflected `json:"reflected,omitempty"`
	// Counts are those of the last run that reached its report.
	Counts *RunCounts `json:"counts,omitempty"`
	// LeftBehind are the first of the folders that keep their last output because of an error. counts.failed counts all.
	LeftBehind []string `json:"leftBehind,omitempty"`
	// Clusters sums up the Fleet's FleetClusters.
	Clusters *ClusterCounts `json:"clusters,omitempty"`
	// Rollout is set if the config repo has rings.
	Rollout *RolloutStatus `json:"rollout,omitempty"`
	// RolloutReported is what the forge was last told of a rollout.
	// +optional
	RolloutReported CommitStatus `json:"rolloutReported,omitzero"`
	// Run is the last run.
	Run *FleetRun `json:"run,omitempty"`
	// Previews are those of the open pull requests.
	// +listType=map
	// +listMapKey=pullRequest
	Previews []Preview `json:"previews,omitempty"`
}

// CommitStatus is the status of a source commit on the forge.
type CommitStatus struct {
	Revision    string `json:"revision"`
	State       string `json:"state"`
	Description string `json:"description"`
}

// ClusterCounts are numbers of FleetClusters.
type ClusterCounts struct {
	Total int32 `json:"total"`
	// Troubled are those in a phase that calls for a look.
	Troubled int32 `json:"troubled"`
	// +mapType=atomic
	Phases map[Phase]int32 `json:"phases,omitempty"`
}

// RunCounts say what became of the folders in a run.
type RunCounts struct {
	Folders  int32 `json:"folders"`
	Changed  int32 `json:"changed"`
	Removed  int32 `json:"removed"`
	Failed   int32 `json:"failed"`
	Held     int32 `json:"held"`
	Waiting  int32 `json:"waiting,omitempty"`
	Errors   int32 `json:"errors"`
	Warnings int32 `json:"warnings"`
}

// RunResult is how a run ended.
type RunResult string

// The results. Only EnvironmentFailed is tried again without a change.
const (
	RunSucceeded         RunResult = "Succeeded"
	RunInputInvalid      RunResult = "InputInvalid"
	RunMisconfigured     RunResult = "Misconfigured"
	RunStepFailed        RunResult = "StepFailed"
	RunCancelled         RunResult = "Cancelled"
	RunEnvironmentFailed RunResult = "EnvironmentFailed"
)

// Run is a PipelineRun, and what became of it.
type Run struct {
	Name string `json:"name"`
	// Revision is the source commit.
	Revision string `json:"revision"`
	// Attempt counts the runs of the same work, from 1.
	Attempt int32 `json:"attempt"`
	// PreviousMessage is the message of the attempt before this one, for a run that renders or migrates.
	PreviousMessage string `json:"previousMessage,omitempty"`
	// Result is empty while the run is under way.
	Result     RunResult    `json:"result,omitempty"`
	Message    string       `json:"message,omitempty"`
	FinishedAt *metav1.Time `json:"finishedAt,omitempty"`
}

// FleetRun is a run of slipway-render.
type FleetRun struct {
	Run `json:",inline"`

	// Sequence numbers the Fleet's runs. Their names follow from it, so that none can be started twice.
	Sequence int64 `json:"sequence"`
	// Inputs is a hash of the Fleet's settings, and of the request, that the run was started with.
	Inputs string `json:"inputs"`
	// Offer identifies the step of a rollout that the run was to take. The same step is tried again only after a pause.
	Offer string `json:"offer,omitempty"`
	// Promotion is the ID of the promotion that the run was given.
	Promotion string `json:"promotion,omitempty"`
}

// Preview is a run of slipway-preview.
type Preview struct {
	Run `json:",inline"`

	PullRequest int32 `json:"pullRequest"`
}
