package diff

import (
	"cmp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
)

// losses returns the effects of what the guard found that a folder loses, unless the base loses it too.
func (c *comparison) losses(f *fleet.Folder, cl *cluster) []review.Effect {
	var effects []review.Effect
	twin := c.base.Folder(f.Path)
	for _, loss := range f.Losses {
		if twin != nil && slices.Contains(twin.Losses, loss) && (!twin.Kept() || f.State == fleet.Failed) {
			continue
		}
		o := cl.Old.Find(loss.Object)
		if o == nil {
			o = parse(loss.Object, nil)
		}
		switch {
		case loss.Released:
			effects = append(effects, cl.Effect(review.Release, "stops managing the %s, and leaves it running", provider.Named(o)))
		case loss.Edit:
			effects = append(effects, cl.Effect(review.Destroy, "%s, with no confirmation in Argo CD", loss.Text).
				WithMachines(loss.Machines))
		case loss.Text != "":
			effects = append(effects, cl.Effect(review.Destroy, "%s", loss.Text))
		default:
			effects = append(effects, cl.Effect(review.Destroy, "%s", deletion(o)).WithMachines(provider.Machines(o)))
		}
	}
	return effects
}

func deletion(o object.Object) string {
	var text string
	if describe := providers.Lookup(o.Kind()).Deletion; describe != nil {
		text = describe(o)
	}
	return cmp.Or(text, "destroys the "+provider.Named(o))
}

// additions returns the effects of new clusters and pools. A new cluster's pools come with it.
func (c *comparison) additions(change *provider.Change) []review.Effect {
	var effects []review.Effect
	clusters := providers.Clusters(change.New.All).Index()
	for _, p := range change.Pairs {
		if p.Old != nil {
			continue
		}
		o, name := p.New, provider.Named(p.New)
		cluster := change.Pair(providers.ClusterOfPool(o))
		switch isCluster := clusters.Find(o.ID()) != nil; {
		case !isCluster && (!providers.IsPool(o.Kind()) || cluster.Old == nil && cluster.New != nil):
		case lists(c.base.Ledger.Released, o.ID()):
			effects = append(effects, change.Effect(review.Restore, "manages the released %s again", name))
		case c.beingDestroyed(o.ID()):
			effects = append(effects, change.Effect(review.Restore,
				"calls off the teardown of the %s or, if that is over, installs it again", name))
		case isCluster:
			text := strings.TrimSuffix("creates the "+name+" at "+providers.Version(change.New, o), " at ")
			effects = append(effects, change.Effect(review.Create, "%s", text))
		default:
			effects = append(effects, change.Effect(review.Scale, "adds the %s", name).WithMachines(provider.Machines(o)))
		}
	}
	return effects
}

func (c *comparison) beingDestroyed(id object.ID) bool {
	return lists(c.base.Ledger.Tombstones, id) || !c.head.Assumed && slices.Contains(c.base.Ledger.Spent, id.String())
}

func lists(folders []fleet.Departed, id object.ID) bool {
	return slices.ContainsFunc(folders, func(d fleet.Departed) bool {
		return slices.ContainsFunc(d.Objects, func(item fleet.Item) bool { return item.ID == id })
	})
}

// ofDeparted returns the effects on folders that are in neither the source nor the output.
func (c *comparison) ofDeparted() []review.Effect {
	effects := slices.DeleteFunc(slices.Clone(c.head.Effects), func(e review.Effect) bool {
		return slices.ContainsFunc(c.base.Effects, func(known review.Effect) bool { return known.Text == e.Text })
	})
	for _, f := range c.base.Folders {
		if !f.Kept() && f.After.App != "" && c.head.Folder(f.Path) == nil && !c.head.Halted {
			effects = append(effects, review.NewEffect(review.Unknown, f.Path,
				"removes a folder that is not published yet: if the base is published first, this needs consent"))
		}
	}
	return effects
}
