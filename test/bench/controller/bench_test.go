// Package controller_test measures bin/slipway's controller on a large hub, and fails if a limit is missed.
// Run it with `make bench-controller`.
package controller_test

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
)

var size = flag.Int("clusters", 3500, "clusters on the hub, at least 300")

const (
	singleChanges = 200
	unrelated     = 10_000
	rest          = 10 * time.Second
)

func BenchmarkController(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("it reads the controller's memory and CPU time from /proc")
	}
	r := &report{b: b}
	defer r.print()
	f := newFleet(b, *size)
	b.Logf("made %d clusters in %s", *size, b.Elapsed().Round(time.Second))

	p := firstStart(f, r)
	r.atMost(fmt.Sprintf("Writes in %s at rest", rest), float64(f.writesDuring("at rest", func() { time.Sleep(rest) })), 0, "")
	times := f.changes(singleChanges)
	b.Logf("one change: median %s, slowest %s", times[len(times)/2], times[len(times)-1])
	r.atMost(fmt.Sprintf("One change shows, 99th percentile of %d", singleChanges), times[len(times)*99/100-1].Seconds()*1000, 1000, "ms")
	f.check()
	r.atMost("Peak memory", p.peak(), 300, "MiB")
	p.stop()

	before := restarts(f, r, "a restart")
	r.atMost("Peak memory after a restart", before, 300, "MiB")
	f.addUnrelated(unrelated)
	after := restarts(f, r, "a restart among unrelated objects")
	r.atMost(fmt.Sprintf("Peak memory with %d unrelated Secrets and Deployments each", unrelated), after, before*1.1, "MiB")
}

func firstStart(f *fleet, r *report) (p *process) {
	w := f.watch()
	defer w.Stop()
	written := f.writesDuring("the first start", func() {
		start := time.Now()
		p = f.start()
		f.await(w, f.clusters...)
		r.atMost(fmt.Sprintf("From the start until %d clusters have the right phase", len(f.clusters)), time.Since(start).Seconds(), 60, "s")
		p.settle()
	})
	if written < len(f.clusters) {
		f.b.Fatalf("the API server's metrics show only %d writes, so they would not show a needless one", written)
	}
	f.b.Logf("the first start: %s of the controller's CPU time", p.cpu())
	f.check()
	return p
}

// restarts returns the peak memory of a controller that finds nothing to do. That is the median of three, since it
// moves with the timing of garbage collection.
func restarts(f *fleet, r *report, what string) float64 {
	var peaks [3]float64
	written := 0
	for i := range peaks {
		var p *process
		written += f.writesDuring(what, func() {
			p = f.start()
			p.settle()
		})
		// A controller that does not work would write nothing either.
		f.changes(10)
		f.check()
		peaks[i] = p.peak()
		p.stop()
	}
	r.atMost("Writes after "+what, float64(written), 0, "")
	f.b.Logf("peak memory after %s: %.0f MiB", what, peaks)
	slices.Sort(peaks[:])
	return peaks[1]
}
