package main

import (
	"bytes"
	"context"
	"encoding/json"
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

// measure runs a command, away from the user's settings for Git and Go's garbage collector.
func measure(cmd *exec.Cmd) (sample, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") || strings.HasPrefix(v, "GOGC=") || strings.HasPrefix(v, "GOMEMLIMIT=")
	})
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

// measureJSON runs slipway, and decodes its output.
func measureJSON(ctx context.Context, into any, slipway string, args ...string) (sample, error) {
	var out bytes.Buffer
	cmd := exec.CommandContext(ctx, slipway, append(args, "-o", "json")...)
	cmd.Stdout = &out
	s, err := measure(cmd)
	if err == nil {
		err = json.Unmarshal(out.Bytes(), into)
	}
	if err != nil {
		return s, fmt.Errorf("%w\n%s", err, tail(out.Bytes()))
	}
	return s, nil
}

// A measurement prepares a run, times it and verifies it.
type measurement func(context.Context) (sample, error)

// alternate returns the median time and the highest peak of each measurement. They take turns, in the order given, so
// that a drift in the machine's speed affects all alike.
func alternate(ctx context.Context, rounds int, measurements ...measurement) ([]sample, error) {
	times, results := make([][]time.Duration, len(measurements)), make([]sample, len(measurements))
	for range rounds {
		for i, once := range measurements {
			s, err := once(ctx)
			if err != nil {
				return nil, err
			}
			times[i], results[i].peak = append(times[i], s.wall), max(results[i].peak, s.peak)
		}
	}
	for i := range results {
		slices.Sort(times[i])
		results[i].wall = times[i][rounds/2]
	}
	return results, nil
}
