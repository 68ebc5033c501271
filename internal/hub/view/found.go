package view

import "slices"

// View is the part of an object that is kept.
type View interface {
	// Keys are those that the object is looked up by, its own first.
	Keys() []string
}

// Found is what some look-ups of one kind gave. If they failed, nothing can be said of what is absent.
type Found[T View] struct {
	Items []*T
	Err   error
}

// Get returns the object of a name, or nil.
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
