package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Annotations and labels of a Fleet and its runs.
const (
	// AnnotationRequestedAt asks for a run now. Any new value does.
	AnnotationRequestedAt = Group + "/requested-at"
	// AnnotationPushHint and AnnotationPullRequestHint are set by the webhook, which any replica serves, to make the leader look.
	AnnotationPushHint        = Group + "/push-hint"
	AnnotationPullRequestHint = Group + "/pull-request-hint"
	// LabelFleet names the Fleet of a PipelineRun.
	LabelFleet = Group + "/fleet"
	// LabelPullSecret, set to "true" on a Namespace, asks for a copy of the pull Secret there.
	LabelPullSecret = Group + "/pull-secret"
	// PullSecretName is the name of that copy.
	PullSecretName = "pull-secret"
)

// The conditions of a Fleet.
const (
	// ConditionReady means that the newest source is published, with no error.
	ConditionReady = "Ready"
	// ConditionReconciling means that a run is under way, or will be tried again.
	ConditionReconciling = "Reconciling"
	// ConditionStalled means that nothing will happen until the source or the Fleet changes.
	ConditionStalled = "Stalled"
	// ConditionPreviews says whether pull requests could be listed, where there is a forge.
	ConditionPreviews = "Previews"
	// ConditionAuthorized says whether the controller has every permission that it needs.
	ConditionAuthorized = "Authorized"
	// ConditionPullSecret says whether the copies of the pull Secret are current, where there is one.
	ConditionPullSecret = "PullSecretCopied"
	// ConditionCommitStatus says, where there is a forge, that it has the outcome of the last run. While it is false, the controller keeps trying.
	ConditionCommitStatus = "CommitStatusSet"
	// ConditionExclusive says, where there are several Fleets, that no other publishes an Application of this one's.
	ConditionExclusive = "Exclusive"
)

// Fleet keeps a rendered branch up with a config repo. It lives in slipway's namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=slipway
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name is a label value, so at most 63 characters"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Folders",type=integer,JSONPath=`.status.counts.folders`
// +kubebuilder:printcolumn:name="Failed",type=integer,JSONPath=`.status.counts.failed`
// +kubebuilder:printcolumn:name="Clusters",type=integer,JSONPath=`.status.clusters.total`
// +kubebuilder:printcolumn:name="Troubled",type=integer,JSONPath=`.status.clusters.troubled`
// +kubebuilder:printcolumn:name="Rollout",type=string,JSONPath=`.status.rollout.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Published",type=string,JSONPath=`.status.lastPublishedRevision`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type Fleet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec FleetSpec `json:"spec"`
	// +optional
	Status FleetStatus `json:"status,omitzero"`
}

// FleetSpec says what to render, and where to.
type FleetSpec struct {
	Source FleetSource `json:"source"`
	// +kubebuilder:default={}
	// +optional
	Output FleetOutput `json:"output,omitzero"`
	// Interval is how often to look at the source without a webhook.
	// +kubebuilder:default="1m"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of 1s or more"
	Interval *metav1.Duration `json:"interval,omitempty"`
	// Timeout ends a run that takes longer. It is then tried again.
	// +kubebuilder:default="30m"
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of 1s or more"
	Timeout *metav1.Duration `json:"timeout,omitempty"`
	// Suspend starts no new run or preview. One that is under way goes on.
	Suspend bool `json:"suspend,omitempty"`
	// HistoryLimit is how many finished runs to keep, and as many previews.
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=1
	HistoryLimit int32 `json:"historyLimit,omitempty"`
	// Webhook lets the forge tell of a push, at /hooks/NAME. Without it, every call is refused.
	Webhook *FleetWebhook `json:"webhook,omitempty"`
	// Forge sets commit statuses and comments on pull requests.
	Forge *FleetForge `json:"forge,omitempty"`
	// PullSecretRef is copied to each namespace that asks for it. It takes the component pull-secret.
	PullSecretRef *SecretReference `json:"pullSecretRef,omitempty"`
	// Migration has the controller keep a Migration in this mode, once a cluster uses Cluster API's v1beta1. It takes the component migration.
	Migration MigrationMode `json:"migration,omitempty"`
}

// GitURL is https://, http://, ssh:// or user@host:path. It holds no password.
//
// +kubebuilder:validation:MaxLength=2048
// +kubebuilder:validation:Pattern=`^((https?|ssh)://([^/:@\s]+@)?[^/@\s]+/|([^-/:@\s][^/:@\s]*@)?[^-/:@\s][^/:@\s]*:/?[^/\s])\S*$`
type GitURL string

// GitRef is a branch, tag or commit.
//
// +kubebuilder:validation:MaxLength=255
// +kubebuilder:validation:Pattern=`^[^-\s~^:?*\[\\][^\s~^:?*\[\\]*$`
type GitRef string

// FleetSource is the config repo.
type FleetSource struct {
	URL GitURL `json:"url"`
	// Branch is followed, and is the base of the pull requests that get a preview.
	// +kubebuilder:default=main
	Branch GitRef `json:"branch,omitempty"`
	// Revision pins the Fleet to a tag or a full commit id, which may be older than what is published.
	Revision GitRef `json:"revision,omitempty"`
	// Clusters are globs that replace those of slipway.yaml, for a Fleet that serves a part of the repo.
	// +kubebuilder:validation:items:MinLength=1
	Clusters []string `json:"clusters,omitempty"`
	// SecretRef names the credentials to read with. Previews get these, so let them have no right to push.
	SecretRef *SecretReference `json:"secretRef,omitempty"`
}

// FleetOutput is the rendered branch. No two Fleets may share one.
type FleetOutput struct {
	// URL defaults to the source's.
	URL GitURL `json:"url,omitempty"`
	// +kubebuilder:default=rendered
	Branch GitRef `json:"branch,omitempty"`
	// SecretRef names the credentials to push with. It defaults to the source's.
	SecretRef *SecretReference `json:"secretRef,omitempty"`
}

// FleetWebhook verifies the forge's calls.
type FleetWebhook struct {
	// SecretRef names a Secret whose key "secret" is the webhook's secret or token.
	SecretRef SecretReference `json:"secretRef"`
}

// FleetForge is the API of the server that holds the source.
type FleetForge struct {
	// Kind is needed where the host's name does not tell.
	// +kubebuilder:validation:Enum=github;gitlab;gitea
	Kind string `json:"kind,omitempty"`
	// API is the API's URL, where it is not the usual one for the source's host.
	// +kubebuilder:validation:Pattern=`^https?://[^@\s]+$`
	API string `json:"api,omitempty"`
	// SecretRef names a Secret whose key "token" is the API token, or that has the keys of a GitHub App.
	SecretRef SecretReference `json:"secretRef"`
	// PullRequests says which get a preview: those from the repo's Own branches, All with those from forks, or None.
	// +kubebuilder:default=Own
	PullRequests PullRequests `json:"pullRequests,omitempty"`
}

// PullRequests selects pull requests by where they come from.
//
// +kubebuilder:validation:Enum=Own;All;None
type PullRequests string

// The selections.
const (
	PullRequestsOwn  PullRequests = "Own"
	PullRequestsAll  PullRequests = "All"
	PullRequestsNone PullRequests = "None"
)

// SecretReference names a Secret in slipway's namespace.
type SecretReference struct {
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
}

// FleetList is a list of Fleets.
//
// +kubebuilder:object:root=true
type FleetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Fleet `json:"items"`
}
