package migration

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// inputsOf returns a hash of everything whose change requires a restart. The steps skip what is done, so a restart is
// cheap.
func inputsOf(m *v1alpha1.Migration) string {
	spec := m.Spec
	spec.Suspend = false
	return fleet.ShortHash(append(yamltext.ToJSON(spec), string(m.UID)+m.Annotations[v1alpha1.AnnotationRequestedAt]...))
}

func restart(m *v1alpha1.Migration, inputs string) {
	for _, step := range v1alpha1.MigrationSteps() {
		setCondition(m, string(step), metav1.ConditionUnknown, "Pending", "")
	}
	m.Status.Inputs, m.Status.Step, m.Status.Run = inputs, firstUnfinished(m), nil
}

// firstUnfinished returns the first step that is not done, or "" if all are.
func firstUnfinished(m *v1alpha1.Migration) v1alpha1.MigrationStep {
	for _, step := range v1alpha1.MigrationSteps() {
		if !meta.IsStatusConditionTrue(m.Status.Conditions, string(step)) {
			return step
		}
	}
	return ""
}

// skipReason returns why the current step does not apply to this Migration, or "" if it does.
func skipReason(m *v1alpha1.Migration) string {
	switch step := m.Status.Step; {
	case step == v1alpha1.StepWait && m.Spec.Mode != v1alpha1.MigrationApply:
		return "a plan has nothing to wait for"
	case step == v1alpha1.StepStorage && len(m.Spec.Clusters) > 0:
		return "storage is the whole hub's, and this is for some clusters only"
	case step == v1alpha1.StepContract && !m.Spec.Contract:
		return "spec.contract is not set"
	default:
		return ""
	}
}

// set sets the current step's condition.
func set(m *v1alpha1.Migration, status metav1.ConditionStatus, reason, message string) {
	setCondition(m, string(m.Status.Step), status, reason, advice.ForFleet(message))
}

func setCondition(m *v1alpha1.Migration, kind string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&m.Status.Conditions, metav1.Condition{
		Type: kind, Status: status, Reason: reason, Message: fmt.Sprintf("%.2000s", message), ObservedGeneration: m.Generation,
	})
}

// summarize sets Ready from the current step's condition.
func summarize(m *v1alpha1.Migration) {
	m.Status.ObservedGeneration = m.Generation
	switch current := meta.FindStatusCondition(m.Status.Conditions, string(m.Status.Step)); {
	case current != nil:
		setCondition(m, v1alpha1.ConditionReady, current.Status, current.Reason, current.Type+": "+current.Message)
	case m.Spec.Mode == v1alpha1.MigrationApply:
		setCondition(m, v1alpha1.ConditionReady, metav1.ConditionTrue, v1alpha1.ReasonDone, "every step is behind")
	default:
		setCondition(m, v1alpha1.ConditionReady, metav1.ConditionTrue, v1alpha1.ReasonPlanned, "nothing was written: set the mode to Apply")
	}
}
