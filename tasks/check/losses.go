package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// assessment is what a removal destroys or releases, and what consent it has or lacks.
type assessment struct {
	*removal
	graph   *graph
	consent *consent

	losses []fleet.Loss
	// used are the entries of destroy or release that apply to lost objects.
	used     []string
	findings []finding.Finding
}

// assess is the one function that says what a change destroys. The guard acts on its findings, and a review shows its
// losses. edits are the losses that the folder's edited objects cause.
func assess(g *graph, c *consent, r *removal, edits []fleet.Loss) *assessment {
	a := &assessment{removal: r, graph: g, consent: c}
	for _, loss := range edits {
		a.losses = append(a.losses, loss)
		if !c.destroys(loss.Entry()) {
			a.findings = append(a.findings, c.refuseEdit(loss))
		}
	}
	if r.releases {
		a.release()
		return a
	}
	for _, item := range r.lost {
		if item.Vital {
			a.destroy(item)
		}
	}
	if len(a.findings) > 0 {
		return a // what these objects hold or need follows from the consent that they get
	}
	for _, item := range r.before.OnHub() {
		a.needed(item)
		a.holder(item)
	}
	return a
}

// lostByEdit returns what the platform deletes because an object is created or edited.
func lostByEdit(objects *object.Index, old, o object.Object) []fleet.Loss {
	var losses []fleet.Loss
	for _, l := range providers.Destroys(objects, old, o) {
		losses = append(losses, fleet.Loss{
			Object: o.ID(), Text: l.Text, Edit: true, Field: object.Pointer(l.Path...), Part: l.Part, Machines: l.Machines,
		})
	}
	return losses
}

// newParts returns the entries of the parts that an edit adds, which are those that undoing it would destroy.
func newParts(objects *object.Index, old, o object.Object) []string {
	if len(old) == 0 {
		return nil
	}
	var entries []string
	for _, loss := range lostByEdit(objects, o, old) {
		if loss.Part != "" {
			entries = append(entries, loss.Entry())
		}
	}
	return entries
}

func namesCluster(items []fleet.Item, namespace fleet.Item) bool {
	return slices.ContainsFunc(fleet.Clusters(items), func(id object.ID) bool { return id.Name == namespace.ID.Name })
}

// doomed returns a finding if a folder adds a vital object to a Namespace or CRD that an unfinished teardown deletes.
func (g *graph) doomed(f *fleet.Folder) []finding.Finding {
	for _, t := range g.teardowns {
		for _, holder := range t.Objects {
			isPruned := holder.ID.Kind == object.CRD || holder.ID.Kind.IsNamespace() && namesCluster(t.Objects, holder)
			if !isPruned || t.App == f.After.App && g.stays[holder.ID] {
				continue
			}
			for _, item := range f.After.OnHub() {
				if item.Vital && holder.Holds(item.ID) && !slices.ContainsFunc(f.Before.Objects, func(was fleet.Item) bool { return was.ID == item.ID }) {
					return []finding.Finding{refuseArrival(item.ID, holder.ID, t.Entries)}
				}
			}
		}
	}
	return nil
}

// prunes reports whether an Application remains to delete the lost objects. Otherwise they stay on the hub.
func (a *assessment) prunes() bool { return a.appStays || len(a.used) > 0 && !a.releases }

// release assesses a folder that is released. Nothing of it is deleted, so one cluster's entry covers all but other clusters.
func (a *assessment) release() {
	hasCluster, mixed := len(fleet.Clusters(a.lost)) > 0, false
	for _, item := range a.lost {
		switch entry := item.ID.String(); {
		case a.consent.releases(item.ID):
			a.used, a.losses = append(a.used, entry), append(a.losses, fleet.Loss{Object: item.ID, Released: true})
		case !item.Vital:
		case a.consent.destroys(entry):
			mixed, a.losses = true, append(a.losses, fleet.Loss{Object: item.ID})
		case item.IsCluster() || !hasCluster:
			a.losses = append(a.losses, fleet.Loss{Object: item.ID})
			a.findings = append(a.findings, a.consent.refuseRemoval(item.ID, !a.appStays))
		}
	}
	if a.appStays || mixed {
		f := finding.New(finding.ClusterDestroyed,
			"%s is released, but its Application %s stays and would prune it", a.used[0], a.before.App)
		a.findings = append(a.findings, f.At(config.File, 0).
			WithHint("a whole folder is released or none of it: move the object to a folder of its own, publish, then remove that folder"))
	}
}

// destroy assesses a lost vital object, which needs an entry for itself or for an owner that goes too.
func (a *assessment) destroy(item fleet.Item) {
	ids, withOwner := []object.ID{item.ID}, false
	for _, owner := range a.graph.owners(item) {
		ids, withOwner = append(ids, owner.ID), withOwner || owner.folder == a.path
	}
	if !withOwner {
		a.losses = append(a.losses, fleet.Loss{Object: item.ID})
	}
	// The outermost entry counts, so that the teardown lasts as long as that one is listed.
	for _, id := range slices.Backward(ids) {
		entry := id.String()
		if a.consent.destroys(entry) || slices.Contains(a.granted, entry) && a.consent.listsAll(entry) {
			a.used = append(a.used, entry)
			return
		}
	}
	if !withOwner { // otherwise the owner's finding stands for it
		a.findings = append(a.findings, a.consent.refuseRemoval(item.ID, !a.appStays))
	}
}

// needed assesses an object that may be a credential, or may no longer make one. One Application deletes its own objects in the right order,
// but nothing orders those of two.
func (a *assessment) needed(item fleet.Item) {
	id := cmp.Or(item.Makes, item.ID)
	if a.graph.stays[id] {
		return
	}
	for _, user := range a.graph.neededBy()[id] {
		if user.fate != managed && user.app == a.before.App || user.fate == released && !a.prunes() {
			continue
		}
		lost := item.ID
		if a.graph.stays[lost] {
			lost = id
		}
		text := fmt.Sprintf("removes the %s %s, without which the %s %s cannot be deleted",
			lost.Kind.Name, lost.Name, user.ID.Kind.Name, user.ID.Name)
		a.losses = append(a.losses, fleet.Loss{Object: item.ID, Text: text})
		if a.consent.destroys(item.ID.String()) {
			a.used = append(a.used, item.ID.String())
		} else {
			a.findings = append(a.findings, a.consent.refuseCredential(item.ID, lost, user))
		}
		return
	}
}

// holder assesses a Namespace or a CRD, whose deletion takes all that it holds, whatever guards that has.
func (a *assessment) holder(item fleet.Item) {
	removed, pruned := !a.graph.stays[item.ID], false
	switch {
	case item.ID.Kind == object.CRD:
		pruned = removed && a.prunes()
	case item.ID.Kind.IsNamespace():
		// Only one that is named after a cluster is ever pruned. A tombstone prunes it even if another folder renders it too.
		pruned = namesCluster(a.before.Objects, item) && a.prunes() && (removed || !a.appStays)
	default:
		return
	}
	if !removed && !pruned {
		return
	}
	held, user, found := a.graph.heldBy(item, func(n node, isCredential bool) bool {
		if n.fate == managed {
			return removed || n.folder != a.path
		}
		// A cluster that is being destroyed may go with its Namespace, but its teardown needs its CRD and its credentials.
		return pruned && n.app != a.before.App && (n.fate == released || isCredential || item.ID.Kind == object.CRD)
	})
	if found {
		text := fmt.Sprintf("deletes the %s %s, and with it the %s %s", item.ID.Kind.Name, item.ID.Name, held.Kind.Name, held.Name)
		a.losses = append(a.losses, fleet.Loss{Object: item.ID, Text: text})
		a.findings = append(a.findings, refuseHolder(item.ID, held, user, !a.appStays))
	}
}

// heldBy returns the first object in a holder that counts: a vital one, or a credential of the vital object user.
func (g *graph) heldBy(holder fleet.Item, counts func(n node, isCredential bool) bool) (held object.ID, user node, found bool) {
	for _, n := range g.nodes {
		if n.Vital && holder.Holds(n.ID) && counts(n, false) {
			return n.ID, n, true
		}
	}
	neededBy := g.neededBy()
	for _, id := range slices.SortedFunc(maps.Keys(neededBy), object.ID.Compare) {
		for _, n := range neededBy[id] {
			if holder.Holds(id) && !holder.Holds(n.ID) && counts(n, true) {
				return id, n, true
			}
		}
	}
	return object.ID{}, node{}, false
}
