package check

import (
	"sync"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
)

// Previous returns the version of an object that the hub has, or nil if there is none or it has this digest.
type Previous func(item fleet.Item) (object.Object, error)

// PreviousOf returns the previous objects of a run. read gives a file of a folder's last output.
func PreviousOf(run *fleet.Run, read func(folder, file string) (object.Object, error)) Previous {
	type place struct {
		folder string
		item   *fleet.Item
	}
	places := sync.OnceValue(func() map[object.ID]place {
		index := map[object.ID]place{}
		for _, f := range run.Folders {
			for i := range f.Before.OnHub() {
				index[f.Before.Objects[i].ID] = place{f.Path, &f.Before.Objects[i]}
			}
		}
		return index
	})
	return func(item fleet.Item) (object.Object, error) {
		was, known := places()[item.ID]
		if !known || was.item.Digest == item.Digest {
			return nil, nil //nolint:nilnil // a nil object is the answer
		}
		return read(was.folder, was.item.File)
	}
}

// PreviousIn returns the previous objects of a run from its output, or nil if that does not stand for the hub.
func PreviousIn(run *fleet.Run, output tree.Tree) Previous {
	if !run.Guarded {
		return nil
	}
	return PreviousOf(run, func(folder, file string) (object.Object, error) { return lock.ReadObject(output, folder+"/"+file) })
}
