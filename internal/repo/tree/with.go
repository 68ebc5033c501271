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
