package check

import (
	"cmp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/text/suggest"
)

// guardTeardown keeps every folder whose change would destroy something without consent. Keeping one folder
// can strand what moves to or from it, so it goes round until no more are kept.
func (d *decider) guardTeardown(cfg *config.Config) {
	for stable := false; !stable; {
		stable = true
		o := project(d.run.Folders)
		d.run.Tombstones = remainingTombstones(d.run.TombstonesBefore, cfg, o)
		for _, f := range d.run.Folders {
			if f.Kept() {
				continue
			}
			if reason := o.waitsFor(f); reason != "" {
				f.Withhold(reason)
			} else if f.Plan != fleet.Reuse {
				d.guard(f, newRemoval(f, cfg, o))
			}
			stable = stable && !f.Kept()
		}
	}
	slices.SortFunc(d.run.Tombstones, func(a, b fleet.Tombstone) int { return strings.Compare(a.App, b.App) })
}

func (d *decider) guard(f *fleet.Folder, r *removal) {
	d.add(f, r.findings())
	unbuilt := r.hub.unbuilt
	if len(f.Before.Labels) == 0 { // it holds no cluster
		unbuilt = cmp.Or(unbuilt, r.hub.brokenHub)
	}
	switch {
	case f.Kept():
	case r.needsTombstone():
		d.run.Tombstones = append(d.run.Tombstones, fleet.Tombstone{Path: f.Path, App: f.Before.App, Labels: f.Before.Labels, Entries: r.destroyed})
	case unbuilt == nil || len(r.destroyed)+len(r.released) > 0:
	case f.Plan == fleet.Gone && f.Before.App == "", len(r.lost) > 0 && (f.Plan == fleet.Gone || f.Hub || unbuilt.Hub):
		// Between two cluster folders that both stay, a move is too unlikely to let one new folder hold up the fleet.
		f.Withhold("its objects may have moved to " + unbuilt.Path + ", which cannot be published")
	}
}

// remainingTombstones returns the tombstones whose consent is still there, and whose Application no folder has taken over.
func remainingTombstones(tombstones []fleet.Tombstone, cfg *config.Config, o *projectedHub) []fleet.Tombstone {
	return slices.DeleteFunc(slices.Clone(tombstones), func(t fleet.Tombstone) bool {
		return o.stays[application(t.App)] || !slices.ContainsFunc(t.Entries, func(entry string) bool { return slices.Contains(cfg.Destroy, entry) })
	})
}

// removal is what one folder's change takes from the hub, and what consent there is for it.
type removal struct {
	config *config.Config
	folder *fleet.Folder
	hub    *projectedHub
	lost   []fleet.Item
	// destroyed and released are the entries that apply.
	destroyed, released []string
	// refused are the vital objects without one.
	refused []object.ID
}

func newRemoval(f *fleet.Folder, cfg *config.Config, o *projectedHub) *removal {
	r := &removal{config: cfg, folder: f, hub: o, lost: o.lost(f)}
	// An entry for a cluster object covers the rest of its folder, but never another cluster or its parts.
	covered := slices.ContainsFunc(r.lost, func(item fleet.Item) bool { return providers.IsCluster(item.ID.Kind) })
	for _, item := range r.lost {
		switch entry := item.ID.String(); {
		case !item.Vital:
		case slices.Contains(cfg.Destroy, entry):
			r.destroyed = append(r.destroyed, entry)
		case slices.Contains(cfg.Release, entry):
			r.released = append(r.released, entry)
		case providers.IsCluster(item.ID.Kind) || !covered || o.stays[item.Of]:
			r.refused = append(r.refused, item.ID)
		}
	}
	return r
}

func (r *removal) applicationStays() bool { return r.hub.stays[application(r.folder.Before.App)] }

func (r *removal) needsTombstone() bool { return len(r.destroyed) > 0 && !r.applicationStays() }

func (r *removal) findings() []finding.Finding {
	var findings []finding.Finding
	for _, id := range r.refused {
		findings = append(findings, r.withoutConsent(id))
	}
	if len(r.released) > 0 && (r.applicationStays() || len(r.destroyed) > 0) {
		findings = append(findings, finding.New(finding.ClusterDestroyed, "%s is released, but its Application %s stays and would prune it",
			r.released[0], r.folder.Before.App).At(config.File, 0).
			WithHint("a whole folder is released or none of it: move the object to a folder of its own, publish, then remove that folder"))
	}
	if len(r.released) == 0 && len(r.refused) == 0 {
		findings = r.namespaces()
	}
	return findings
}

func (r *removal) withoutConsent(id object.ID) finding.Finding {
	f := finding.New(finding.ClusterDestroyed, "%s is removed or renamed, so Argo CD would delete it", id).On(id)
	hint := "to delete it, add to " + config.File + ":\n  destroy: [" + id.String() + "]"
	if !r.applicationStays() {
		hint += "\nor, to stop managing it and leave it running:\n  release: [" + id.String() + "]"
	}
	if near := suggest.Nearest(id.String(), slices.Values(r.config.Consent())); near != "" {
		hint += "\nthe entry " + near + " is close, but not the same"
	}
	if unbuilt := r.hub.unbuilt; unbuilt != nil {
		hint = "if it moved to " + unbuilt.Path + ", let that folder be published first\n" + hint
	}
	return f.WithHint("%s", hint)
}

// namespaces finds a Namespace that would take a cluster with it.
func (r *removal) namespaces() []finding.Finding {
	var findings []finding.Finding
	before := r.folder.Before.OnHub()
	for _, item := range before {
		if item.ID.Kind != object.Namespace {
			continue
		}
		removed := !r.hub.stays[item.ID]
		// One named after a destroyed cluster is pruned along with it, even if another folder renders it too.
		pruned := r.needsTombstone() && slices.ContainsFunc(before, func(c fleet.Item) bool { return providers.IsCluster(c.ID.Kind) && c.ID.Name == item.ID.Name })
		for _, other := range r.hub.residents[item.ID.Name] {
			if removed || pruned && other.folder != r.folder {
				findings = append(findings, finding.New(finding.ClusterDestroyed, "%s is removed, but holds %s of %s", item.ID, other.id, other.folder.Path).
					On(item.ID).WithHint("first move the Namespace to a hub folder, and publish that"))
				break
			}
		}
	}
	return findings
}
