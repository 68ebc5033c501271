package diff

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/run/review"
)

// stale follows the hash by which Hive tells a pool's unclaimed clusters from what the pool now asks for. It covers
// the names of the template and the customization, but not their content.
func stale(cl *cluster, p pair) []review.Effect {
	if p.new.Kind() != hive.ClusterPool {
		return nil
	}
	before, after := hive.Inventory(p.old), hive.Inventory(p.new)
	if (len(before) == 0) != (len(after) == 0) ||
		p.differs(spec("platform"), spec("baseDomain"), spec("imageSetRef"), spec("installConfigSecretTemplateRef"), spec("customizationRef")) {
		return cl.effect(review.Stale, "makes the %s unclaimed clusters of the %s stale: Hive replaces them one by one", size(p.old), named(p.new))
	}
	var all []review.Effect
	for _, entry := range before {
		if !slices.ContainsFunc(after, func(ref object.Reference) bool { return ref.To == entry.To }) {
			all = append(all, cl.effect(review.Stale, "makes an unclaimed cluster of the %s stale, if it has the entry %s", named(p.new), entry.To.Name)...)
		}
	}
	return all
}

// nextInstall finds the changes to what only the installer reads.
func nextInstall(cl *cluster) []review.Effect {
	var all []review.Effect
	for _, in := range hive.Installs(cl.new) {
		own := pair{cl.old.Find(in.Cluster.ID()), in.Cluster}
		if own.old == nil {
			continue
		}
		note := func(changed bool, what string) {
			if changed {
				all = append(all, cl.effect(review.NextInstall, "changes %s of the %s, for the next install only", what, named(in.Cluster))...)
			}
		}
		config, _ := hive.InstallConfigRef(in.Cluster)
		note(cl.changes(config), "the install-config")
		note(cl.changes(in.ManifestsRef.To), "the manifests")
		note(cl.changes(hive.CustomizationRef(in.Cluster).To), "the manifest patches")
		note(slices.ContainsFunc(hive.Inventory(in.Cluster), func(entry object.Reference) bool { return cl.changes(entry.To) }), "an inventory entry")
		note(own.differs(spec("provisioning")), "spec.provisioning")
	}
	return all
}

// changes reports whether an object, or what produces it, differs.
func (cl *cluster) changes(id object.ID) bool {
	return slices.ContainsFunc(cl.pairs, func(p pair) bool { return object.Set{p.either()}.Provider(id) != nil })
}
