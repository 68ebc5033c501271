package fleet

import (
	"cmp"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/fleetstatus"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/run/advice"
)

func part() fleetstatus.Part {
	return fleetstatus.Part{
		Owner: "runs",
		Conditions: []string{
			v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled, v1alpha1.ConditionCommitStatus,
		},
		Fields: func(s v1alpha1.FleetStatus) v1alpha1.FleetStatus { s.Previews, s.Clusters = nil, nil; return s },
	}
}

// readiness is the state that the Ready, Reconciling and Stalled conditions report together.
type readiness struct {
	ready                metav1.ConditionStatus
	reconciling, stalled bool
	reason, message      string
}

func readinessOf(f *v1alpha1.Fleet, blocker error) readiness {
	run := f.Status.Run
	permanent, stalled := errors.AsType[stalledError](blocker)
	switch {
	case stalled:
		return readiness{ready: metav1.ConditionFalse, stalled: true, reason: permanent.reason, message: blocker.Error()}
	case blocker != nil:
		return readiness{ready: metav1.ConditionFalse, reconciling: true, reason: string(v1alpha1.RunEnvironmentFailed), message: blocker.Error()}
	case running(run):
		message := fmt.Sprintf("PipelineRun %s renders %.7s%s", run.Name, run.Revision, runs.ProgressSuffix(run.Run))
		return readiness{ready: metav1.ConditionUnknown, reconciling: true, reason: "Running", message: message}
	case f.Spec.Suspend && (run == nil || run.Result == v1alpha1.RunSucceeded):
		return readiness{ready: metav1.ConditionUnknown, reason: "Suspended", message: "no run starts while spec.suspend is set"}
	case f.Spec.Suspend:
		return readiness{ready: metav1.ConditionFalse, stalled: true, reason: string(run.Result), message: "suspended after: " + describe(run.Run)}
	case run.Result == v1alpha1.RunSucceeded && f.Status.LastPublishedRevision != run.Revision:
		message := fmt.Sprintf("the branch %s is gone, or somebody else has published to it: it no longer holds %.7s. "+
			"To publish that again, set the annotation %s", f.Spec.Output.Branch, run.Revision, v1alpha1.AnnotationRequestedAt)
		return readiness{ready: metav1.ConditionFalse, stalled: true, reason: "OutputDiverged", message: message}
	case run.Result == v1alpha1.RunSucceeded:
		return readiness{ready: metav1.ConditionTrue, reason: string(run.Result), message: describe(run.Run)}
	default:
		retryable := run.Result == v1alpha1.RunEnvironmentFailed
		return readiness{ready: metav1.ConditionFalse, reconciling: retryable, stalled: !retryable,
			reason: string(run.Result), message: describe(run.Run)}
	}
}

func describe(run v1alpha1.Run) string {
	return fmt.Sprintf("%s (PipelineRun %s)", run.Message, run.Name)
}

func setConditions(f *v1alpha1.Fleet, blocker error) {
	v := readinessOf(f, blocker)
	v.message = advice.ForFleet(v.message)
	flag := func(kind string, on bool) {
		if on {
			fleetstatus.Set(f, kind, metav1.ConditionTrue, v.reason, v.message)
		} else {
			fleetstatus.Set(f, kind, metav1.ConditionFalse, v.reason, "")
		}
	}
	fleetstatus.Set(f, v1alpha1.ConditionReady, v.ready, v.reason, v.message)
	flag(v1alpha1.ConditionReconciling, v.reconciling)
	flag(v1alpha1.ConditionStalled, v.stalled)
	f.Status.ObservedGeneration = f.Generation
}

func ready(f *v1alpha1.Fleet) metav1.Condition {
	return *cmp.Or(meta.FindStatusCondition(f.Status.Conditions, v1alpha1.ConditionReady), &metav1.Condition{})
}
