package view

import (
	"cmp"
	"slices"
)

// View is the part of an object that is kept.
type View interface {
	// Keys returns the keys that the object is looked up by, its own first.
	Keys() []string
}

// Found is the result of some look-ups of one kind. If Err is set, an object that is absent may still exist.
type Found[T View] struct {
	Items []*T
	Err   error
}

// Add adds the result of a look-up. Two look-ups may return two states of one object, and the first is kept.
func (f *Found[T]) Add(items []*T, err error) {
	known := f.Items
	for _, item := range items {
		own := (*item).Keys()[0]
		if !slices.ContainsFunc(known, func(other *T) bool { return (*other).Keys()[0] == own }) {
			f.Items = append(f.Items, item)
		}
	}
	f.Err = cmp.Or(err, f.Err)
}

// Get returns the object with a name, or nil.
func (f Found[T]) Get(namespace, name string) *T {
	if all := f.With(Key(namespace, name)); len(all) > 0 {
		return all[0]
	}
	return nil
}

// With returns the objects that have a key.
func (f Found[T]) With(key string) []*T {
	return slices.DeleteFunc(slices.Clone(f.Items), func(item *T) bool { return !slices.Contains((*item).Keys(), key) })
}
