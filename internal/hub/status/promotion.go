package status

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/internal/text/english"
)

// Promotion is what promoting a ring does, as far as its Fleet's status shows.
type Promotion struct {
	Fleet    string `json:"fleet"`
	Ring     string `json:"ring"`
	Revision string `json:"revision,omitempty"`
	Serial   int64  `json:"serial"`
	// Going of the Behind clusters go at once.
	Going  int32 `json:"going"`
	Behind int32 `json:"behind"`
	// Approves is set if the ring needed an approval.
	Approves bool `json:"approves"`
	// Overrides are what those that go would otherwise wait for.
	Overrides []string `json:"overrides,omitempty"`
}

// PlanPromotion returns what promoting a ring would do, or why it cannot be promoted. If revision is not empty, the
// Fleet's must start with it.
func PlanPromotion(f *v1alpha1.Fleet, name, revision string, now time.Time) (Promotion, error) {
	rings, current := ringsOf(f), f.Status.LastPublishedRevision
	i := slices.IndexFunc(rings, func(r v1alpha1.RingStatus) bool { return r.Name == name })
	switch {
	case len(rings) == 0:
		return Promotion{}, exit.Inputf("Fleet %s reports no rings: see rollout in slipway.yaml", f.Name)
	case i < 0:
		return Promotion{}, exit.Usagef("Fleet %s has no ring %q: the rings are %s", f.Name, name, strings.Join(RingNames(f), ", "))
	case !strings.HasPrefix(current, revision):
		return Promotion{}, exit.Inputf("Fleet %s rolls out %s, not %s: see `slipway rollout`", f.Name, ShortCommit(current), ShortCommit(revision))
	case rings[i].Behind == 0:
		return Promotion{}, exit.Inputf("no cluster of ring %s waits, so there is nothing to promote", name)
	}
	if err := refusal(f); err != nil {
		return Promotion{}, err
	}
	r := rings[i]
	p := Promotion{
		Fleet: f.Name, Ring: name, Revision: current, Serial: f.Status.Rollout.Serial,
		Going: r.Behind, Behind: r.Behind, Approves: r.Approval, Overrides: overrides(rings[:i], r, now),
	}
	if r.MaxConcurrent > 0 {
		p.Going = min(p.Going, r.MaxConcurrent)
	}
	return p, nil
}

// refusal returns why no ring of a Fleet can be promoted now, or nil.
func refusal(f *v1alpha1.Fleet) error {
	switch pending := pendingPromotion(f); {
	case pending != "":
		return exit.Inputf("%s: wait for the controller, or withdraw it by removing the annotation %s from Fleet %s",
			pending, v1alpha1.AnnotationPromote, f.Name)
	case f.Spec.Suspend:
		return exit.Inputf("Fleet %s is suspended, and publishes nothing: clear its spec.suspend first", f.Name)
	case FleetStale(f) != "":
		return exit.Inputf("the controller has not yet seen the spec of Fleet %s: %s", f.Name, FleetStale(f))
	case halted(f):
		return exit.Inputf("the configuration of Fleet %s has errors, so no cluster can go: push a fix first", f.Name)
	default:
		return nil
	}
}

// pendingPromotion describes the promotion that the controller has yet to handle, or returns "".
func pendingPromotion(f *v1alpha1.Fleet) string {
	value := f.Annotations[v1alpha1.AnnotationPromote]
	if value == "" {
		return ""
	}
	var p rollout.Promotion
	if json.Unmarshal([]byte(value), &p) != nil || p.Ring == "" {
		return "a promotion is pending"
	}
	return "a promotion of ring " + p.Ring + " is pending"
}

// overrides goes by the counts, because a ring's status gives only the first of its reasons to wait.
func overrides(earlier []v1alpha1.RingStatus, r v1alpha1.RingStatus, now time.Time) []string {
	var all []string
	note := func(n int32, ring, what string) {
		if n > 0 {
			all = append(all, fmt.Sprintf("in ring %s, %s %s", ring, english.Count(int(n), "cluster"), what))
		}
	}
	for _, e := range earlier {
		note(e.Failed, e.Name, "failed: "+failures(e))
		note(e.Behind+e.Changing, e.Name, "not settled")
		note(e.Soaking, e.Name, "still soaking")
	}
	note(r.Failed, r.Name, "failed: "+failures(r))
	if r.MaxConcurrent > 0 {
		note(r.Changing, r.Name, fmt.Sprintf("still changing, with a maxConcurrent of %d", r.MaxConcurrent))
	}
	if w := r.Window; w != nil {
		length, _ := time.ParseDuration(string(w.Duration)) // the controller has formatted it
		if open, _ := (rollout.Window{Schedule: w.Schedule, Duration: length, TimeZone: w.TimeZone}).Opens(now); !open {
			all = append(all, "the window of ring "+r.Name+" is closed")
		}
	}
	if len(all) == 0 && r.Waiting != nil && r.Waiting.Reason != v1alpha1.WaitApproval {
		all = append(all, r.Waiting.Message)
	}
	return all
}
