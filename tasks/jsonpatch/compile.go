package jsonpatch

import (
	"maps"
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
)

// compileManifestPatches returns each Hive cluster one ClusterDeploymentCustomization with the manifest patches that
// select it. They cannot be applied here: the manifests exist only inside Hive's install pod.
func (c *customizer) compileManifestPatches() []finding.Finding {
	owners := map[object.ID]int{}
	for _, i := range slices.Sorted(maps.Keys(c.labels)) {
		cluster, patches := c.objects[i], c.manifests[i]
		if cluster.Kind() != hive.ClusterPool && (cluster.Kind() != hive.ClusterDeployment || cluster.Map("spec", "provisioning") == nil) {
			continue
		}
		ref := hive.CustomizationRef(cluster)
		own := ref.To.Name != ""
		if !own {
			ref.To.Name = customizationName(cluster)
		}
		first, shared := owners[ref.To]
		switch {
		case shared && !slices.Equal(patches, c.manifests[first]):
			return cannotAppend(slices.Concat(patches, c.manifests[first])[0], cluster, "shares its ClusterDeploymentCustomization with a cluster that gets other patches")
		case len(patches) == 0:
			if own {
				owners[ref.To] = i
			}
			continue
		case own && c.objects.Find(ref.To) == nil:
			return cannotAppend(patches[0], cluster, "already refers to the ClusterDeploymentCustomization "+ref.To.Name+", which is not in its folder")
		case !shared:
			c.appendTo(ref.To, patches)
			if own {
				c.links = append(c.links, fleet.Link{Kind: fleet.Avoids, To: ref.To.Fact(hive.UsedElsewhere),
					Finding: cannotAppend(patches[0], cluster, "shares its ClusterDeploymentCustomization with a cluster of another folder")[0]})
			}
		}
		owners[ref.To] = i
		cluster.Set(ref.To.Name, ref.Path...)
	}
	return nil
}

// customizationName is fixed: a hash would change a ClusterDeployment's frozen spec, and make a pool's clusters stale.
func customizationName(cluster object.Object) string {
	if name := cluster.Name() + "-slipway"; len(name) <= hive.MaxName {
		return name
	}
	return cluster.Name()
}

func cannotAppend(p *config.ManifestPatch, cluster object.Object, why string) []finding.Finding {
	return []finding.Finding{finding.New(finding.PatchFailed, "installerManifestPatches have no place: a %s %s", cluster.Kind().Name, why).
		At(p.File, p.Line).On(cluster.ID()).WithHint("Hive takes one customizationRef: give the cluster its own, in its folder, or narrow the selector")}
}

func (c *customizer) appendTo(id object.ID, patches []*config.ManifestPatch) {
	target := c.objects.Find(id)
	if target == nil {
		target = object.New(id, "v1")
		c.objects = append(c.objects, target)
	}
	entries := slices.Clone(target.List("spec", hive.ManifestPatches))
	for _, p := range patches {
		at := object.Pointer("spec", hive.ManifestPatches, strconv.Itoa(len(entries)))
		c.edits = append(c.edits, fleet.Edit{Object: id, Field: at, File: p.File, Line: p.Line})
		c.match(p.File, p.Line)
		entities := make([]any, len(p.Ops))
		for i, op := range p.Ops {
			entities[i] = hive.EntityFor(op)
			c.edits = append(c.edits, fleet.Edit{Object: id, Field: at + "/patches/" + strconv.Itoa(i), File: op.File, Line: op.Line})
		}
		entries = append(entries, map[string]any{"manifestSelector": map[string]any{"glob": p.Glob}, "patches": entities})
	}
	target.Set(entries, "spec", hive.ManifestPatches)
}
