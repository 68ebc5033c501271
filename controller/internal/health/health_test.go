package health

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

const yes, no, unknown = metav1.ConditionTrue, metav1.ConditionFalse, metav1.ConditionUnknown

func says(kind string, status metav1.ConditionStatus, reason, message string) Handler {
	return func(*Snapshot) []provider.Report {
		return []provider.Report{{Phase: v1alpha1.PhaseRunning, Conditions: []metav1.Condition{condition(kind, status, reason, message)}}}
	}
}

func silent(*Snapshot) []provider.Report { return nil }

func statusAt(hour int64, last v1alpha1.FleetClusterStatus, handlers ...Handler) v1alpha1.FleetClusterStatus {
	status, _ := Status(&Snapshot{Snapshot: &view.Snapshot{Now: time.Unix(hour*3600, 0), FleetCluster: &view.FleetCluster{Status: last}}}, handlers)
	return status
}

func TestMergingConditions(t *testing.T) {
	const available, degraded = v1alpha1.ConditionAvailable, v1alpha1.ConditionDegraded
	for name, c := range map[string]struct {
		kind, want string
		handlers   []Handler
	}{
		"the default":                    {degraded, "False AsExpected: ", []Handler{says(available, no, "A", "a")}},
		"false is worst for Available":   {available, "False B: b; a", []Handler{says(available, yes, "A", "a"), says(available, no, "B", "b")}},
		"true is worst for Degraded":     {degraded, "True B: b; a", []Handler{says(degraded, no, "A", "a"), says(degraded, yes, "B", "b")}},
		"unknown is between":             {degraded, "True C: c; b; a", []Handler{says(degraded, no, "A", "a"), says(degraded, unknown, "B", "b"), says(degraded, yes, "C", "c")}},
		"a tie keeps the earlier":        {degraded, "True Z: z; a", []Handler{says(degraded, yes, "Z", "z"), says(degraded, yes, "A", "a")}},
		"a silent handler drops nothing": {degraded, "True A: a", []Handler{silent, says(degraded, yes, "A", "a"), silent}},
		"a message is said once":         {degraded, "True A: a", []Handler{says(degraded, yes, "A", "a"), says(degraded, yes, "B", "a")}},
		"a part of another is kept":      {degraded, "True A: 1 of 30; 1 of 3", []Handler{says(degraded, yes, "A", "1 of 30"), says(degraded, yes, "B", "1 of 3")}},
		"a winner with no message":       {degraded, "True A: b", []Handler{says(degraded, yes, "A", ""), says(degraded, no, "B", "b")}},
		"a reason that would be refused": {degraded, "True Unspecified: a", []Handler{says(degraded, yes, "not one word", "a")}},
	} {
		got := meta.FindStatusCondition(statusAt(1, v1alpha1.FleetClusterStatus{}, c.handlers...).Conditions, c.kind)
		if text := fmt.Sprintf("%s %s: %s", got.Status, got.Reason, got.Message); text != c.want {
			t.Errorf("%s: want %q, got %q", name, c.want, text)
		}
	}
}

func TestTheWorstPhaseWins(t *testing.T) {
	phases := v1alpha1.Phases()
	for i, worse := range phases {
		for _, better := range phases[i+1:] {
			reports := []provider.Report{{Phase: better, Message: "better"}, {}, {Phase: worse, Message: "worse"}}
			for range 2 {
				slices.Reverse(reports)
				if got := statusAt(1, v1alpha1.FleetClusterStatus{}, func(*Snapshot) []provider.Report { return reports }); got.Phase != worse || got.Message != "worse" {
					t.Errorf("%s and %s give %s: %s", worse, better, got.Phase, got.Message)
				}
			}
		}
	}
}

func TestTransitionTimesMoveOnlyWithTheStatus(t *testing.T) {
	var status v1alpha1.FleetClusterStatus
	for i, step := range []struct {
		status metav1.ConditionStatus
		reason string
		since  int64
	}{{yes, "A", 1}, {yes, "A", 1}, {yes, "B", 1}, {no, "B", 4}, {no, "C", 4}} {
		status = statusAt(int64(i+1), status, says(v1alpha1.ConditionDegraded, step.status, step.reason, step.reason))
		for kind, want := range map[string]int64{v1alpha1.ConditionDegraded: step.since, v1alpha1.ConditionAvailable: 1} {
			if got := meta.FindStatusCondition(status.Conditions, kind).LastTransitionTime.Unix() / 3600; got != want {
				t.Errorf("at hour %d, %s dates from hour %d, not %d", i+1, kind, got, want)
			}
		}
	}
}
