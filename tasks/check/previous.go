package check

import (
	"slices"
	"sync"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
)

// Previous finds the published version of objects.
type Previous struct {
	output tree.Tree
	places func() map[object.ID]place
}

type place struct {
	folder string
	item   *fleet.Item
	// destroyed is set if the object may be gone from the hub, so that nothing limits its next version.
	destroyed bool
}

// PreviousIn returns the previous objects of a run from its output, or nil if that does not represent the hub.
func PreviousIn(run *fleet.Run, output tree.Tree) *Previous {
	if !run.Guarded {
		return nil
	}
	return &Previous{output, sync.OnceValue(func() map[object.ID]place {
		index := map[object.ID]place{}
		l := run.LedgerBefore
		for n, departed := range slices.Concat(l.Released, l.Tombstones, l.Deleting) {
			for i, item := range departed.Objects {
				index[item.ID] = place{departed.Path, &departed.Objects[i], n >= len(l.Released)}
			}
		}
		for _, f := range run.Folders {
			for i := range f.Before.OnHub() {
				index[f.Before.Objects[i].ID] = place{f.Path, &f.Before.Objects[i], false}
			}
		}
		return index
	})}
}

// read reports whether an object differs from what the hub has, and if so returns the hub's version.
// That is nil for a new object, and empty if its content is unknown.
func (p *Previous) read(item fleet.Item) (old object.Object, differs bool, err error) {
	was, known := p.places()[item.ID]
	if !known || was.item.Digest == item.Digest {
		return nil, !known, nil
	}
	old, err = p.load(was)
	return old, true, err
}

// objects returns the hub's versions of the items of some kinds.
func (p *Previous) objects(items []fleet.Item, wanted func(object.Kind) bool) (all object.Set, err error) {
	loaded := map[object.ID]bool{}
	for _, item := range items {
		if was, known := p.places()[item.ID]; known && !was.destroyed && wanted(item.ID.Kind) && !loaded[item.ID] {
			old, err := p.load(was)
			if err != nil {
				return nil, err
			}
			all, loaded[item.ID] = append(all, old), true
		}
	}
	return all, nil
}

func (p *Previous) load(was place) (old object.Object, err error) {
	if was.item.File == "" {
		old = object.Parse([]byte(was.item.Text))
	} else {
		old, err = fleet.ReadObject(p.output, was.folder+"/"+was.item.File)
	}
	if old == nil {
		old = object.Object{}
	}
	return old, err
}
