package check

import (
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/rollout"
)

// emptyRings finds the rings that have no cluster, so that a later ring goes without them. A run on a part of the fleet
// cannot tell.
func emptyRings(cfg *config.Config, run *fleet.Run) []finding.Finding {
	if cfg.Rings == nil || run.Partial() {
		return nil
	}
	filled := map[string]bool{}
	for _, f := range run.Folders {
		if desired := f.Desired(); desired.HasCluster() {
			filled[cfg.RingOf(desired.AllLabels()...)] = true
		}
	}
	var findings []finding.Finding
	for i, ring := range cfg.Rings {
		if filled[ring.Name] || !slices.ContainsFunc(cfg.Rings[i:], func(r rollout.Ring) bool { return filled[r.Name] }) {
			continue
		}
		findings = append(findings,
			finding.Warn(finding.PatchUnmatched, "no cluster is in the ring %s, so the later rings do not wait for it", ring.Name).
				At(config.File, cfg.Line("rollout", "rings", strconv.Itoa(i), "clusterSelector")).
				WithHint("correct its clusterSelector, label a cluster for it, or remove the ring"))
	}
	return findings
}
