package check

import (
	"slices"

	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/text/english"
)

// lostImageSets finds the image sets that a folder removes while clusters refer to them. One that was never
// in the repo is no fault: the hub may have its own.
func (o offers) lostImageSets(f *fleet.Folder, all []*fleet.Folder) []finding.Finding {
	var findings []finding.Finding
	for _, item := range f.Before.OnHub() {
		if item.ID.Kind != hive.ClusterImageSet || o.has[item.ID] {
			continue
		}
		ofPool, ofCluster := hive.UsedBy(item.ID, hive.ClusterPool), hive.UsedBy(item.ID, hive.ClusterDeployment)
		var users []string
		for _, other := range all {
			if facts := other.Intent().Provides; slices.Contains(facts, ofPool) || slices.Contains(facts, ofCluster) {
				users = append(users, other.Path)
			}
		}
		if len(users) == 0 {
			continue
		}
		found := finding.New(finding.ReferenceMissing, "%s is removed, but %s cannot install without it", item.ID, english.List(users)).
			On(item.ID).WithHint("keep it while a ClusterPool, or a cluster that is not yet installed, refers to it")
		// A ClusterDeployment may be installed already, and the image set may have moved to a folder that is not seen.
		if !o.has[ofPool] || o.partial {
			found = found.AsWarning()
		}
		findings = append(findings, found)
	}
	return findings
}
