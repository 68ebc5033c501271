package gitstore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/git/odb"
)

// Ancestry answers questions on the order of commits, from the history that several repositories have between them.
// It fetches from a server only while a question is open. It is not safe for concurrent use.
type Ancestry struct {
	stores  []historyStore
	commits map[plumbing.Hash]*Commit
	fetches []func(context.Context) (historyStore, error) // still to be made, the cheapest first
}

type historyStore struct {
	odb.Reader
	pack []byte // set if it came from a server, and has the commits' files
}

// NewAncestry returns the ancestry in the repositories. From a server it fetches the history of refs first, and then
// that of every branch but skip.
func NewAncestry(refs []string, skip string, repos ...*Repo) *Ancestry {
	a := &Ancestry{commits: map[plumbing.Hash]*Commit{}}
	for _, repo := range repos {
		switch s := repo.store.(type) {
		case *local:
			a.stores = append(a.stores, historyStore{Reader: s})
		case *network:
			for _, r := range []historyRequest{{depth: 4}, {depth: 64}, {depth: 1024}, {}, {all: true}} {
				r.refs, r.skip = refs, skip
				a.fetches = append(a.fetches, func(ctx context.Context) (historyStore, error) {
					store, err := s.history(ctx, r)
					if err != nil {
						err = fmt.Errorf("fetching history from %s: %w", repo, err)
					}
					return store, err
				})
			}
		}
	}
	return a
}

// Add makes use of a commit, and of the history that was fetched with it.
func (a *Ancestry) Add(c *Commit) { a.stores = append(a.stores, historyStore{c.files.objects, c.pack}) }

// Descends reports whether commit from is to, or has it among its ancestors.
// known is false if none of the repositories has the history that it takes to tell.
func (a *Ancestry) Descends(ctx context.Context, from, to plumbing.Hash) (yes, known bool, err error) {
	for {
		if yes, known, err = a.compare(from, to); known || err != nil || len(a.fetches) == 0 {
			return yes, known, err
		}
		if err := a.fetchMore(ctx); err != nil {
			return false, false, err
		}
	}
}

// Commit returns a commit, or nil if none of the repositories has it. Its files can be read only if it has a Pack.
func (a *Ancestry) Commit(ctx context.Context, id plumbing.Hash) (*Commit, error) {
	for {
		if c, err := a.read(id); c != nil || err != nil || len(a.fetches) == 0 {
			return c, err
		}
		if err := a.fetchMore(ctx); err != nil {
			return nil, err
		}
	}
}

func (a *Ancestry) fetchMore(ctx context.Context) error {
	store, err := a.fetches[0](ctx)
	if a.fetches = a.fetches[1:]; store.Reader != nil {
		a.stores = append(a.stores, store)
	}
	return err
}

// read returns nil for a commit that is in no store.
func (a *Ancestry) read(id plumbing.Hash) (*Commit, error) {
	for i := 0; i < len(a.stores) && a.commits[id] == nil; i++ {
		c, err := readCommit(a.stores[i], id)
		if err == nil {
			c.pack, a.commits[id] = a.stores[i].pack, c
		} else if !errors.Is(err, odb.ErrMissing) && !errors.Is(err, ErrNoRef) {
			return nil, err
		}
	}
	return a.commits[id], nil
}

// compare walks back from both commits in turn, so that it reads little where one is a recent ancestor of the other.
func (a *Ancestry) compare(from, to plumbing.Hash) (yes, known bool, err error) {
	one, other := newWalk(from), newWalk(to)
	for !one.seen[to] && !other.seen[from] && len(one.queue)+len(other.queue) > 0 {
		if len(one.queue)+len(one.missing) == 0 {
			return false, true, nil
		}
		if err := errors.Join(one.step(a), other.step(a)); err != nil {
			return false, false, err
		}
	}
	// A missing commit cannot lead to a commit that descends from it.
	open := slices.ContainsFunc(one.missing, func(id plumbing.Hash) bool { return !other.seen[id] })
	return one.seen[to], one.seen[to] || other.seen[from] || !open, nil
}

// A walk goes through the ancestors of a commit, breadth first.
type walk struct {
	seen           map[plumbing.Hash]bool
	queue, missing []plumbing.Hash
}

func newWalk(from plumbing.Hash) *walk {
	return &walk{seen: map[plumbing.Hash]bool{from: true}, queue: []plumbing.Hash{from}}
}

func (w *walk) step(a *Ancestry) error {
	if len(w.queue) == 0 {
		return nil
	}
	id := w.queue[0]
	w.queue = w.queue[1:]
	c, err := a.read(id)
	if c == nil {
		w.missing = append(w.missing, id)
		return err
	}
	for _, parent := range c.Parents {
		if !w.seen[parent] {
			w.seen[parent], w.queue = true, append(w.queue, parent)
		}
	}
	return nil
}
