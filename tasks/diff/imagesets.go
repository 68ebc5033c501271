package diff

import (
	"slices"

	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
)

// imageSets returns the effects of a folder's changed image sets, on the folders that use them or else on itself.
// No pool goes stale: Hive's hash covers only an image set's name.
func imageSets(cl *cluster, folders []*fleet.Folder) []review.Effect {
	var all []review.Effect
	for _, p := range cl.pairs {
		if p.old == nil || p.new.Kind() != hive.ClusterImageSet || !p.differs(spec()) {
			continue
		}
		const text = "changes the release of the %s, for the next install only"
		var used []review.Effect
		for _, f := range folders {
			if slices.Contains(f.Intent().Provides, hive.UsedBy(p.new.ID(), hive.ClusterDeployment)) {
				used = append(used, review.NewEffect(review.NextInstall, f.Path, text, named(p.new)))
			}
			if slices.Contains(f.Intent().Provides, hive.UsedBy(p.new.ID(), hive.ClusterPool)) {
				used = append(used, review.NewEffect(review.NextInstall, f.Path, text+": a pool keeps its unclaimed clusters", named(p.new)))
			}
		}
		if all = append(all, used...); len(used) == 0 {
			all = append(all, cl.effect(review.NextInstall, text, named(p.new))...)
		}
	}
	return all
}
