package hive

import (
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/run/finding"
)

// Attachment is a folder after AttachManifestPatches.
type Attachment struct {
	Objects     object.Set
	Edits       []finding.Edit
	CrossChecks []finding.CrossCheck
	// Used are the patches that some cluster got.
	Used []*patch.ForFiles
}

// AttachManifestPatches adds to each Hive cluster one ClusterDeploymentCustomization with its manifest patches, which are
// keyed by the cluster's index in objects. The patches cannot be applied here, because the manifests exist only inside
// Hive's install pod.
func AttachManifestPatches(objects object.Set, byCluster map[int][]*patch.ForFiles) (Attachment, []finding.Finding) {
	c, owners := Attachment{Objects: objects}, map[object.ID]int{}
	for i, cluster := range objects {
		patches := byCluster[i]
		if !RunsInstaller(cluster) {
			continue
		}
		ref := CustomizationRef(cluster)
		own := ref.To.Name != ""
		if !own {
			ref.To.Name = customizationName(cluster)
		}
		first, shared := owners[ref.To]
		switch {
		case shared && !slices.Equal(patches, byCluster[first]):
			return c, cannotAppend(slices.Concat(patches, byCluster[first])[0], cluster,
				"shares its ClusterDeploymentCustomization with a cluster that gets other patches")
		case len(patches) == 0:
			if own {
				owners[ref.To] = i
			}
			continue
		case own && c.Objects.Find(ref.To) == nil:
			return c, cannotAppend(patches[0], cluster,
				"already refers to the ClusterDeploymentCustomization "+ref.To.Name+", which is not in its folder")
		case !shared:
			c.appendTo(ref.To, patches)
			if own {
				c.CrossChecks = append(c.CrossChecks, finding.CrossCheck{Kind: finding.Avoids, To: ref.To.Fact(UsedElsewhere),
					Finding: cannotAppend(patches[0], cluster, "shares its ClusterDeploymentCustomization with a cluster of another folder")[0]})
			}
		}
		owners[ref.To] = i
		cluster.Set(ref.To.Name, ref.Path...)
	}
	return c, nil
}

// customizationName is fixed: a hash would change a ClusterDeployment's frozen spec, and make a pool's clusters stale.
func customizationName(cluster object.Object) string {
	if name := cluster.Name() + "-slipway"; len(name) <= MaxName {
		return name
	}
	return cluster.Name()
}

func cannotAppend(p *patch.ForFiles, cluster object.Object, why string) []finding.Finding {
	return []finding.Finding{finding.New(finding.PatchFailed, "installerManifestPatches have no place: a %s %s", cluster.Kind().Name, why).
		At(p.File, p.Line).On(cluster.ID()).
		WithHint("Hive takes one customizationRef: give the cluster its own, in its folder, or narrow the selector")}
}

func (c *Attachment) appendTo(id object.ID, patches []*patch.ForFiles) {
	target := c.Objects.Find(id)
	if target == nil {
		target = object.New(id, "v1")
		c.Objects = append(c.Objects, target)
	}
	entries := slices.Clone(target.List("spec", ManifestPatches))
	for _, p := range patches {
		at := object.Pointer("spec", ManifestPatches, strconv.Itoa(len(entries)))
		c.Edits = append(c.Edits, finding.Edit{Object: id, Field: at, File: p.File, Line: p.Line})
		c.Used = append(c.Used, p)
		entities := make([]any, len(p.Ops))
		for i, op := range p.Ops {
			entities[i] = EntityFor(op)
			c.Edits = append(c.Edits, finding.Edit{Object: id, Field: at + "/patches/" + strconv.Itoa(i), File: op.File, Line: op.Line})
		}
		entries = append(entries, map[string]any{"manifestSelector": map[string]any{"glob": p.Glob}, "patches": entities})
	}
	target.Set(entries, "spec", ManifestPatches)
}
