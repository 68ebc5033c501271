package check

import (
	"slices"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// Fleet decides what is published. It runs the rules that span folders, applies the repo's severities and waivers,
// and rejects or withholds the folders that must keep their last output. Afterwards run.Findings is complete.
func Fleet(cfg *config.Config, run *fleet.Run) {
	halt := finding.HasError(run.Findings)
	d := decideAlone(cfg, run)
	run.Ledger = run.LedgerBefore
	if !run.Halted {
		d.reportMissingSchemas()
		d.crossCheck(cfg)
		if run.Guarded {
			d.guardTeardown(cfg)
		}
		d.reportUnusedSettings(cfg)
	}
	if halt {
		d.withholdAll()
	}
	run.Findings = finding.Sorted(run.Findings)
}

// Folders is like Fleet for a run that ends before the check step. It considers only the findings so far.
func Folders(cfg *config.Config, run *fleet.Run) { decideAlone(cfg, run) }

// decider records the findings of a run, and what follows from them for each folder.
type decider struct {
	run    *fleet.Run
	policy *config.Policy
}

func decideAlone(cfg *config.Config, run *fleet.Run) *decider {
	d := &decider{run: run, policy: cfg.Policy(run.SkipChecks)}
	run.Findings = d.policy.Apply(run.Findings)
	for _, f := range run.Folders {
		if !f.Kept() {
			d.add(f, slices.Concat(f.After.Findings, f.ChangeFindings))
		} else if f.State == fleet.Skipped && !run.Halted {
			d.add(f, []finding.Finding{finding.New(finding.ConfigInvalid, "the folder is listed under hold, but has no published output to keep").
				At(config.File, cfg.Line("hold")).WithHint("remove it from hold to publish it, or list it under exclude")})
		}
	}
	return d
}

// add records a folder's findings, and rejects the folder if one is an error.
func (d *decider) add(f *fleet.Folder, findings []finding.Finding) {
	for i := range findings {
		findings[i].Cluster = f.Path
	}
	findings = d.policy.Apply(findings)
	d.run.Findings = append(d.run.Findings, findings...)
	if finding.HasError(findings) {
		f.Reject()
	}
}

func (d *decider) crossCheck(cfg *config.Config) {
	for f, findings := range conflicts(d.run.Folders) {
		d.add(f, findings)
	}
	for f, findings := range duplicateClaims(d.run.Folders) {
		d.add(f, findings)
	}
	index := newFleetIndex(d.run)
	for _, f := range d.run.Folders {
		d.add(f, index.resolve(f.After.CrossChecks))
		if d.run.Guarded {
			d.add(f, index.removed(f, d.run))
		}
	}
	d.run.Findings = append(d.run.Findings, d.policy.Apply(index.unmatched(cfg))...)
	d.run.Findings = append(d.run.Findings, d.policy.Apply(emptyRings(cfg, d.run))...)
}

func (d *decider) withholdAll() {
	d.run.Halted, d.run.Ledger, d.run.Effects = true, d.run.LedgerBefore, nil
	for _, f := range d.run.Folders {
		if !f.Kept() {
			f.Withhold("the configuration has errors")
		}
	}
}

func (d *decider) reportUnusedSettings(cfg *config.Config) {
	if d.run.Override {
		return // they may be meant for another part of the repo
	}
	var all, unchecked []string
	for _, f := range d.run.Folders {
		all = append(all, f.Path)
		if len(f.After.Objects) == 0 && f.Plan != fleet.Gone {
			unchecked = append(unchecked, f.Path)
		}
	}
	d.run.Findings = append(d.run.Findings, d.policy.Unused(unchecked, d.run.Guarded)...)
	knowsTheBranch := d.run.Guarded && !d.run.Assumed
	d.run.Findings = append(d.run.Findings, cfg.UnusedHolds(all, knowsTheBranch)...)
}
