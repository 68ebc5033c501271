package migration

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/hub/install"
	"slipway.dev/slipway/internal/run/step"
)

const pipeline = "slipway-migrate"

func running(run *v1alpha1.Run) bool { return run != nil && run.Result == "" }

// dueIn reports whether the step is due now, and otherwise when it is, with 0 for never. A last run that succeeded
// reported Waiting, or the step would be done.
func dueIn(last *v1alpha1.Run, revision string, now time.Time) (bool, time.Duration) {
	switch {
	case last == nil:
		return true, 0
	case last.Result == v1alpha1.RunEnvironmentFailed, last.Result == v1alpha1.RunSucceeded:
		left := runs.RetryAt(*last).Sub(now)
		return left <= 0, left
	default:
		return last.Result == v1alpha1.RunInputInvalid && last.Revision != revision, 0
	}
}

// start starts the step's run, under a name that a new leader would also choose after a crash.
func (r *reconciler) start(ctx context.Context, m *v1alpha1.Migration, f *v1alpha1.Fleet) error {
	s, err := r.scopeOf(ctx, m, f)
	switch {
	case err != nil:
		return err
	case s.blocker != "":
		set(m, metav1.ConditionUnknown, v1alpha1.ReasonWaiting, s.blocker)
		return nil
	case m.Status.Step == v1alpha1.StepContract && len(m.Spec.Clusters) > 0 && len(s.hosted) == 0:
		set(m, metav1.ConditionTrue, v1alpha1.ReasonSkipped, "none of the clusters is hosted")
		return nil
	}
	next := &v1alpha1.Run{Name: nextName(m, f), Revision: f.Status.LastAttemptedRevision, Attempt: 1}
	if last := m.Status.Run; last != nil {
		if err := r.remove(ctx, m.Namespace, last.Name); err != nil { // or a long wait would pile them up
			return err
		}
		next.Attempt = last.Attempt + 1
		if last.Result != v1alpha1.RunInputInvalid { // that fault was of another commit
			next.PreviousMessage = last.Message
		}
	}
	if err := r.Start(ctx, newRun(m, f, next.Name, s)); err != nil {
		return err
	}
	m.Status.Run = next
	m.Status.Sequence++
	set(m, metav1.ConditionUnknown, "Running", "PipelineRun "+next.Name+runs.ProgressSuffix(*next))
	return nil
}

func nextName(m *v1alpha1.Migration, f *v1alpha1.Fleet) string {
	return runs.Name(f, fmt.Sprintf("%s-%.6s-%d", strings.ToLower(string(m.Status.Step)), m.Status.Inputs, m.Status.Sequence+1))
}

func newRun(m *v1alpha1.Migration, f *v1alpha1.Fleet, name string, s scope) *tekton.PipelineRun {
	f = f.DeepCopy()
	if len(m.Spec.Clusters) > 0 {
		f.Spec.Source.Clusters = s.folders
	}
	if cmp.Or(f.Spec.Output.URL, f.Spec.Source.URL) != f.Spec.Source.URL {
		f.Spec.Output.SecretRef = nil // those credentials are for another repo
	}
	run := runs.New(f, pipeline, name, map[string]string{
		"revision": "refs/heads/" + string(f.Spec.Source.Branch), "step": string(m.Status.Step), "mode": string(m.Spec.Mode),
		"output-secret": runs.SecretName(f.Spec.Output.SecretRef), "hosted-clusters": strings.Join(s.hosted, " "),
	})
	run.OwnerReferences = runs.OwnedBy("Migration", m)
	run.Spec.TaskRunTemplate.ServiceAccountName = install.MigrationAccount
	return run
}

func (r *reconciler) follow(ctx context.Context, m *v1alpha1.Migration, f *v1alpha1.Fleet) error {
	run := m.Status.Run
	outcome, err := r.Follow(ctx, m.Namespace, run)
	switch {
	case err != nil:
		return err
	case outcome == nil:
		set(m, metav1.ConditionUnknown, "Running", "PipelineRun "+run.Name+runs.ProgressSuffix(*run))
		return nil
	case run.Result == v1alpha1.RunSucceeded:
		run.Message = outcome.Last[step.ResultMessage]
	case outcome.NoPod:
		run.Message += "; is the component migration installed?"
	}
	status, reason := metav1.ConditionFalse, string(run.Result)
	if run.Result == v1alpha1.RunSucceeded {
		status, reason = metav1.ConditionUnknown, v1alpha1.ReasonWaiting
		if reported := outcome.Last[step.ResultReason]; reported == v1alpha1.ReasonDone || reported == v1alpha1.ReasonPlanned {
			status, reason = metav1.ConditionTrue, reported
		}
	}
	set(m, status, reason, fmt.Sprintf("%s (PipelineRun %s)", run.Message, run.Name))
	if err := r.Prune(ctx, m, f.Spec.HistoryLimit, pipeline, run.Name); err != nil {
		log.FromContext(ctx).Error(err, "Old runs stay until the next one ends") // which is no failure of the step
	}
	return nil
}

// stop deletes the step's run and its pod, which is safe at any point. It lists the runs rather than trust the status,
// because the edit that asks for the stop may have kept a run from being recorded.
func (r *reconciler) stop(ctx context.Context, m *v1alpha1.Migration) error {
	all, err := r.Owned(ctx, m, pipeline)
	if err != nil && !meta.IsNoMatchError(err) {
		return err
	}
	for _, run := range all {
		if !run.IsDone() {
			if err := r.remove(ctx, m.Namespace, run.Name); err != nil {
				return err
			}
		}
	}
	m.Status.Run = nil
	return nil
}

func (r *reconciler) remove(ctx context.Context, namespace, name string) error {
	return client.IgnoreNotFound(r.Delete(ctx, &tekton.PipelineRun{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}))
}
