package runs

import (
	"context"
	"sync"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/repo/tree"
)

// Branches caches a value derived from each Fleet's rendered branch, and reads it again when the Fleet's status names
// another commit.
type Branches[T any] struct {
	runner  *Runner
	extract func(tree.Tree) (T, error)
	known   sync.Map // *branch[T] by the Fleet's name
}

// branch has its own lock, so that a server that hangs blocks no other Fleet.
type branch[T any] struct {
	sync.Mutex
	commit string
	value  T
}

// NewBranches returns a cache of what extract returns for each branch.
func NewBranches[T any](r *Runner, extract func(tree.Tree) (T, error)) *Branches[T] {
	return &Branches[T]{runner: r, extract: extract}
}

// Of returns a Fleet's value, or the zero value if it has published nothing.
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
	return b.extract(commit.Tree())
}
