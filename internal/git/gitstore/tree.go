package gitstore

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"slipway.dev/slipway/internal/git/odb"
	"slipway.dev/slipway/internal/repo/tree"
)

// A commitTree is the tree.Tree of a commit.
type commitTree struct {
	objects odb.Reader
	root    plumbing.Hash
	folders sync.Map // path to folder
}

// A folder is a tree object's entries, sorted by name.
type folder []entry

// The zero entry is a missing one.
type entry struct {
	name string
	mode filemode.FileMode
	id   plumbing.Hash
}

func (e entry) kind() tree.Kind {
	const typeBits = 0o170000
	switch e.mode & typeBits {
	case filemode.Empty:
		return tree.Missing
	case filemode.Dir:
		return tree.Dir
	case filemode.Symlink:
		return tree.Symlink
	case filemode.Submodule:
		return tree.Submodule
	default:
		return tree.File
	}
}

func (e entry) isBlob() bool { return e.kind() == tree.File || e.kind() == tree.Symlink }

func (f folder) find(name string) entry {
	if i, ok := slices.BinarySearchFunc(f, name, func(e entry, name string) int { return strings.Compare(e.name, name) }); ok {
		return f[i]
	}
	return entry{}
}

func (t *commitTree) Kind(path string) (tree.Kind, error) {
	e, err := t.entry(path)
	return e.kind(), err
}

func (t *commitTree) Hash(path string) (plumbing.Hash, error) {
	e, err := t.entry(path)
	if !e.isBlob() {
		return plumbing.ZeroHash, err
	}
	return e.id, nil
}

func (t *commitTree) List(dir string) ([]tree.Entry, error) {
	f, err := t.folder(dir)
	if len(f) == 0 {
		return nil, err
	}
	list := make([]tree.Entry, len(f))
	for i, e := range f {
		list[i] = tree.Entry{Name: e.name, Kind: e.kind()}
	}
	return list, nil
}

func (t *commitTree) Read(path string, limit int64) ([]byte, error) {
	e, err := t.entry(path)
	if err != nil {
		return nil, err
	}
	if !e.isBlob() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	blob, err := t.objects.Read(e.id, limit)
	if errors.Is(err, tree.ErrTooLarge) {
		return nil, tree.ErrTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return blob.Data, nil
}

func (t *commitTree) entry(path string) (entry, error) {
	if path == "." {
		return entry{mode: filemode.Dir, id: t.root}, nil
	}
	dir, name := ".", path
	if slash := strings.LastIndexByte(path, '/'); slash >= 0 {
		dir, name = path[:slash], path[slash+1:]
	}
	f, err := t.folder(dir)
	return f.find(name), err
}

// folder returns nil if path is not a folder.
func (t *commitTree) folder(path string) (folder, error) {
	if f, ok := t.folders.Load(path); ok {
		return f.(folder), nil
	}
	e, err := t.entry(path)
	if e.kind() != tree.Dir {
		return nil, err
	}
	f, err := readFolder(t.objects, e.id)
	if err != nil {
		return nil, fmt.Errorf("reading the folder %s: %w", path, err)
	}
	t.folders.Store(path, f)
	return f, nil
}

func readFolder(objects odb.Reader, id plumbing.Hash) (folder, error) {
	if id == emptyTree().ID() { // Git knows it without storing it.
		return nil, nil
	}
	object, err := objects.Read(id, odb.MaxSize)
	if err != nil {
		return nil, err
	}
	var f folder
	// The names are slices of one string, which saves an allocation for each.
	for rest := string(object.Data); rest != ""; rest = rest[len(id):] {
		var header string
		header, rest, _ = strings.Cut(rest, "\x00")
		octal, name, _ := strings.Cut(header, " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		if err != nil || len(rest) < len(id) || !validName(name) || object.Type != plumbing.TreeObject {
			return nil, fmt.Errorf("tree %s is malformed: run `git fsck`", id)
		}
		e := entry{name: name, mode: filemode.FileMode(mode)}
		copy(e.id[:], rest)
		f = append(f, e)
	}
	slices.SortFunc(f, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return f, nil
}

func emptyTree() odb.Object { return odb.Object{Type: plumbing.TreeObject} }

// validName keeps a crafted tree from leading a caller out of the folder that it writes to.
func validName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/\x00")
}
