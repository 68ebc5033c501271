package status

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/text/english"
)

// FleetStale returns why a Fleet's status is out of date, or "" if it is current.
func FleetStale(f *v1alpha1.Fleet) string {
	return staleReason(f.Status.Conditions, f.Generation, f.Status.ObservedGeneration)
}

// MigrationStale is FleetStale for a Migration.
func MigrationStale(m *v1alpha1.Migration) string {
	return staleReason(m.Status.Conditions, m.Generation, m.Status.ObservedGeneration)
}

func staleReason(conditions []metav1.Condition, generation, observed int64) string {
	if meta.FindStatusCondition(conditions, v1alpha1.ConditionReady) == nil {
		return NoStatus
	}
	return lag(generation, observed)
}

// FleetProblems returns the problems of a Fleet that its Ready condition does not report.
func FleetProblems(f *v1alpha1.Fleet) []string {
	var problems []string
	if named := f.Status.LeftBehind; len(named) > 0 {
		total := len(named)
		if f.Status.Counts != nil {
			total = max(total, int(f.Status.Counts.Failed))
		}
		// The status names only the first of them.
		folders := english.List(named)
		if total > len(named) {
			folders = fmt.Sprintf("%s and %d more", named[0], total-1)
		}
		problems = append(problems, english.Count(total, "folder")+" left behind: "+folders)
	}
	for _, problem := range []struct{ condition, label string }{
		{v1alpha1.ConditionAuthorized, "not authorized"},
		{v1alpha1.ConditionExclusive, "overlaps another Fleet"},
		{v1alpha1.ConditionPreviews, "no previews"},
		{v1alpha1.ConditionCommitStatus, "no commit status"},
		{v1alpha1.ConditionPullSecret, "the pull Secret is not copied"},
	} {
		if c := meta.FindStatusCondition(f.Status.Conditions, problem.condition); c != nil && c.Status == metav1.ConditionFalse {
			problems = append(problems, problem.label+": "+c.Message)
		}
	}
	return problems
}

// FleetPause returns why a Fleet does not follow its branch, or "" if it does.
func FleetPause(f *v1alpha1.Fleet) string {
	switch source := f.Spec.Source; {
	case f.Spec.Suspend:
		return "suspended: nothing new is published"
	case source.Revision != "":
		return fmt.Sprintf("pinned to %s: pushes to %s are not published", source.Revision, source.Branch)
	default:
		return ""
	}
}
