package runs

import (
	"context"
	"sync"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/repo/tree"
)

// Branches remembers something of each Fleet's rendered branch, and reads it again when the Fleet's status names another commit.
type Branches[T any] struct {
	runner *Runner
	digest func(tree.Tree) (T, error)
	known  sync.Map // *branch[T] by the Fleet's name
}

// A branch has a lock of its own, so that a server that hangs holds up no other Fleet.
type branch[T any] struct {
	sync.Mutex
	commit string
	value  T
}

// NewBranches takes the function that gives what to remember.
func NewBranches[T any](r *Runner, digest func(tree.Tree) (T, error)) *Branches[T] {
	return &Branches[T]{runner: r, digest: digest}
}

// Of returns the zero value for a Fleet that has published nothing.
func (b *Branches[T]) Of(ctx context.Context, f *v1alpha1.Fleet) (none T, err error) {
	if f.Status.RenderedCommit == "" {
		return none, nil
	}
	entry, _ := b.known.LoadOrStore(f.Name, &branch[T]{})
	known := entry.(*branch[T])
	known.Lock()
	defer known.Unlock()
	if known.commit != f.Status.RenderedCommit {
		value, err := b.read(ctx, f)
		if err != nil {
			return none, err
		}
		known.commit, known.value = f.Status.RenderedCommit, value
	}
	return known.value, nil
}

func (b *Branches[T]) read(ctx context.Context, f *v1alpha1.Fleet) (none T, err error) {
	repo, err := b.runner.Output(ctx, f)
	if err != nil {
		return none, err
	}
	defer repo.Close()
	commit, err := repo.FetchBranch(ctx, string(f.Spec.Output.Branch))
	if err != nil {
		return none, err
	}
	return b.digest(commit.Tree())
}
