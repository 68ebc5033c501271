package fleet

import (
	"context"
	"errors"
	"fmt"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/git/gitstore"
)

// readOutput updates the status if someone else has moved the rendered branch. That starts no run, because two
// publishers would take turns forever.
func (r reconciler) readOutput(ctx context.Context, f *v1alpha1.Fleet) error {
	repo, err := r.Output(ctx, f)
	if err != nil {
		return err
	}
	defer repo.Close()
	status, branch := &f.Status, "refs/heads/"+string(f.Spec.Output.Branch)
	tip, err := repo.Tip(ctx, branch)
	if errors.Is(err, gitstore.ErrNoRef) {
		status.RenderedCommit, status.LastPublishedRevision = "", ""
		return nil
	} else if err != nil || tip.String() == status.RenderedCommit {
		return err
	}
	commit, err := repo.Fetch(ctx, branch)
	if err != nil {
		return err
	}
	published, err := argocd.ReadHydrated(commit.Tree())
	if err == nil {
		status.RenderedCommit, status.LastPublishedRevision = commit.Hash.String(), fmt.Sprintf("%.64s", published.DrySHA)
	}
	return err
}
