package rollouts

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/run/fleet"
)

type event struct{ kind, reason, text string }

func (r *reconciler) record(f *v1alpha1.Fleet, e event) {
	// The recorder folds events that differ only in their text, so the action is a hash of it.
	r.runner.Events.Eventf(f, nil, e.kind, e.reason, fleet.ShortHash([]byte(e.text)), "%.900s", e.text)
}

// eventsOf returns an event for each change from the status that a Fleet had.
func eventsOf(before, f *v1alpha1.Fleet, v *View) (events []event) {
	was, is := cmp.Or(before.Status.Rollout, &v1alpha1.RolloutStatus{}), f.Status.Rollout
	if is == nil {
		return nil
	}
	add := func(kind, reason, text string) {
		events = append(events, event{kind, reason, fmt.Sprintf("%.7s: %s", f.Status.LastPublishedRevision, text)})
	}
	if was.Phase == v1alpha1.RolloutStopped && is.Phase != was.Phase {
		add(corev1.EventTypeNormal, "RolloutResumed", "the rollout goes on")
	}
	for _, ring := range is.Rings {
		if is.Serial != was.Serial && v.started(ring.Name, f.Status.LastPublishedRevision) {
			add(corev1.EventTypeNormal, "RingStarted", fmt.Sprintf("ring %s starts", ring.Name))
		}
	}
	switch {
	case is.Phase == was.Phase:
	case is.Phase == v1alpha1.RolloutStopped:
		_, message := whyStopped(is)
		add(corev1.EventTypeWarning, "RolloutStopped", message)
	case is.Phase == v1alpha1.RolloutComplete && was.Phase != "":
		add(corev1.EventTypeNormal, "RolloutComplete", describeEnd(is))
	}
	return events
}

// started reports whether the last publish was the first to give clusters of a ring the output of a source commit.
func (v *View) started(ring, source string) (started bool) {
	for _, c := range v.input.Clusters {
		if c.Ring == ring && c.Source == source && c.Sent > 0 {
			if c.Sent < v.input.Serial {
				return false
			}
			started = true
		}
	}
	return started
}
