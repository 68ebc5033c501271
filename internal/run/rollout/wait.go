package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/text/english"
)

func waitFor(reason v1alpha1.WaitReason, format string, args ...any) *v1alpha1.Wait {
	return &v1alpha1.Wait{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func list(clusters []*Cluster) string { return english.List(paths(clusters)) }

// waitForEarlier returns what the earlier rings lack for a cluster that has been behind since a serial, or nil.
// A failure goes before any other reason, and a soak comes last, since it alone ends by itself.
func (d *decider) waitForEarlier(since int64) *v1alpha1.Wait {
	var failure, unsettled, soak *v1alpha1.Wait
	edited := 0
	for i := range d.Clusters {
		if d.Clusters[i].Edited >= since {
			edited++
		}
	}
	for _, r := range d.rings {
		// A wider change may be the one that the ring has failed on, as when its selector has grown.
		if edited > 1 && len(r.failed) > r.tolerates() {
			failure = cmp.Or(failure, r.failure(r.failed))
		}
		changed := where(r.clusters, func(c *Cluster) bool {
			// One that gets its output now may wake up with it.
			asleep := c.Seen.Health == Asleep && !d.Go[c.Path]
			return c.Edited >= since && c.Standing != Held && !asleep
		})
		failure = cmp.Or(failure, r.waitForFixes(changed))
		unsettled = cmp.Or(unsettled, d.waitForSettling(r, changed))
		if wait := r.waitForSoak(changed, d.Now); wait != nil && (soak == nil || wait.Until.After(soak.Until.Time)) {
			soak = wait
		}
	}
	return cmp.Or(failure, unsettled, soak)
}

func (r *ring) rejected() []*Cluster {
	return where(r.clusters, func(c *Cluster) bool { return c.Standing == Rejected })
}

func (r *ring) waitForFixes(changed []*Cluster) *v1alpha1.Wait {
	if rejected := r.rejected(); len(rejected) > 0 {
		return waitFor(v1alpha1.WaitChecksFailed, "in ring %s, %s cannot be published", r.Name, list(rejected))
	}
	failed := where(changed, func(c *Cluster) bool {
		return c.Seen.Health == Failed && (c.Standing != Behind || r.placed[c] && c.Sent > 0)
	})
	if len(failed) > r.tolerates() {
		return r.failure(failed)
	}
	return nil
}

func (r *ring) failure(failed []*Cluster) *v1alpha1.Wait {
	return waitFor(v1alpha1.WaitFailed, "in ring %s, %s failed", r.Name, list(failed))
}

func (r *ring) unreadable(unknown []*Cluster) *v1alpha1.Wait {
	return waitFor(v1alpha1.WaitStatusUnknown, "in ring %s, the status of %s is unknown", r.Name, list(unknown))
}

func (d *decider) waitForSettling(r *ring, changed []*Cluster) *v1alpha1.Wait {
	unsettled := where(changed, func(c *Cluster) bool {
		return c.Standing == Behind || c.Seen.Health != Settled && c.Seen.Health != Failed
	})
	unknown := where(unsettled, func(c *Cluster) bool { return d.Hub && c.Standing != Behind && c.Seen.Health == Unknown })
	switch {
	case len(unknown) > 0:
		return r.unreadable(unknown)
	case len(unsettled) > 0:
		return waitFor(v1alpha1.WaitEarlierRing, "in ring %s, %s must settle first", r.Name, list(unsettled))
	default:
		return nil
	}
}

func (r *ring) waitForSoak(changed []*Cluster, now time.Time) *v1alpha1.Wait {
	var left time.Duration
	for _, c := range where(changed, seenAs(Settled)) {
		left = max(left, r.Soak-c.Seen.For)
	}
	if left == 0 {
		return nil
	}
	return until(waitFor(v1alpha1.WaitSoak, "ring %s soaks", r.Name), now.Add(left))
}

func until(wait *v1alpha1.Wait, t time.Time) *v1alpha1.Wait {
	wait.Until = &metav1.Time{Time: t.UTC()}
	wait.Message += " until " + wait.Until.Format(time.RFC3339)
	return wait
}

// waitForRoom returns why a group of the ring's clusters gets no places, or nil.
func (r *ring) waitForRoom(group []*Cluster) *v1alpha1.Wait {
	// One that takes a place needs no second one, so that a fix can reach it. That it does must be known.
	needs := len(where(group, func(c *Cluster) bool { return !r.placed[c] }))
	unknown := where(r.unknown, func(c *Cluster) bool { return !slices.Contains(group, c) })
	if needs == 0 && len(unknown) == len(r.unknown) {
		return nil
	}
	others := len(r.placed) - (len(group) - needs)
	switch {
	case len(r.failed) > r.tolerates() || len(r.failed) >= r.places():
		return r.failure(r.failed)
	case len(r.failed)+len(unknown) > r.tolerates():
		return r.unreadable(unknown)
	case others > 0 && others+len(group) > r.places(): // a group may be larger than the ring allows
		return waitFor(v1alpha1.WaitMaxConcurrent, "ring %s changes %s at a time", r.Name, english.Count(r.places(), "cluster"))
	default:
		return nil
	}
}

func (d *decider) unapproved(c *Cluster) bool {
	return !c.Approved && !d.Promotion.Approves(c.Progress)
}

func (d *decider) waitForApproval(r *ring, group []*Cluster) *v1alpha1.Wait {
	if r.Approval && slices.ContainsFunc(group, d.unapproved) {
		return waitFor(v1alpha1.WaitApproval, "ring %s needs an approval", r.Name)
	}
	return nil
}

func (r *ring) waitForWindow(now time.Time) *v1alpha1.Wait {
	open, next := r.Window.Opens(now)
	if open {
		return nil
	}
	wait := waitFor(v1alpha1.WaitWindow, "the window of ring %s is closed", r.Name)
	if next.IsZero() {
		return wait
	}
	return until(wait, next)
}
