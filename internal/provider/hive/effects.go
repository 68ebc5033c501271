package hive

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/review"
)

// Effects implements provider.Provider.
func (Provider) Effects(c *provider.Change) []review.Effect {
	effects := nextInstall(c)
	for _, p := range c.Kept(MachinePool) {
		if platformIsMutable(p.New) && machinesDiffer(p) {
			effects = append(effects, c.ForNewMachines(p.New, "the platform"))
		}
	}
	for _, p := range c.Updated(ClusterDeployment) {
		if was, is := hibernating(p.Old), hibernating(p.New); is && !was {
			effects = append(effects, c.Effect(review.Power, "hibernates the %s", provider.Named(p.New)))
		} else if was && !is {
			effects = append(effects, c.Effect(review.Power, "resumes the %s", provider.Named(p.New)))
		}
	}
	for _, p := range c.Updated(ClusterPool) {
		effects = append(effects, stale(c, p)...)
	}
	for _, p := range c.Updated(ClusterImageSet) {
		if p.Differs("spec") {
			effects = append(effects, imageSetChanged(c, p.New)...)
		}
	}
	return effects
}

// machinesDiffer reports whether a pool's platform differs in more than the loss of zones.
func machinesDiffer(p provider.Pair) bool {
	before, after := zonesOf(p.Old), zonesOf(p.New)
	gained := len(before) > 0 && (len(after) == 0 || slices.ContainsFunc(after, func(zone string) bool { return !slices.Contains(before, zone) }))
	notZones := func(path []string) bool { return !slices.Equal(path, zonesPath(p.New)) }
	return gained || slices.ContainsFunc(object.Changed(p.Old, p.New, "spec", "platform"), notZones)
}

func hibernating(o object.Object) bool { return o.String("spec", "powerState") == "Hibernating" }

func deploymentDeletion(o object.Object) string {
	if o.Get("spec", "preserveOnDelete") != true {
		return ""
	}
	return "deletes the " + provider.Named(o) + "; with preserveOnDelete its cloud resources stay"
}

// stale follows the hash by which Hive detects that a pool's unclaimed clusters are out of date. The hash covers
// the names of the template and the customization, but not their content.
func stale(c *provider.Change, p provider.Pair) []review.Effect {
	before, after := Inventory(p.Old), Inventory(p.New)
	if (len(before) == 0) != (len(after) == 0) ||
		p.SpecDiffers("platform", "baseDomain", "imageSetRef", "installConfigSecretTemplateRef", "customizationRef") {
		size, name := provider.Count(p.Old.Get("spec", "size")), provider.Named(p.New)
		if size == "1" {
			return []review.Effect{c.Effect(review.Stale, "makes the unclaimed cluster of the %s stale: Hive replaces it", name)}
		}
		return []review.Effect{c.Effect(review.Stale,
			"makes the %s unclaimed clusters of the %s stale: Hive replaces them one by one", size, name)}
	}
	var effects []review.Effect
	for _, entry := range before {
		if !slices.ContainsFunc(after, func(ref object.Reference) bool { return ref.To == entry.To }) {
			effects = append(effects, c.Effect(review.Stale, "makes an unclaimed cluster of the %s stale, if it has the entry %s",
				provider.Named(p.New), entry.To.Name))
		}
	}
	return effects
}

// nextInstall returns the changes to what only the installer reads.
func nextInstall(c *provider.Change) []review.Effect {
	var effects []review.Effect
	for _, in := range Installs(c.New) {
		own := c.Pair(in.Cluster.ID())
		if own.Old == nil {
			continue
		}
		note := func(changed bool, what string) {
			if changed {
				effects = append(effects, c.Effect(review.NextInstall,
					"changes %s of the %s, for the next install only", what, provider.Named(in.Cluster)))
			}
		}
		config, _ := InstallConfigRef(in.Cluster)
		note(c.Touches(config), "the install-config")
		note(c.Touches(in.ManifestsRef.To), "the manifests")
		note(c.Touches(CustomizationRef(in.Cluster).To), "the manifest patches")
		note(slices.ContainsFunc(Inventory(in.Cluster), func(entry object.Reference) bool { return c.Touches(entry.To) }), "an inventory entry")
		note(own.SpecDiffers("provisioning"), "spec.provisioning")
	}
	return effects
}

// imageSetChanged returns the effects of a changed image set on the folders that use it, or else on its own.
// No pool goes stale, because Hive's hash covers only an image set's name.
func imageSetChanged(c *provider.Change, imageSet object.Object) []review.Effect {
	text := "changes the release of the " + provider.Named(imageSet) + ", for the next install only"
	var effects []review.Effect
	for _, path := range c.Fleet.FoldersWith(UsedBy(imageSet.ID(), ClusterDeployment)) {
		effects = append(effects, review.NewEffect(review.NextInstall, path, "%s", text))
	}
	for _, path := range c.Fleet.FoldersWith(UsedBy(imageSet.ID(), ClusterPool)) {
		effects = append(effects, review.NewEffect(review.NextInstall, path, "%s: a pool keeps its unclaimed clusters", text))
	}
	if len(effects) == 0 {
		return []review.Effect{c.Effect(review.NextInstall, "%s", text)}
	}
	return effects
}
