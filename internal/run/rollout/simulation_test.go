package rollout_test

import (
	"errors"
	"flag"
	"fmt"
	"testing"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/run/rollout"
)

var histories = flag.Uint64("histories", 10_000, "how many histories TestHistories simulates")

// facts are what has really happened to a cluster. The decision is judged by them, and never sees them.
type facts struct {
	// last is the output that the source asked for in the last run. editedIn and upToDateIn number runs.
	last                 string
	editedIn, upToDateIn int
	// requested is set if a pending promotion was asked for while last waited, and approved once that is carried out.
	requested, approved bool
	// exempt is set if a lost lock has forgotten that the cluster is changing.
	exempt bool
	// arrived and soaked say whether, and for how long at most, it has been settled since its output was published.
	arrived bool
	soaked  time.Duration
	// settledAt is when it last became settled. The others are when it was last in that state.
	settledAt, sleptAt, failedAt, busyAt time.Time
}

func (c *cluster) witness(now time.Time) {
	runs := c.applied == c.published
	if c.phase == v1alpha1.PhaseDegraded {
		c.failedAt = now
	}
	if !runs || c.phase != v1alpha1.PhaseRunning && c.phase != v1alpha1.PhaseHibernating || c.source != c.progress.Source {
		c.busyAt = now
	}
	switch {
	case runs && c.phase == v1alpha1.PhaseHibernating:
		c.arrived, c.sleptAt, c.settledAt = true, now, time.Time{}
	case runs && c.phase == v1alpha1.PhaseRunning:
		if c.settledAt.IsZero() {
			c.settledAt = now
		}
		c.arrived, c.soaked = true, max(c.soaked, now.Sub(c.settledAt))
	default:
		c.settledAt = time.Time{}
	}
}

func (c *cluster) render(run int) {
	if !c.held && !c.rejected && c.wanted != c.last {
		c.last, c.requested, c.approved = c.wanted, false, false
		if c.wanted != c.published {
			c.editedIn = run
		}
	}
	c.requested = c.requested && !c.held && !c.rejected
	c.approved = c.approved || c.requested
}

func (w *world) lately(t time.Time) bool { return w.now.Sub(t) <= maxLag }

func (w *world) inRing(ring int) (clusters []*cluster) {
	for _, c := range w.clusters {
		if c.ring == ring {
			clusters = append(clusters, c)
		}
	}
	return clusters
}

// limits returns a ring's maxConcurrent and maxFailed.
func (w *world) limits(ring int) (concurrent, failed int) {
	r, size := w.state.Rings[ring], len(w.inRing(ring))
	if r.MaxFailed != nil {
		failed = r.MaxFailed.IntValue()
	}
	switch {
	case r.MaxConcurrent == nil:
		return size, failed
	case r.MaxConcurrent.StrVal == "40%":
		return max(1, size*4/10), failed
	default:
		return r.MaxConcurrent.IntValue(), failed
	}
}

func (w *world) judge(d rollout.Decision) error {
	promoted := 0
	for _, c := range w.clusters {
		if !d.Go[c.path] {
			continue
		}
		err := errors.Join(w.judgeEarlier(c), w.judgeRoom(c, d), w.judgeGates(c))
		if limit, _ := w.limits(c.ring); err != nil && c.requested && promoted < limit {
			promoted, err = promoted+1, nil
		}
		if c.held || c.rejected || c.wanted == c.published {
			err = errors.New("it is not behind")
		}
		if err != nil {
			return fmt.Errorf("%s goes, but %w", c.path, err)
		}
	}
	return nil
}

func (w *world) judgeEarlier(c *cluster) error {
	for ring := range c.ring {
		_, tolerated := w.limits(ring)
		for _, e := range w.inRing(ring) {
			switch {
			case e.held:
			case e.rejected:
				return fmt.Errorf("%s fails its checks", e.path)
			case e.editedIn <= c.upToDateIn && !w.lost, w.lately(e.sleptAt):
			case e.published != e.wanted:
				return fmt.Errorf("%s is behind", e.path)
			case e.soaked >= w.state.Rings[ring].Soak:
			case w.lately(e.failedAt) && tolerated > 0:
				tolerated--
			default:
				return fmt.Errorf("%s has not settled and soaked", e.path)
			}
		}
	}
	return nil
}

func (w *world) judgeRoom(c *cluster, d rollout.Decision) error {
	if w.lately(c.busyAt) && !w.calm { // it may take a place already
		return nil
	}
	limit, tolerated := w.limits(c.ring)
	changing, failed := 0, 0
	for _, peer := range w.inRing(c.ring) {
		inFlight := !peer.arrived && !peer.held && !peer.exempt
		if inFlight || d.Go[peer.path] && (w.calm || !w.lately(peer.busyAt)) {
			changing++
		}
		// One that the hub has shown as failed for longer than a status can lag.
		if inFlight && !peer.rejected && w.failing(peer) {
			failed++
		}
	}
	if changing > limit || failed > tolerated {
		return fmt.Errorf("%d of its ring change, and %d have failed", changing, failed)
	}
	return nil
}

func (w *world) failing(c *cluster) bool {
	for _, s := range c.statuses {
		if s.fc.Status.Phase != v1alpha1.PhaseDegraded {
			return false
		}
	}
	return true
}

func (w *world) judgeGates(c *cluster) error {
	r := w.state.Rings[c.ring]
	if r.Approval && !c.approved {
		return errors.New("nobody has approved this output")
	}
	if r.Window.Duration > 0 && (w.now.Hour()%2 != 0 || w.now.Minute() >= 30) {
		return errors.New("its window is closed")
	}
	return nil
}

// step is one tick. As on a hub, a run starts for a commit, for a promotion, and when the lock shows that more may go.
func (w *world) step(unreadable bool) (rollout.Decision, error) {
	w.advance()
	clusters := w.observe(unreadable)
	d := w.decide(clusters)
	if (w.dirty || w.promotion.ID != "" || len(d.Go) > 0) && w.IntN(4) > 0 {
		return d, w.run(clusters)
	}
	return d, nil
}

// finish makes everything healthy, and gives each approval that is asked for. The rollout must then end.
func (w *world) finish() error {
	clear(w.bad)
	for _, c := range w.clusters {
		c.held, c.rejected, w.dirty = false, false, true
	}
	for range 500 {
		dirty := w.dirty
		d, err := w.step(false)
		if err != nil {
			return err
		}
		if d.Status.Phase == v1alpha1.RolloutComplete && !dirty {
			for _, c := range w.clusters {
				if c.published != c.wanted {
					return fmt.Errorf("the rollout is complete, but %s has %s and not %s", c.path, c.published, c.wanted)
				}
			}
			return nil
		}
		for i, ring := range d.Status.Rings {
			if ring.Waiting != nil && ring.Waiting.Reason == v1alpha1.WaitApproval {
				w.promote(i)
			}
		}
	}
	return errors.New("the rollout does not end")
}

func TestHistories(t *testing.T) {
	runs := 0
	for seed := range *histories {
		w := newWorld(seed)
		var err error
		for i := 0; i < 50 && err == nil; i++ {
			w.disturb()
			_, err = w.step(true)
		}
		if err == nil {
			err = w.finish()
		}
		if err != nil {
			t.Fatalf("seed %d, run %d: %v", seed, w.runs, err)
		}
		runs += w.runs
	}
	t.Logf("%d histories, %d runs", *histories, runs)
}
