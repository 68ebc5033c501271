package diff

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/review"
)

// requestedUpgrades returns the effects of the objects that ask for a release, also on other folders that they select.
func (c *comparison) requestedUpgrades(change *provider.Change) (effects []review.Effect) {
	before := slices.Clone(change.Old.All)
	for _, p := range change.Pairs { // some may come from another folder
		if p.Old != nil && change.Old.Find(p.Old.ID()) == nil {
			before = append(before, p.Old)
		}
	}
	find := func(id object.ID) object.Object { return change.Pair(id).Object() }
	for _, u := range providers.Upgrades(before.Index(), change.New, find) {
		verb, from := "upgrades", ""
		if provider.Older(u.Version, u.From) {
			verb = "downgrades"
		}
		if u.From != "" && u.From != u.Version {
			from = " from " + u.From
		}
		effects = append(effects, change.Effect(review.Upgrade, "%s the %s%s to %s", verb, u.Subject(), from, u.Release()))
		if u.Selector == nil {
			continue
		}
		for _, f := range c.head.Folders {
			if f.Path != change.Path && u.Selector.Matches(labels.Set(f.Desired().Labels)) {
				effects = append(effects, review.NewEffect(review.Upgrade, f.Path, "%s to %s if the %s %s selects it, which no ring paces",
					verb, u.Release(), u.By.Kind.Name, u.By.Name))
			}
		}
	}
	return effects
}
