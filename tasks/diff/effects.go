package diff

import (
	"cmp"
	"fmt"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/review"
)

// effects returns what the edits of a folder's objects do.
func effects(c *provider.Change) []review.Effect {
	var all []review.Effect
	for _, p := range providers.All() {
		all = append(all, p.Effects(c)...)
	}
	vital := providers.Vital(c.New.All)
	for _, p := range c.Pairs {
		if p.Old == nil || p.New == nil {
			continue
		}
		if text := upgrade(p); text != "" {
			all = append(all, c.Effect(review.Upgrade, "%s", text))
		}
		if from, to := size(p.Old), size(p.New); from != to && vital[p.New.ID()] {
			all = append(all, c.Effect(review.Scale, "scales the %s from %s to %s", provider.Named(p.New), from, to))
		}
	}
	return all
}

// upgrade describes a change of the running version, or returns "".
func upgrade(p provider.Pair) string {
	path, from := providers.RunningVersion(p.Old)
	_, to := providers.RunningVersion(p.New)
	switch name := provider.Named(p.New); {
	case path == nil || strings.TrimPrefix(p.Old.String(path...), "v") == strings.TrimPrefix(p.New.String(path...), "v"):
		return ""
	case from == "" || to == "" || from == to:
		return "moves the " + name + " to another release image"
	case provider.Older(to, from):
		return fmt.Sprintf("downgrades the %s from %s to %s", name, from, to)
	default:
		return fmt.Sprintf("upgrades the %s from %s to %s", name, from, to)
	}
}

// size formats the number of machines or clusters in a pool.
func size(o object.Object) string {
	for _, bounds := range [][3]string{{"autoscaling", "minReplicas", "maxReplicas"}, {"autoScaling", "min", "max"}, {"scaling", "minSize", "maxSize"}} {
		if auto := o.Map("spec", bounds[0]); auto != nil {
			return fmt.Sprintf("%v-%v (autoscaled)", auto[bounds[1]], auto[bounds[2]])
		}
	}
	return provider.Count(o.Get("spec", cmp.Or(providers.Lookup(o.Kind()).SizeField, "replicas")))
}
