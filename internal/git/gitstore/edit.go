package gitstore

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"slipway.dev/slipway/internal/git/odb"
	"slipway.dev/slipway/internal/repo/tree"
)

// An edit is the change to one path and to the paths below it.
type edit struct {
	remove, write bool
	data          []byte
	below         map[string]*edit
}

// at returns the edit for a path below e. Nothing may be written both as a file and as a folder.
func (e *edit) at(path string) (*edit, error) {
	for name := range strings.SplitSeq(path, "/") {
		if !validName(name) || strings.EqualFold(name, ".git") {
			return nil, fmt.Errorf("%q is not a path that Git can hold", path)
		}
		if e.write {
			return nil, fmt.Errorf("%q lies inside a file that is written too", path)
		}
		if e.below == nil {
			e.below = map[string]*edit{}
		}
		if e.below[name] == nil {
			e.below[name] = &edit{}
		}
		e = e.below[name]
	}
	return e, nil
}

func planEdits(changes tree.Changes) (*edit, error) {
	root := &edit{}
	for _, path := range changes.Delete {
		e, err := root.at(path)
		if err != nil {
			return nil, err
		}
		e.remove = true
	}
	// Sorted, so that a file is seen before any path that would lie inside it.
	for _, path := range slices.Sorted(maps.Keys(changes.Write)) {
		e, err := root.at(path)
		if err != nil {
			return nil, err
		}
		e.write, e.data = true, changes.Write[path]
	}
	return root, nil
}

// An editor makes the objects of a changed tree. It reads only the folders that change.
type editor struct {
	old   *commitTree // nil for a first commit
	batch *odb.Batch
}

func (ed editor) applyAll(root plumbing.Hash, changes tree.Changes) (plumbing.Hash, error) {
	edits, err := planEdits(changes)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	old := entry{}
	if ed.old != nil {
		old = entry{mode: filemode.Dir, id: root}
	}
	result, err := ed.applyBelow(".", old, edits)
	if err == nil && result.kind() == tree.Missing {
		return ed.batch.Add(emptyTree(), plumbing.ZeroHash), nil
	}
	return result.id, err
}

// apply returns the entry that replaces old, or the zero entry to remove it.
func (ed editor) apply(path string, old entry, e *edit) (entry, error) {
	switch {
	case e.write:
		id := ed.batch.Add(odb.Object{Type: plumbing.BlobObject, Data: e.data}, old.id)
		return entry{mode: filemode.Regular, id: id}, nil
	case e.remove:
		return ed.applyBelow(path, entry{}, e)
	default:
		return ed.applyBelow(path, old, e)
	}
}

func (ed editor) applyBelow(path string, old entry, e *edit) (entry, error) {
	var before folder
	if old.kind() == tree.Dir {
		var err error
		if before, err = ed.old.folder(path); err != nil {
			return entry{}, err
		}
	}
	after := slices.DeleteFunc(slices.Clone(before), func(x entry) bool { return e.below[x.name] != nil })
	for _, name := range slices.Sorted(maps.Keys(e.below)) {
		result, err := ed.apply(tree.Join(path, name), before.find(name), e.below[name])
		if err != nil {
			return entry{}, err
		}
		result.name = name
		if result.kind() != tree.Missing {
			after = append(after, result)
		}
	}
	switch {
	case len(after) > 0:
		return entry{mode: filemode.Dir, id: ed.batch.Add(encodeFolder(after), old.id)}, nil
	case old.kind() == tree.Dir:
		return entry{}, nil
	default:
		return old, nil // Deleting a path inside a file leaves the file.
	}
}

func encodeFolder(entries []entry) odb.Object {
	// Git sorts a folder as if its name ended in a slash.
	size := 0
	for i, e := range entries {
		size += len("100644 \x00") + len(e.name) + len(e.id)
		if e.kind() == tree.Dir {
			entries[i].name += "/"
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	data := make([]byte, 0, size)
	for _, e := range entries {
		data = append(strconv.AppendUint(data, uint64(e.mode), 8), ' ')
		data = append(append(data, strings.TrimSuffix(e.name, "/")...), 0)
		data = append(data, e.id[:]...)
	}
	return odb.Object{Type: plumbing.TreeObject, Data: data}
}
