package status

import (
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/text/escape"
)

// Step is a next step as it is shown.
type Step struct {
	Text string `json:"text"`
	// Command, if there is one, is ready to paste into a shell.
	Command string `json:"command,omitempty"`
	// Deletes is set if the command deletes something. It must then be shown apart from the others.
	Deletes bool `json:"deletes,omitempty"`
}

// Steps returns what a person can do about a cluster, with the steps that delete last. kubectl is that program with the
// flags for this hub, which slipway takes too.
func Steps(c *v1alpha1.FleetCluster, kubectl string) []Step {
	var steps []Step
	for _, next := range c.Status.NextSteps {
		step := Step{Text: next.Text, Deletes: next.Deletes}
		switch {
		case len(next.Command) < 2:
		case next.Command[0] == "kubectl":
			step.Command = kubectl + " " + escape.Shell(next.Command[1:]...)
		case next.Command[0] == "slipway":
			step.Command = escape.Shell(next.Command...) + strings.TrimPrefix(kubectl, "kubectl")
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 { // the controller may be older than this program
		for _, action := range c.Status.Actions {
			steps = append(steps, Step{Text: action})
		}
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return trueFirst(!a.Deletes, !b.Deletes) })
	return steps
}
