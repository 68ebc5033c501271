package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectSeldom makes the garbage collector wait until the process has a certain size. A render makes much garbage and keeps
// little, so by default the collector would run all the time. Each collection raises that size if more is kept.
func collectSeldom() {
	const small, large = 200 << 20, 850 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64()) //nolint:gosec // a heap's size fits
	debug.SetMemoryLimit(max(small, min(3*live, large), live+live/2))
	debug.SetGCPercent(-1)
	runtime.AddCleanup(new([64]byte), func(struct{}) { collectSeldom() }, struct{}{})
}
