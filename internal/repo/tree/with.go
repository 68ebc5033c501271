package tree

import "github.com/go-git/go-git/v5/plumbing"

// With returns a tree in which some of its files have other content.
func With(t Tree, files map[string][]byte) Tree { return with{t, files} }

type with struct {
	Tree
	files map[string][]byte
}

func (w with) Read(name string, limit int64) ([]byte, error) {
	if data, ok := w.files[name]; ok {
		return data, nil
	}
	return w.Tree.Read(name, limit)
}

func (w with) Hash(name string) (plumbing.Hash, error) {
	if data, ok := w.files[name]; ok {
		return HashOf(data), nil
	}
	return w.Tree.Hash(name)
}

// Single returns a tree of one file at its top.
func Single(name string, data []byte) Tree {
	return With(single{name: name}, map[string][]byte{name: data})
}

type single struct {
	Empty
	name string
}

func (s single) Kind(name string) (Kind, error) {
	return map[string]Kind{".": Dir, s.name: File}[name], nil
}

func (s single) List(dir string) ([]Entry, error) {
	return map[string][]Entry{".": {{s.name, File}}}[dir], nil
}
