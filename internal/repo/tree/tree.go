// Package tree reads a repository's files the same way whether they sit in a commit or in a folder.
//
// Paths are clean, use slashes and are relative to the root, which is ".".
package tree

import "github.com/go-git/go-git/v5/plumbing"

// Kind is the type of the entry at a path.
type Kind uint8

// The kinds of entry.
const (
	Missing Kind = iota
	File
	Dir
	Symlink
	Submodule
)

// Entry is one name in a folder.
type Entry struct {
	Name string
	Kind Kind
}

// Tree is a read-only set of files, safe for concurrent use. No method follows a symlink: see Resolve.
// An error means that the environment failed, unless it is ErrTooLarge.
type Tree interface {
	// Kind is Missing, with no error, where nothing is at path.
	Kind(path string) (Kind, error)
	// List returns a folder's entries sorted by name, and nothing where dir is not a folder.
	List(dir string) ([]Entry, error)
	// Read returns a file's bytes or a symlink's target. The caller must not change them.
	// A file of more than limit bytes is ErrTooLarge, and is not read.
	Read(path string, limit int64) ([]byte, error)
	// Hash returns the Git blob id of a file or symlink, and the zero hash for anything else.
	Hash(path string) (plumbing.Hash, error)
}

// Changes is what to write to a tree.
type Changes struct {
	Write  map[string][]byte
	Delete []string
}

// Empty reports whether there is nothing to write.
func (c Changes) Empty() bool { return len(c.Write) == 0 && len(c.Delete) == 0 }

// HashOf returns the Git blob id of data.
func HashOf(data []byte) plumbing.Hash { return plumbing.ComputeHash(plumbing.BlobObject, data) }
