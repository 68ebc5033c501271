package pipelines

import (
	"context"
	"errors"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/tasks/check"
	"slipway.dev/slipway/tasks/diff"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/kustomize"
)

// Review configures the comparison of a change.
type Review struct {
	// Base is a ref. The comparison is with the merge base, so that later commits there do not show.
	Base string
	// Whole also renders the folders that the change does not reach, for the rules that span the fleet.
	// Without it they are rendered only if the change takes away or alters something that they may rely on.
	Whole bool
}

// Reviewed is a checked change.
type Reviewed struct {
	*fleet.Run
	Diff review.Diff
}

// Compare renders what a change reaches, before and after, with the base's output standing for what the hub has.
func Compare(ctx context.Context, at fetch.Location, r Review, opts Options) (*Reviewed, error) {
	headIn, baseIn, done, err := fetch.WithBase(ctx, at, r.Base)
	if err != nil {
		return nil, err
	}
	defer done()
	return compare(ctx, headIn, baseIn, r, opts)
}

func compare(ctx context.Context, headIn, baseIn *fetch.Input, r Review, opts Options) (*Reviewed, error) {
	only := opts.Only
	opts.Only = nil
	base, err := plan(ctx, baseIn, opts)
	if err != nil {
		return nil, err
	}
	head, err := plan(ctx, headIn, opts)
	if err != nil {
		return nil, err
	}
	unreached, err := narrow(ctx, base, head, only)
	if err != nil {
		return nil, err
	}
	if err := base.render(ctx, nil, keepFiles); err != nil {
		return nil, err
	}
	head.run.Base = baseIn.Commit.SHA
	before := fetch.Rebase(head.cfg, head.run, base.run)
	previous := check.PreviousOf(head.run, func(folder, file string) (object.Object, error) { return object.Parse(before[folder].Files[file]), nil })
	if err := head.render(ctx, previous, keepFiles); err != nil {
		return nil, err
	}
	if r.Whole || check.ReachesOthers(head.run) {
		if err := renderUnreached(ctx, base, head, unreached); err != nil {
			return nil, err
		}
	}
	check.Fleet(base.cfg, base.run)
	head.run.Known = map[finding.Finding]bool{}
	for _, f := range base.run.Findings {
		head.run.Known[f.Identity()] = true
	}
	check.Fleet(head.cfg, head.run)
	for _, f := range head.run.Folders {
		f.Finish(f.Before.Output != f.After.Output || f.Before.App != f.After.App)
	}
	d, err := diff.Compare(ctx, head.cfg, base.cfg.Hold, before, head.run)
	return &Reviewed{Run: head.run, Diff: d}, err
}

// renderUnreached renders folders that are the same on both sides, once for the two.
func renderUnreached(ctx context.Context, base, head *job, unreached []*fleet.Folder) error {
	for _, f := range unreached {
		f.PlanRender()
	}
	rest, run := *head, *head.run
	rest.run, run.Folders = &run, unreached
	if err := rest.render(ctx, nil, keepFiles); err != nil {
		return err
	}
	for _, f := range unreached {
		base.folder(f.Path).PlanReuse(f.After)
		f.Before, f.Files = f.After, nil
	}
	return nil
}

func keepFiles(f *fleet.Folder) error {
	f.Objects, f.Edits = nil, nil
	return nil
}

func (j *job) folder(path string) *fleet.Folder {
	i, found := slices.BinarySearchFunc(j.run.Folders, path, func(f *fleet.Folder, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return nil
	}
	return j.run.Folders[i]
}

// narrow sets aside, on both sides, the folders that are not asked for and those whose inputs are the same. It returns the latter.
func narrow(ctx context.Context, base, head *job, only []string) ([]*fleet.Folder, error) {
	if err := fetch.Limit(only, base.run, head.run); err != nil {
		return nil, err
	}
	candidates := head.run.Planned(fleet.Render)
	if base.run.Settings != head.run.Settings || base.run.Halted {
		return nil, nil
	}
	builder := kustomize.NewBuilder(head.in.Repo, "")
	err := fleet.Each(ctx, candidates, func(f *fleet.Folder) error {
		twin := base.folder(f.Path)
		if twin == nil {
			return nil
		}
		inputs, err := builder.Inputs(f.Path)
		if err != nil {
			return err
		}
		was, err := base.in.Repo.Fingerprint("", inputs)
		is, otherErr := head.in.Repo.Fingerprint("", inputs)
		if was == is {
			f.PlanIgnore()
			twin.PlanIgnore()
		}
		return errors.Join(err, otherErr)
	})
	return slices.DeleteFunc(candidates, func(f *fleet.Folder) bool { return f.Plan != fleet.Ignore }), err
}
