package fleet

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each takes each folder through the stages, on every core, until the first error.
func Each(ctx context.Context, folders []*Folder, stages ...func(*Folder) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	// Few long-lived workers keep the deep stacks that kustomize makes them grow.
	for range min(runtime.GOMAXPROCS(0), len(folders)) {
		group.Go(func() error {
			for i := next.Add(1) - 1; i < int64(len(folders)); i = next.Add(1) - 1 {
				if err := context.Cause(ctx); err != nil {
					return err
				}
				for _, stage := range stages {
					if err := stage(folders[i]); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	return group.Wait()
}
