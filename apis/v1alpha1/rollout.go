package v1alpha1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Rollout publishes a change to running clusters ring by ring, as far as they stay healthy.
type Rollout struct {
	// Rings are in the order in which they get a change. A cluster is in the first ring that selects it.
	Rings []Ring `json:"rings"`
}

// Ring is a group of clusters in a rollout.
type Ring struct {
	// Name is a DNS label, such as canary.
	Name string `json:"name"`
	// ClusterSelector selects clusters by their labels. The last ring has none, and takes the rest.
	ClusterSelector *metav1.LabelSelector `json:"clusterSelector,omitempty"`
	// Soak is how long the ring's clusters stay settled before the next ring may go, such as 1h. The default is 0.
	Soak Duration `json:"soak,omitempty"`
	// MaxConcurrent is how many clusters change at one time: a number, or a percentage, which rounds down to at least 1.
	// The default is all.
	MaxConcurrent *intstr.IntOrString `json:"maxConcurrent,omitempty"`
	// MaxFailed is how many clusters may fail without stopping the rollout: a number, or a percentage, which rounds down.
	// The default is 0.
	MaxFailed *intstr.IntOrString `json:"maxFailed,omitempty"`
	// Approval makes the ring wait for `slipway rollout promote`.
	Approval bool `json:"approval,omitempty"`
	// Window limits when the ring's clusters start to change.
	Window *Window `json:"window,omitempty"`
}

// Window is a recurring period, like a sync window of Argo CD.
type Window struct {
	// Schedule is a cron expression for when the window opens, such as "0 2 * * 6".
	Schedule string `json:"schedule"`
	// Duration is how long the window stays open, such as 4h.
	Duration Duration `json:"duration"`
	// TimeZone is the schedule's, such as Europe/Berlin. The default is UTC.
	TimeZone string `json:"timeZone,omitempty"`
}

// Duration is a length of time in the form of time.ParseDuration.
type Duration string

// UnmarshalJSON also takes a number, since 0 needs no unit.
func (d *Duration) UnmarshalJSON(data []byte) error {
	var number json.Number
	if json.Unmarshal(data, &number) == nil {
		*d = Duration(number)
		return nil
	}
	return json.Unmarshal(data, (*string)(d))
}
