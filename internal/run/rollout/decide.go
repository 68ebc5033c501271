package rollout

import (
	"cmp"
	"slices"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
)

// Input is all that a decision depends on.
type Input struct {
	State
	// Clusters are sorted by path.
	Clusters []Cluster
	// Hub is set if there is a hub to observe. Without one, nothing is known to have settled.
	Hub       bool
	Now       time.Time
	Promotion Promotion
}

// Decision says what becomes of each cluster that is behind, by its path.
type Decision struct {
	Go    map[string]bool
	Waits map[string]*v1alpha1.Wait
	// Status describes the rollout before any of Go is published.
	Status v1alpha1.RolloutStatus
	// Due is the next time at which the decision changes by itself, or zero.
	Due time.Time
}

// Decide returns which of the clusters that are behind may go.
func Decide(in Input) Decision {
	d := &decider{Input: in, Decision: Decision{Go: map[string]bool{}, Waits: map[string]*v1alpha1.Wait{}}}
	if in.Promotion.ID != "" && in.Promotion.ID == in.Promoted {
		d.Promotion = Promotion{}
	}
	for _, spec := range in.Rings {
		r := d.newRing(spec)
		d.decideRing(r)
		d.rings = append(d.rings, r)
	}
	d.summarize()
	return d.Decision
}

type decider struct {
	Input
	Decision
	// rings are those that have been decided.
	rings []*ring
}

// ring is a Ring with its clusters.
type ring struct {
	Ring
	clusters []*Cluster
	// queue has those that are behind, in the order in which they go.
	queue []*Cluster
	// placed are those that take one of its places.
	placed map[*Cluster]bool
	// failed and unknown are those of them with that health.
	failed, unknown []*Cluster
}

func (r *ring) places() int    { return r.Places(len(r.clusters)) }
func (r *ring) tolerates() int { return r.Tolerates(len(r.clusters)) }

func (d *decider) newRing(spec Ring) *ring {
	r := &ring{Ring: spec, placed: map[*Cluster]bool{}}
	for i := range d.Clusters {
		if d.Clusters[i].Ring == spec.Name {
			r.clusters = append(r.clusters, &d.Clusters[i])
		}
	}
	r.queue = where(r.clusters, func(c *Cluster) bool { return c.Standing == Behind })
	slices.SortStableFunc(r.queue, func(a, b *Cluster) int { return cmp.Compare(a.Since, b.Since) })
	since := oldest(r)
	placed := where(r.clusters, func(c *Cluster) bool { return c.inFlight(since) && (d.Hub || c.Sent >= since) })
	if d.Hub {
		r.failed, r.unknown = where(placed, seenAs(Failed)), where(placed, seenAs(Unknown))
	} else {
		// Whoever promoted the latest ones has vouched for those before them.
		slices.SortStableFunc(placed, func(a, b *Cluster) int { return cmp.Compare(b.Sent, a.Sent) })
		placed = placed[:min(len(placed), r.places())]
	}
	for _, c := range placed {
		r.placed[c] = true
	}
	return r
}

func (d *decider) decideRing(r *ring) {
	going, window := 0, r.waitForWindow(d.Now)
	earlier := map[int64]*v1alpha1.Wait{}
	for _, group := range groups(r.queue) {
		since := group[0].Since
		if _, known := earlier[since]; !known {
			earlier[since] = d.waitForEarlier(since)
		}
		wait := cmp.Or(earlier[since], r.waitForRoom(group), d.waitForApproval(r, group), window)
		uncovered := slices.ContainsFunc(group, func(c *Cluster) bool { return !d.Promotion.covers(c.Progress) })
		if !uncovered && going < r.places() {
			wait = nil
		}
		if d.Halted {
			wait = &v1alpha1.Wait{Reason: v1alpha1.WaitChecksFailed, Message: "the configuration has errors"}
		}
		for _, c := range group {
			if wait == nil {
				d.Go[c.Path], r.placed[c] = true, true
				going++
			} else {
				d.Waits[c.Path] = wait
			}
		}
		if wait != nil && wait.Until != nil {
			d.dueAt(wait.Until.Time)
		}
	}
}

func (d *decider) dueAt(t time.Time) {
	if d.Due.IsZero() || t.Before(d.Due) {
		d.Due = t
	}
}

// groups splits a queue into the clusters that go together, each at the place of its first.
func groups(queue []*Cluster) [][]*Cluster {
	var all [][]*Cluster
	index := map[string]int{}
	for _, c := range queue {
		if i, known := index[c.Group]; known && c.Group != "" {
			all[i] = append(all[i], c)
			continue
		}
		index[c.Group], all = len(all), append(all, []*Cluster{c})
	}
	return all
}
