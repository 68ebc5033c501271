package object

import (
	"slices"
)

// Set is the objects of one folder.
type Set []Object

// Sort orders the objects by identity, so that nothing depends on how the source lists them.
func (s Set) Sort() {
	slices.SortStableFunc(s, func(a, b Object) int { return a.ID().Compare(b.ID()) })
}

// Find searches for the object with an identity, and returns nil if there is none. For many lookups, use an Index.
func (s Set) Find(id ID) Object {
	for _, o := range s {
		if o.Name() == id.Name && o.ID() == id {
			return o
		}
	}
	return nil
}

// Where returns the objects whose kind passes a test.
func (s Set) Where(test func(Kind) bool) Set {
	var out Set
	for _, o := range s {
		if test(o.Kind()) {
			out = append(out, o)
		}
	}
	return out
}

// OfKind returns the objects of one kind.
func (s Set) OfKind(kind Kind) Set { return s.Where(func(k Kind) bool { return k == kind }) }
