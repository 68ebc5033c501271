package step

import (
	"context"
	"os"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/repo/tree"
)

// Parent is a commit of the rendered branch that later steps read without a connection.
type Parent struct {
	ID string `json:"id"`
	// Folder is its repo, unless it came from a server.
	Folder string `json:"folder,omitempty"`
}

const packFile = "state/parent.pack"

// KeepParent keeps a commit of a repo, which may be nil.
func (w Workspace) KeepParent(repo *gitstore.Repo, commit *gitstore.Commit) (Parent, error) {
	switch {
	case commit == nil:
		return Parent{}, nil
	case repo.Local():
		return Parent{ID: commit.Hash.String(), Folder: repo.String()}, nil
	default:
		return Parent{ID: commit.Hash.String()}, os.WriteFile(w.Path(packFile), commit.Pack(), 0o666)
	}
}

// WithParent calls use with the commit and its files, or with nil and no files for a new branch.
func (w Workspace) WithParent(ctx context.Context, p Parent, use func(*gitstore.Commit, tree.Tree) error) error {
	if p.ID == "" {
		return use(nil, tree.Empty{})
	}
	var commit *gitstore.Commit
	if p.Folder != "" {
		repo, err := gitstore.Open(p.Folder, gitstore.Credentials{})
		if err != nil {
			return err
		}
		defer repo.Close()
		if commit, err = repo.Fetch(ctx, p.ID); err != nil {
			return err
		}
	} else if pack, err := os.ReadFile(w.Path(packFile)); err != nil {
		return err
	} else if commit, err = gitstore.FromPack(pack, p.ID); err != nil {
		return err
	}
	return use(commit, commit.Tree())
}
