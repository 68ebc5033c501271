package settled

import (
	"fmt"

	"k8s.io/apimachinery/pkg/labels"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/text/english"
)

// CheckPublished returns why the FleetClusters that a selector selects may not show all that a Fleet has published, or nil
// if those that are read from now on do.
func CheckPublished(f *v1alpha1.Fleet, selector labels.Selector) error {
	reflected := f.Status.Reflected
	if reflected == nil { // no controller keeps track
		return nil
	}
	if run := f.Status.Run; run != nil && run.Result == "" && !f.Spec.Suspend {
		return fmt.Errorf("the Fleet %s has a run under way", f.Name)
	}
	if reflected.Commit != f.Status.RenderedCommit {
		return fmt.Errorf("the clusters' status does not show the last publish of the Fleet %s yet", f.Name)
	}
	if _, selects := selector.Requirements(); !selects {
		return nil
	}
	var absent []string
	for _, c := range reflected.Absent {
		if selector.Matches(labels.Set(c.Labels)) {
			absent = append(absent, c.Name)
		}
	}
	switch {
	case int(reflected.AbsentCount) > len(reflected.Absent):
		return fmt.Errorf("%d published clusters are not on the hub yet", reflected.AbsentCount)
	case len(absent) > 0:
		return fmt.Errorf("published, and not on the hub yet: %s", english.List(absent))
	default:
		return nil
	}
}
