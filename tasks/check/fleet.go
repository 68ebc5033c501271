package check

import (
	"slices"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// Fleet runs the rules that span folders, applies the repo's severities and waivers, and decides which
// folders keep their last output. Afterwards the run's findings are all that stand.
func Fleet(cfg *config.Config, run *fleet.Run) {
	v := &verdict{run: run, policy: cfg.Policy(run.SkipChecks)}
	stopped := finding.HasError(run.Findings)
	run.Findings = v.standing(run.Findings)
	for _, f := range run.Folders {
		switch f.Plan {
		case fleet.Hold:
			hold(f, f.Reason)
		case fleet.Ignore:
			f.Keep = true
		default:
			v.add(f, slices.Concat(f.After.Findings, f.Passing))
		}
	}
	run.Tombstones = run.TombstonesBefore
	if !run.Halted {
		for f, findings := range conflicts(run.Folders) {
			v.add(f, findings)
		}
		offered := newOffers(run)
		for _, f := range run.Folders {
			v.add(f, offered.broken(f.After.Links))
			if run.Guarded {
				v.add(f, offered.lostImageSets(f, run.Folders))
			}
		}
		run.Findings = append(run.Findings, v.standing(offered.unmatched(cfg))...)
		if run.Guarded {
			v.guardTeardown(cfg)
		}
		v.reportIdleSettings(cfg)
	}
	if stopped {
		v.keepAll()
	}
	run.Findings = finding.Sorted(run.Findings)
}

type verdict struct {
	run    *fleet.Run
	policy *config.Policy
}

// add reports the findings that stand, and fails the folder if one is an error.
func (v *verdict) add(f *fleet.Folder, findings []finding.Finding) {
	for i := range findings {
		findings[i].Cluster = f.Path
	}
	findings = v.standing(findings)
	v.run.Findings = append(v.run.Findings, findings...)
	// An error that the base of a review has too is no reason to pass over the rest, unless nothing was rendered.
	if finding.HasError(findings) || f.Plan == fleet.Render && len(f.After.Objects) == 0 {
		f.Keep, f.State = true, fleet.Failed
	}
}

func (v *verdict) standing(findings []finding.Finding) []finding.Finding {
	findings = v.policy.Apply(findings)
	// A run that checks nothing, as from the wrong folder, has to fail although the base fares no better.
	checks := !v.run.Halted && len(v.run.Folders) > 0
	for i, f := range findings {
		findings[i].Preexisting = checks && v.run.Known[f.Identity()]
	}
	return findings
}

func hold(f *fleet.Folder, reason string) { f.Keep, f.State, f.Reason = true, fleet.Held, reason }

func (v *verdict) keepAll() {
	v.run.Halted, v.run.Tombstones = true, v.run.TombstonesBefore
	for _, f := range v.run.Folders {
		if !f.Keep {
			hold(f, "the configuration has errors")
		}
	}
}

func (v *verdict) reportIdleSettings(cfg *config.Config) {
	if v.run.Override {
		return // they may be meant for another part of the repo
	}
	var all, unchecked []string
	for _, f := range v.run.Folders {
		if all = append(all, f.Path); len(f.After.Objects) == 0 && f.Plan != fleet.Gone {
			unchecked = append(unchecked, f.Path)
		}
	}
	v.run.Findings = append(v.run.Findings, v.policy.Unused(unchecked, v.run.Guarded)...)
	knowsTheBranch := v.run.Guarded && v.run.Base == ""
	v.run.Findings = append(v.run.Findings, cfg.UnusedHolds(all, knowsTheBranch)...)
}
