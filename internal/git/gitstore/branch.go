package gitstore

import (
	"context"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing/object"

	"slipway.dev/slipway/internal/git/odb"
	"slipway.dev/slipway/internal/repo/tree"
)

// StartBranch makes a branch with one commit of changes on top of a commit of this repository.
// It moves no branch: where there is one of that name, it wraps ErrMoved.
func (r *Repo) StartBranch(ctx context.Context, branch string, parent *Commit, changes tree.Changes, message string, who object.Signature) error {
	if err := r.CanPush(branch); err != nil {
		return err
	}
	var objects odb.Batch
	id, err := buildCommit(&objects, parent, changes, message, who)
	if err == nil {
		err = r.store.push(ctx, update{ref: branchPrefix + branch, to: id}, &objects)
	}
	if err != nil {
		return fmt.Errorf("starting the branch %s of %s: %w", branch, r, err)
	}
	return nil
}
