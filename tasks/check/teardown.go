package check

import (
	"sync"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/fleet"
)

// guardTeardown rejects every folder whose change would destroy something without consent, and writes the run's ledger.
func (d *decider) guardTeardown(cfg *config.Config) {
	c := &consent{config: cfg, spent: d.run.LedgerBefore.Spent}
	d.assessRejected(c)
	// Keeping one folder can strand what moves to or from it, so repeat until no more are kept.
	for {
		g := newGraph(d.run, c, (*fleet.Folder).Final)
		if accepted, stable := d.guardOnce(g, c); stable {
			d.writeLedger(g, c, accepted)
			return
		}
	}
}

// assessRejected reports the losses of the folders that have other errors, so that one run shows all of them.
func (d *decider) assessRejected(c *consent) {
	desired := sync.OnceValue(func() *graph { return newGraph(d.run, c, (*fleet.Folder).Desired) })
	for _, f := range d.run.Folders {
		if f.State == fleet.Failed && f.Plan != fleet.Reuse && len(f.After.Objects) > 0 {
			d.assess(f, desired(), c, &moves{})
		}
	}
}

func (d *decider) guardOnce(g *graph, c *consent) (accepted []*assessment, stable bool) {
	m, stable := blockedMoves(d.run.Folders), true
	for _, f := range d.run.Folders {
		r := g.removals[f]
		if r == nil {
			continue
		}
		if reason := m.waitsFor(f, r); reason != "" {
			f.Withhold(reason)
		} else {
			a := d.assess(f, g, c, m)
			if to := m.mayHaveMovedTo(f, r); to != nil && len(a.used) == 0 && !f.Kept() {
				f.Withhold("its objects may have moved to " + to.Path + ", which cannot be published")
			}
			accepted = append(accepted, a)
		}
		stable = stable && !f.Kept()
	}
	return accepted, stable
}

func (d *decider) assess(f *fleet.Folder, g *graph, c *consent, m *moves) *assessment {
	a := assess(g, c, g.removals[f], f.EditLosses())
	for i, found := range a.findings {
		if _, lost := g.leaving[found.Object]; lost && m.unbuilt != nil {
			a.findings[i].Hint = "if it moved to " + m.unbuilt.Path + ", let that folder be published first\n" + found.Hint
		}
	}
	f.Losses = a.losses
	d.add(f, append(g.doomed(f), a.findings...))
	return a
}
