package rollouts

import (
	"fmt"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/runs"
)

// Offer identifies the step that a run would take now. It is empty if no cluster may go, and changes when one has gone.
func (v *View) Offer() string {
	if len(v.Go) == 0 {
		return ""
	}
	var sent int64
	for _, c := range v.input.Clusters {
		sent = max(sent, c.Sent)
	}
	return fmt.Sprint("after-", sent)
}

// NextRun returns the attempt of the run that the rollout needs, or 0 for none, and the time before which it must not start.
func (v *View) NextRun(f *v1alpha1.Fleet) (attempt int32, at time.Time) {
	last := f.Status.Run
	switch {
	case f.Spec.Suspend || last == nil || last.Result == "":
		return 0, at
	case f.Status.LastPublishedRevision != last.Revision: // it cannot be published, or the branch is another publisher's
		return 0, at
	case v.Promotion() != "" && v.Promotion() != last.Promotion:
		return 1, at
	case v.Offer() == "" || last.Result != v1alpha1.RunSucceeded && last.Result != v1alpha1.RunInputInvalid:
		return 0, at
	case v.Offer() == last.Offer: // the last run let nothing go
		return last.Attempt + 1, runs.RetryAt(last.Run)
	default:
		return 1, at
	}
}
