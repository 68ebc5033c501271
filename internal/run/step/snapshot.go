package step

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
)

// Snapshot is a commit's files on disk, so that only the step that fetched them needs credentials.
type Snapshot struct {
	Dir string `json:"dir"`
	// Submodules are on disk as empty folders.
	Submodules []string `json:"submodules,omitempty"`
}

// Take copies a tree into dir. Whatever the tree's names and links, it writes nowhere else.
func Take(t tree.Tree, dir string) (Snapshot, error) {
	s := Snapshot{Dir: dir}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return s, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return s, err
	}
	defer root.Close()
	if err := s.copyFolder(t, root, ".", "."); err != nil {
		return s, fmt.Errorf("copying the commit to %s: %w", dir, err)
	}
	return s, nil
}

// copyFolder copies the tree's folder from to the place name in parent.
func (s *Snapshot) copyFolder(t tree.Tree, parent *os.Root, name, from string) error {
	entries, err := t.List(from)
	if err != nil || len(entries) == 0 {
		return err
	}
	if err := parent.MkdirAll(name, 0o777); err != nil {
		return err
	}
	dir, err := parent.OpenRoot(name)
	if err != nil {
		return err
	}
	defer dir.Close()
	for _, e := range entries {
		switch inTree := tree.Join(from, e.Name); {
		case e.Name == ".git":
		case e.Kind == tree.Dir:
			err = s.copyFolder(t, dir, e.Name, inTree)
		case e.Kind == tree.Submodule:
			s.Submodules, err = append(s.Submodules, inTree), dir.MkdirAll(e.Name, 0o777)
		default:
			err = copyFile(t, dir, e, inTree)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func copyFile(t tree.Tree, dir *os.Root, e tree.Entry, from string) error {
	data, err := t.Read(from, limit.SourceFile)
	switch {
	case errors.Is(err, tree.ErrTooLarge):
		// A hole takes no room, and is as much over the limit for whoever would read it.
		file, err := dir.Create(e.Name)
		if err != nil {
			return err
		}
		return errors.Join(file.Truncate(limit.SourceFile+1), file.Close())
	case err != nil:
		return err
	case e.Kind == tree.Symlink:
		return dir.Symlink(string(data), e.Name)
	default:
		return dir.WriteFile(e.Name, data, 0o666)
	}
}

// Tree reads the snapshot as the commit would be read. It lists each folder once, as every cluster asks for the same bases.
func (s Snapshot) Tree() tree.Tree {
	return &snapshotTree{Folder: tree.Folder(s.Dir), submodules: s.Submodules}
}

type snapshotTree struct {
	tree.Folder
	submodules []string
	listed     sync.Map // path to []tree.Entry, sorted by name
}

func (t *snapshotTree) Kind(name string) (tree.Kind, error) {
	if name == "." {
		return tree.Dir, nil
	}
	entries, err := t.entries(path.Dir(name))
	i, found := slices.BinarySearchFunc(entries, path.Base(name), func(e tree.Entry, base string) int { return strings.Compare(e.Name, base) })
	if !found {
		return tree.Missing, err
	}
	return entries[i].Kind, nil
}

func (t *snapshotTree) List(dir string) ([]tree.Entry, error) {
	entries, err := t.entries(dir)
	return slices.Clone(entries), err
}

func (t *snapshotTree) entries(dir string) ([]tree.Entry, error) {
	if known, ok := t.listed.Load(dir); ok {
		return known.([]tree.Entry), nil
	}
	entries, err := t.Folder.List(dir)
	if err != nil {
		return nil, err
	}
	for i, e := range entries {
		if len(t.submodules) > 0 && slices.Contains(t.submodules, path.Join(dir, e.Name)) {
			entries[i].Kind = tree.Submodule
		}
	}
	t.listed.Store(dir, entries)
	return entries, nil
}
