package check

import (
	"path"
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
)

// spend records the entries that consent to nothing from now on: those that have been used, and those that are older
// than what they name, since neither may cover a later object of the same name.
func (d *decider) spend(g *graph, c *consent, used []string) {
	if len(c.config.Destroy) == 0 {
		return
	}
	open, present := d.openToConsent(), map[string]bool{}
	for id := range g.stays {
		present[id.String()] = true
	}
	for i, entry := range c.config.Destroy {
		isOpen, named := open[entry]
		if !named {
			isOpen, named = open[path.Dir(entry)]
		}
		wasSpent, isUsed := slices.Contains(c.spent, entry), slices.Contains(used, entry)
		if isOpen && !wasSpent && !isUsed {
			continue
		}
		d.run.Ledger.Spent = append(d.run.Ledger.Spent, entry)
		switch {
		case isUsed:
		case present[entry]:
			f := finding.Warn(finding.ConfigInvalid,
				"the destroy entry %s is spent: it was used before, or is older than this object", entry)
			d.run.Findings = append(d.run.Findings, f.At(config.File, c.config.Line("destroy", strconv.Itoa(i))).WithHint("remove it"))
		case !named && !wasSpent && !d.run.Assumed && !d.run.Override:
			d.note(review.Unknown, config.File, "the entry %s names nothing that is published, and deletes nothing: "+
				"to delete a cluster that slipway no longer knows, first restore its folder", entry)
		}
	}
	slices.Sort(d.run.Ledger.Spent)
}

// openToConsent maps the entries of what is on the hub to whether a listed one may be used by a later run.
// A part that is not in the map goes by its object.
func (d *decider) openToConsent() map[string]bool {
	open := map[string]bool{}
	for _, f := range d.run.Folders {
		for _, item := range f.Before.OnHub() {
			open[item.ID.String()] = !d.run.LedgerBefore.Incomplete || f.Plan == fleet.Gone
		}
	}
	for _, folder := range d.run.LedgerBefore.Released {
		for _, item := range folder.Objects {
			open[item.ID.String()] = true
		}
	}
	for _, f := range d.run.Folders {
		for _, entry := range f.NewParts {
			open[entry] = false
		}
		for _, loss := range f.Losses {
			open[loss.Entry()] = true
		}
	}
	return open
}
