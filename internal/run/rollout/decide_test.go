package rollout_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/test/fixture"
)

func sent(path, ring string, seen rollout.Observation) rollout.Cluster {
	return rollout.Cluster{Path: path, Progress: rollout.Progress{Ring: ring, Edited: 1, Sent: 1}, Seen: seen}
}

func behind(path, ring string) rollout.Cluster {
	return rollout.Cluster{Path: path, Progress: rollout.Progress{Ring: ring}.Rendered(1, "old", "new")}
}

func TestWhatARingWaitsFor(t *testing.T) {
	now := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	state := rollout.State{Rings: []rollout.Ring{{Name: "canary", Soak: time.Hour}, {Name: "prod"}}}
	for _, c := range []struct {
		seen  rollout.Observation
		wait  string
		phase v1alpha1.RolloutPhase
		due   time.Time
	}{
		{rollout.Observation{}, "StatusUnknown: in ring canary, the status of a is unknown", "Progressing", time.Time{}},
		{rollout.Observation{Health: rollout.Changing}, "EarlierRing: in ring canary, a must settle first", "Progressing", time.Time{}},
		{rollout.Observation{Health: rollout.Failed, Arrived: true}, "ClustersFailed: in ring canary, a failed", "Stopped", time.Time{}},
		{rollout.Observation{Health: rollout.Settled, For: 20 * time.Minute}, "Soak: ring canary soaks until 2030-01-01T12:40:00Z",
			"Progressing", now.Add(40 * time.Minute)},
		{rollout.Observation{Health: rollout.Settled, For: time.Hour}, "", "Progressing", time.Time{}},
		{rollout.Observation{Health: rollout.Asleep}, "", "Progressing", time.Time{}},
	} {
		clusters := []rollout.Cluster{sent("a", "canary", c.seen), behind("b", "prod")}
		d := rollout.Decide(rollout.Input{State: state, Clusters: clusters, Hub: true, Now: now})
		var wait string
		if w := d.Status.Rings[1].Waiting; w != nil {
			wait = fmt.Sprintf("%s: %s", w.Reason, w.Message)
		}
		fixture.Same(t, "the wait", c.wait, wait)
		fixture.Same(t, c.wait+": whether b goes", c.wait == "", d.Go["b"])
		fixture.Same(t, c.wait+": the phase", c.phase, d.Status.Phase)
		fixture.Same(t, c.wait+": when to look again", c.due, d.Due)
	}
}

func TestAFixReachesAFailedClusterAndNoOther(t *testing.T) {
	failed := sent("a", "all", rollout.Observation{Health: rollout.Failed})
	failed.Progress = failed.Rendered(2, "new", "fix")
	d := rollout.Decide(rollout.Input{
		State: rollout.State{Rings: []rollout.Ring{{Name: "all", MaxConcurrent: new(intstr.FromInt32(2))}}},
		Hub:   true, Clusters: []rollout.Cluster{failed, behind("b", "all")},
	})
	fixture.Same(t, "what goes", []string{"a"}, slices.Sorted(maps.Keys(d.Go)))
	fixture.Same(t, "the failed clusters", []string{"a"}, d.Status.Rings[0].FailedClusters)
}

func TestAPercentageRoundsDownToAtLeastOne(t *testing.T) {
	r := rollout.Ring{MaxConcurrent: new(intstr.FromString("10%")), MaxFailed: new(intstr.FromString("10%"))}
	fixture.Same(t, "the places", []int{1, 1, 2}, []int{r.Places(3), r.Places(19), r.Places(20)})
	fixture.Same(t, "the tolerated failures", []int{0, 1}, []int{r.Tolerates(9), r.Tolerates(10)})
}

func TestAWindowFollowsItsTimeZone(t *testing.T) {
	w := rollout.Window{Schedule: "0 2 * * 6", Duration: 4 * time.Hour, TimeZone: "Europe/Berlin"}
	for at, want := range map[string]string{
		"2030-01-05T00:59:59Z": "2030-01-05T01:00:00Z", "2030-01-05T01:00:00Z": "open", "2030-01-05T04:59:59Z": "open",
		"2030-01-05T05:00:00Z": "2030-01-12T01:00:00Z", "2030-07-05T12:00:00Z": "2030-07-06T00:00:00Z",
	} {
		now, err := time.Parse(time.RFC3339, at)
		fixture.Must(t, err)
		got := "open"
		if open, next := w.Opens(now); !open {
			got = next.UTC().Format(time.RFC3339)
		}
		fixture.Same(t, at, want, got)
	}
}

func TestEvidenceOfTheLargestFleetFitsInAnArgument(t *testing.T) {
	const longestArgument = 128 << 10 // on Linux
	w, now := newWorld(1), time.Now()
	e := rollout.Evidence{Lock: "sum", At: now}
	for range 20_000 {
		e.Seen = append(e.Seen, rollout.Observation{
			Health: rollout.Health(w.IntN(5)), For: time.Duration(w.IntN(7*24*3600)) * time.Second, Arrived: w.IntN(2) == 0,
		})
	}
	text := e.Text([]rollout.Ring{{Soak: 7 * 24 * time.Hour}})
	if len(text) > longestArgument-100 {
		t.Errorf("the evidence takes %d bytes", len(text))
	}
	read, err := rollout.ParseEvidence(text)
	fixture.Must(t, err)
	fixture.Same(t, "the observations", true, slices.Equal(e.Seen, read.Of("sum", 20_000, now)))
	fixture.Same(t, "those of another lock", 0, len(read.Of("other", 20_000, now)))
	fixture.Same(t, "those that are too old", 0, len(read.Of("sum", 20_000, now.Add(time.Hour))))
}

func TestOnlyAChangeToOneClusterPassesARingThatHasFailed(t *testing.T) {
	later := func(path string) rollout.Cluster {
		return rollout.Cluster{Path: path, Progress: rollout.Progress{Ring: "prod"}.Rendered(2, "old", "new")}
	}
	in := rollout.Input{
		State: rollout.State{Rings: []rollout.Ring{{Name: "canary"}, {Name: "prod"}}},
		Hub:   true, Clusters: []rollout.Cluster{sent("a", "canary", rollout.Observation{Health: rollout.Failed}), later("b")},
	}
	fixture.Same(t, "what goes alone", map[string]bool{"b": true}, rollout.Decide(in).Go)
	in.Clusters = append(in.Clusters, later("c"))
	fixture.Same(t, "what goes of two", map[string]bool{}, rollout.Decide(in).Go)
}
