package status

import (
	"fmt"
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

// Rollout is how far a Fleet's newest source has come, and what a person can do about it.
type Rollout struct {
	Fleet string `json:"fleet"`
	// Revision is the source commit that the clusters are to reach.
	Revision string `json:"revision,omitempty"`
	// Phase is empty for a Fleet that reports no rings.
	Phase v1alpha1.RolloutPhase `json:"phase,omitempty"`
	Rings []Ring                `json:"rings"`
	// Notes say what else keeps the rollout from going on, or the status from being current.
	Notes     []string `json:"notes,omitempty"`
	NextSteps []Step   `json:"nextSteps,omitempty"`
}

// Ring is a ring's status.
type Ring struct {
	v1alpha1.RingStatus

	// Failures names its failed clusters in a phrase.
	Failures string `json:"failures,omitempty"`
}

// Rollouts returns one for each Fleet. kubectl is that program with the flags for this hub, which slipway takes too.
func (s Snapshot) Rollouts(kubectl string) []Rollout {
	all := make([]Rollout, len(s.Fleets))
	for i, f := range s.Fleets {
		r := Rollout{Fleet: f.Name, Revision: f.Status.LastPublishedRevision, Rings: []Ring{}, Notes: rolloutNotes(f)}
		if f.Status.Rollout != nil {
			r.Phase = f.Status.Rollout.Phase
			r.NextSteps = advisor{f, kubectl, len(s.Fleets) > 1}.steps()
		}
		for _, ring := range ringsOf(f) {
			r.Rings = append(r.Rings, Ring{ring, failures(ring)})
		}
		all[i] = r
	}
	return all
}

// RingNames returns the names of the Fleets' rings, in their order.
func RingNames(fleets ...*v1alpha1.Fleet) []string {
	var names []string
	for _, f := range fleets {
		for _, ring := range ringsOf(f) {
			if !slices.Contains(names, ring.Name) {
				names = append(names, ring.Name)
			}
		}
	}
	return names
}

func ringsOf(f *v1alpha1.Fleet) []v1alpha1.RingStatus {
	if f.Status.Rollout == nil {
		return nil
	}
	return f.Status.Rollout.Rings
}

func failures(r v1alpha1.RingStatus) string {
	names := strings.Join(r.FailedClusters, ", ")
	if unnamed := int(r.Failed) - len(r.FailedClusters); unnamed > 0 {
		return fmt.Sprintf("%s and %d more", names, unnamed)
	}
	return names
}

func rolloutNotes(f *v1alpha1.Fleet) []string {
	notes := []string{FleetStale(f), FleetPause(f), pendingPromotion(f)}
	if run := f.Status.Run; run != nil && run.Result != "" && run.Result != v1alpha1.RunSucceeded {
		notes = append(notes, fmt.Sprintf("the last run ended with %s: %s", run.Result, run.Message))
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// halted reports whether an error in the configuration stops the rollout, which no ring then does.
func halted(f *v1alpha1.Fleet) bool {
	return f.Status.Rollout.Phase == v1alpha1.RolloutStopped && !slices.ContainsFunc(ringsOf(f), func(r v1alpha1.RingStatus) bool { return r.Stopped })
}

// advisor finds the next steps of a Fleet that has rings.
type advisor struct {
	fleet   *v1alpha1.Fleet
	kubectl string
	// several is set if a command has to name the Fleet.
	several bool
}

func (a advisor) steps() []Step {
	var steps []Step
	var failed []string
	for _, r := range ringsOf(a.fleet) {
		if r.Failed > 0 {
			text := fmt.Sprintf("See why %s of ring %s failed, and push a fix.", english.Count(int(r.Failed), "cluster"), r.Name)
			steps = append(steps, Step{Text: text, Command: a.slipway("status", "--ring", r.Name)})
			failed = append(failed, r.FailedClusters...)
		}
	}
	if a.fleet.Status.Rollout.Phase == v1alpha1.RolloutComplete {
		return steps
	}
	if len(failed) > 0 {
		text := "To go on without the failed clusters, add them to hold in slipway.yaml: " + strings.Join(failed, ", ")
		steps = append(steps, Step{Text: text})
	}
	return slices.Concat(steps, a.promotions(), a.wayBack())
}

// promotions offers the first ring that waits, and any other that waits for nothing but its approval.
func (a advisor) promotions() []Step {
	if refusal(a.fleet) != nil {
		return nil
	}
	var steps []Step
	for _, r := range ringsOf(a.fleet) {
		switch {
		case r.Waiting == nil:
		case r.Waiting.Reason == v1alpha1.WaitApproval:
			steps = append(steps, Step{Text: "To approve ring " + r.Name + ", and let its next clusters go now:", Command: a.promote(r)})
		case len(steps) == 0:
			steps = append(steps, Step{Text: "To let the next clusters of ring " + r.Name + " go without waiting:", Command: a.promote(r)})
		}
	}
	return steps
}

// promote names the revision, so that the command approves no later commit, whenever it is run.
func (a advisor) promote(r v1alpha1.RingStatus) string {
	words := []string{"rollout", "promote", r.Name}
	if revision := a.fleet.Status.LastPublishedRevision; revision != "" {
		words = append(words, "--revision", ShortCommit(revision))
	}
	if a.several {
		words = append(words, "--fleet", a.fleet.Name)
	}
	return a.slipway(words...)
}

func (a advisor) wayBack() []Step {
	switch revision := a.fleet.Status.LastPublishedRevision; {
	case a.fleet.Spec.Source.Revision != "":
		return []Step{{Text: "To go back, set the Fleet's spec.source.revision to an earlier commit."}}
	case commitID.MatchString(revision):
		// -m 1 is for a merge, and does no harm otherwise.
		command := "git revert -m 1 " + ShortCommit(revision)
		return []Step{{Text: "To go back, revert the change and push. If it is the newest commit:", Command: command}}
	default:
		return nil
	}
}

func (a advisor) slipway(words ...string) string {
	if a.fleet.Namespace != DefaultNamespace {
		words = append(words, "-n", a.fleet.Namespace)
	}
	return "slipway " + escape.Shell(words...) + strings.TrimPrefix(a.kubectl, "kubectl")
}
