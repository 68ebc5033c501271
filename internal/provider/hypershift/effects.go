package hypershift

import (
	"strconv"
	"time"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/review"
)

// Effects implements provider.Provider.
func (Provider) Effects(c *provider.Change) []review.Effect {
	var effects []review.Effect
	hasPool := map[object.ID]bool{}
	for _, pool := range c.Kept(NodePool) {
		hasPool[clusterRef(pool.New).To] = true
		effects = append(effects, afterPause(pool.New, poolEffects(c, pool))...)
	}
	for _, cluster := range c.Kept(HostedCluster) {
		effects = append(effects, controlPlaneEffects(c, cluster)...)
		if !hasPool[cluster.New.ID()] && (clusterConfig(c, cluster).changed || clusterTemplateDiffers(cluster)) {
			effects = append(effects, c.Effect(review.Unknown, "changes the nodes of the %s: any pools that it has elsewhere may roll",
				provider.Named(cluster.New)))
		}
	}
	return effects
}

func inPlace(pool object.Object) bool {
	return pool.String("spec", "management", "upgradeType") == "InPlace"
}

// afterPause notes, in each effect on a paused pool, that it has to wait. A date is not compared with the clock.
func afterPause(pool object.Object, effects []review.Effect) []review.Effect {
	until := pool.String("spec", "pausedUntil")
	paused, _ := strconv.ParseBool(until)
	_, notDate := time.Parse(time.RFC3339, until)
	for i := range effects {
		if paused {
			effects[i].Text += ", once it is no longer paused"
		} else if notDate == nil {
			effects[i].Text += ", no earlier than " + until
		}
	}
	return effects
}

func poolEffects(c *provider.Change, pool provider.Pair) []review.Effect {
	cluster := c.Pair(clusterRef(pool.New).To)
	if cluster.Old == nil || cluster.New == nil {
		cluster = provider.Pair{}
	}
	config, template := nodeConfig(c, pool, cluster), templateDiffers(pool) || clusterTemplateDiffers(cluster)
	onDelete := pool.New.String("spec", "management", "replace", "strategy") == "OnDelete"
	var effects []review.Effect
	switch {
	case !inPlace(pool.New) && !onDelete && (config.changed || template):
		return []review.Effect{c.Replaces(pool.New)}
	case config.changed && inPlace(pool.New):
		effects = append(effects, c.Effect(review.Replace,
			"updates and reboots, in place, the machines of the %s", provider.Named(pool.New)).
			WithMachines(provider.Machines(pool.New)))
	case config.changed:
		effects = append(effects, c.ForNewMachines(pool.New, "the release or configuration"))
	case config.doubt != "":
		effects = append(effects, c.Effect(review.Unknown, "may roll the %s, if %s", provider.Named(pool.New), config.doubt))
	}
	for _, field := range [][2]string{{"nodeLabels", "the node labels"}, {"taints", "the taints"}} {
		if differs(pool, field[0]) {
			effects = append(effects, c.ForNewMachines(pool.New, field[1]))
		}
	}
	if template {
		effects = append(effects, c.ForNewMachines(pool.New, "the platform"))
	}
	return effects
}

// controlPlaneEffects returns the change of version that controlPlaneRelease makes.
func controlPlaneEffects(c *provider.Change, cluster provider.Pair) []review.Effect {
	if !differs(cluster, "controlPlaneRelease") {
		return nil
	}
	_, from := controlPlaneRelease(cluster.Old)
	_, to := controlPlaneRelease(cluster.New)
	what := "the control plane of the " + provider.Named(cluster.New)
	switch {
	case from == "" || to == "" || from == to:
		return []review.Effect{c.Effect(review.Upgrade, "moves %s to another release image", what)}
	case provider.Older(to, from):
		return []review.Effect{c.Effect(review.Upgrade, "downgrades %s from %s to %s", what, from, to)}
	default:
		return []review.Effect{c.Effect(review.Upgrade, "upgrades %s from %s to %s", what, from, to)}
	}
}
