package ui_test

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"slipway.dev/slipway/test/fixture"
)

var fleetSize = flag.Int("clusters", 3500, "the clusters in the benchmark's fleet")

// painted is a script that waits for a condition, and then for the frame that shows it, and returns the page's clock.
const painted = `new Promise(done => { const look = () => requestAnimationFrame(() => (%s) ? setTimeout(() => done(String(%s))) : look()); look(); })`

func (b browser) milliseconds(condition, clock string) float64 {
	b.t.Helper()
	value, err := strconv.ParseFloat(b.eval(fmt.Sprintf(painted, condition, clock)), 64)
	fixture.Must(b.t, err)
	return value
}

func (w world) populate(clusters int) {
	const writers = 8
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			for n := writer; n < clusters; n += writers {
				c := sample(n)
				c.status += fmt.Sprintf(", source: {ring: ring-%d, applied: %s, behind: %t}, conditions: [%s]",
					n%3, earlierCommit, n%3 > 0, condition("Applied", "True", "Applied", ""))
				w.put(c)
			}
		})
	}
	group.Wait()
	w.put(upgrading())
	w.fleet(fmt.Sprintf("lastPublishedRevision: %s, conditions: [%s]", commit, condition("Ready", "True", "Succeeded", "3 folders changed")))
	w.run("prod-4c1e7-41", "slipway-render", "5b7e903", "True", "Succeeded", "")
	w.run("prod-4c1e7-42", "slipway-render", commit, "True", "Succeeded", "")
	w.run("prod-4c1e7-pr-17", "slipway-preview", "c03d8e1", "Unknown", "Running", "")
	w.migration("prod", "", "the pull request is not merged")
}

// BenchmarkPage returns medians. The limits are what still feels immediate.
func BenchmarkPage(b *testing.B) {
	w := start(b)
	w.populate(*fleetSize - 1)
	url, _ := serve(b, w.Hub)
	tab := newTab(startChromium(b), b)
	measure := func(what string, limit float64, once func(round int) float64) {
		var times []float64
		for round := range 11 {
			times = append(times, once(round))
		}
		slices.Sort(times)
		if b.ReportMetric(times[len(times)/2], "ms/"+what); times[len(times)/2] > limit {
			b.Errorf("%s took %.0f ms, over the limit of %.0f", what, times[len(times)/2], limit)
		}
	}
	shown := "document.querySelectorAll('.tile:not([hidden])').length"
	measure("load", 2000, func(int) float64 {
		tab.open(url)
		return tab.milliseconds(fmt.Sprint(shown, " == ", *fleetSize), "performance.now()")
	})
	tab.shoot("fleet")
	measure("unfilter", 500, func(int) float64 {
		const typing = "text.value = %q, window.began = performance.now(), text.dispatchEvent(new Event('input')), ''"
		tab.eval(fmt.Sprintf(typing, "shop"))
		tab.milliseconds(shown+" == 1", "0")
		tab.eval(fmt.Sprintf(typing, ""))
		return tab.milliseconds(shown+" > 1", "performance.now() - began")
	})
	measure("change", 1000, func(round int) float64 {
		began, c := time.Now(), sample(round)
		c.status = "phase: Blocked"
		w.put(c)
		return tab.milliseconds(fmt.Sprintf("document.querySelector('.tile.Blocked[data-name=%s]')", c.name), "Date.now()") - float64(began.UnixMilli())
	})
	b.ReportMetric(0, "ns/op")
}
