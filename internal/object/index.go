package object

// Index finds objects without searching. Code that looks something up for each object of a folder uses one, because a
// folder may hold hundreds of clusters. It stays valid while no object changes its identity or the Secret that it produces.
type Index struct {
	// All are the objects, in their order.
	All Set

	byID      map[ID]Object
	byKind    map[Kind]Set
	producers map[ID]Object
	secrets   []ID
}

// Index returns an index of the objects. Of several with one identity, it finds the first.
func (s Set) Index() *Index {
	x := &Index{All: s, byID: make(map[ID]Object, len(s)), byKind: map[Kind]Set{}, producers: map[ID]Object{}}
	for _, o := range s {
		id := o.ID()
		x.byKind[id.Kind] = append(x.byKind[id.Kind], o)
		if x.byID[id] == nil {
			x.byID[id] = o
		}
		if secret, ok := o.Provides(); ok && x.producers[secret] == nil {
			x.producers[secret], x.secrets = o, append(x.secrets, secret)
		}
	}
	return x
}

// Find returns the object with an identity, or nil.
func (x *Index) Find(id ID) Object { return x.byID[id] }

// OfKind returns the objects of one kind. The caller must not change the slice.
func (x *Index) OfKind(kind Kind) Set { return x.byKind[kind] }

// Provider returns the object with an identity or, for a Secret, what produces it. It returns nil if there is neither.
func (x *Index) Provider(id ID) Object {
	if o := x.byID[id]; o != nil {
		return o
	}
	return x.producers[id]
}

// Provided returns the identities of one kind that have a Provider. The caller must not change the slice.
func (x *Index) Provided(kind Kind) []ID {
	if kind == Secret {
		return x.secrets
	}
	ids := make([]ID, len(x.byKind[kind]))
	for i, o := range x.byKind[kind] {
		ids[i] = o.ID()
	}
	return ids
}
