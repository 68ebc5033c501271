package rollout

import (
	"cmp"
	"math"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
)

// failedListed bounds the names in a ring's status.
const failedListed = 20

// summarize sets the status of a finished decision.
func (d *decider) summarize() {
	d.Status = v1alpha1.RolloutStatus{Phase: v1alpha1.RolloutComplete, Serial: d.Serial}
	for i, r := range d.rings {
		status := d.statusOf(r, d.rings[i+1:])
		d.Status.Rings = append(d.Status.Rings, status)
		switch {
		case status.Stopped || d.Halted && len(r.queue) > 0:
			d.Status.Phase = v1alpha1.RolloutStopped
		case d.Status.Phase == v1alpha1.RolloutComplete && (len(r.queue) > 0 || status.Changing > 0):
			d.Status.Phase = v1alpha1.RolloutProgressing
		}
	}
}

// oldest returns the serial from which the first of the rings' clusters is behind.
func oldest(rings ...*ring) int64 {
	since := int64(math.MaxInt64)
	for _, r := range rings {
		if len(r.queue) > 0 {
			since = min(since, r.queue[0].Since)
		}
	}
	return since
}

func (d *decider) statusOf(r *ring, later []*ring) v1alpha1.RingStatus {
	s := v1alpha1.RingStatus{Name: r.Name, Total: int32(len(r.clusters))}
	if r.MaxConcurrent != nil {
		s.MaxConcurrent = int32(r.places())
	}
	if w := r.Window; w != (Window{}) {
		s.Window = &v1alpha1.Window{Schedule: w.Schedule, Duration: v1alpha1.Duration(w.Duration.String()), TimeZone: w.TimeZone}
	}
	since := oldest(later...)
	var failed []*Cluster
	for _, c := range r.clusters {
		awaited := c.Edited >= since
		switch {
		case c.Standing == Rejected, slices.Contains(r.failed, c), c.Standing == UpToDate && awaited && c.Seen.Health == Failed:
			failed = append(failed, c)
		case c.Standing == Behind:
			s.Behind++
		case c.Standing == Held || c.Seen.Health == Asleep:
			s.PassedOver++
		case r.placed[c] || awaited && c.Seen.Health != Settled:
			s.Changing++
		case awaited && c.Seen.For < r.Soak:
			s.Soaking++
			d.dueAt(d.Now.Add(r.Soak - c.Seen.For))
		default:
			s.UpToDate++
		}
	}
	s.Failed, s.FailedClusters = int32(len(failed)), paths(failed[:min(len(failed), failedListed)])
	rejected := len(r.rejected())
	s.Stopped = len(failed)-rejected > r.tolerates() || rejected > 0 && since != math.MaxInt64
	for _, c := range r.queue {
		s.Waiting = cmp.Or(s.Waiting, d.Waits[c.Path])
		s.Approval = s.Approval || r.Approval && d.unapproved(c)
	}
	s.Stopped = s.Stopped || s.Waiting != nil && len(r.failed) >= r.places()
	return s
}
