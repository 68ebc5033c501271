package tree

import (
	"io/fs"
	"path"

	"github.com/go-git/go-git/v5/plumbing"
)

// Sub returns the part of a tree below a folder.
func Sub(t Tree, dir string) Tree {
	if dir == "." {
		return t
	}
	return sub{t, dir}
}

type sub struct {
	whole Tree
	dir   string
}

func (s sub) Kind(name string) (Kind, error)   { return s.whole.Kind(path.Join(s.dir, name)) }
func (s sub) List(dir string) ([]Entry, error) { return s.whole.List(path.Join(s.dir, dir)) }

func (s sub) Read(name string, limit int64) ([]byte, error) {
	return s.whole.Read(path.Join(s.dir, name), limit)
}

func (s sub) Hash(name string) (plumbing.Hash, error) { return s.whole.Hash(path.Join(s.dir, name)) }

// Empty is the tree of a branch that does not exist yet.
type Empty struct{}

// Kind implements Tree.
func (Empty) Kind(string) (Kind, error) { return Missing, nil }

// List implements Tree.
func (Empty) List(string) ([]Entry, error) { return nil, nil }

// Read implements Tree.
func (Empty) Read(name string, _ int64) ([]byte, error) {
	return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
}

// Hash implements Tree.
func (Empty) Hash(string) (plumbing.Hash, error) { return plumbing.ZeroHash, nil }

// Walk visits everything below a folder in order of name. It enters a folder if visit returns true, and no symlink.
func Walk(t Tree, dir string, visit func(name string, kind Kind) (bool, error)) error {
	entries, err := t.List(dir)
	if err != nil {
		return err
	}
	for _, e := range entries {
		name := Join(dir, e.Name)
		enter, err := visit(name, e.Kind)
		if err == nil && enter && e.Kind == Dir {
			err = Walk(t, name, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// FileHash returns the blob id of a regular file, and the zero hash for anything else, a symlink too.
func FileHash(t Tree, name string) (plumbing.Hash, error) {
	if kind, err := t.Kind(name); kind != File {
		return plumbing.ZeroHash, err
	}
	return t.Hash(name)
}
