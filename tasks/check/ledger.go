package check

import (
	"cmp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/text/english"
)

// writeLedger records what the accepted folders destroy and release, and drops what is over.
func (d *decider) writeLedger(g *graph, c *consent, accepted []*assessment) {
	before := d.run.LedgerBefore
	d.run.Ledger = fleet.Ledger{}
	l := &d.run.Ledger
	for _, t := range before.Tombstones {
		d.continueTeardown(g, c, t)
	}
	for _, deleting := range before.Deleting {
		d.continueDeleting(g, c, deleting)
	}
	for _, r := range before.Released {
		if a := d.continueRelease(g, c, r); a != nil {
			accepted = append(accepted, a)
		}
	}
	var used []string
	for _, a := range accepted {
		used = append(used, a.record(l)...)
	}
	d.spend(g, c, used)
	for _, list := range [][]fleet.Departed{l.Tombstones, l.Deleting, l.Released} {
		slices.SortStableFunc(list, func(a, b fleet.Departed) int { return strings.Compare(a.App, b.App) })
	}
}

// record adds an accepted removal to the ledger, and returns the entries that it spends.
func (a *assessment) record(l *fleet.Ledger) (spent []string) {
	for _, loss := range a.losses {
		if loss.Edit {
			spent = append(spent, loss.Entry())
		}
	}
	if len(a.used) == 0 {
		return spent
	}
	d := fleet.Departed{Path: a.path, App: a.before.App, Labels: a.before.Labels, Entries: slices.Compact(slices.Sorted(slices.Values(a.used)))}
	for _, item := range a.before.Objects {
		// A tombstone prunes its Namespace even if another folder has it too.
		if !a.graph.stays[item.ID] || item.ID.Kind.IsNamespace() && !a.appStays {
			d.Objects = append(d.Objects, item)
		}
	}
	switch {
	case a.releases:
		l.Released = append(l.Released, d)
		return spent
	case !a.appStays:
		l.Tombstones = append(l.Tombstones, d)
	default:
		l.Deleting = append(l.Deleting, d)
	}
	return append(spent, d.Entries...)
}

// continueTeardown keeps a tombstone unless a folder has taken it over, or one of its entries is gone.
func (d *decider) continueTeardown(g *graph, c *consent, t fleet.Departed) {
	l, left := &d.run.Ledger, g.absent(t.Objects)
	if g.continues(t, c) {
		l.Tombstones = append(l.Tombstones, t)
		return
	}
	if g.stays[application(t.App)] || !hasVital(left) {
		return
	}
	// A folder that cannot be published yet may bring the Application back, which would then prune what is left.
	returning := slices.ContainsFunc(d.run.Folders, func(f *fleet.Folder) bool { return f.Kept() && f.Desired().App == t.App })
	if returning || slices.ContainsFunc(left, func(item fleet.Item) bool { return c.releases(item.ID) }) {
		t.Objects = left
		l.Released = append(l.Released, t)
	}
	d.note(review.Release, t.Path, "ends the teardown of %s: what is not yet deleted stays on the hub, unmanaged", english.List(t.Entries))
}

// continueDeleting keeps the destroyed objects of an Application that goes on, until they return or their entry is gone.
func (d *decider) continueDeleting(g *graph, c *consent, deleting fleet.Departed) {
	deleting.Objects = g.absent(deleting.Objects)
	released := slices.IndexFunc(deleting.Objects, func(item fleet.Item) bool { return c.releases(item.ID) })
	switch {
	case !hasVital(deleting.Objects) || !g.stays[application(deleting.App)]:
	case released >= 0:
		f := finding.New(finding.ClusterDestroyed, "%s is released, but its Application %s still prunes it",
			deleting.Objects[released].ID, deleting.App)
		d.run.Findings = append(d.run.Findings, f.At(config.File, c.config.Line("release")).
			WithHint("to keep it, restore it in the source"))
		fallthrough
	case c.listsAll(deleting.Entries...):
		d.run.Ledger.Deleting = append(d.run.Ledger.Deleting, deleting)
	default:
		d.note(review.Unknown, deleting.Path,
			"drops the entry %s, which calls nothing off: to keep what is not yet deleted, restore it in the source",
			english.List(deleting.Entries))
	}
}

func hasVital(items []fleet.Item) bool {
	return slices.ContainsFunc(items, func(item fleet.Item) bool { return item.Vital })
}

func (d *decider) note(kind review.Kind, path, format string, args ...any) {
	d.run.Effects = append(d.run.Effects, review.NewEffect(kind, path, format, args...))
}

// continueRelease keeps a released folder in the ledger while it has vital objects that no folder has. If destroy
// now lists one, it returns the assessment of a teardown, for which the folder gets its Application back.
func (d *decider) continueRelease(g *graph, c *consent, folder fleet.Departed) *assessment {
	r := g.removalOf(folder.Path, summaryOf(folder), c)
	if r.appStays || !hasVital(r.lost) {
		return nil
	}
	if slices.ContainsFunc(r.lost, func(item fleet.Item) bool { return c.destroys(item.ID.String()) }) {
		g.markLeaving(r)
		a := assess(g, c, r, nil)
		for _, found := range a.findings {
			found.Cluster = folder.Path
			d.run.Findings = append(d.run.Findings, found)
		}
		if len(a.findings) == 0 {
			for _, loss := range a.losses {
				d.note(review.Destroy, folder.Path, "%s",
					cmp.Or(loss.Text, "destroys the released "+loss.Object.Kind.Name+" "+loss.Object.Name))
			}
			return a
		}
	}
	folder.Objects = r.lost
	d.run.Ledger.Released = append(d.run.Ledger.Released, folder)
	return nil
}
