package pipelines

import (
	"context"
	"fmt"
	"os"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
	"slipway.dev/slipway/tasks/fetch"
)

// Render writes the rendered tree to a folder. A cluster with an error keeps what the folder has of it.
func Render(ctx context.Context, at fetch.Location, dir string, opts Options) (*fleet.Run, error) {
	out := tree.Folder(dir)
	if err := claim(out); err != nil {
		return nil, err
	}
	in, done, err := fetch.Source(ctx, at)
	if err != nil {
		return nil, err
	}
	defer done()
	in.Output = out
	result, changes, err := run(ctx, in, opts)
	if err != nil || result.Halted {
		return result, err
	}
	if err := writeFolder(out, changes); err != nil {
		return nil, fmt.Errorf("writing to %s: %w", dir, err)
	}
	return result, nil
}

// claim refuses a folder that holds anything, unless an earlier render wrote it.
func claim(out tree.Folder) error {
	if info, err := os.Stat(string(out)); err == nil && !info.IsDir() {
		return exit.Usagef("--out %s is not a folder", out)
	}
	entries, err := out.List(".")
	if err != nil || len(entries) == 0 {
		return err
	}
	kind, err := out.Kind(lock.File)
	if err == nil && kind != tree.File {
		return exit.Usagef("--out %s is not empty, and slipway did not write it: choose a new or empty folder", out)
	}
	return err
}

// writeFolder writes the lock ahead of the other files, so that a render that is cut short leaves a folder that the next one accepts.
func writeFolder(out tree.Folder, changes tree.Changes) error {
	first := tree.Changes{Delete: changes.Delete, Write: map[string][]byte{}}
	if text, changed := changes.Write[lock.File]; changed {
		first.Write[lock.File] = text
		delete(changes.Write, lock.File)
	}
	if err := out.Apply(first); err != nil {
		return err
	}
	return out.Apply(tree.Changes{Write: changes.Write})
}
