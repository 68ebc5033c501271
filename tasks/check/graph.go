package check

import (
	"slices"
	"sync"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/fleet"
)

// fate is what becomes of an object on the hub.
type fate int

const (
	managed     fate = iota // a folder has it
	terminating             // it is deleted once somebody confirms
	released                // it stays, and no folder has it
)

// node is an object in the graph.
type node struct {
	*fleet.Item
	folder, app string
	fate        fate
}

// graph is the whole hub after a run: what owns, holds and needs what.
type graph struct {
	// stays has the managed objects, the Secrets that they make, and their Applications.
	stays map[object.ID]bool
	// nodes are the objects that are vital or need others, whatever their fate.
	nodes []node
	// leaving are the vital objects that this run destroys.
	leaving map[object.ID]node
	// teardowns are those of earlier runs that go on.
	teardowns []fleet.Departed
	// removals has an entry for each folder that changes.
	removals map[*fleet.Folder]*removal
	// neededBy returns the vital objects that need each credential.
	neededBy func() map[object.ID][]node
}

// removal is what a run takes from one Application.
type removal struct {
	path string
	// before is the folder as it is published, and lost those of its objects that no folder has afterwards.
	before *fleet.Summary
	lost   []fleet.Item
	// appStays is set if some folder has the Application afterwards, and releases if release lists a lost object.
	appStays, releases bool
	// granted are the entries of an earlier teardown that this removal continues.
	granted []string
}

// newGraph returns the graph for a run that leaves each folder as outcome says.
func newGraph(run *fleet.Run, c *consent, outcome func(*fleet.Folder) *fleet.Record) *graph {
	g := &graph{stays: map[object.ID]bool{}, leaving: map[object.ID]node{}, removals: map[*fleet.Folder]*removal{}}
	g.neededBy = sync.OnceValue(g.traceNeeds)
	for _, f := range run.Folders {
		after := outcome(f)
		g.stays[application(after.App)] = true
		for _, item := range after.OnHub() {
			g.stays[item.ID], g.stays[item.Makes] = true, true
		}
		g.add(after.OnHub(), f.Path, after.App, managed)
	}
	delete(g.stays, object.ID{})
	delete(g.stays, application(""))
	departed := slices.Concat(run.LedgerBefore.Released, run.LedgerBefore.Tombstones)
	for _, f := range run.Folders {
		if f.Plan != fleet.Reuse && outcome(f) == &f.After {
			g.addRemoval(f, departed, c)
		}
	}
	for _, t := range run.LedgerBefore.Tombstones {
		if g.continues(t, c) {
			g.teardowns = append(g.teardowns, t)
		}
	}
	for _, d := range run.LedgerBefore.Deleting {
		if c.listsAll(d.Entries...) {
			g.teardowns = append(g.teardowns, d)
		}
	}
	for _, d := range g.teardowns {
		g.add(g.absent(d.Objects), d.Path, d.App, terminating)
	}
	for _, d := range run.LedgerBefore.Released {
		g.add(g.absent(d.Objects), d.Path, d.App, released)
	}
	// The ledger lacks what was released before it existed, or before a lock was lost.
	g.add(g.absent(fleet.ItemsOfEntries(c.config.Release)), "", "", released)
	return g
}

func (g *graph) add(items []fleet.Item, folder, app string, fate fate) {
	for i, item := range items {
		if item.Vital || len(item.Needs) > 0 {
			g.nodes = append(g.nodes, node{&items[i], folder, app, fate})
		}
	}
}

func (g *graph) addRemoval(f *fleet.Folder, departed []fleet.Departed, c *consent) {
	before := &f.Before.Summary
	var granted []string
	// An Application that comes back under the name of a departed one tracks its objects again.
	for _, d := range departed {
		if before.App == "" && d.App == f.After.App {
			before, granted = summaryOf(d), d.Entries
		}
	}
	r := g.removalOf(f.Path, before, c)
	r.granted = granted
	g.removals[f] = r
	if r.releases {
		g.add(r.lost, f.Path, before.App, released)
		return
	}
	g.add(r.lost, f.Path, before.App, terminating)
	g.markLeaving(r)
}

func (g *graph) markLeaving(r *removal) {
	for i, item := range r.lost {
		if item.Vital {
			g.leaving[item.ID] = node{&r.lost[i], r.path, r.before.App, terminating}
		}
	}
}

func summaryOf(d fleet.Departed) *fleet.Summary {
	return &fleet.Summary{App: d.App, Labels: d.Labels, Objects: d.Objects}
}

func (g *graph) removalOf(path string, before *fleet.Summary, c *consent) *removal {
	r := &removal{path: path, before: before, lost: g.absent(before.OnHub()), appStays: g.stays[application(before.App)]}
	r.releases = slices.ContainsFunc(r.lost, func(item fleet.Item) bool { return c.releases(item.ID) })
	return r
}

// continues reports whether a tombstone stays: its entries are listed, and no folder has its Application or one of its
// vital objects.
func (g *graph) continues(t fleet.Departed, c *consent) bool {
	returned := slices.ContainsFunc(t.Objects, func(item fleet.Item) bool { return item.Vital && g.stays[item.ID] })
	return c.listsAll(t.Entries...) && !g.stays[application(t.App)] && !returned
}

// absent returns the items that no folder has.
func (g *graph) absent(items []fleet.Item) []fleet.Item {
	var absent []fleet.Item
	for _, item := range items {
		if !g.stays[item.ID] {
			absent = append(absent, item)
		}
	}
	return absent
}

// traceNeeds follows the needs of each vital object through the identities that it names.
func (g *graph) traceNeeds() map[object.ID][]node {
	needs, neededBy := map[object.ID][]object.ID{}, map[object.ID][]node{}
	for _, n := range g.nodes {
		needs[n.ID] = append(needs[n.ID], n.Needs...)
	}
	for _, n := range g.nodes {
		all := slices.Clone(n.Needs)
		for i := 0; i < len(all) && n.Vital; i++ {
			neededBy[all[i]] = append(neededBy[all[i]], n)
			for _, id := range needs[all[i]] {
				if !slices.Contains(all, id) {
					all = append(all, id)
				}
			}
		}
	}
	return neededBy
}

// owners returns an object's owner, that one's owner, and so on, as far as this run destroys them.
func (g *graph) owners(item fleet.Item) []node {
	var chain []node
	for id := item.Of; id != item.ID && !slices.ContainsFunc(chain, func(n node) bool { return n.ID == id }); {
		owner, leaves := g.leaving[id]
		if !leaves {
			break
		}
		chain, id = append(chain, owner), owner.Of
	}
	return chain
}

// describe returns an object's identity, and where it is.
func (n node) describe() string {
	switch n.fate {
	case released:
		return "the released " + n.ID.String()
	case terminating:
		return n.ID.String() + ", whose teardown may not be over"
	default:
		return n.ID.String() + " of " + n.folder
	}
}
