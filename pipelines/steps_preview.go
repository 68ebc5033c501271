package pipelines

import (
	"context"
	"errors"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/style"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/report"
)

// FetchChange reads a commit, its merge base with another ref and what was published at that base, so that the step
// that renders them needs no credentials.
func (s Steps) FetchChange(ctx context.Context, at fetch.Location, base string, rendered fetch.Rendered, crds schema.Hub) (*fleet.Run, error) {
	if err := s.Work.Reset(); err != nil {
		return nil, err
	}
	change, err := fetch.WithBase(ctx, at, base, rendered)
	if err != nil {
		return nil, err
	}
	defer change.Close()
	headIn, baseIn := change.Head, change.Base
	state := &step.State{Run: &fleet.Run{Source: headIn.Commit, Base: baseIn.Commit.SHA}}
	if state.Source, err = step.Take(headIn.Repo, s.Work.Path("source")); err != nil {
		return nil, err
	}
	if state.Base, err = step.Take(baseIn.Repo, s.Work.Path("state/base")); err != nil {
		return nil, err
	}
	if state.Parent, err = s.Work.KeepParent(change.Output, change.Published); err != nil {
		return nil, err
	}
	return state.Run, errors.Join(s.Work.KeepHubCRDs(crds), s.Work.Save(state, step.FetchedChange))
}

// Diff checks the change as `check --base` does, and compares the two renders.
func (s Steps) Diff(ctx context.Context, opts Options) (*fleet.Run, error) {
	state, err := s.Work.Load(step.FetchedChange)
	if err == nil {
		opts.HubCRDs, err = s.Work.HubCRDs()
	}
	if err != nil {
		return nil, err
	}
	head := &fetch.Input{Repo: source.New(state.Source.Tree()), Commit: state.Run.Source, Output: tree.Empty{}}
	base := &fetch.Input{Repo: source.New(state.Base.Tree()), Commit: fleet.Commit{SHA: state.Run.Base}, Output: tree.Empty{}}
	var reviewed *Reviewed
	err = s.Work.WithParent(ctx, state.Parent, func(commit *gitstore.Commit, published tree.Tree) (err error) {
		if commit == nil {
			published = nil
		}
		reviewed, err = compare(ctx, head, base, published, Review{Whole: true}, opts)
		return err
	})
	if err != nil {
		return nil, err
	}
	result := report.Reviewed{Result: report.ResultOf(reviewed.Run), Diff: reviewed.Diff}
	outcome := report.OutcomeOf(result.Result, report.Diff(result, style.Style{}))
	outcome.Comment = report.Markdown(result, report.CommentLimit)
	return reviewed.Run, s.finish(state, outcome)
}
