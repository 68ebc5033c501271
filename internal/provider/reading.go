package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
)

// Reading is an object's conditions, sorted by their meaning.
type Reading struct {
	Faults, Waits, Causes Signals
	// Until is when a cause becomes a fault, if one will.
	Until time.Time
}

// Signal is a condition that has a meaning.
type Signal struct {
	view.Condition
	Phase v1alpha1.Phase
	// Step is set for a fault.
	Step v1alpha1.NextStep
}

// Signals are in the order of their table.
type Signals []Signal

// Read sorts the conditions of an object that is in a stage.
func (t Table) Read(now time.Time, stage Stage, m view.Meta, conditions view.Conditions) (r Reading) {
	var taken []string
	for _, row := range t.Rows {
		c := conditions.Get(row.Type)
		if c.Type == "" || row.When&stage == 0 || !row.fits(c) || slices.Contains(taken, c.Type) {
			continue
		}
		taken = append(taken, c.Type)
		s, due := Signal{Condition: c, Phase: row.Phase}, c.Since.Add(row.Patience)
		s.Reason = cmp.Or(row.Reason, c.Reason, c.Type)
		s.Message = cmp.Or(c.Text(), c.Type+" is "+c.Status)
		switch {
		case row.Meaning == Wait:
			r.Waits = append(r.Waits, s)
		case row.Meaning == Cause && (c.Message != "" || len(row.Statuses) > 0): // of any status, only a message tells anything
			r.Causes = append(r.Causes, s)
		case row.Meaning == Fault && row.Patience > 0 && now.Before(due):
			r.Causes, r.Until = append(r.Causes, s), sooner(r.Until, due)
		case row.Meaning == Fault:
			s.Step = Step(row.Advice, Describe(t.Kind, m.Namespace, m.Name))
			if row.Command != nil {
				s.Step.Command = row.Command(m.Namespace, m.Name)
			}
			r.Faults = append(r.Faults, s)
		}
	}
	return r
}

func (r Row) fits(c view.Condition) bool {
	among := func(all []string, one string) bool { return len(all) == 0 || slices.Contains(all, one) }
	return among(r.Statuses, c.Status) && among(r.Reasons, c.Reason) && (r.Severity == "" || r.Severity == c.Severity)
}

// sooner returns the earlier of two times, of which either may be zero.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// And returns the reading with that of another object after it.
func (r Reading) And(other Reading) Reading {
	return Reading{
		slices.Concat(r.Faults, other.Faults), slices.Concat(r.Waits, other.Waits), slices.Concat(r.Causes, other.Causes),
		sooner(r.Until, other.Until),
	}
}

// Why returns the first two causes. Later ones mostly follow from them.
func (r Reading) Why() string { return r.Causes[:min(len(r.Causes), 2)].Text() }

// Text joins the messages.
func (ss Signals) Text() string {
	var texts []string
	for _, s := range ss {
		texts = append(texts, s.Message)
	}
	return fmt.Sprintf("%.1200s", Join("; ", texts...))
}

// Steps returns the next steps.
func (ss Signals) Steps() (steps []v1alpha1.NextStep) {
	for _, s := range ss {
		steps = append(steps, s.Step)
	}
	return steps
}

// Without returns the signals of other types than these.
func (ss Signals) Without(types ...string) Signals {
	return slices.DeleteFunc(slices.Clone(ss), func(s Signal) bool { return slices.Contains(types, s.Type) })
}

// Join joins the texts that are not empty, and leaves out one that only quotes an earlier one.
func Join(separator string, texts ...string) string {
	var kept []string
	for _, text := range texts {
		quotes := func(earlier string) bool { return text == earlier || strings.HasSuffix(text, ": "+earlier) }
		if text != "" && !slices.ContainsFunc(kept, quotes) {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, separator)
}
