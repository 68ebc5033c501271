package main

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"
)

// row is one figure beside its target.
type row struct {
	transport, what, figure, target string
	met                             bool
}

// beside compares a figure that has no target.
func beside(what string, got time.Duration, name string, baseline time.Duration) row {
	return row{what: what, figure: fmt.Sprintf("%s, %.2fx as fast as %s (%s)", seconds(got), baseline.Seconds()/got.Seconds(), name, seconds(baseline))}
}

func faster(what string, got time.Duration, name string, baseline time.Duration, times float64) row {
	r := beside(what, got, name, baseline)
	r.target, r.met = fmt.Sprintf("at least %gx", times), baseline.Seconds()/got.Seconds() >= times
	return r
}

func within(what string, got time.Duration, name string, reference time.Duration, times float64) row {
	ratio := got.Seconds() / reference.Seconds()
	return row{
		what: what, figure: fmt.Sprintf("%s, %.2fx the time of %s (%s)", seconds(got), ratio, name, seconds(reference)),
		target: fmt.Sprintf("at most %gx", times), met: ratio <= times,
	}
}

func memoryUnder(what string, peak, mebibytes int64) row {
	return row{what: what, figure: fmt.Sprintf("%d MiB", peak>>20), target: fmt.Sprintf("under %d MiB", mebibytes), met: peak < mebibytes<<20}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f s", d.Seconds()) }

// report prints the table, and fails if a target was missed. The targets bind only for a local repo:
// over HTTP, much of the time is the server's.
func report(out io.Writer, rows []row) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TRANSPORT\tRUN\tFIGURE\tTARGET\tRESULT")
	missed := 0
	for _, r := range rows {
		result := "met"
		switch {
		case r.target == "":
			result = "no target"
		case r.met:
		case r.transport == local:
			result = "MISSED"
			missed++
		default:
			result = "missed (not binding)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", r.transport, r.what, r.figure, r.target, result)
	}
	if err := table.Flush(); err != nil || missed == 0 {
		return err
	}
	return fmt.Errorf("targets missed: %d", missed)
}
