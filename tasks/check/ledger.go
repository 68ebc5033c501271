package check

import (
	"cmp"
	"path"
	"slices"
	"strconv"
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
		if deleting.Objects = g.absent(deleting.Objects); c.listsAll(deleting.Entries) && len(deleting.Objects) > 0 {
			l.Deleting = append(l.Deleting, deleting)
		}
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
// An entry for a lifetime is not spent, because the object still has to leave the source.
func (a *assessment) record(l *fleet.Ledger) (spent []string) {
	for _, loss := range a.losses {
		if loss.Part != "" {
			spent = append(spent, loss.Entry())
		}
	}
	if len(a.used) == 0 {
		return spent
	}
	d := fleet.Departed{Path: a.path, App: a.before.App, Labels: a.before.Labels, Entries: slices.Compact(slices.Sorted(slices.Values(a.used)))}
	for _, item := range a.lost {
		item.File, item.Digest = "", ""
		d.Objects = append(d.Objects, item)
	}
	switch {
	case a.releases:
		l.Released = append(l.Released, d)
		return spent
	case !a.appStays:
		l.Tombstones = append(l.Tombstones, d)
	case slices.ContainsFunc(d.Objects, func(item fleet.Item) bool { return len(item.Needs) > 0 }):
		l.Deleting = append(l.Deleting, d)
	}
	return append(spent, d.Entries...)
}

// continueTeardown keeps a tombstone unless a folder has taken over its Application or one of its vital objects,
// or one of its entries is gone.
func (d *decider) continueTeardown(g *graph, c *consent, t fleet.Departed) {
	l := &d.run.Ledger
	switch {
	case g.stays[application(t.App)] || slices.ContainsFunc(t.Objects, func(item fleet.Item) bool { return item.Vital && g.stays[item.ID] }):
	case c.listsAll(t.Entries):
		l.Tombstones = append(l.Tombstones, t)
	default:
		if slices.ContainsFunc(t.Objects, func(item fleet.Item) bool { return c.releases(item.ID) }) {
			l.Released = append(l.Released, t)
		}
		d.run.Effects = append(d.run.Effects, review.NewEffect(review.Release, t.Path,
			"ends the teardown of %s: what is not yet deleted stays on the hub, unmanaged", english.List(t.Entries)))
	}
}

// continueRelease keeps a released folder in the ledger while it has vital objects that no folder has. If destroy
// now lists one, it returns the assessment of a teardown, for which the folder gets its Application back.
func (d *decider) continueRelease(g *graph, c *consent, folder fleet.Departed) *assessment {
	r := g.removalOf(folder.Path, summaryOf(folder), c)
	if r.appStays || !slices.ContainsFunc(r.lost, func(item fleet.Item) bool { return item.Vital }) {
		return nil
	}
	if slices.ContainsFunc(r.lost, func(item fleet.Item) bool { return c.destroys(item.ID.String()) }) {
		g.markLeaving(r)
		a := assess(g, c, r, nil)
		for _, found := range a.findings {
			found.Cluster = folder.Path
			d.run.Findings = append(d.run.Findings, found)
		}
		for _, loss := range a.losses {
			text := cmp.Or(loss.Text, "destroys the released "+loss.Object.Kind.Name+" "+loss.Object.Name)
			if !loss.Released {
				d.run.Effects = append(d.run.Effects, review.NewEffect(review.Destroy, folder.Path, "%s", text))
			}
		}
		if len(a.findings) == 0 {
			return a
		}
	}
	folder.Objects = r.lost
	d.run.Ledger.Released = append(d.run.Ledger.Released, folder)
	return nil
}

// spend records the entries that consent to nothing from now on: those that have been used, and those that name nothing
// on the hub, since neither may cover a later object of the same name.
func (d *decider) spend(g *graph, c *consent, used []string) {
	if len(c.config.Destroy) == 0 {
		return
	}
	open, present := d.openToConsent(), map[string]bool{}
	for id := range g.stays {
		present[id.String()] = true
	}
	for i, entry := range c.config.Destroy {
		if !slices.Contains(c.spent, entry) && !slices.Contains(used, entry) && (open[entry] || open[path.Dir(entry)]) {
			continue
		}
		d.run.Ledger.Spent = append(d.run.Ledger.Spent, entry)
		if present[entry] {
			f := finding.Warn(finding.ConfigInvalid, "the destroy entry %s is older than the object that has this name now, and does not cover it", entry)
			d.run.Findings = append(d.run.Findings, f.At(config.File, c.config.Line("destroy", strconv.Itoa(i))).WithHint("remove it"))
		}
	}
	slices.Sort(d.run.Ledger.Spent)
}

// openToConsent returns the objects that were on the hub before the run, or whose creation destroys something.
func (d *decider) openToConsent() map[string]bool {
	open := map[string]bool{}
	for _, f := range d.run.Folders {
		for _, item := range f.Before.OnHub() {
			open[item.ID.String()] = true
		}
		for _, loss := range f.Losses {
			open[loss.Object.String()] = true
		}
	}
	for _, folder := range d.run.LedgerBefore.Released {
		for _, item := range folder.Objects {
			open[item.ID.String()] = true
		}
	}
	return open
}
