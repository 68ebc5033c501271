package rollout_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/settled"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/run/rollout"
)

const (
	tick = 10 * time.Minute
	// maxLag is how old a status may be.
	maxLag = 3 * tick
)

// world is a source, a rendered branch and a hub, whose status arrives late.
type world struct {
	*rand.Rand
	now      time.Time
	state    rollout.State
	clusters []*cluster
	// calm is set while nothing fails, sleeps, is held or is promoted past its ring's limit.
	calm bool
	// commits has each cluster's output at each commit. bad are the outputs on which a cluster fails.
	commits [][]string
	bad     map[string]bool
	// dirty is set if the source has changed since the last run, and lost if the lock has been rebuilt.
	dirty, lost bool
	promotion   rollout.Promotion
	runs        int
}

type cluster struct {
	path string
	ring int
	// The source.
	wanted         string
	held, rejected bool
	// The branch.
	published string
	progress  rollout.Progress
	// The hub. statuses are those that it has had since the one that was last read.
	applied, source string
	phase           v1alpha1.Phase
	sleeps          bool
	statuses        []status
	facts
}

type status struct {
	at time.Time
	fc view.FleetCluster
}

func newWorld(seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0)), now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), bad: map[string]bool{}}
	w.calm = seed%4 == 0
	amounts := []*intstr.IntOrString{nil, new(intstr.FromInt32(1)), new(intstr.FromInt32(2)), new(intstr.FromString("40%"))}
	for i := range 1 + w.IntN(3) {
		r := rollout.Ring{
			Name: fmt.Sprint("ring-", i), Soak: time.Duration(w.IntN(3)) * 2 * tick, Approval: w.IntN(5) == 0 && !w.calm,
			MaxConcurrent: amounts[w.IntN(4)], MaxFailed: amounts[w.IntN(4)/3],
		}
		if w.IntN(5) == 0 {
			r.Window = rollout.Window{Schedule: "0 */2 * * *", Duration: 3 * tick}
		}
		w.state.Rings = append(w.state.Rings, r)
	}
	for i := range 2 + w.IntN(7) {
		c := &cluster{path: fmt.Sprint("c", i), ring: w.IntN(len(w.state.Rings)), wanted: "v0", published: "v0", applied: "v0"}
		c.phase, c.progress.Ring, c.arrived = v1alpha1.PhaseRunning, w.state.Rings[c.ring].Name, true
		w.clusters = append(w.clusters, c)
		w.report(c)
	}
	w.commit(func(*cluster) string { return "v0" })
	return w
}

func (w *world) one() *cluster { return w.clusters[w.IntN(len(w.clusters))] }

func (w *world) commit(output func(*cluster) string) {
	var outputs []string
	for _, c := range w.clusters {
		c.wanted = output(c)
		outputs = append(outputs, c.wanted)
	}
	w.commits, w.dirty = append(w.commits, outputs), true
}

// change commits a new output for about one in every n clusters.
func (w *world) change(n int, bad bool) {
	output := fmt.Sprint("v", len(w.commits))
	w.bad[output] = bad
	w.commit(func(c *cluster) string {
		if w.IntN(n) == 0 {
			return output
		}
		return c.wanted
	})
}

// disturb does what people and clusters do, now and then.
func (w *world) disturb() {
	switch c, event := w.one(), w.IntN(60); {
	case event < 5:
		w.change(1+event/2, !w.calm && w.IntN(4) == 0)
	case event < 7:
		earlier := w.commits[w.IntN(len(w.commits))]
		w.commit(func(c *cluster) string { return earlier[c.path[1]-'0'] })
	case event < 9:
		w.restart()
	case w.calm:
	case event == 9:
		c.held, w.dirty = !c.held, true
	case event == 10:
		c.rejected, w.dirty = !c.rejected, true
	case event < 13:
		c.sleeps = !c.sleeps
	case event == 13:
		c.phase = v1alpha1.PhaseDegraded
	case event == 14 && w.IntN(4) == 0:
		w.loseLock()
	case event < 18:
		w.promote(c.ring)
	}
}

// restart leaves nothing but what the lock has.
func (w *world) restart() {
	w.state = throughJSON(w.state)
	for _, c := range w.clusters {
		c.progress = throughJSON(c.progress)
	}
}

func throughJSON[T any](value T) (again T) {
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &again)
	}
	if err != nil {
		panic(err)
	}
	return again
}

func (w *world) loseLock() {
	w.state, w.promotion = rollout.State{Rings: w.state.Rings}, rollout.Promotion{}
	w.lost, w.dirty = true, true
	for _, c := range w.clusters {
		c.progress, c.approved, c.exempt = rollout.Progress{}, false, true
	}
}

func (w *world) promote(ring int) {
	if w.promotion.ID != "" || w.lost {
		return
	}
	w.promotion = rollout.Promotion{Ring: w.state.Rings[ring].Name, ID: w.now.String(), Serial: w.state.Serial}
	for _, c := range w.clusters {
		c.requested = c.ring == ring && c.last != c.published
	}
}

// advance moves the hub on by a tick. Argo CD and the platform each take their time.
func (w *world) advance() {
	w.now = w.now.Add(tick)
	for _, c := range w.clusters {
		switch {
		case w.IntN(3) == 0:
		case c.applied != c.published:
			c.applied, c.phase = c.published, v1alpha1.PhaseUpdating
		case c.sleeps:
			c.phase = v1alpha1.PhaseHibernating
		case w.bad[c.applied]:
			c.phase = v1alpha1.PhaseDegraded
		default:
			c.phase = v1alpha1.PhaseRunning
		}
		if w.IntN(2) == 0 {
			c.source = c.progress.Source
		}
		w.report(c)
	}
}

// report writes a FleetCluster as the controller does, which may not have read the newest lock.
func (w *world) report(c *cluster) {
	var before v1alpha1.FleetClusterStatus
	if n := len(c.statuses); n > 0 {
		before = c.statuses[n-1].fc.Status
	}
	fc := view.FleetCluster{Spec: v1alpha1.FleetClusterSpec{Digest: c.applied}}
	s := &fc.Status
	s.Phase = c.phase
	s.Source = &v1alpha1.ClusterSource{Published: c.source, Digest: c.applied}
	if c.source == c.progress.Source {
		s.Source.Digest = c.published
	}
	if before.Source != nil && *before.Source == *s.Source {
		s.SettledDigest = before.SettledDigest
	}
	applied := metav1.ConditionFalse
	if s.Source.Digest == c.applied {
		applied = metav1.ConditionTrue
	}
	s.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionApplied, Status: applied}}
	if applied == metav1.ConditionTrue && settled.Phase(c.phase) {
		s.SettledDigest, s.SettledSince = c.applied, &metav1.Time{Time: w.now}
		if before.SettledSince != nil && *before.Source == *s.Source && before.Phase == c.phase {
			s.SettledSince = before.SettledSince
		}
	}
	c.statuses = append(c.statuses, status{w.now, fc})
	c.witness(w.now)
}

// observe returns the lock's clusters with a status that is late, and now and then cannot be read.
func (w *world) observe(unreadable bool) []rollout.Cluster {
	clusters := make([]rollout.Cluster, len(w.clusters))
	for i, c := range w.clusters {
		for len(c.statuses) > 1 && (w.IntN(3) > 0 || w.now.Sub(c.statuses[0].at) > maxLag) {
			c.statuses = c.statuses[1:]
		}
		clusters[i] = rollout.Cluster{Path: c.path, Progress: c.progress}
		if read := c.statuses[0]; !unreadable || w.IntN(20) > 0 {
			clusters[i].Seen = settled.Observe(&read.fc, c.published, c.progress.Source, read.at)
		}
	}
	return clusters
}

func (w *world) decide(clusters []rollout.Cluster) rollout.Decision {
	return rollout.Decide(rollout.Input{State: w.state, Clusters: clusters, Hub: true, Now: w.now, Promotion: w.promotion})
}

// run publishes the newest commit, and returns the first rule that this breaks.
func (w *world) run(clusters []rollout.Cluster) error {
	serial := w.state.Serial + 1
	w.runs++
	for i, c := range w.clusters {
		p := c.progress.In(w.state.Rings[c.ring].Name)
		switch {
		case c.held:
			p = p.Kept(serial, rollout.Held)
		case c.rejected:
			p = p.Kept(serial, rollout.Rejected)
		default:
			p = p.Rendered(serial, c.published, c.wanted)
		}
		if w.lost {
			p = p.Lost(serial)
		}
		clusters[i].Progress = p
		c.render(w.runs)
	}
	decision := w.decide(clusters)
	err := w.judge(decision)
	for i, c := range w.clusters {
		c.progress = clusters[i].Progress
		c.progress.Approved = c.progress.Approved || w.promotion.Approves(c.progress)
		if decision.Go[c.path] {
			c.published, c.progress = c.wanted, c.progress.Published(serial, fmt.Sprint("run ", w.runs))
			c.arrived, c.soaked, c.settledAt, c.sleptAt = false, -1, time.Time{}, time.Time{}
		}
		if c.published == c.wanted && !c.held && !c.rejected {
			c.upToDateIn = w.runs
		}
		w.state.Serial, c.requested = max(w.state.Serial, c.progress.Serial()), false
	}
	w.dirty, w.lost, w.promotion = false, false, rollout.Promotion{}
	return err
}
