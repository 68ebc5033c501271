package pipelines

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/style"
	"slipway.dev/slipway/tasks/check"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/publish"
	"slipway.dev/slipway/tasks/report"
)

// Steps runs the stages of a publish one at a time, as Tekton does: each over all folders, in a workspace.
// Errors in the input are left there as findings. An error that a step returns ends the run.
type Steps struct{ Work step.Workspace }

// Fetch reads the rendered branch and the source, and plans the run.
func (s Steps) Fetch(ctx context.Context, at fetch.Location, to Destination, opts Options) (*fleet.Run, error) {
	if err := s.Work.Reset(); err != nil {
		return nil, err
	}
	branches, done, err := open(at, to)
	if err != nil {
		return nil, err
	}
	defer done()
	in, err := branches.Fetch(ctx)
	if err != nil {
		return nil, err
	}
	target, err := to.target(ctx, branches.Target, in)
	if err != nil {
		return nil, err
	}
	state := &step.State{Run: &fleet.Run{Source: in.Commit, SupersededBy: in.SupersededBy}}
	var work errgroup.Group
	work.Go(func() (err error) { state.Source, err = step.Take(in.Repo, s.Work.Path("source")); return err })
	work.Go(func() (err error) { state.Parent, err = s.Work.KeepParent(branches.Target, target.Parent); return err })
	work.Go(func() error { return s.Work.KeepHubCRDs(opts.HubCRDs) })
	opts.Guarded = true
	if in.SupersededBy == "" {
		work.Go(func() (err error) { _, state.Run, err = fetch.Plan(ctx, in.Input, opts.Options); return err })
	}
	if err := work.Wait(); err != nil {
		return nil, err
	}
	return state.Run, s.Work.SaveWhole(state, step.Fetched)
}

// Start plans a run over a config repo that is on disk already, in place of Fetch.
func (s Steps) Start(ctx context.Context, dir string, opts Options) error {
	if err := s.Work.Reset(); err != nil {
		return err
	}
	_, run, err := fetch.Plan(ctx, &fetch.Input{Repo: source.New(tree.Folder(dir)), Output: tree.Empty{}}, opts.Options)
	if err != nil {
		return err
	}
	return s.Work.SaveWhole(&step.State{Source: step.Snapshot{Dir: dir}, Run: run}, step.Fetched)
}

// Kustomize builds the planned folders.
func (s Steps) Kustomize(ctx context.Context) (*fleet.Run, error) {
	return s.runStage(ctx, step.Fetched, step.Built, s.Work.Build)
}

// onDisk runs a stage on a folder whose files are in the workspace.
type onDisk func(c *step.Cache, f *fleet.Folder, stage func(*fleet.Folder) error) error

// runStage runs the stage next, which must follow previous, on each folder.
func (s Steps) runStage(ctx context.Context, previous, next step.Stage, run onDisk) (*fleet.Run, error) {
	state, repo, cfg, err := s.configured(previous)
	if err != nil {
		return nil, err
	}
	stage := newRenderer(repo, cfg, state.Run, nil).through(next, next)
	if err := s.Work.WithCache(state, func(c *step.Cache) error {
		return fleet.Each(ctx, state.Run.Folders, func(f *fleet.Folder) error { return run(c, f, stage) })
	}); err != nil {
		return nil, err
	}
	return state.Run, s.Work.Save(state, next)
}

// JSONPatch applies the Customizations, and adds the generated objects, guards and waves.
func (s Steps) JSONPatch(ctx context.Context) (*fleet.Run, error) {
	return s.runStage(ctx, step.Built, step.Patched, s.Work.Patch)
}

// Check runs the rules, and leaves only the files that are to be published.
func (s Steps) Check(ctx context.Context) (*fleet.Run, error) {
	state, repo, cfg, err := s.configured(step.Patched)
	if err == nil {
		err = s.Work.Whole(state)
	}
	if err == nil {
		cfg.HubCRDs, err = s.Work.HubCRDs()
	}
	if err != nil {
		return nil, err
	}
	run := state.Run
	if err := s.Work.WithParent(ctx, state.Parent, func(_ *gitstore.Commit, output tree.Tree) error {
		return s.Work.WithCache(state, func(c *step.Cache) error {
			load := func(f *fleet.Folder) error { return s.Work.Final(c, f) }
			forget := func(f *fleet.Folder) error { f.Objects, f.Files, f.Edits = nil, nil, nil; return nil }
			return newRenderer(repo, cfg, run, check.PreviousIn(run, output)).check(ctx, run.Planned(fleet.Render), load, forget, output)
		})
	}); err != nil {
		return nil, err
	}
	if run.SupersededBy == "" {
		check.Fleet(cfg, run)
		check.Pace(cfg, run)
	}
	for _, f := range run.Planned(fleet.Render) {
		if !f.Kept() {
			continue
		}
		if err := s.Work.Remove(f); err != nil {
			return nil, err
		}
	}
	state.Cached = nil
	return run, s.Work.SaveWhole(state, step.Checked)
}

// configured reads the state and the configuration, whose findings the run has from its plan.
func (s Steps) configured(after ...step.Stage) (*step.State, *source.Repo, *config.Config, error) {
	state, err := s.Work.Load(after...)
	if err != nil {
		return nil, nil, nil, err
	}
	repo := source.New(state.Source.Tree())
	cfg, _, err := config.Load(repo)
	if err == nil {
		cfg.Withdraw(state.Run.Intent.Rollback.Void)
	}
	return state, repo, cfg, err
}

// Publish pushes what was checked. It renders nothing, so it returns gitstore.ErrMoved if the branch has moved since Fetch.
func (s Steps) Publish(ctx context.Context, to Destination) (*fleet.Run, error) {
	state, err := s.Work.Load(step.Checked)
	if err != nil {
		return nil, err
	}
	whole := sync.OnceValue(func() error { return s.Work.Whole(state) })
	go whole() //nolint:errcheck // it is asked again below, and reads while the parent is read
	err = s.Work.WithParent(ctx, state.Parent, func(parent *gitstore.Commit, output tree.Tree) error {
		if err := whole(); err != nil || state.Run.SupersededBy != "" {
			return err
		}
		return s.push(ctx, state.Run, to, parent, output)
	})
	if errors.Is(err, gitstore.ErrMoved) {
		return nil, fmt.Errorf("%w since this run read it, so start another", err)
	} else if err != nil {
		return nil, err
	}
	result := report.ResultOf(state.Run)
	text := report.Findings(result.Findings, style.Style{}) + report.Published(result, to.Branch, to.DryRun)
	return state.Run, s.finish(state, report.OutcomeOf(result, text))
}

func (s Steps) push(ctx context.Context, run *fleet.Run, to Destination, parent *gitstore.Commit, output tree.Tree) error {
	accepted := slices.DeleteFunc(run.Planned(fleet.Render), func(f *fleet.Folder) bool { return f.Kept() })
	if err := fleet.Each(ctx, accepted, s.Work.Files, func(f *fleet.Folder) error { return publish.Trim(f, output) }); err != nil {
		return err
	}
	changes, err := publish.Changes(run, output)
	if err != nil || to.DryRun {
		return err
	}
	repo, err := gitstore.Open(to.Repo, *to.Credentials)
	if err != nil {
		return err
	}
	defer repo.Close()
	return publish.Commit(ctx, run, changes, publish.Target{Repo: repo, Branch: to.Branch, Parent: parent, Name: to.Name, Email: to.Email})
}
