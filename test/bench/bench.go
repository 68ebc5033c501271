package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"slipway.dev/slipway/test/fleetgen"
	"slipway.dev/slipway/test/gitserver"
)

// bench holds what scenarios share, so that no fleet is generated twice, nor its baseline measured twice.
type bench struct {
	options
	dir       string
	generated map[string]bool          // by a fleet's folder
	baselines map[string]time.Duration // likewise
	remotes   int
	servers   []*gitserver.Server
}

func newBench(o options, dir string) *bench {
	return &bench{options: o, dir: dir, generated: map[string]bool{}, baselines: map[string]time.Duration{}}
}

func (b *bench) close() {
	for _, server := range b.servers {
		server.Close()
	}
}

// fleet describes a generated config repo.
type fleet struct {
	shape             string
	clusters, folders int
	write             func(dir string, clusters int) error
}

func usual(clusters int) fleet { return fleet{"usual", clusters, clusters, fleetgen.Write} }

func withoutMergePatch(clusters int) fleet {
	return fleet{"plain", clusters, clusters, fleetgen.WriteWithoutMergePatch}
}

func inOneFolder(clusters int) fleet { return fleet{"folder", clusters, 1, fleetgen.WriteOneFolder} }

// generate returns a working tree with a fleet committed and packed, as a forge would keep it. Nothing changes it later.
func (b *bench) generate(ctx context.Context, f fleet) (string, error) {
	dir := filepath.Join(b.dir, "fleets", fmt.Sprint(f.shape, "-", f.clusters))
	if b.generated[dir] {
		return dir, nil
	}
	b.generated[dir] = true
	if err := f.write(dir, f.clusters); err != nil {
		return "", err
	}
	return dir, gitSteps(ctx, dir,
		[]string{"init", "--initial-branch=main"},
		[]string{"add", "--all"},
		[]string{"commit", "--quiet", "--message=Add the fleet"},
		[]string{"repack", "-ad"})
}
