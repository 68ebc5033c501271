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
	"slipway.dev/slipway/internal/run/advice"
)

const (
	reasonForgeFailed = "ForgeFailed"
	// maxReportedAttempts leaves room for the success that ends a long outage: GitHub takes 1,000 statuses of one name on a commit.
	maxReportedAttempts = 10
)

func statusName(f *v1alpha1.Fleet) string { return "slipway/" + f.Name }

// setCommitStatus sets the commit status of the last finished run, unless its report step did. outcome is nil unless
// the run has just ended. It runs before the status is saved, so that a restart sets the commit status twice rather
// than never.
func (r reconciler) setCommitStatus(ctx context.Context, f *v1alpha1.Fleet, last *v1alpha1.FleetRun, outcome *runs.Outcome) {
	pending := meta.IsStatusConditionFalse(f.Status.Conditions, v1alpha1.ConditionCommitStatus)
	switch {
	case f.Spec.Forge == nil:
		meta.RemoveStatusCondition(&f.Status.Conditions, v1alpha1.ConditionCommitStatus)
	case outcome != nil && outcome.Reported:
		fleetstatus.Set(f, v1alpha1.ConditionCommitStatus, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
	case last == nil || running(last):
	case running(f.Status.Run) && f.Status.Run.Revision == last.Revision: // the new run must set the final status
	case pending || outcome != nil && (last.Result != v1alpha1.RunEnvironmentFailed || last.Attempt <= maxReportedAttempts):
		client, err := r.Forge(ctx, f)
		if err == nil {
			err = client.SetStatus(ctx, last.Revision, runs.StatusOf(last.Run, statusName(f)))
		}
		if err == nil {
			fleetstatus.Set(f, v1alpha1.ConditionCommitStatus, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
			return
		}
		fleetstatus.Set(f, v1alpha1.ConditionCommitStatus, metav1.ConditionFalse, reasonForgeFailed, advice.ForFleet(err.Error()))
		if outcome != nil {
			r.Events.Eventf(f, nil, corev1.EventTypeWarning, reasonForgeFailed, "Report",
				"%.7s has no commit status: %.900s", last.Revision, err.Error())
		}
	}
}

// commitStatusRetryIn returns how long the forge has been failing, between 2 s and 5 minutes. It returns false if no
// commit status is pending.
func commitStatusRetryIn(f *v1alpha1.Fleet, now time.Time) (time.Duration, bool) {
	c := meta.FindStatusCondition(f.Status.Conditions, v1alpha1.ConditionCommitStatus)
	if c == nil || c.Status != metav1.ConditionFalse {
		return 0, false
	}
	return min(max(now.Sub(c.LastTransitionTime.Time), 2*time.Second), 5*time.Minute), true
}
