package main

import (
	"context"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"slipway.dev/slipway/test/fleetgen"
	"slipway.dev/slipway/test/gitserver"
)

// bench holds what scenarios share, so that nothing is generated or measured twice.
type bench struct {
	options
	dir            string
	fleets         map[int]bool // the sizes generated so far
	measured       map[setup]publishes
	remotes, edits int
	servers        []*gitserver.Server
}

type setup struct {
	transport string
	clusters  int
}

// publishes are the two figures of a fleet.
type publishes struct{ first, change sample }

func newBench(o options, dir string) *bench {
	return &bench{options: o, dir: dir, fleets: map[int]bool{}, measured: map[setup]publishes{}}
}

func (b *bench) close() {
	for _, server := range b.servers {
		server.Close()
	}
}

// fleet returns a working tree with a generated fleet committed and packed, as a forge would keep it.
func (b *bench) fleet(ctx context.Context, clusters int) (string, error) {
	dir := filepath.Join(b.dir, fmt.Sprint("fleet-", clusters))
	if b.fleets[clusters] {
		return dir, nil
	}
	b.fleets[clusters] = true
	if err := fleetgen.Write(dir, clusters); err != nil {
		return "", err
	}
	return dir, gitSteps(ctx, dir,
		[]string{"init", "--initial-branch=main"},
		[]string{"add", "--all"},
		[]string{"commit", "--quiet", "--message=Add the fleet"},
		[]string{"repack", "-ad"})
}

// measureBaseline times what a team does without slipway: one kustomize process for each cluster, on all cores.
func (b *bench) measureBaseline(ctx context.Context) (time.Duration, error) {
	if b.baseline > 0 {
		return b.baseline, nil
	}
	log.Printf("baseline: kustomize build for each of %d clusters", b.clusters)
	dir, err := b.fleet(ctx, b.clusters)
	if err != nil {
		return 0, err
	}
	var folders strings.Builder
	for i := range b.clusters {
		folders.WriteString(filepath.Join(dir, fleetgen.Folder(i)) + "\x00")
	}
	cmd := exec.CommandContext(ctx, "xargs", "-0", "-n1", "-P"+strconv.Itoa(runtime.NumCPU()), b.kustomize, "build")
	cmd.Stdin = strings.NewReader(folders.String())
	s, err := measure(cmd)
	b.baseline = s.wall
	return s.wall, err
}

func (b *bench) measureFleet(ctx context.Context, transport string, clusters int) (publishes, error) {
	if known, ok := b.measured[setup{transport, clusters}]; ok {
		return known, nil
	}
	log.Printf("%s: publishing %d clusters", transport, clusters)
	var r *remote
	first, err := repeat(ctx, b.firstRuns, func(ctx context.Context) (_ sample, err error) {
		// A new remote each time: one that has the objects already would save work.
		if r, err = b.newRemote(ctx, transport, clusters); err != nil {
			return sample{}, err
		}
		return r.publishFirst(ctx)
	})
	if err != nil {
		return publishes{}, err
	}
	change, err := repeat(ctx, b.runs, r.publishChange)
	if err != nil {
		return publishes{}, err
	}
	b.measured[setup{transport, clusters}] = publishes{first, change}
	return publishes{first, change}, nil
}
