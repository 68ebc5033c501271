package fetch

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// Rewind is set for a source commit that lacks a newer one that has been published.
type Rewind struct {
	// From is that newer commit.
	From string
	// Back is set if the commit is not new work on top of the published one.
	Back bool
}

// rewind returns the zero value if the commit follows all that has been published. from is where an earlier rollback started.
func (j *ancestry) rewind(ctx context.Context, o order, published plumbing.Hash, from string) (Rewind, error) {
	if o == rewritten && !j.Rollback || o == descendant && from == "" {
		return Rewind{}, nil
	}
	r := Rewind{From: cmp.Or(from, published.String()), Back: o != descendant}
	if j.commit.Hash == published {
		return r, nil
	}
	newest := plumbing.NewHash(r.From)
	past, _, err := j.history.Descends(ctx, j.commit.Hash, newest)
	switch {
	case err != nil || past && !r.Back:
		return Rewind{}, err
	case past:
		r.From = published.String()
	case !r.Back:
		r.Back, _, err = j.history.Descends(ctx, newest, j.commit.Hash)
	}
	return r, err
}

// carryOver sets what a run keeps of the configuration that was published before it. Going back lifts no hold, and
// revives no entry of destroy or release.
func carryOver(run *fleet.Run, cfg *config.Config, r Rewind, before fleet.Intent) {
	if run.Halted {
		run.Intent = before
		if r.Back {
			run.Intent.Rollback.From, run.Intent.Rollback.Hold = r.From, union(before.Hold, before.Rollback.Hold)
		}
		return
	}
	var kept fleet.Rollback
	if r.Back {
		kept.Hold = union(before.Hold, before.Rollback.Hold)
		kept.Void = union(without(cfg.Destroy, before.Destroy), without(cfg.Release, before.Release))
	} else if r.From != "" {
		kept.Hold = before.Rollback.Hold
		kept.Void = without(before.Rollback.Void, without(before.Rollback.Void, cfg.Consent()))
	}
	// A hold that the commit lists is its own again, to be lifted like any other.
	kept.Hold = without(kept.Hold, cfg.Hold)
	if r.Back || len(kept.Hold)+len(kept.Void) > 0 || run.Source.SHA == before.Rollback.To {
		kept.From, kept.To = r.From, run.Source.SHA
	}
	for _, entry := range kept.Void {
		f := finding.Warn(finding.ConfigInvalid,
			"the entry %s consents to nothing, because source %.7s, from before the rollback, lacks it",
			entry, r.From)
		run.Findings = append(run.Findings, f.At(config.File, 0))
	}
	cfg.Withdraw(kept.Void)
	run.Intent = fleet.Intent{Hold: union(cfg.Hold, nil), Destroy: union(cfg.Destroy,
		nil), Release: union(cfg.Release, nil), Rollback: kept}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func without(list, others []string) []string {
	var rest []string
	for _, item := range list {
		if !slices.Contains(others, item) {
			rest = append(rest, item)
		}
	}
	return rest
}
