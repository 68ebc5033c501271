package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// sample is what a process cost.
type sample struct {
	wall time.Duration
	peak int64 // resident bytes
}

// measure runs a command, away from the user's Git settings.
func measure(cmd *exec.Cmd) (sample, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", cmd, err, tail(stderr.Bytes()))
	}
	return sample{wall: time.Since(start), peak: peakMemory(cmd.ProcessState)}, nil
}

// peakMemory is never below this program's own peak, which Linux counts for a child until its exec.
// So this program keeps no fleet in memory.
func peakMemory(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return peak
}

func tail(output []byte) []byte { return output[max(0, len(output)-2000):] }

// repeat returns the median time and the highest peak of several runs.
func repeat(ctx context.Context, runs int, once func(context.Context) (sample, error)) (sample, error) {
	var times []time.Duration
	var peak int64
	for range runs {
		s, err := once(ctx)
		if err != nil {
			return sample{}, err
		}
		times, peak = append(times, s.wall), max(peak, s.peak)
	}
	slices.Sort(times)
	return sample{wall: times[runs/2], peak: peak}, nil
}
