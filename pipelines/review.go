package pipelines

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/tasks/check"
	"slipway.dev/slipway/tasks/diff"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/publish"
)

// Review configures the review of a change.
type Review struct {
	// Base is a ref. The comparison is with the merge base, so that later commits there do not show.
	Base string
	// Published names the rendered branch, if it does not have the default name.
	Published string
	// Whole also reports the folders that the change leaves as they are, and their warnings.
	Whole bool
}

// Reviewed is a checked change.
type Reviewed struct {
	*fleet.Run
	Diff review.Diff
}

// Compare returns what a publish would do after a change that it would not do before. It plans and checks both
// publishes as Publish does, and writes nothing.
func Compare(ctx context.Context, at fetch.Location, r Review, opts Options) (*Reviewed, error) {
	change, err := fetch.WithBase(ctx, at, r.Base, fetch.Rendered{Ref: r.Published})
	if err != nil {
		return nil, err
	}
	defer change.Close()
	var published tree.Tree
	if change.Published != nil {
		published = change.Published.Tree()
	}
	return compare(ctx, change.Head, change.Base, published, r, opts)
}

// compare reviews a change against the published output, which is nil if there is none.
func compare(ctx context.Context, headIn, baseIn *fetch.Input, published tree.Tree, r Review, opts Options) (*Reviewed, error) {
	base, head, err := planBoth(ctx, baseIn, headIn, published, opts)
	if errors.Is(err, fetch.ErrOtherGlobs) && r.Published == "" {
		base, head, err = planBoth(ctx, baseIn, headIn, nil, opts)
	}
	if err == nil {
		renderWaiting(base.run, head.run)
		err = base.render(ctx, base.run.Planned(fleet.Render))
	}
	if err == nil {
		err = head.renderUnlike(ctx, base.run)
	}
	if err != nil {
		return nil, err
	}
	head.run.Base = baseIn.Commit.SHA
	var pacedBase *fleet.Run
	var both sync.WaitGroup
	both.Go(func() { pacedBase = base.decide() })
	paced := head.decide()
	both.Wait()

	markPreexisting(base.run, head.run)
	markPreexisting(pacedBase, paced)
	// The effects are those of the whole rollout, and include the waiting output that the change lets go or takes back.
	for _, twin := range pacedBase.Folders {
		if f := paced.Folder(twin.Path); twin.State == fleet.Waiting && f != nil && !f.Kept() {
			base.run.Folder(twin.Path).Delay(twin.Reason)
		}
	}
	d, err := diff.Compare(ctx, base.run, head.run, head.in.Output)
	d.Rollout = diff.Rollout(pacedBase, paced)
	if head.run.Assumed {
		d.Effects = append(d.Effects, diff.Unforeseen(base.cfg, head.cfg, head.run)...)
	}
	finishReview(pacedBase, paced, r.Whole)
	return &Reviewed{Run: paced, Diff: d.Grouped()}, err
}

// decide checks the rendered fleet. It leaves the job's run as if there were no rings, and returns a paced copy.
func (j *job) decide() *fleet.Run {
	check.Fleet(j.cfg, j.run)
	paced := j.run.Clone()
	check.Pace(j.cfg, paced)
	return paced
}

// renderWaiting plans to render the waiting folders that the change may reach, since the lock lacks their files.
func renderWaiting(base, head *fleet.Run) {
	for _, twin := range base.Planned(fleet.Wait) {
		if f := head.Folder(twin.Path); f == nil || f.Plan != fleet.Wait {
			twin.PlanRender()
		}
	}
	for _, f := range head.Planned(fleet.Wait) {
		if twin := base.Folder(f.Path); twin == nil || twin.Plan != fleet.Wait {
			f.PlanRender()
		}
	}
}

// planBoth plans a publish of the base and one of the head, on the published output or else on the base's render.
func planBoth(ctx context.Context, baseIn, headIn *fetch.Input, published tree.Tree, opts Options) (base, head *job, err error) {
	assumed, only := published == nil, opts.Only
	opts.Only = nil
	if assumed {
		if published, err = standIn(ctx, baseIn, only, opts); err != nil {
			return nil, nil, err
		}
	}
	record, err := lock.Read(published)
	if err != nil {
		return nil, nil, err
	}
	opts.Guarded, opts.Review = true, true
	on := func(in *fetch.Input) *fetch.Input {
		return &fetch.Input{Repo: in.Repo, Commit: in.Commit, Output: published, Lock: record}
	}
	var both errgroup.Group
	both.Go(func() (err error) { base, err = plan(ctx, on(baseIn), opts); return err })
	both.Go(func() (err error) { head, err = plan(ctx, on(headIn), opts); return err })
	if err := both.Wait(); err != nil {
		return nil, nil, err
	}
	base.run.Assumed, head.run.Assumed = assumed, assumed
	return base, head, fetch.Limit(only, base.run, head.run)
}

// standIn returns the output of every folder of the base that renders, whatever its findings.
func standIn(ctx context.Context, base *fetch.Input, only []string, opts Options) (tree.Tree, error) {
	j, err := plan(ctx, base, opts)
	if err != nil {
		return nil, err
	}
	_ = fetch.Limit(only, j.run) // only the head may have the folder, which planBoth checks
	if err := j.render(ctx, j.run.Planned(fleet.Render)); err != nil {
		return nil, err
	}
	j.run.Globs = nil // the head may select other folders
	changes, err := publish.Changes(j.run, base.Output)
	return tree.Memory(changes.Write), err
}

// renderUnlike renders the planned folders, except those that another run on the same output has rendered from the same inputs.
func (j *job) renderUnlike(ctx context.Context, other *fleet.Run) error {
	var unlike []*fleet.Folder
	for _, f := range j.run.Planned(fleet.Render) {
		twin := other.Folder(f.Path)
		if twin != nil && twin.Plan == fleet.Render && twin.After.App == f.Before.App && len(twin.After.Uses) == 0 {
			same, err := fetch.Current(j.in.Repo, j.cfg, j.run.Settings, f.Hub, &twin.After)
			if err != nil {
				return err
			}
			if same {
				*f = *twin
				continue
			}
		}
		unlike = append(unlike, f)
	}
	return j.render(ctx, unlike)
}

// markPreexisting marks the findings that a publish of the base has too.
func markPreexisting(base, head *fleet.Run) {
	if head.Halted || len(head.Folders) == 0 {
		return // a run that checks nothing, for example from the wrong folder, must fail even if the base fails too
	}
	known := map[finding.Finding]bool{}
	for _, f := range base.Findings {
		known[f.Identity()] = true
	}
	for i, f := range head.Findings {
		head.Findings[i].Preexisting = known[f.Identity()]
	}
}

// finishReview sets the states of the head's folders relative to the base. Unless whole is set, it drops the folders
// that the change leaves as they are.
func finishReview(base, head *fleet.Run, whole bool) {
	hasNews := map[string]bool{}
	for _, f := range head.Findings {
		hasNews[f.Cluster] = hasNews[f.Cluster] || !f.Preexisting
	}
	for _, f := range head.Folders {
		twin := base.Folder(f.Path)
		if twin == nil {
			f.Finish(true)
			continue
		}
		was, is := twin.Final(), f.Final()
		if twin.State == fleet.Waiting && f.State == fleet.Waiting {
			was, is = &twin.After, &f.After
		}
		same := was.Output == is.Output && was.App == is.App
		f.Finish(!same)
		untouched := same && !hasNews[f.Path] && f.State != fleet.Failed && f.Kept() == twin.Kept() &&
			was.Fingerprint == is.Fingerprint && was.Config == is.Config
		if untouched && (!whole || f.Plan == fleet.Gone) {
			f.PlanIgnore()
		}
	}
	head.Findings = slices.DeleteFunc(head.Findings, func(found finding.Finding) bool {
		f := head.Folder(found.Cluster)
		return found.Preexisting && f != nil && f.Plan == fleet.Ignore
	})
}
