package fleet

import (
	"sync"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
)

// Shared has the objects of the hub folders, which other folders may use. It parses each one on first use.
// It is safe for concurrent use once all folders are added.
type Shared map[object.ID]func() (object.Object, error)

// Add adds a folder's objects. Those that are not among files are read from output.
func (s Shared) Add(path string, record *Record, files map[string][]byte, output tree.Tree) {
	for _, item := range record.OnHub() {
		text, inMemory := files[item.File]
		s[item.ID] = sync.OnceValues(func() (object.Object, error) {
			if inMemory {
				return object.Parse(text), nil
			}
			return ReadObject(output, path+"/"+item.File)
		})
	}
}

// Find returns an object, or nil.
func (s Shared) Find(id object.ID) (object.Object, error) {
	if read := s[id]; read != nil {
		return read()
	}
	return nil, nil //nolint:nilnil // a nil object is the answer
}

// SharedIn returns what the source asks for in the hub folders of a run.
func SharedIn(run *Run, output tree.Tree) Shared {
	s := Shared{}
	for _, f := range run.Folders {
		if f.Hub {
			s.Add(f.Path, f.Desired(), f.Files, output)
		}
	}
	return s
}

// ReadObject reads a rendered file. It returns nil for one that is gone, or that an edit by hand has made into something else.
func ReadObject(output tree.Tree, name string) (object.Object, error) {
	if kind, err := output.Kind(name); kind != tree.File {
		return nil, err
	}
	data, err := output.Read(name, limit.OtherOutput)
	if err != nil && !tree.IsContentError(err) {
		return nil, err
	}
	return object.Parse(data), nil
}
