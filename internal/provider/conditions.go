package provider

import (
	"slices"
	"strings"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
)

// Meaning is what a platform's condition means for an object's state.
type Meaning int

// The meanings.
const (
	Unused Meaning = iota // it says nothing that the status needs
	Fault                 // a person has to act
	Wait                  // ordinary work is under way
	Cause                 // it may explain a wait or a fault, and is neither by itself
)

// Stage is a set of the periods in an object's life.
type Stage int

// The stages. Upgrade, Steady and Rollout are parts of Life. A pool has no Install.
const (
	Install Stage = 1 << iota
	Life
	Upgrade // a new release has been asked for, and has not been taken up
	Steady  // nothing ordinary, such as hibernation or having no workers, would explain a failure
	Rollout // the control plane's pods are being replaced
	Removal

	Always = Install | Life
)

// Grace is how long a condition may last that also shows briefly when all is well.
const Grace = 15 * time.Minute

// Table says what each of a kind's condition types means. A condition takes the first row that fits, and means nothing if
// none does. Faults and causes are reported in the order of the rows.
type Table struct {
	Kind object.Kind
	Rows Rows
}

// NewTable returns a table of some groups of rows.
func NewTable(kind object.Kind, rows ...Rows) Table { return Table{kind, slices.Concat(rows...)} }

// Row gives a meaning to a condition.
type Row struct {
	Type string
	// Statuses, Reasons and Severity fit any condition if they are empty.
	Statuses, Reasons []string
	Severity          string
	When              Stage
	Meaning           Meaning
	// Patience is how long a fault counts only as a cause.
	Patience time.Duration
	// Phase and Reason, if set, replace the stage's usual phase and the condition's own reason.
	Phase  v1alpha1.Phase
	Reason string
	// Advice and Command are a fault's next step. With no Command, the step describes the object.
	Advice  string
	Command func(namespace, name string) []string
}

// Rows are rows that differ only in their type. The functions that make them take lists as words between spaces.
type Rows []Row

func rows(row Row, statuses, types string) (all Rows) {
	row.Statuses = strings.Fields(statuses)
	for row.Type = range strings.FieldsSeq(types) {
		all = append(all, row)
	}
	return all
}

// Faults returns rows for conditions that need a person.
func Faults(when Stage, statuses, types, advice string) Rows {
	return rows(Row{Meaning: Fault, When: when, Advice: advice}, statuses, types)
}

// Waits returns rows for conditions that show ordinary work.
func Waits(when Stage, statuses, types string) Rows {
	return rows(Row{Meaning: Wait, When: when}, statuses, types)
}

// Causes returns rows for conditions that only explain.
func Causes(when Stage, statuses, types string) Rows {
	return rows(Row{Meaning: Cause, When: when}, statuses, types)
}

// Ignored returns rows for conditions that are of no use.
func Ignored(types string) Rows { return rows(Row{When: Always | Removal}, "", types) }

func (rs Rows) each(edit func(*Row)) Rows {
	for i := range rs {
		edit(&rs[i])
	}
	return rs
}

// For limits the rows to some reasons.
func (rs Rows) For(reasons string) Rows {
	return rs.each(func(r *Row) { r.Reasons = strings.Fields(reasons) })
}

// OfSeverity limits the rows to a severity.
func (rs Rows) OfSeverity(severity string) Rows {
	return rs.each(func(r *Row) { r.Severity = severity })
}

// After sets the rows' Patience.
func (rs Rows) After(d time.Duration) Rows { return rs.each(func(r *Row) { r.Patience = d }) }

// As sets the rows' Phase.
func (rs Rows) As(phase v1alpha1.Phase) Rows { return rs.each(func(r *Row) { r.Phase = phase }) }

// Called sets the rows' Reason.
func (rs Rows) Called(reason string) Rows { return rs.each(func(r *Row) { r.Reason = reason }) }

// Run sets the rows' Command.
func (rs Rows) Run(command func(namespace, name string) []string) Rows {
	return rs.each(func(r *Row) { r.Command = command })
}
