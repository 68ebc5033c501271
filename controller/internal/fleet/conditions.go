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
		Fields: func(s v1alpha1.FleetStatus) v1alpha1.FleetStatus {
			s.Previews, s.Clusters, s.Rollout, s.RolloutReported = nil, nil, nil, v1alpha1.CommitStatus{}
			s.Reflected = nil
			return s
		},
	}
}

// readiness is the state that the Ready, Reconciling and Stalled conditions report together.
type readiness struct {
	ready metav1.ConditionStatus
	// also is the one of Reconciling and Stalled that is true, if any.
	also            string
	reason, message string
}

func readinessOf(f *v1alpha1.Fleet, blocker error) readiness {
	const reconciling, stalled = v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled
	run := f.Status.Run
	permanent, isPermanent := errors.AsType[stalledError](blocker)
	switch {
	case isPermanent:
		return readiness{metav1.ConditionFalse, stalled, permanent.reason, blocker.Error()}
	case blocker != nil:
		return readiness{metav1.ConditionFalse, reconciling, string(v1alpha1.RunEnvironmentFailed), blocker.Error()}
	case running(run):
		message := fmt.Sprintf("PipelineRun %s renders %.7s%s", run.Name, run.Revision, runs.ProgressSuffix(run.Run))
		return readiness{metav1.ConditionUnknown, reconciling, "Running", message}
	case f.Spec.Suspend && (run == nil || run.Result == v1alpha1.RunSucceeded):
		return readiness{metav1.ConditionUnknown, "", "Suspended", "no run starts while spec.suspend is set"}
	case f.Spec.Suspend:
		return readiness{metav1.ConditionFalse, stalled, string(run.Result), "suspended after: " + describe(run.Run)}
	case run.Result == v1alpha1.RunSucceeded && f.Status.LastPublishedRevision != run.Revision:
		message := fmt.Sprintf("the branch %s is gone, or somebody else has published to it: it no longer holds %.7s. "+
			"To publish that again, set the annotation %s", f.Spec.Output.Branch, run.Revision, v1alpha1.AnnotationRequestedAt)
		return readiness{metav1.ConditionFalse, stalled, "OutputDiverged", message}
	case run.Result == v1alpha1.RunSucceeded:
		return readiness{metav1.ConditionTrue, "", string(run.Result), describe(run.Run)}
	case run.Result == v1alpha1.RunEnvironmentFailed:
		return readiness{metav1.ConditionFalse, reconciling, string(run.Result), describe(run.Run)}
	default:
		return readiness{metav1.ConditionFalse, stalled, string(run.Result), describe(run.Run)}
	}
}

func describe(run v1alpha1.Run) string {
	return fmt.Sprintf("%s (PipelineRun %s)", run.Message, run.Name)
}

func setConditions(f *v1alpha1.Fleet, blocker error) {
	r := readinessOf(f, blocker)
	message := advice.ForFleet(r.message)
	fleetstatus.Set(f, v1alpha1.ConditionReady, r.ready, r.reason, message)
	for _, kind := range []string{v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		if kind == r.also {
			fleetstatus.Set(f, kind, metav1.ConditionTrue, r.reason, message)
		} else {
			fleetstatus.Set(f, kind, metav1.ConditionFalse, r.reason, "")
		}
	}
	f.Status.ObservedGeneration = f.Generation
}

func ready(f *v1alpha1.Fleet) metav1.Condition {
	return *cmp.Or(meta.FindStatusCondition(f.Status.Conditions, v1alpha1.ConditionReady), &metav1.Condition{})
}
