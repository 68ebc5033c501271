package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// collector makes the garbage collector wait until the process has a certain size. A render makes much garbage and keeps
// little, so by default it would run all the time.
type collector struct {
	// folders is how many the run renders, once that is known.
	folders atomic.Int64
}

// pace sets the size, now and after each collection.
func (c *collector) pace() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	debug.SetMemoryLimit(memoryLimit(c.folders.Load(), int64(sample[0].Value.Uint64()))) //nolint:gosec // a heap's size fits
	debug.SetGCPercent(-1)
	runtime.AddCleanup(new([64]byte), (*collector).pace, c)
}

// memoryLimit returns the size at which to collect. Each collection scans all the folders that are done, so a run of
// many gets from its start the memory that it would have at its end.
func memoryLimit(folders, live int64) int64 {
	const small, large, perFolder = 200 << 20, 880 << 20, 90 << 10
	return max(small, min(max(3*live, folders*perFolder), large), live+live/2)
}
