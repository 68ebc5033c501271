// Package fetch is the step that reads the source and the output so far, and plans the run.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"os"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
)

// Input is what a run starts from.
type Input struct {
	Repo *source.Repo
	// Commit is zero for a working tree.
	Commit fleet.Commit
	// Output is what has been rendered so far.
	Output tree.Tree
	// Lock is the lock of Output, if it has been read. Nothing changes it.
	Lock   *lock.Lock
	Rewind Rewind
}

// ReadLock returns the lock of the output.
func (in *Input) ReadLock() (_ *lock.Lock, err error) {
	if in.Lock == nil {
		in.Lock, err = lock.Read(in.Output)
	}
	return in.Lock, err
}

// Location is a config repo as a user names it.
type Location struct {
	// Repo is a folder or a Git URL.
	Repo string
	// Ref is empty for a folder's working tree, or for HEAD where there is none.
	Ref         string
	Credentials gitstore.Credentials
}

// Source reads a config repo, with no output so far. Call done when its files are no longer needed.
func Source(ctx context.Context, at Location) (in *Input, done func(), err error) {
	repo, err := gitstore.Open(at.Repo, at.Credentials)
	if err != nil && at.IsWorkingTree() { // its files need no Git
		return &Input{Repo: source.New(tree.Folder(at.Repo)), Output: tree.Empty{}}, func() {}, nil
	} else if err != nil {
		return nil, nil, err
	}
	done = func() { _ = repo.Close() } // it was only read
	if in, err = at.read(ctx, repo); err != nil {
		done()
		return nil, nil, err
	}
	return in, done, nil
}

// read returns the working tree or the commit of the opened location.
func (at Location) read(ctx context.Context, repo *gitstore.Repo) (*Input, error) {
	if at.IsWorkingTree() {
		files, err := repo.WorkTree()
		return &Input{Repo: source.New(files), Output: tree.Empty{}}, err
	}
	commit, err := Commit(ctx, repo, at.Ref)
	if err != nil {
		return nil, err
	}
	return InputOf(repo, commit), nil
}

// Prefix returns where the config repo lies in its Git repository.
func (at Location) Prefix() string {
	repo, err := gitstore.Open(at.Repo, at.Credentials)
	if err != nil {
		return "."
	}
	defer repo.Close()
	return repo.Prefix()
}

// IsWorkingTree reports whether the files on disk are meant, and not a commit.
func (at Location) IsWorkingTree() bool {
	info, err := os.Stat(at.Repo)
	if at.Ref != "" || err != nil || !info.IsDir() {
		return false
	}
	head, _ := tree.Folder(at.Repo).Kind("HEAD")
	objects, _ := tree.Folder(at.Repo).Kind("objects")
	return head != tree.File || objects != tree.Dir // else it is a bare repo
}

// Commit reads a ref of the config repo. A ref that is not there is the caller's mistake.
func Commit(ctx context.Context, repo *gitstore.Repo, ref string) (*gitstore.Commit, error) {
	commit, err := repo.Fetch(ctx, ref)
	switch {
	case errors.Is(err, gitstore.ErrNoRef) && ref == "":
		return nil, exit.Usagef("%w\nThe repo's default branch has no commit. Make one, or name another branch.", err)
	case errors.Is(err, gitstore.ErrNoRef):
		return nil, exit.Usagef("%w", err)
	}
	return commit, err
}

// InputOf returns the input for a commit, with no output so far.
func InputOf(repo *gitstore.Repo, commit *gitstore.Commit) *Input {
	return &Input{
		Repo:   source.New(tree.Sub(commit.Tree(), repo.Prefix())),
		Output: tree.Empty{},
		Commit: fleet.Commit{
			SHA:     commit.Hash.String(),
			Author:  fmt.Sprintf("%s <%s>", commit.Author.Name, commit.Author.Email),
			Date:    commit.Committer.When,
			Message: commit.Message,
			Branch:  commit.Branch,
		},
	}
}
