package gitstore

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"

	"slipway.dev/slipway/internal/git/odb"
)

var (
	errUnrelated = errors.New("they have no history in common")
	errShallow   = errors.New("the clone is too shallow: run `git fetch --unshallow`")
)

// A history is the storage through which go-git walks commits. go-git's walks fail at the edge of a shallow clone, so
// a history presents a missing commit as one without parents, and records it.
type history struct {
	*memory.Storage // the commits read so far
	objects         odb.Reader
	missing         map[plumbing.Hash]bool
}

func newHistory(objects odb.Reader) *history {
	return &history{memory.NewStorage(), objects, map[plumbing.Hash]bool{}}
}

// EncodedObject implements storer.EncodedObjectStorer, for commits only.
func (h *history) EncodedObject(_ plumbing.ObjectType, id plumbing.Hash) (plumbing.EncodedObject, error) {
	if cached, ok := h.Objects[id]; ok {
		return cached, nil
	}
	raw, err := h.objects.Read(id, odb.MaxSize)
	if err != nil && !errors.Is(err, odb.ErrMissing) {
		return nil, err
	}
	if raw.Type != plumbing.CommitObject {
		h.missing[id] = true
		raw = odb.Object{Type: plumbing.CommitObject, Data: []byte("tree " + plumbing.ZeroHash.String() + "\n\n")}
	}
	h.Objects[id] = objectWithID{toEncoded(raw), id}
	return h.Objects[id], nil
}

type objectWithID struct {
	plumbing.EncodedObject
	id plumbing.Hash
}

func (o objectWithID) Hash() plumbing.Hash { return o.id }

// walk adds from and its ancestors to seen, and skips those that are in it already.
// It reports whether it met no missing commit.
func (h *history) walk(from plumbing.Hash, seen map[plumbing.Hash]bool) (complete bool, err error) {
	start, err := object.GetCommit(h, from)
	if err != nil {
		return false, err
	}
	complete = true
	err = object.NewCommitIterBSF(start, seen, nil).ForEach(func(c *object.Commit) error {
		seen[c.Hash] = true
		complete = complete && !h.missing[c.Hash]
		return nil
	})
	return complete, err
}

// mergeBase returns the newest best common ancestor in the store, or nil. complete is false if more history could
// change the result.
func (h *history) mergeBase(a, b plumbing.Hash) (base *Commit, complete bool, err error) {
	first, errA := object.GetCommit(h, a)
	second, errB := object.GetCommit(h, b)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, false, err
	}
	bases, err := first.MergeBase(second) // sorted newest first
	if err != nil {
		return nil, false, err
	}
	bases = slices.DeleteFunc(bases, func(c *object.Commit) bool { return h.missing[c.Hash] })
	// Only a missing commit that is not an ancestor of a base can hide a better one.
	seen := map[plumbing.Hash]bool{}
	for _, c := range bases {
		if _, err := h.walk(c.Hash, seen); err != nil {
			return nil, false, err
		}
	}
	completeA, errA := h.walk(a, seen)
	completeB, errB := h.walk(b, seen)
	err = cmp.Or(errA, errB)
	if err == nil && len(bases) > 0 {
		base, err = readCommit(h.objects, bases[0].Hash)
	}
	return base, completeA && completeB, err
}
