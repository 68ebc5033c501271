package hypershift

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/review"
)

// Effects implements provider.Provider.
func (Provider) Effects(c *provider.Change) []review.Effect {
	var effects []review.Effect
	for _, p := range c.Kept(NodePool) {
		inPlace := p.New.String("spec", "management", "upgradeType") == "InPlace"
		reconfigured := nodesReconfigured(c, p)
		if !inPlace && (reconfigured || p.SpecDiffers("platform")) {
			effects = append(effects, c.Replaces(p.New))
			continue
		}
		if reconfigured {
			effects = append(effects, c.Effect(review.Replace, "updates and reboots, in place, the machines of the %s", provider.Named(p.New)).
				WithMachines(provider.Machines(p.New)))
		}
		for _, field := range [][2]string{{"nodeLabels", "the node labels"}, {"taints", "the taints"}, {"platform", "the platform"}} {
			if p.SpecDiffers(field[0]) {
				effects = append(effects, c.ForNewMachines(p.New, field[1]))
			}
		}
	}
	return effects
}

// nodesReconfigured reports whether the release or the configuration of a pool's nodes changes.
func nodesReconfigured(c *provider.Change, pool provider.Pair) bool {
	if pool.SpecDiffers("release", "config", "tuningConfig") {
		return true
	}
	cluster := c.Pair(clusterRef(pool.New).To)
	if cluster.Old != nil &&
		cluster.SpecDiffers("pullSecret", "sshKey", "imageContentSources", "additionalTrustBundle", "configuration.proxy", "configuration.image") {
		return true
	}
	return slices.ContainsFunc(pool.New.Maps("spec", "config"), func(ref object.Object) bool {
		return c.Pair(object.ID{Kind: object.ConfigMap, Namespace: pool.New.Namespace(), Name: ref.String("name")}).Differs("data")
	})
}
