package statusview

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
)

func (v View) fleets(s status.Snapshot) []string {
	if len(s.Fleets) == 0 && !s.FleetsUnread {
		return []string{"No Fleet in the namespace " + v.Namespace + "."}
	}
	var lines []string
	for _, f := range s.Fleets {
		lines = append(lines, v.join(fleetHead(f)...))
		for _, note := range fleetNotes(f) {
			lines = append(lines, "  "+v.join(note))
		}
	}
	return lines
}

func (v View) migrationLine(m *v1alpha1.Migration) string {
	cells := head("Migration "+m.Name+" ("+string(m.Spec.Mode)+")", m.Status.Conditions)
	return v.join(append(cells, staleNote(status.MigrationStale(m))...)...)
}

func fleetHead(f *v1alpha1.Fleet) []cell { return head("Fleet "+f.Name, f.Status.Conditions) }

// head returns a title, and the reason and message of the Ready condition.
func head(title string, conditions []metav1.Condition) []cell {
	name := cell{title, heading}
	ready := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady)
	if ready == nil {
		return []cell{name, {status.NoStatus, busy}}
	}
	reason := cell{ready.Reason, busy}
	switch ready.Status {
	case metav1.ConditionTrue:
		reason.color = good
	case metav1.ConditionFalse:
		reason.color = bad
	}
	return []cell{name, reason, text(ready.Message)}
}

// staleNote returns a note on an outdated status. A missing status is reported by head.
func staleNote(stale string) []cell {
	if stale == "" || stale == status.NoStatus {
		return nil
	}
	return []cell{{stale, busy}}
}

func fleetNotes(f *v1alpha1.Fleet) []cell {
	notes := staleNote(status.FleetStale(f))
	if pause := status.FleetPause(f); pause != "" {
		notes = append(notes, cell{pause, busy})
	}
	if r := f.Status.Rollout; r != nil && r.Phase != v1alpha1.RolloutComplete {
		notes = append(notes, cell{"rollout " + string(r.Phase) + ": see slipway rollout", rolloutColor(r.Phase)})
	}
	for _, fault := range status.FleetProblems(f) {
		notes = append(notes, cell{fault, bad})
	}
	return notes
}
