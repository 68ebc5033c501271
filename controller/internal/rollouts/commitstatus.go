package rollouts

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/git/forge"
)

// commitStatusOf returns the commit status for a rollout. It holds no count, so that a ring costs few calls.
func commitStatusOf(revision string, status *v1alpha1.RolloutStatus) v1alpha1.CommitStatus {
	state, text := forge.Pending, ""
	switch status.Phase {
	case v1alpha1.RolloutComplete:
		state, text = forge.Success, describeEnd(status)
	case v1alpha1.RolloutStopped:
		state, text = forge.Failure, "the rollout has stopped: the configuration has errors"
		for _, ring := range status.Rings {
			if ring.Stopped {
				text = fmt.Sprintf("the rollout has stopped: clusters of ring %s failed", ring.Name)
				break
			}
		}
	case v1alpha1.RolloutProgressing:
		for i, ring := range status.Rings {
			if ring.Behind+ring.Changing+ring.Soaking > 0 {
				text = fmt.Sprintf("the rollout is at ring %s (%d of %d)", ring.Name, i+1, len(status.Rings))
				if ring.Waiting != nil && ring.Waiting.Reason == v1alpha1.WaitApproval {
					text += ", which needs an approval"
				}
				break
			}
		}
	}
	return v1alpha1.CommitStatus{Revision: revision, State: string(state), Description: text}
}

// commitStatusesDue returns what the forge has yet to be told, in order.
func commitStatusesDue(f *v1alpha1.Fleet) (due []v1alpha1.CommitStatus) {
	last, revision := f.Status.RolloutReported, f.Status.LastPublishedRevision
	if last.State == string(forge.Pending) && (last.Revision != revision || f.Status.Rollout == nil) {
		text := fmt.Sprintf("superseded by %.7s before its rollout was complete", revision)
		if revision == "" {
			text = "the rendered branch no longer holds it"
		}
		due = append(due, v1alpha1.CommitStatus{Revision: last.Revision, State: string(forge.Error), Description: text})
	}
	// Trouble after a success is not the commit's.
	if f.Status.Rollout == nil || revision == "" || last.Revision == revision && last.State == string(forge.Success) {
		return due
	}
	if next := commitStatusOf(revision, f.Status.Rollout); next != last {
		due = append(due, next)
	}
	return due
}

// report tells the forge, and records that in the status. If the forge fails, it returns when to try again.
func (r *reconciler) report(ctx context.Context, f *v1alpha1.Fleet) (retry time.Time) {
	if f.Spec.Forge == nil {
		return retry
	}
	for _, status := range commitStatusesDue(f) {
		if now := time.Now(); r.forges.IsInBackOffSinceUpdate(f.Name, now) {
			return now.Add(r.forges.Get(f.Name))
		}
		client, err := r.runner.Forge(ctx, f)
		if err == nil {
			err = client.SetStatus(ctx, status.Revision, forge.Status{
				State: forge.State(status.State), Context: "slipway/" + f.Name + "/rollout", Description: status.Description,
			})
		}
		// A superseded commit may be gone.
		if err != nil && (status.State != string(forge.Error) || !forge.Lasting(err)) {
			r.record(f, event{corev1.EventTypeWarning, "ForgeFailed", fmt.Sprintf("%.7s has no status of its rollout: %v",
				status.Revision, err)})
			r.forges.Next(f.Name, time.Now())
			return time.Now().Add(r.forges.Get(f.Name))
		}
		r.forges.Reset(f.Name)
		f.Status.RolloutReported = status
	}
	return retry
}
