package tree

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

// Apply writes changes to the folder, making it if need be. It never leaves the folder, by .. or by symlink.
// Every file is written beside its place before any is renamed into it, so that a full disk changes
// no file, and an interrupted run leaves none cut short.
func (f Folder) Apply(changes Changes) (err error) {
	if err := os.MkdirAll(string(f), 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	defer root.Close()
	names := slices.Sorted(maps.Keys(changes.Write))
	defer func() {
		for i := 0; err != nil && i < len(names); i++ {
			_ = root.Remove(staged(names[i])) // the first error is the one to report
		}
	}()
	for _, name := range names {
		if err := stage(root, name, changes.Write[name]); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := root.Rename(staged(name), name); err != nil {
			return err
		}
	}
	return remove(root, changes.Delete)
}

// staged returns a file's temporary name. It is the same on every run, so a run cleans up after one that was killed.
func staged(name string) string {
	return path.Join(path.Dir(name), ".slipway-"+HashOf([]byte(name)).String()[:12])
}

func stage(root *os.Root, name string, data []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	old, statErr := root.Stat(name)
	if statErr != nil {
		return root.WriteFile(staged(name), data, 0o644)
	}
	if err := root.WriteFile(staged(name), data, 0o600); err != nil {
		return err
	}
	return root.Chmod(staged(name), old.Mode().Perm())
}

func remove(root *os.Root, names []string) error {
	for _, name := range names {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		// Removal stops at the first folder that still holds something.
		for dir := path.Dir(name); dir != "." && root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
	return nil
}
