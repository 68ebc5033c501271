package fetch

import (
	"context"
	"errors"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
)

// WithBase reads a config repo, and the merge base of it and another ref.
func WithBase(ctx context.Context, at Location, ref string) (head, base *Input, done func(), err error) {
	repo, err := gitstore.Open(at.Repo, at.Credentials)
	if err != nil {
		return nil, nil, nil, err
	}
	done = func() { _ = repo.Close() } // it was only read
	head, tip := workingTree(at), at.Ref
	if head == nil {
		var commit *gitstore.Commit
		if commit, err = Commit(ctx, repo, at.Ref); err == nil {
			head, tip = InputOf(repo, commit), commit.Hash.String()
		}
	}
	var fork *gitstore.Commit
	if err == nil {
		fork, err = repo.MergeBase(ctx, ref, tip)
	}
	if errors.Is(err, gitstore.ErrNoRef) {
		err = exit.Usagef("%w", err)
	}
	if err != nil {
		done()
		return nil, nil, nil, err
	}
	return head, InputOf(repo, fork), done, nil
}

// Rebase makes the output of a rendered base the one that a run starts from, and returns the base's folders by path.
func Rebase(cfg *config.Config, run, base *fleet.Run) map[string]*fleet.Folder {
	before := map[string]*fleet.Folder{}
	for _, f := range base.Planned(fleet.Render) {
		before[f.Path] = f
	}
	present := map[string]bool{}
	for _, f := range run.Folders {
		if present[f.Path] = true; before[f.Path] != nil {
			f.Before = before[f.Path].After
		}
	}
	for path, f := range before {
		if !present[path] && len(f.After.Objects) > 0 {
			run.Folders = append(run.Folders, &fleet.Folder{Path: path, Plan: fleet.Gone, Before: f.After})
		}
	}
	run.SortFolders()
	run.Guarded = true
	applyHolds(cfg, run)
	return before
}
