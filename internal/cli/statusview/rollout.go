package statusview

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

// RolloutReport is what `slipway rollout` shows.
type RolloutReport struct {
	// Time is set in a watch.
	Time     time.Time        `json:"time,omitzero"`
	Rollouts []status.Rollout `json:"rollouts"`
	// Lost is why a watch cannot read the Fleets. The rollouts are then as last seen.
	Lost string `json:"lost,omitempty"`
}

// RolloutReport returns the rollout of the Fleet with a name, or of all if that is empty.
func (v View) RolloutReport(s status.Snapshot, fleet string) RolloutReport {
	other := func(r status.Rollout) bool { return fleet != "" && r.Fleet != fleet }
	r := RolloutReport{Rollouts: slices.DeleteFunc(s.Rollouts(v.Kubectl), other), Lost: strings.Join(s.NotChecked, "; ")}
	if s.Lost != nil {
		r.Lost = s.Lost.Error()
	}
	return r
}

// RolloutPage returns a report as text.
func (v View) RolloutPage(r RolloutReport, now time.Time) string {
	return strings.Join(v.rolloutLines(r, now), "\n") + "\n"
}

// RolloutFrame returns the text that redraws a terminal of a given height.
func (v View) RolloutFrame(r RolloutReport, now time.Time, height int) string {
	return v.screen(v.rolloutLines(r, now), height)
}

func (v View) rolloutLines(report RolloutReport, now time.Time) []string {
	var lines []string
	if report.Lost != "" {
		lines = []string{v.join(cell{lostPrefix + report.Lost, bad})}
	}
	if len(report.Rollouts) == 0 {
		return paragraphs(lines, []string{"No Fleet in the namespace " + v.Namespace + "."})
	}
	for _, r := range report.Rollouts {
		lines = paragraphs(lines, v.rolloutHead(r), v.rings(r.Rings), v.holds(r.Rings, now), v.rolloutSteps(r.NextSteps))
	}
	return lines
}

func (v View) rolloutHead(r status.Rollout) []string {
	name := cell{"Fleet " + r.Fleet, heading}
	lines := []string{v.join(name, cell{string(r.Phase), rolloutColor(r.Phase)}, text(labeled("source ", status.ShortCommit(r.Revision))))}
	if r.Phase == "" {
		lines = []string{v.join(name, text("reports no rings. Without rollout in slipway.yaml, every change is published at once."))}
	}
	for _, note := range r.Notes {
		lines = append(lines, "  "+v.join(cell{note, busy}))
	}
	return lines
}

func rolloutColor(p v1alpha1.RolloutPhase) color {
	switch p {
	case v1alpha1.RolloutComplete:
		return good
	case v1alpha1.RolloutStopped:
		return bad
	default:
		return busy
	}
}

func (v View) rings(rings []status.Ring) []string {
	if len(rings) == 0 {
		return nil
	}
	number := func(n int32, c color) cell {
		if n == 0 {
			return text(none)
		}
		return cell{fmt.Sprint(n), c}
	}
	rows := [][]cell{titles("RING", "UP TO DATE", "SOAKING", "CHANGING", "BEHIND", "FAILED", "PASSED OVER")}
	for _, r := range rings {
		rows = append(rows, []cell{
			text(r.Name), text(fmt.Sprintf("%d/%d", r.UpToDate, r.Total)), number(r.Soaking, busy), number(r.Changing, busy),
			number(r.Behind, neutral), number(r.Failed, bad), number(r.PassedOver, neutral),
		})
	}
	return v.align(rows)
}

// holds returns each ring's failed clusters and what it waits for. The lines are never truncated.
func (v View) holds(rings []status.Ring, now time.Time) []string {
	var lines []string
	for _, r := range rings {
		if r.Failed > 0 {
			lines = append(lines, v.join(cell{"Failed in " + r.Name + ": " + r.Failures, bad}))
		}
		if r.Waiting != nil {
			lines = append(lines, v.join(text(r.Name+" waits: "+describeWait(r, now))))
		}
	}
	return lines
}

func describeWait(r status.Ring, now time.Time) string {
	why := r.Waiting.Message
	if until := r.Waiting.Until; until != nil && until.After(now) {
		why += " (in " + duration.HumanDuration(until.Sub(now)) + ")"
	} else if until != nil {
		why += " (due now)"
	}
	if r.Approval && r.Waiting.Reason != v1alpha1.WaitApproval {
		why += "; it also needs an approval"
	}
	return why
}

func (v View) rolloutSteps(steps []status.Step) []string {
	if len(steps) == 0 {
		return nil
	}
	lines := []string{v.paint(heading, "What you can do")}
	for _, step := range steps {
		lines = append(lines, "  "+escape.Line(step.Text))
		if step.Command != "" {
			lines = append(lines, "    "+escape.Line(step.Command))
		}
	}
	return lines
}

// Promotion says what a promotion does, or would do in a dry run.
func (v View) Promotion(p status.Promotion, dryRun bool) string {
	title, lets, approves, overrides := "Asked to promote", "It lets", "It approves", "It overrides"
	if dryRun {
		title, lets, approves, overrides = "Dry run: did not promote", "It would let", "It would approve", "It would override"
	}
	lines := []string{
		v.join(cell{fmt.Sprintf("%s ring %s of Fleet %s%s.",
			title, p.Ring, p.Fleet, labeled(" to ", status.ShortCommit(p.Revision))), heading}),
		fmt.Sprintf("%s %d of %s go now.", lets, p.Going, english.Count(int(p.Behind), "waiting cluster")),
	}
	if rest := p.Behind - p.Going; rest > 0 && p.Approves {
		lines = append(lines, fmt.Sprintf("%s the other %d, to follow under the usual conditions.", approves, rest))
	}
	for _, what := range p.Overrides {
		lines = append(lines, v.join(cell{overrides + ": " + what, busy}))
	}
	return strings.Join(lines, "\n") + "\n"
}
