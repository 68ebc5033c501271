package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/rollouts"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// These annotations let a new leader record a run that was started but not yet saved in the status.
const (
	annotationRevision  = v1alpha1.Group + "/revision"
	annotationInputs    = v1alpha1.Group + "/inputs"
	annotationAttempt   = v1alpha1.Group + "/attempt"
	annotationOffer     = v1alpha1.Group + "/offer"
	annotationPromotion = v1alpha1.Group + "/promotion"
)

// stalledError is an error that a retry will not fix.
type stalledError struct {
	reason string
	error
}

// startIfDue starts the next run if one is due, and records it in the status.
func (r reconciler) startIfDue(ctx context.Context, f *v1alpha1.Fleet) error {
	last := cmp.Or(f.Status.Run, &v1alpha1.FleetRun{})
	run := &tekton.PipelineRun{}
	name := runs.Name(f, strconv.FormatInt(last.Sequence+1, 10))
	err := r.Live.Get(ctx, client.ObjectKey{Namespace: f.Namespace, Name: name}, run)
	if client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
		return err
	}
	if err != nil {
		if f.Spec.Suspend {
			return nil
		}
		if run, err = r.runDue(ctx, f, last, name); run == nil {
			return err
		}
		if err := r.Start(ctx, run); err != nil {
			return stallIfMisconfigured(err)
		}
	}
	attempt, _ := strconv.ParseInt(run.Annotations[annotationAttempt], 10, 32) // at worst the back-off starts again
	f.Status.Run = &v1alpha1.FleetRun{
		Run:      v1alpha1.Run{Name: name, Revision: run.Annotations[annotationRevision], Attempt: int32(attempt)},
		Sequence: last.Sequence + 1, Inputs: run.Annotations[annotationInputs],
		Offer: run.Annotations[annotationOffer], Promotion: run.Annotations[annotationPromotion],
	}
	if attempt > 1 {
		f.Status.Run.PreviousMessage = last.Message
	}
	f.Status.LastAttemptedRevision = f.Status.Run.Revision
	return nil
}

// runDue returns the run to start now, or nil.
func (r reconciler) runDue(ctx context.Context, f *v1alpha1.Fleet, last *v1alpha1.FleetRun, name string) (*tekton.PipelineRun, error) {
	revision, err := r.resolveSource(ctx, f)
	if err != nil {
		return nil, err
	}
	attempt := attemptDue(last, revision, inputsOf(f), time.Now())
	if attempt == 0 && r.mayPassNow(last) {
		attempt = 1
	}
	if attempt > 0 {
		view, _ := r.rollouts.Look(ctx, f) // the run reports a branch that cannot be read, or repairs it
		return newRun(f, name, revision, attempt, view), nil
	}
	if err := r.readOutput(ctx, f); err != nil {
		return nil, err
	}
	view, err := r.rollouts.Look(ctx, f)
	if attempt, at := view.NextRun(f); attempt > 0 && !time.Now().Before(at) {
		return newRun(f, name, revision, attempt, view), nil
	}
	return nil, err
}

// attemptDue returns the number of the attempt to start now, or 0 for none.
func attemptDue(last *v1alpha1.FleetRun, revision, inputs string, now time.Time) int32 {
	switch {
	case last.Revision != revision || last.Inputs != inputs:
		return 1
	case last.Result == v1alpha1.RunEnvironmentFailed && !now.Before(runs.RetryAt(last.Run)):
		return last.Attempt + 1
	default:
		return 0
	}
}

// mayPassNow reports whether a run found errors against CRDs that have changed since. Its time is cut to the second.
func (r reconciler) mayPassNow(last *v1alpha1.FleetRun) bool {
	return last.Result == v1alpha1.RunInputInvalid && last.FinishedAt != nil && r.CRDs.ChangedAfter(last.FinishedAt.Add(time.Second))
}

// inputsOf returns a hash of everything, other than the commit, whose change requires a run.
func inputsOf(f *v1alpha1.Fleet) string {
	spec := v1alpha1.FleetSpec{Source: f.Spec.Source, Output: f.Spec.Output, Forge: f.Spec.Forge}
	return fleet.ShortHash(append(yamltext.ToJSON(spec), f.Annotations[v1alpha1.AnnotationRequestedAt]...))
}

// sourceRef returns the branch rather than its commit, so that the run reads it after the rendered branch and cannot go
// back in time.
func sourceRef(f *v1alpha1.Fleet) string {
	return string(cmp.Or(f.Spec.Source.Revision, "refs/heads/"+f.Spec.Source.Branch))
}

func newRun(f *v1alpha1.Fleet, name, revision string, attempt int32, view *rollouts.View) *tekton.PipelineRun {
	run := runs.New(f, pipeline, name, map[string]string{
		"revision": sourceRef(f), "rollback": strconv.FormatBool(f.Spec.Source.Revision != ""),
		"output-url": string(f.Spec.Output.URL), "output-branch": string(f.Spec.Output.Branch),
		"output-secret": runs.SecretName(f.Spec.Output.SecretRef), "status-name": statusName(f), "rollout": view.Evidence(),
	})
	run.Annotations = map[string]string{
		annotationRevision: revision, annotationInputs: inputsOf(f), annotationAttempt: strconv.Itoa(int(attempt)),
		annotationOffer: view.Offer(), annotationPromotion: view.Promotion(),
	}
	return run
}

// resolveSource checks a run's preconditions and returns the source commit.
func (r reconciler) resolveSource(ctx context.Context, f *v1alpha1.Fleet) (string, error) {
	if err := r.refuseSharedOutput(ctx, f); err != nil {
		return "", err
	}
	if _, err := r.Credentials(ctx, f, f.Spec.Output.SecretRef); err != nil {
		return "", err
	}
	tip, err := r.SourceTip(ctx, f, sourceRef(f))
	if errors.Is(err, gitstore.ErrNoRef) && f.Spec.Source.Revision != "" {
		err = fmt.Errorf("%w; a commit's id has to be given in full", err)
	}
	return tip, stallIfMisconfigured(err)
}

func stallIfMisconfigured(err error) error {
	if errors.Is(err, gitstore.ErrNoRef) || exit.Code(err) == exit.Usage {
		return stalledError{string(v1alpha1.RunMisconfigured), err}
	}
	return err
}

// refuseSharedOutput returns an error if an older Fleet publishes to the same branch. The two would undo each other's
// commits.
func (r reconciler) refuseSharedOutput(ctx context.Context, f *v1alpha1.Fleet) error {
	var all v1alpha1.FleetList
	if err := r.List(ctx, &all, client.InNamespace(f.Namespace)); err != nil {
		return err
	}
	for _, other := range all.Items {
		older := cmp.Or(other.CreationTimestamp.Compare(f.CreationTimestamp.Time), cmp.Compare(other.Name, f.Name)) < 0
		if older && sameOutput(f, &other) {
			return stalledError{"OutputShared", fmt.Errorf(
				"the Fleet %s publishes to the branch %s already: choose another spec.output.branch", other.Name, f.Spec.Output.Branch)}
		}
	}
	return nil
}

func sameOutput(a, b *v1alpha1.Fleet) bool {
	return a.Spec.Output.Branch == b.Spec.Output.Branch &&
		runs.SameRepo(cmp.Or(a.Spec.Output.URL, a.Spec.Source.URL), cmp.Or(b.Spec.Output.URL, b.Spec.Source.URL))
}
