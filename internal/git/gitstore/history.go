package gitstore

import (
	"errors"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/git/odb"
)

var (
	errUnrelated = errors.New("they have no history in common")
	errShallow   = errors.New("the clone is too shallow to tell: run `git fetch --unshallow`")
)

// A history answers questions on ancestry from the commits that a store has, which may be only the latest.
type history struct {
	objects odb.Reader
	commits map[plumbing.Hash]*Commit
}

func newHistory(objects odb.Reader) *history {
	return &history{objects, map[plumbing.Hash]*Commit{}}
}

// commit returns nil for one that is not at hand.
func (h *history) commit(id plumbing.Hash) (*Commit, error) {
	if c, ok := h.commits[id]; ok {
		return c, nil
	}
	c, err := readCommit(h.objects, id)
	if err != nil && !errors.Is(err, odb.ErrMissing) && !errors.Is(err, ErrNoRef) {
		return nil, err
	}
	h.commits[id] = c
	return c, nil
}

// A walk goes through ancestors breadth first.
type walk struct {
	*history
	queue []plumbing.Hash
	seen  map[plumbing.Hash]bool
	cut   bool // whether it came to a commit that is not at hand
}

func (h *history) walk(from ...plumbing.Hash) *walk {
	w := &walk{history: h, seen: map[plumbing.Hash]bool{}}
	w.add(from)
	return w
}

func (w *walk) add(ids []plumbing.Hash) {
	for _, id := range ids {
		if !w.seen[id] {
			w.seen[id] = true
			w.queue = append(w.queue, id)
		}
	}
}

// step visits one commit, and goes no further from it if it is in stop.
func (w *walk) step(stop map[plumbing.Hash]bool) error {
	if len(w.queue) == 0 {
		return nil
	}
	id := w.queue[0]
	w.queue = w.queue[1:]
	c, err := w.commit(id)
	if c == nil {
		w.cut = true
	} else if !stop[id] {
		w.add(c.Parents)
	}
	return err
}

func (w *walk) finish(stop map[plumbing.Hash]bool) error {
	for len(w.queue) > 0 {
		if err := w.step(stop); err != nil {
			return err
		}
	}
	return nil
}

// descends walks from both commits in turn. Meeting a from b proves the answer no without reading all of history.
func (h *history) descends(a, b plumbing.Hash) (yes, known bool, err error) {
	if c, err := h.commit(a); c == nil {
		return false, false, err
	}
	fromA, fromB := h.walk(a), h.walk(b)
	for {
		switch {
		case fromA.seen[b]:
			return true, true, nil
		case fromB.seen[a], len(fromA.queue) == 0 && !fromA.cut:
			return false, true, nil
		case len(fromA.queue)+len(fromB.queue) == 0:
			return false, false, nil
		}
		if err := errors.Join(fromA.step(nil), fromB.step(nil)); err != nil {
			return false, false, err
		}
	}
}

// mergeBase returns the best common ancestor at hand, or nil. sure is false where more history could change that.
func (h *history) mergeBase(a, b plumbing.Hash) (base *Commit, sure bool, err error) {
	allA, allB := h.walk(a), h.walk(b)
	if err := errors.Join(allA.finish(nil), allB.finish(nil)); err != nil {
		return nil, false, err
	}
	onlyA, onlyB := h.walk(a), h.walk(b)
	if err := errors.Join(onlyA.finish(allB.seen), onlyB.finish(allA.seen)); err != nil {
		return nil, false, err
	}
	var common []*Commit
	older := h.walk()
	for id := range onlyA.seen {
		if c := h.commits[id]; c != nil && allB.seen[id] {
			common = append(common, c)
			older.add(c.Parents)
		}
	}
	if err := older.finish(nil); err != nil {
		return nil, false, err
	}
	for _, c := range common {
		if !older.seen[c.Hash] && (base == nil || newer(c, base)) {
			base = c
		}
	}
	return base, !onlyA.cut && !onlyB.cut, nil
}

func newer(a, b *Commit) bool {
	if order := a.Committer.When.Compare(b.Committer.When); order != 0 {
		return order > 0
	}
	return a.Hash.String() < b.Hash.String()
}
