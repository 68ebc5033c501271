package check

import (
	"cmp"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/fleet"
)

// moves is what the kept folders would give up or gain if they could be published.
type moves struct {
	leaving, arriving map[object.ID]*fleet.Folder
	// unbuilt is a new folder, broken or held, whose content is unknown, so that anything may have moved there.
	unbuilt *fleet.Folder
	// brokenHub is a published hub folder of which the same is true.
	brokenHub *fleet.Folder
}

func blockedMoves(folders []*fleet.Folder) *moves {
	m := &moves{leaving: map[object.ID]*fleet.Folder{}, arriving: map[object.ID]*fleet.Folder{}}
	for _, f := range folders {
		if !f.Kept() || f.State == fleet.Waiting { // a rollout delays both ends of a move
			continue
		}
		for _, id := range missingFrom(f.Desired(), &f.Before) {
			m.leaving[id] = f
		}
		for _, id := range missingFrom(&f.Before, f.Desired()) {
			m.arriving[id] = f
		}
		if f.Plan != fleet.Ignore && len(f.Before.Objects) == 0 && len(f.After.OnHub()) == 0 && (m.unbuilt == nil || f.Hub) {
			m.unbuilt = f
		}
		if f.Hub && f.State == fleet.Failed && len(f.After.Objects) == 0 {
			m.brokenHub = f
		}
	}
	return m
}

// missingFrom returns the hub objects of b, and its Application, that a does not have.
func missingFrom(a, b *fleet.Record) []object.ID {
	has := map[object.ID]bool{}
	for _, item := range a.OnHub() {
		has[item.ID] = true
	}
	var missing []object.ID
	for _, item := range b.OnHub() {
		if !has[item.ID] {
			missing = append(missing, item.ID)
		}
	}
	if b.App != "" && b.App != a.App {
		missing = append(missing, application(b.App))
	}
	return missing
}

// waitsFor returns why a folder must wait for a kept one, or "". A move publishes both of its ends or neither.
func (m *moves) waitsFor(f *fleet.Folder, r *removal) string {
	for _, item := range r.lost {
		if to := m.arriving[item.ID]; to != nil {
			return item.ID.String() + " moves to " + to.Path + ", which cannot be published"
		}
	}
	if len(m.leaving) == 0 {
		return ""
	}
	for _, id := range missingFrom(&f.Before, &f.After) {
		if from := m.leaving[id]; from != nil {
			return id.String() + " moves here from " + from.Path + ", which cannot be published"
		}
	}
	return ""
}

// mayHaveMovedTo returns the folder of unknown content to which a folder's lost objects may have moved, or nil.
func (m *moves) mayHaveMovedTo(f *fleet.Folder, r *removal) *fleet.Folder {
	to := m.unbuilt
	if len(f.Before.Labels) == 0 { // it holds no cluster
		to = cmp.Or(to, m.brokenHub)
	}
	// Between two cluster folders that both stay, a move is too unlikely to let one new folder hold up the fleet.
	if to != nil && (f.Plan == fleet.Gone && f.Before.App == "" || len(r.lost) > 0 && (f.Plan == fleet.Gone || f.Hub || to.Hub)) {
		return to
	}
	return nil
}

// links is a union-find of the folders between which objects move.
type links map[*fleet.Folder]*fleet.Folder

// linkMoves links the accepted folders that hand over an object, or an Application, which no other folder has.
func linkMoves(folders []*fleet.Folder) links {
	leaves, arrives := map[object.ID][]*fleet.Folder{}, map[object.ID][]*fleet.Folder{}
	for _, f := range folders {
		if f.Kept() || f.Plan == fleet.Reuse {
			continue
		}
		for _, id := range missingFrom(&f.After, &f.Before) {
			leaves[id] = append(leaves[id], f)
		}
		for _, id := range missingFrom(&f.Before, &f.After) {
			arrives[id] = append(arrives[id], f)
		}
	}
	l := links{}
	for id, from := range leaves {
		if to := arrives[id]; len(from) == 1 && len(to) == 1 {
			a, b := l.first(from[0]), l.first(to[0])
			if b.Path < a.Path {
				a, b = b, a
			}
			l[a], l[b] = a, a
		}
	}
	return l
}

// first returns the first, by path, of a folder and all that are linked to it.
func (l links) first(f *fleet.Folder) *fleet.Folder {
	for l[f] != nil && l[f] != f {
		f = l[f]
	}
	return f
}
