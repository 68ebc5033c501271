// Package fleet keeps each Fleet's rendered branch up to date with its source, one PipelineRun at a time.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/rollouts"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/controller/internal/served"
)

const pipeline = "slipway-render"

type reconciler struct {
	*runs.Runner
	rollouts *rollouts.Observer
}

// Setup adds the reconciler to a manager.
func Setup(mgr manager.Manager, kinds *served.Kinds, runner *runs.Runner, o *rollouts.Observer) error {
	return runs.Watch(mgr, kinds, pipeline, v1alpha1.AnnotationPushHint, reconciler{runner, o}, o.RunsDue())
}

// Reconcile records the end of the last run, starts the next if one is due, and writes the status once.
func (r reconciler) Reconcile(ctx context.Context, f *v1alpha1.Fleet) (reconcile.Result, error) {
	started := time.Now()
	before := f.DeepCopy()
	outcome, err := r.follow(ctx, f)
	if err != nil {
		return reconcile.Result{}, err
	}
	last := f.Status.Run
	var ended *v1alpha1.Run
	if outcome != nil {
		ended = &last.Run
	}
	var blocker error
	if !running(last) {
		blocker = r.startIfDue(ctx, f)
	}
	r.setCommitStatus(ctx, f, last, outcome) // after the start, so that a forge that hangs does not delay it
	setConditions(f, blocker)
	if err := part().Save(ctx, r, before, f); err != nil {
		return reconcile.Result{}, err
	}
	r.recordEvents(before, f, ended, blocker)
	if ended != nil {
		err = r.Prune(ctx, f, f.Spec.HistoryLimit, pipeline, ended.Name, f.Status.Run.Name)
	}
	if _, permanent := errors.AsType[stalledError](blocker); blocker != nil && !permanent {
		return reconcile.Result{}, errors.Join(blocker, err)
	}
	return reconcile.Result{RequeueAfter: nextReconcile(f, started, time.Now())}, err
}

func running(run *v1alpha1.FleetRun) bool { return run != nil && run.Result == "" }

// follow returns the outcome of the last run if it has just ended.
func (r reconciler) follow(ctx context.Context, f *v1alpha1.Fleet) (*runs.Outcome, error) {
	status := &f.Status
	if !running(status.Run) {
		return nil, nil
	}
	outcome, err := r.Follow(ctx, f.Namespace, &status.Run.Run)
	if outcome == nil {
		return nil, err
	}
	status.LastAttemptedRevision = status.Run.Revision
	if outcome.Counts != nil {
		status.Counts, status.LeftBehind = outcome.Counts, outcome.Failed
		if outcome.Published != "" {
			status.LastPublishedRevision, status.RenderedCommit = status.Run.Revision, outcome.Published
		}
	}
	return outcome, nil
}

func nextReconcile(f *v1alpha1.Fleet, started, now time.Time) time.Duration {
	wait := f.Spec.Interval.Duration
	if in, pending := commitStatusRetryIn(f, now); pending {
		wait = min(wait, in)
	}
	if run := f.Status.Run; run != nil && run.Result == v1alpha1.RunEnvironmentFailed {
		if retry := runs.RetryAt(run.Run); retry.After(started.Add(-time.Second)) { // otherwise something else blocks the retry
			wait = min(wait, max(retry.Sub(now), 100*time.Millisecond))
		}
	}
	return wait
}

// recordEvents records an event for each change in the saved status.
func (r reconciler) recordEvents(before, f *v1alpha1.Fleet, ended *v1alpha1.Run, blocker error) {
	// The recorder folds events that differ only in their text, so the action names the run.
	event := func(kind, reason, action, text string) { r.Events.Eventf(f, nil, kind, reason, action, "%.900s", text) }
	if ended != nil {
		kind := corev1.EventTypeWarning
		if ended.Result == v1alpha1.RunSucceeded {
			kind = corev1.EventTypeNormal
		}
		event(kind, string(ended.Result), ended.Name, describe(*ended))
	}
	if run := f.Status.Run; run != nil && (before.Status.Run == nil || before.Status.Run.Name != run.Name) {
		event(corev1.EventTypeNormal, "RunStarted", run.Name, fmt.Sprintf("PipelineRun %s renders %.7s", run.Name, run.Revision))
	}
	if now := ready(f); blocker != nil && now.Message != ready(before).Message {
		event(corev1.EventTypeWarning, now.Reason, "Look", now.Message)
	}
}
