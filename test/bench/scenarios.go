package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"slipway.dev/slipway/test/fleetgen"
)

// A scenario takes its measurements over one transport, and returns them with their targets.
type scenario struct {
	name string
	run  func(b *bench, ctx context.Context, transport string) ([]row, error)
}

func scenarios() []scenario {
	return []scenario{
		{"first", (*bench).firstPublish},
		{"plain", (*bench).plainFleet},
		{"changes", (*bench).changes},
		{"folder", (*bench).oneFolder},
		{"schemas", (*bench).withSchemas},
		{"scale", (*bench).atScale},
		{"history", (*bench).withHistory},
	}
}

func scenarioNames() (names []string) {
	for _, s := range scenarios() {
		names = append(names, s.name)
	}
	return names
}

// runScenarios goes on after a scenario that fails, and returns the rows of the others with the errors.
func (b *bench) runScenarios(ctx context.Context) (all []row, failures error) {
	chosen := map[string][]string{local: b.scenarios, overHTTP: b.http}
	for _, transport := range []string{local, overHTTP} {
		for _, s := range scenarios() {
			if !slices.Contains(chosen[transport], s.name) {
				continue
			}
			start := time.Now()
			rows, err := s.run(b, ctx, transport)
			log.Printf("%s, %s: ended after %s", s.name, transport, time.Since(start).Round(time.Second))
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s, %s: %w", s.name, transport, err))
			}
			if ctx.Err() != nil {
				return all, failures
			}
			for _, r := range rows {
				r.transport = transport
				all = append(all, r)
			}
		}
	}
	return all, failures
}

// The names of the baselines.
const (
	processes = "a kustomize process each"
	library   = "kustomize's library"
)

func (b *bench) firstPublish(ctx context.Context, transport string) ([]row, error) {
	f := usual(b.clusters)
	baseline, err := b.processBaseline(ctx, f)
	if err != nil {
		return nil, err
	}
	var byCLI, bySteps *remote
	m, err := alternate(ctx, b.firstRuns,
		b.onNewRemote(transport, f, func(r *remote, ctx context.Context) (sample, error) {
			byCLI = r
			return r.publishFirst(ctx)
		}),
		b.onNewRemote(transport, f, func(r *remote, ctx context.Context) (sample, error) {
			r.slipway = b.earlier
			return r.publishFirst(ctx)
		}),
		b.onNewRemote(transport, f, func(r *remote, ctx context.Context) (sample, error) {
			bySteps = r
			return r.publishFirstInSteps(ctx)
		}),
		b.libraryBaseline(f))
	if err == nil {
		err = verifySameOutput(ctx, byCLI, bySteps)
	}
	if err != nil {
		return nil, err
	}
	what, now, earlier, steps, built := fmt.Sprintf("first publish, %d clusters", b.clusters), m[0], m[1], m[2], m[3]
	return []row{
		faster(what, now.wall, processes, baseline, 6),
		faster(what, now.wall, library, built.wall, 2),
		within(what, now.wall, "the earlier release", earlier.wall, 1),
		memoryUnder(what, now.peak, 300),
		within("the same through Tekton's steps", steps.wall, "the CLI", now.wall, 1.5),
	}, nil
}

func verifySameOutput(ctx context.Context, a, b *remote) error {
	want, errA := git(ctx, a.dir, "rev-parse", "rendered:clusters")
	got, errB := git(ctx, b.dir, "rev-parse", "rendered:clusters")
	if got != want {
		return fmt.Errorf("%s and %s have different output", a.dir, b.dir)
	}
	return errors.Join(errA, errB)
}

// plainFleet shows how much of slipway's lead is owed to the merge patch. Its figures have no target.
func (b *bench) plainFleet(ctx context.Context, transport string) ([]row, error) {
	f := withoutMergePatch(b.clusters)
	baseline, err := b.processBaseline(ctx, f)
	if err != nil {
		return nil, err
	}
	m, err := alternate(ctx, b.firstRuns, b.onNewRemote(transport, f, (*remote).publishFirst), b.libraryBaseline(f))
	if err != nil {
		return nil, err
	}
	what := fmt.Sprintf("first publish with no merge patch, %d clusters", b.clusters)
	return []row{beside(what, m[0].wall, processes, baseline), beside(what, m[0].wall, library, m[1].wall)}, nil
}

func (b *bench) oneFolder(ctx context.Context, transport string) ([]row, error) {
	f := inOneFolder(b.folderClusters)
	dir, err := b.generate(ctx, f)
	if err != nil {
		return nil, err
	}
	m, err := alternate(ctx, b.firstRuns,
		b.onNewRemote(transport, f, func(r *remote, ctx context.Context) (sample, error) {
			s, err := r.publishFirst(ctx)
			if err == nil {
				err = r.verifyClusters(ctx, f.clusters)
			}
			return s, err
		}),
		func(ctx context.Context) (sample, error) {
			return measureBuild(exec.CommandContext(ctx, b.kustomize, "build", filepath.Join(dir, fleetgen.Folder(0))), f.clusters)
		})
	if err != nil {
		return nil, err
	}
	return []row{within(fmt.Sprintf("first publish, %d clusters in one folder", f.clusters), m[0].wall, "kustomize build", m[1].wall, 2)}, nil
}

// atScale has one first publish of the large fleet, since a run that long varies little. The small fleet is timed before
// and after it, so that a drift in the machine's speed affects both alike.
func (b *bench) atScale(ctx context.Context, transport string) ([]row, error) {
	var small *remote
	publishSmall := b.onNewRemote(transport, usual(b.clusters), func(r *remote, ctx context.Context) (sample, error) {
		small = r
		return r.publishFirst(ctx)
	})
	before, err := alternate(ctx, b.firstRuns, publishSmall)
	if err != nil {
		return nil, err
	}
	large, first, err := b.newPublished(ctx, transport, usual(10*b.clusters))
	if err != nil {
		return nil, err
	}
	after, err := alternate(ctx, b.firstRuns, publishSmall)
	if err != nil {
		return nil, err
	}
	change, err := alternate(ctx, b.runs, small.publishChange, large.publishChange)
	if err != nil {
		return nil, err
	}
	of, tenth := fmt.Sprintf(", %d clusters", 10*b.clusters), fmt.Sprint(b.clusters, " clusters")
	return []row{
		within("first publish (one run)"+of, first.wall, tenth, (before[0].wall+after[0].wall)/2, 12),
		memoryUnder("first publish (one run)"+of, first.peak, 1024),
		within("one-cluster change"+of, change[1].wall, tenth, change[0].wall, 12),
		memoryUnder("one-cluster change"+of, change[1].peak, 1024),
	}, nil
}

// noise is how far apart two medians of the same short run can be on a busy machine.
const noise = 1.25

func (b *bench) withHistory(ctx context.Context, transport string) ([]row, error) {
	young, _, err := b.newPublished(ctx, transport, usual(b.historyClusters))
	if err != nil {
		return nil, err
	}
	old, _, err := b.newPublished(ctx, transport, usual(b.historyClusters))
	if err != nil {
		return nil, err
	}
	for old.published < b.history {
		if _, err := old.publishChange(ctx); err != nil {
			return nil, err
		}
	}
	if err := old.verifyHistory(ctx); err != nil {
		return nil, err
	}
	what := fmt.Sprintf("one-cluster change, %d clusters, after %d commits", b.historyClusters, old.published)
	m, err := alternate(ctx, b.runs, young.publishChange, old.publishChange)
	if err != nil {
		return nil, err
	}
	return []row{within(what, m[1].wall, "a new branch", m[0].wall, noise)}, nil
}
