package fleet

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/fleetstatus"
	"slipway.dev/slipway/controller/internal/runs"
)

const (
	reasonUntold = "ForgeFailed"
	// toldAttempts leaves room for the success that ends a long outage: GitHub takes 1,000 statuses of one name on a commit.
	toldAttempts = 10
)

func statusName(f *v1alpha1.Fleet) string { return "slipway/" + f.Name }

// tell sets the commit status of the last run to end, unless its report has. outcome is nil unless that was just now.
// It comes before the status is saved, so that a restart does it twice rather than never.
func (r reconciler) tell(ctx context.Context, f *v1alpha1.Fleet, last *v1alpha1.FleetRun, outcome *runs.Outcome) {
	owed := meta.IsStatusConditionFalse(f.Status.Conditions, v1alpha1.ConditionCommitStatus)
	switch {
	case f.Spec.Forge == nil:
		meta.RemoveStatusCondition(&f.Status.Conditions, v1alpha1.ConditionCommitStatus)
	case outcome != nil && outcome.Told:
		fleetstatus.Set(f, v1alpha1.ConditionCommitStatus, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
	case last == nil || underWay(last):
	case underWay(f.Status.Run) && f.Status.Run.Revision == last.Revision: // the new run's word must be the last
	case owed || outcome != nil && (last.Result != v1alpha1.RunEnvironmentFailed || last.Attempt <= toldAttempts):
		client, err := r.Forge(ctx, f)
		if err == nil {
			err = client.SetStatus(ctx, last.Revision, runs.StatusOf(last.Run, statusName(f)))
		}
		if err == nil {
			fleetstatus.Set(f, v1alpha1.ConditionCommitStatus, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
			return
		}
		fleetstatus.Set(f, v1alpha1.ConditionCommitStatus, metav1.ConditionFalse, reasonUntold, runs.InFleetTerms(err.Error()))
		if outcome != nil {
			r.Events.Eventf(f, nil, corev1.EventTypeWarning, reasonUntold, "Report", "%.7s has no commit status: %.900s", last.Revision, err.Error())
		}
	}
}

// tellAgainIn waits as long again as the forge has been failing, from 2 s up to 5 minutes. It returns false if nothing is owed.
func tellAgainIn(f *v1alpha1.Fleet, now time.Time) (time.Duration, bool) {
	c := meta.FindStatusCondition(f.Status.Conditions, v1alpha1.ConditionCommitStatus)
	if c == nil || c.Status != metav1.ConditionFalse {
		return 0, false
	}
	return min(max(now.Sub(c.LastTransitionTime.Time), 2*time.Second), 5*time.Minute), true
}
