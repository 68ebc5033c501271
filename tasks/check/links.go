package check

import (
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// offers is what the fleet has for links to name.
type offers struct {
	has      map[object.ID]bool
	reserved map[object.ID]int
	partial  bool
}

func newOffers(run *fleet.Run) offers {
	o := offers{has: map[object.ID]bool{}, reserved: map[object.ID]int{}, partial: run.Partial()}
	for _, f := range run.Folders {
		intent := f.Intent()
		for _, item := range intent.OnHub() {
			o.has[item.ID] = true
		}
		for _, id := range intent.Provides {
			o.has[id] = true
		}
		for _, link := range intent.Links {
			if link.Kind == fleet.Reserves {
				o.reserved[link.To]++
			}
		}
	}
	return o
}

// broken returns the findings of the links that the fleet does not satisfy.
func (o offers) broken(links []fleet.Link) []finding.Finding {
	var findings []finding.Finding
	for _, link := range links {
		missing := !o.has[link.To] && (!o.partial || link.Local)
		if link.Kind == fleet.Needs && missing || link.Kind == fleet.Avoids && o.has[link.To] || link.Kind == fleet.Reserves && o.reserved[link.To] > 1 {
			findings = append(findings, link.Finding)
		}
	}
	return findings
}

// unmatched finds the parts of the Customizations that no cluster has taken up.
func (o offers) unmatched(cfg *config.Config) []finding.Finding {
	var findings []finding.Finding
	matched := func(file string, line int, message string) bool {
		if o.partial || o.has[fleet.PatchID(file, line)] {
			return true
		}
		findings = append(findings, finding.New(finding.PatchUnmatched, "%s", message).At(file, line))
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
	if cfg.Registration != nil {
		matched(config.File, cfg.Line("registration"), "registration selects no cluster")
	}
	return findings
}
