package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"slipway.dev/slipway/test/fleetgen"
)

// changes sets the reviews and publishes of everyday changes beside the publish of a one-cluster change.
// Each change is reviewed before it is published, as in a pull request.
func (b *bench) changes(ctx context.Context, transport string) ([]row, error) {
	if b.clusters <= 4*b.runs {
		return nil, fmt.Errorf("%d runs need more than %d clusters", b.runs, 4*b.runs)
	}
	baseline, err := b.processBaseline(ctx, usual(b.clusters))
	if err != nil {
		return nil, err
	}
	r, err := b.newRemote(ctx, transport, usual(b.clusters))
	if err != nil {
		return nil, err
	}
	// The Customization exists from the start, so that each later change to it is an edit.
	if _, err := r.push(ctx, customizing().write); err != nil {
		return nil, err
	}
	first, err := r.publishFirst(ctx)
	if err != nil {
		return nil, err
	}
	const change = "one-cluster change"
	type run struct {
		what  string
		times float64
		once  measurement
	}
	runs := []run{
		{"diff of a " + change, 2, r.pushAndDiff(scaling())},
		{"check --base of a " + change, 3, r.check},
		{"check --base in a working tree", 3, r.checkClone},
		{change, 0, r.publishing(scaling())},
		{"diff of a Customization edit", 3, r.pushAndDiff(customizing())},
		{"publish of a Customization edit", 2, r.publishing(customizing())},
		{"diff of a new destroy line", 3, r.pushAndDiff(destroying())},
		{"publish of a new destroy line", 2, r.publishing(destroying())},
	}
	var measurements []measurement
	for _, run := range runs {
		measurements = append(measurements, run.once)
	}
	m, err := alternate(ctx, b.runs, measurements...)
	if err != nil {
		return nil, err
	}
	of, publish := fmt.Sprintf(", %d clusters", b.clusters), m[slices.IndexFunc(runs, func(r run) bool { return r.what == change })].wall
	rows := []row{faster(change+of, publish, processes, baseline, 50)}
	for i, run := range runs {
		if run.what != change {
			rows = append(rows, within(run.what+of, m[i].wall, "a one-cluster publish", publish, run.times))
		}
	}
	if transport != local { // the first scenario has the local figure
		rows = append(rows, faster("first publish (one run)"+of, first.wall, processes, baseline, 6))
	}
	return rows, nil
}

func (r *remote) publishing(e edit) measurement {
	return func(ctx context.Context) (sample, error) { return r.publish(ctx, e.work) }
}

// pushAndDiff makes an edit, and requires diff to find its effect on that cluster and on no other.
func (r *remote) pushAndDiff(e edit) measurement {
	return func(ctx context.Context) (sample, error) {
		cluster, err := r.push(ctx, e.write)
		if err != nil {
			return sample{}, err
		}
		var got struct {
			Effects []struct {
				Kind     string
				Clusters []string
			}
		}
		s, err := r.review(ctx, &got, "diff", r.url, "--ref", "main")
		want := []string{fleetgen.Folder(cluster)}
		if err == nil && (len(got.Effects) != 1 || got.Effects[0].Kind != e.effect || !slices.Equal(got.Effects[0].Clusters, want)) {
			err = fmt.Errorf("diff finds the effects %v, want %s of %s", got.Effects, e.effect, want)
		}
		return s, err
	}
}

func (r *remote) check(ctx context.Context) (sample, error) {
	return r.checkSource(ctx, r.url, "--ref", "main")
}

func (r *remote) checkClone(ctx context.Context) (sample, error) {
	if _, err := git(ctx, r.clone, "fetch", "--quiet"); err != nil {
		return sample{}, err
	}
	return r.checkSource(ctx, r.clone)
}

// checkSource requires every cluster to be checked against the rendered branch, and one to have changed.
func (r *remote) checkSource(ctx context.Context, source ...string) (sample, error) {
	var got outcome
	s, err := r.review(ctx, &got, append([]string{"check"}, source...)...)
	return s, cmp.Or(err, got.verify("", r.folders, scaling().work))
}

// review runs a command whose base is the commit before the last.
func (r *remote) review(ctx context.Context, into any, args ...string) (sample, error) {
	base, err := git(ctx, r.dir, "rev-parse", "main~")
	if err != nil {
		return sample{}, err
	}
	return measureJSON(ctx, into, r.slipway, append(args, "--base", base)...)
}
