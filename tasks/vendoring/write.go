package vendoring

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
)

// staging is named like a copy, so that no glob selects what a killed run has left in it. The next run removes that.
const staging = vendored.Dir + "/.staging@000000000000"

// edits are the changes to vendor/.
type edits struct {
	// copies are to be written, by their folder.
	copies map[string]*snapshot
	remove []string
	// kept maps those of both that may have been edited to where they go.
	kept map[string]string
	// index is nil if it stays as it is, and empty if it goes.
	index vendored.Index
}

// apply writes all that is new beside the old, and only then renames it into place. So a full disk or a signal leaves
// the old copies whole.
func (e edits) apply(dir string) (err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.RemoveAll(staging); err != nil || len(e.copies)+len(e.remove) == 0 && e.index == nil {
		return err
	}
	defer func() {
		err = errors.Join(err, root.RemoveAll(staging))
		_ = root.Remove(vendored.Dir) // only if it is empty
	}()
	if err := e.stage(root); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(e.copies))
	if e.index != nil {
		names = append(names, vendored.IndexFile)
	}
	for _, name := range slices.Concat(names, e.remove) {
		if to, edited := e.kept[name]; edited {
			if err := keep(root, name, to); err != nil {
				return err
			}
		}
		if err := swap(root, name); err != nil {
			return err
		}
	}
	return nil
}

func staged(side, name string) string { return path.Join(staging, side, path.Base(name)) }

func (e edits) stage(root *os.Root) error {
	if err := errors.Join(root.MkdirAll(staging+"/new", 0o755), root.MkdirAll(staging+"/old", 0o755)); err != nil {
		return err
	}
	for name, s := range e.copies {
		if err := s.write(root, staged("new", name)); err != nil {
			return err
		}
	}
	if len(e.index) == 0 {
		return nil
	}
	text, err := e.index.Text()
	if err != nil {
		return err
	}
	return root.WriteFile(staged("new", vendored.IndexFile), text, 0o644)
}

// swap replaces what is at a path with what is staged for it, which may be nothing.
func swap(root *os.Root, name string) error {
	if info, err := root.Lstat(staged("new", name)); err == nil && !info.IsDir() {
		return root.Rename(staged("new", name), name) // the index is never missing, not even for a moment
	}
	if err := root.Rename(name, staged("old", name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := root.Rename(staged("new", name), name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, root.Rename(staged("old", name), name))
	}
	return nil
}

// write makes a new folder of the files, and writes nothing outside it.
func (s *snapshot) write(parent *os.Root, dir string) error {
	if err := parent.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := parent.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return tree.Walk(s, ".", func(name string, kind tree.Kind) (bool, error) {
		switch kind {
		case tree.Dir:
			return true, root.Mkdir(name, 0o755)
		case tree.Symlink:
			return false, root.Symlink(string(s.files[name]), name)
		default:
			return false, root.WriteFile(name, s.files[name], 0o644)
		}
	})
}
