package check

import (
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// fleetIndex has all the objects and facts that a cross-check may name.
type fleetIndex struct {
	has      map[object.ID]bool
	reserved map[object.ID]int
	partial  bool
}

func newFleetIndex(run *fleet.Run) fleetIndex {
	o := fleetIndex{has: map[object.ID]bool{}, reserved: map[object.ID]int{}, partial: run.Partial()}
	for _, f := range run.Folders {
		desired := f.Desired()
		for _, item := range desired.OnHub() {
			o.has[item.ID] = true
		}
		for _, id := range desired.Provides {
			o.has[id] = true
		}
		for _, check := range desired.CrossChecks {
			if check.Kind == finding.Reserves {
				o.reserved[check.To]++
			}
		}
	}
	return o
}

// resolve returns the findings of the cross-checks that fail.
func (o fleetIndex) resolve(checks []finding.CrossCheck) []finding.Finding {
	var findings []finding.Finding
	for _, check := range checks {
		if check.If != (object.ID{}) && !o.has[check.If] {
			continue
		}
		missing := !o.has[check.To] && (!o.partial || check.Local)
		if check.Kind == finding.Needs && missing || check.Kind == finding.Avoids && o.has[check.To] ||
			check.Kind == finding.Reserves && o.reserved[check.To] > 1 {
			findings = append(findings, check.Finding)
		}
	}
	return findings
}

// removed checks the objects that a folder removes from the fleet and that others may use.
func (o fleetIndex) removed(f *fleet.Folder, run *fleet.Run) []finding.Finding {
	var findings []finding.Finding
	for _, item := range f.Before.OnHub() {
		if o.has[item.ID] {
			continue
		}
		if check := providers.Lookup(item.ID.Kind).Removed; check != nil {
			findings = append(findings, check(item.ID, run)...)
		}
	}
	return findings
}

// unmatched finds the parts of the Customizations that apply to no cluster.
func (o fleetIndex) unmatched(cfg *config.Config) []finding.Finding {
	var findings []finding.Finding
	matched := func(file string, line int, message string) bool {
		if o.partial || o.has[fleet.PatchID(file, line)] {
			return true
		}
		findings = append(findings, finding.Warn(finding.PatchUnmatched, "%s", message).At(file, line))
		return false
	}
	for _, c := range cfg.Patches {
		if !matched(c.File, c.Line, "the Customization selects no cluster") {
			continue
		}
		for _, p := range c.Resources {
			matched(c.File, p.Line, "the target matches no object in the selected clusters")
		}
		if len(c.InstallConfig) > 0 {
			matched(c.File, c.InstallConfig[0].Line, "no selected cluster has an install-config in Git to patch")
		}
		if len(c.Manifests) > 0 {
			matched(c.File, c.Manifests[0].Line, "no selected cluster is installed by Hive")
		}
	}
	if cfg.Registration != nil && !o.has[fleet.RegistrationID()] {
		matched(config.File, cfg.Line("registration"), "registration selects no cluster")
	}
	return findings
}
