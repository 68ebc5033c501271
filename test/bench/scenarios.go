package main

import (
	"context"
	"fmt"
	"log"
	"slices"
)

// A scenario takes its measurements over one transport, and returns them with their targets.
type scenario struct {
	name string
	run  func(b *bench, ctx context.Context, transport string) ([]row, error)
}

func scenarios() []scenario {
	return []scenario{
		{"publish", (*bench).againstBaseline},
		{"diff", (*bench).review},
		{"schemas", (*bench).withSchemas},
		{"scale", (*bench).atScale},
		{"history", (*bench).withHistory},
	}
}

// runScenarios returns the rows that it got, even with an error.
func (b *bench) runScenarios(ctx context.Context) ([]row, error) {
	var all []row
	for _, transport := range b.transports {
		for _, s := range scenarios() {
			if !slices.Contains(b.scenarios, s.name) {
				continue
			}
			rows, err := s.run(b, ctx, transport)
			if err != nil {
				return all, fmt.Errorf("%s, %s: %w", s.name, transport, err)
			}
			for _, r := range rows {
				r.transport = transport
				all = append(all, r)
			}
		}
	}
	return all, nil
}

func (b *bench) againstBaseline(ctx context.Context, transport string) ([]row, error) {
	baseline, err := b.measureBaseline(ctx)
	if err != nil {
		return nil, err
	}
	m, err := b.measureFleet(ctx, transport, b.clusters)
	if err != nil {
		return nil, err
	}
	of := fmt.Sprintf(", %d clusters", b.clusters)
	return []row{
		faster("first publish"+of, m.first.wall, baseline, 6),
		memoryUnder("first publish"+of, m.first.peak, 300),
		faster("one-cluster change"+of, m.change.wall, baseline, 50),
	}, nil
}

func (b *bench) atScale(ctx context.Context, transport string) ([]row, error) {
	small, err := b.measureFleet(ctx, transport, b.clusters)
	if err != nil {
		return nil, err
	}
	large, err := b.measureFleet(ctx, transport, 10*b.clusters)
	if err != nil {
		return nil, err
	}
	of := fmt.Sprintf(", %d clusters", 10*b.clusters)
	return []row{
		within("first publish"+of, large.first.wall, small.first.wall, 12),
		memoryUnder("first publish"+of, large.first.peak, 1024),
		within("one-cluster change"+of, large.change.wall, small.change.wall, 12),
		memoryUnder("one-cluster change"+of, large.change.peak, 1024),
	}, nil
}

// noise is how far apart two medians of the same short run can be on a busy machine.
const noise = 1.25

func (b *bench) withHistory(ctx context.Context, transport string) ([]row, error) {
	log.Printf("%s: growing a history of %d commits, at %d clusters", transport, b.history, b.historyClusters)
	r, err := b.newRemote(ctx, transport, b.historyClusters)
	if err != nil {
		return nil, err
	}
	if _, err := r.publishFirst(ctx); err != nil {
		return nil, err
	}
	early, err := repeat(ctx, b.runs, r.publishChange)
	for err == nil && r.published < b.history {
		_, err = r.publishChange(ctx)
	}
	if err == nil {
		err = r.verifyHistory(ctx)
	}
	if err != nil {
		return nil, err
	}
	what := fmt.Sprintf("one-cluster change, %d clusters, after %d commits", b.historyClusters, r.published)
	late, err := repeat(ctx, b.runs, r.publishChange)
	return []row{within(what, late.wall, early.wall, noise)}, err
}
