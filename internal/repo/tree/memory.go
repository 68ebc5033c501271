package tree

import (
	"maps"
	"path"
	"slices"
)

// Memory returns a tree of files that are in memory.
func Memory(files map[string][]byte) Tree {
	m := memory{dirs: map[string]map[string]Kind{}}
	for name := range files {
		for kind := File; name != "."; name, kind = path.Dir(name), Dir {
			dir := path.Dir(name)
			if m.dirs[dir] == nil {
				m.dirs[dir] = map[string]Kind{}
			}
			m.dirs[dir][path.Base(name)] = kind
		}
	}
	return With(m, files)
}

type memory struct {
	Empty
	dirs map[string]map[string]Kind
}

func (m memory) Kind(name string) (Kind, error) {
	if name == "." {
		return Dir, nil
	}
	return m.dirs[path.Dir(name)][path.Base(name)], nil
}

func (m memory) List(dir string) ([]Entry, error) {
	var entries []Entry
	for _, name := range slices.Sorted(maps.Keys(m.dirs[dir])) {
		entries = append(entries, Entry{name, m.dirs[dir][name]})
	}
	return entries, nil
}
