package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"
)

// Folder is a tree on disk, such as a working tree. As in a commit, there is no .git in it.
type Folder string

func (f Folder) on(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

// Kind implements Tree.
func (f Folder) Kind(name string) (Kind, error) {
	if name == "." {
		return Dir, nil
	}
	info, err := os.Lstat(f.on(name))
	if absent(err) || filepath.Base(name) == ".git" {
		return Missing, nil
	}
	if err != nil {
		return Missing, err
	}
	return kindOf(info.Mode()), nil
}

// absent reports whether err means that nothing is at a path, including a path that cannot exist.
func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) ||
		errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.EINVAL)
}

// kindOf hides pipes and devices, which would block a reader and which Git cannot hold.
func kindOf(mode fs.FileMode) Kind {
	switch mode.Type() {
	case 0:
		return File
	case fs.ModeDir:
		return Dir
	case fs.ModeSymlink:
		return Symlink
	default:
		return Missing
	}
}

// List implements Tree.
func (f Folder) List(dir string) ([]Entry, error) {
	found, err := os.ReadDir(f.on(dir))
	if absent(err) {
		return nil, nil
	}
	entries := make([]Entry, 0, len(found))
	for _, e := range found {
		if kind := kindOf(e.Type()); kind != Missing && e.Name() != ".git" {
			entries = append(entries, Entry{e.Name(), kind})
		}
	}
	return entries, err
}

// Read implements Tree.
func (f Folder) Read(name string, limit int64) ([]byte, error) {
	info, err := os.Lstat(f.on(name))
	switch {
	case err != nil:
		return nil, err
	case info.Size() > limit:
		return nil, fmt.Errorf("%s: %w", name, ErrTooLarge)
	case kindOf(info.Mode()) == Symlink:
		target, err := os.Readlink(f.on(name))
		return []byte(filepath.ToSlash(target)), err
	default:
		return os.ReadFile(f.on(name))
	}
}

// Hash implements Tree. It streams the file, which may be of any size.
func (f Folder) Hash(name string) (plumbing.Hash, error) {
	kind, err := f.Kind(name)
	if kind == Symlink {
		target, err := f.Read(name, maxLinkTarget)
		return HashOf(target), err
	}
	if kind != File {
		return plumbing.ZeroHash, err
	}
	file, err := os.Open(f.on(name))
	if err != nil {
		return plumbing.ZeroHash, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return plumbing.ZeroHash, err
	}
	hasher := plumbing.NewHasher(plumbing.BlobObject, info.Size())
	_, err = file.WriteTo(hasher)
	return hasher.Sum(), err
}
