package check

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/rollout"
)

// Pace delays the folders that Fleet has accepted and that the rings do not let go yet, and records each cluster's
// progress.
func Pace(cfg *config.Config, run *fleet.Run) {
	if !run.Guarded {
		return
	}
	if run.Halted {
		run.Rollout.Halted = run.Rollout.Rings != nil
		return
	}
	p := &pacer{run: run, serial: run.Rollout.Serial + 1}
	p.findMembers()
	if cfg.Rings != nil {
		p.delay(cfg)
		retained := retain(run)
		if retained || len(run.Paths(fleet.Waiting)) > 0 {
			// The ledger must not have what stays for now.
			run.Effects = nil
			(&decider{run: run, policy: cfg.Policy(run.SkipChecks)}).guardTeardown(cfg)
			run.Findings = finding.Sorted(run.Findings)
		}
	}
	p.record(cfg)
}

type pacer struct {
	run     *fleet.Run
	serial  int64
	members []*member
}

// member is a published Application with a cluster.
type member struct {
	rollout.Progress
	// from has its output, and to is to have it. They differ if the folder moves.
	from, to *fleet.Folder
}

// findMembers leaves out the new clusters and the removed ones, which do not wait.
func (p *pacer) findMembers() {
	byApp := map[string]*fleet.Folder{}
	for _, f := range p.run.Folders {
		byApp[f.Desired().App] = f
	}
	for _, f := range p.run.Folders {
		if !f.Before.HasCluster() {
			continue
		}
		m := &member{Progress: f.Progress, from: f, to: f}
		if f.Desired().App != f.Before.App {
			m.to = byApp[f.Before.App]
		}
		if m.to == nil && !f.Kept() {
			continue
		}
		m.to = cmp.Or(m.to, f)
		m.Progress = p.progressOf(m)
		if p.run.LedgerBefore.Incomplete {
			m.Progress = m.Lost(p.serial)
		}
		p.members = append(p.members, m)
	}
}

func (p *pacer) progressOf(m *member) rollout.Progress {
	switch {
	case m.from.Plan == fleet.Hold || m.from.Plan == fleet.Ignore:
		return m.Kept(p.serial, rollout.Held)
	case m.from.Kept() || m.to.Kept():
		return m.Kept(p.serial, rollout.Rejected)
	default:
		return m.Rendered(p.serial, m.from.Before.Digest, m.to.After.Digest)
	}
}

func (p *pacer) delay(cfg *config.Config) {
	groups := linkMoves(p.run.Folders)
	labels := map[*fleet.Folder][]map[string]string{}
	for _, m := range p.members {
		first := groups.first(m.from)
		labels[first] = slices.Concat(labels[first], m.from.Before.AllLabels(), m.to.After.AllLabels())
	}
	rings := map[*fleet.Folder]string{}
	for first, all := range labels {
		rings[first] = cfg.RingOf(all...)
	}
	clusters := make([]rollout.Cluster, len(p.members))
	for i, m := range p.members {
		m.Progress, m.Group = m.In(rings[groups.first(m.from)]), ""
		if groups[m.from] != nil && m.Standing == rollout.Behind {
			m.Group = groups.first(m.from).Path
		}
		clusters[i] = rollout.Cluster{Path: m.from.Path, Progress: m.Progress, Seen: m.from.Seen}
	}
	decision, waiting := p.run.Decide(clusters), map[*fleet.Folder]*member{}
	for _, m := range p.members {
		m.Approved = m.Approved || p.run.Promotion.Approves(m.Progress)
		if wait := decision.Waits[m.from.Path]; wait != nil {
			m.from.Delay(wait.Message)
		} else if m.to.Plan == fleet.Wait && !m.to.Kept() { // the plan could not foresee that it may go
			m.from.Delay("it goes with the next run")
		} else {
			continue
		}
		waiting[groups.first(m.from)] = m
	}
	for f := range groups {
		if m := waiting[groups.first(f)]; m != nil && !f.Kept() {
			f.Delay("it goes together with " + m.from.Path + ", since objects move between them")
		}
	}
}

// record leaves each cluster's progress on the folder that has its output after the run.
func (p *pacer) record(cfg *config.Config) {
	run := p.run
	for _, f := range run.Folders {
		f.Progress = rollout.Progress{}
		if !f.Kept() && f.After.HasCluster() {
			f.Progress.Source = run.Source.SHA
		}
	}
	for _, m := range p.members {
		switch {
		case m.to.Kept() || m.from.Kept():
			if m.from.State != fleet.Waiting {
				m.Progress = p.progressOf(m)
			}
			m.from.Progress = m.Progress
		case m.Standing == rollout.Behind:
			m.to.Progress = m.Published(p.serial, run.Source.SHA)
		default:
			m.Source = cmp.Or(m.Source, run.Source.SHA)
			m.to.Progress = m.Progress
		}
	}
	run.Rollout.Promoted = cmp.Or(run.Promotion.ID, run.Rollout.Promoted)
	for _, f := range run.Folders {
		switch {
		case cfg.Rings == nil:
			f.Progress = rollout.Progress{Source: f.Progress.Source}
		case !f.Kept() && f.After.HasCluster():
			f.Progress.Ring = cfg.RingOf(f.After.AllLabels()...)
		}
		run.Rollout.Serial = max(run.Rollout.Serial, f.Progress.Serial())
	}
}
