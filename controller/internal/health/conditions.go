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

// condition makes one that the API server accepts, whatever reason another controller gave.
func condition(kind string, status metav1.ConditionStatus, reason, message string) metav1.Condition {
	if !validReason.MatchString(reason) {
		reason = "Unspecified"
	}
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

func badness(c metav1.Condition) int {
	switch c.Status {
	case healthy(c.Type):
		return 0
	case metav1.ConditionUnknown:
		return 1
	default:
		return 2
	}
}

// merge returns one condition of each type. The worst wins, the earlier on a tie, and the messages are joined with the winner's first.
func merge(all []metav1.Condition) []metav1.Condition {
	for _, kind := range []string{v1alpha1.ConditionAvailable, v1alpha1.ConditionProgressing, v1alpha1.ConditionDegraded, v1alpha1.ConditionUpgradeable} {
		all = append(all, condition(kind, healthy(kind), v1alpha1.ReasonAsExpected, ""))
	}
	slices.SortStableFunc(all, func(a, b metav1.Condition) int { return cmp.Or(strings.Compare(a.Type, b.Type), badness(b)-badness(a)) })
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

// stamp adds the generation, and the transition times, which move only with the status.
func stamp(conditions, before []metav1.Condition, generation int64, now time.Time) []metav1.Condition {
	for i := range conditions {
		c := &conditions[i]
		c.Message, c.ObservedGeneration, c.LastTransitionTime = fmt.Sprintf("%.2000s", c.Message), generation, metav1.NewTime(now.Truncate(time.Second))
		if old := meta.FindStatusCondition(before, c.Type); old != nil && old.Status == c.Status {
			c.LastTransitionTime = old.LastTransitionTime
		}
	}
	return conditions
}

// sameVersion says that a running version is the declared one, or that one of them is not known. A declared version has no suffix of a build.
func sameVersion(declared, running string) bool {
	declared, running = strings.TrimPrefix(declared, "v"), strings.TrimPrefix(running, "v")
	return declared == "" || running == "" || declared == running || strings.HasPrefix(running, declared+"-0.") || strings.HasPrefix(running, declared+"+")
}
