package statusview

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/test/fixture"
)

func TestNextStepsAreReadyToPasteAndThoseThatDeleteStandApart(t *testing.T) {
	var s status.Snapshot
	for _, name := range []string{"a", "b; c"} {
		s.Clusters = append(s.Clusters, &v1alpha1.FleetCluster{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: v1alpha1.FleetClusterStatus{
			Phase: v1alpha1.PhaseFailed, Actions: []string{"the same in a sentence"}, NextSteps: []v1alpha1.NextStep{
				{Text: "Start again.", Command: []string{"kubectl", "delete", "x/" + name}, Deletes: true},
				{Text: "Read the log.", Command: []string{"kubectl", "logs", name}},
				{Text: "Check.", Command: []string{"slipway", "doctor"}},
				{Text: "No other program is shown.", Command: []string{"make", "all"}},
			},
		}})
	}
	v := View{Kubectl: "kubectl --context 'my hub'"}
	fixture.Same(t, "the steps", `To do
  a and b; c: Read the log.
    kubectl --context 'my hub' logs a
    kubectl --context 'my hub' logs 'b; c'
  a and b; c: Check.
    slipway doctor --context 'my hub'
  a and b; c: No other program is shown.

To do, with care: these commands delete
  a: Start again.
    kubectl --context 'my hub' delete x/a
  b; c: Start again.
    kubectl --context 'my hub' delete 'x/b; c'`, strings.Join(v.actions(s), "\n"))
	fixture.Same(t, "the last step as JSON", status.Step{Text: "Start again.", Command: "kubectl --context 'my hub' delete x/a", Deletes: true},
		v.Report(s).Clusters[0].NextSteps[3])
	if line := v.clusterLine(s.Clusters[0]); !strings.Contains(line, "logs a") || strings.Contains(line, "delete") {
		t.Errorf("a watch prints %q", line)
	}
}

func TestAFailedTeardownIsTroubled(t *testing.T) {
	for degraded, want := range map[metav1.ConditionStatus]bool{metav1.ConditionTrue: true, metav1.ConditionFalse: false} {
		c := &v1alpha1.FleetCluster{Status: v1alpha1.FleetClusterStatus{
			Phase: v1alpha1.PhaseRemoving, Conditions: []metav1.Condition{{Type: v1alpha1.ConditionDegraded, Status: degraded}},
		}}
		fixture.Same(t, "whether it is troubled", want, View{}.clusterJSON(c).Troubled)
		fixture.Same(t, "whether it is red", want, phase(c).color == bad)
	}
}
