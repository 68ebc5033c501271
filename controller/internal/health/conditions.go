package health

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
)

var validReason = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]{0,200}[A-Za-z0-9_])?$`)

func condition(kind string, status metav1.ConditionStatus, reason, message string) metav1.Condition {
	return metav1.Condition{Type: kind, Status: status, Reason: reason, Message: message}
}

func statusOf(is bool) metav1.ConditionStatus {
	if is {
		return metav1.ConditionTrue
	}
	return metav1.ConditionFalse
}

func healthy(kind string) metav1.ConditionStatus {
	return statusOf(kind != v1alpha1.ConditionProgressing && kind != v1alpha1.ConditionDegraded)
}

func severity(c metav1.Condition) int {
	switch c.Status {
	case healthy(c.Type):
		return 0
	case metav1.ConditionUnknown:
		return 1
	default:
		return 2
	}
}

// merge returns one condition of each type. The worst wins, the earlier on a tie, and the
// messages are joined with the winner's first.
func merge(all []metav1.Condition) []metav1.Condition {
	for _, kind := range []string{
		v1alpha1.ConditionAvailable, v1alpha1.ConditionProgressing, v1alpha1.ConditionDegraded, v1alpha1.ConditionUpgradeable,
	} {
		all = append(all, condition(kind, healthy(kind), v1alpha1.ReasonAsExpected, ""))
	}
	slices.SortStableFunc(all, func(a, b metav1.Condition) int {
		return cmp.Or(strings.Compare(a.Type, b.Type), severity(b)-severity(a))
	})
	var merged []metav1.Condition
	for _, c := range all {
		if n := len(merged); n == 0 || merged[n-1].Type != c.Type {
			merged = append(merged, c)
		} else if winner := &merged[n-1]; c.Message != "" && !strings.Contains("; "+winner.Message+"; ", "; "+c.Message+"; ") {
			winner.Message = strings.TrimPrefix(winner.Message+"; "+c.Message, "; ")
		}
	}
	return merged
}

// stamp sets the generation and the transition times, which change only when the status does. It also replaces any
// reason, taken from another controller, that the API server would reject.
func stamp(conditions, before []metav1.Condition, generation int64, now time.Time) []metav1.Condition {
	for i := range conditions {
		c := &conditions[i]
		if !validReason.MatchString(c.Reason) {
			c.Reason = "Unspecified"
		}
		c.Message = fmt.Sprintf("%.2000s", c.Message)
		c.ObservedGeneration, c.LastTransitionTime = generation, metav1.NewTime(now.Truncate(time.Second))
		if old := meta.FindStatusCondition(before, c.Type); old != nil && old.Status == c.Status {
			c.LastTransitionTime = old.LastTransitionTime
		}
	}
	return conditions
}
