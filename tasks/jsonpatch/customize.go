package jsonpatch

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hive/workdir"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/text/english"
)

// customizer patches one folder. It identifies objects by index, because a patch may rename one.
type customizer struct {
	objects object.Set
	// labels are what selectors see of each cluster object: those that kustomize gave, whatever patches do later.
	labels map[int]labels.Set
	// owner maps each part of a cluster to that cluster.
	owner map[int]int
	// manifests are the installer patches gathered for each cluster object.
	manifests map[int][]*patch.ForFiles
	edits     []finding.Edit
	// matched are the selectors, targets and lists that have found something to act on.
	matched []object.ID
	// grown is what the patches have added so far. Each list is bounded, but many lists on many objects would not be.
	grown int64
}

// customize applies the Customizations in order, up to the first that fails, and registers the clusters.
func customize(cfg *config.Config, f *fleet.Folder) []finding.Finding {
	c := newCustomizer(f.Objects, f.Clusters())
	for _, i := range c.selectedBy(labels.Everything()) {
		f.After.Unpatched = append(f.After.Unpatched, c.labels[i])
	}
	f.After.Config = cfg.DigestFor(f.Hub, f.After.Unpatched)
	for _, customization := range cfg.Patches {
		selected := c.selectedBy(customization.Selector)
		if len(selected) == 0 {
			continue
		}
		c.match(customization.File, customization.Line)
		if failures := c.patchResources(customization.File, customization.Resources, selected); failures != nil {
			return failures
		}
		if failures := c.patchInstallConfigs(customization.InstallConfig, selected); failures != nil {
			return failures
		}
		for _, i := range selected {
			c.manifests[i] = append(c.manifests[i], customization.Manifests...)
		}
	}
	attached, failures := hive.AttachManifestPatches(c.objects, c.manifests)
	c.objects = attached.Objects
	for _, p := range attached.Used {
		c.match(p.File, p.Line)
	}
	c.register(cfg)
	f.Objects, f.Edits = c.objects, slices.Concat(c.edits, attached.Edits)
	f.After.Provides = append(f.After.Provides, c.matched...)
	f.After.CrossChecks = append(f.After.CrossChecks, attached.CrossChecks...)
	return failures
}

func (c *customizer) match(file string, line int) {
	if id := fleet.PatchID(file, line); !slices.Contains(c.matched, id) {
		c.matched = append(c.matched, id)
	}
}

// record notes where operations took effect in doc, which lies at prefix in the object.
func (c *customizer) record(id object.ID, prefix string, doc any, ops []patch.Op) {
	for _, op := range ops {
		if op.Op != "test" && op.Op != "remove" {
			c.edits = append(c.edits, finding.Edit{Object: id, Field: prefix + patch.Concrete(doc, op.Path), File: op.File, Line: op.Line})
		}
	}
}

func newCustomizer(objects, clusters object.Set) *customizer {
	c := &customizer{objects: objects, labels: map[int]labels.Set{}, owner: map[int]int{}, manifests: map[int][]*patch.ForFiles{}}
	all, isCluster := objects.Index(), clusters.Index()
	for i, o := range objects {
		if isCluster.Find(o.ID()) != nil {
			c.labels[i] = providers.ClusterLabels(all, clusters, o)
		}
	}
	if len(c.labels) > 1 {
		owners, index := providers.Owners(all, clusters), map[object.ID]int{}
		for i, o := range objects {
			index[o.ID()] = i
		}
		for i, o := range objects {
			if cluster, owned := owners[o.ID()]; owned {
				c.owner[i] = index[cluster]
			}
		}
	}
	return c
}

func (c *customizer) selectedBy(selector labels.Selector) []int {
	var selected []int
	for i, set := range c.labels {
		if selector.Matches(set) {
			selected = append(selected, i)
		}
	}
	slices.Sort(selected)
	return selected
}

func (c *customizer) patchResources(file string, patches []config.ResourcePatch, selected []int) []finding.Finding {
	for _, p := range patches {
		for i, o := range c.objects {
			// In a folder of several clusters, the parts of one that is not selected are left alone.
			if owner, owned := c.owner[i]; owned && !slices.Contains(selected, owner) || !p.Matches(o) {
				continue
			}
			c.match(file, p.Line)
			result, err := patch.Apply(map[string]any(o), p.Ops, limit.HubOutput)
			if err != nil {
				return []finding.Finding{err.Finding("a " + o.Kind().Name).On(o.ID())}
			}
			if failures := c.grow(object.Size(result)-object.Size(map[string]any(o)), file, p.Line); failures != nil {
				return failures
			}
			patched, _ := result.(map[string]any)
			c.objects[i] = patched
			if !identifiable(patched) {
				return []finding.Finding{finding.New(finding.PatchFailed, "the patches leave %s without apiVersion, kind or name",
					english.A(o.Kind().Name)).At(file, p.Line).On(o.ID())}
			}
			c.record(c.objects[i].ID(), "", result, p.Ops)
		}
	}
	return nil
}

func (c *customizer) grow(by int64, file string, line int) []finding.Finding {
	c.grown += by
	if c.grown <= limit.HubOutput {
		return nil
	}
	return []finding.Finding{finding.New(finding.LimitExceeded, "the patches take the folder's output over the limit of %d MB",
		limit.HubOutput/1_000_000).At(file, line)}
}

func identifiable(o object.Object) bool {
	return o.APIVersion() != "" && o.Kind().Name != "" && o.Name() != ""
}

func (c *customizer) patchInstallConfigs(ops []patch.Op, selected []int) []finding.Finding {
	if len(ops) == 0 {
		return nil
	}
	done := map[object.ID]bool{}
	for _, i := range selected {
		id, _ := hive.InstallConfigRef(c.objects[i])
		secret := c.objects.Find(id)
		text, found := secret.Data(object.InstallConfigKey)
		if !found || done[id] {
			continue
		}
		c.match(ops[0].File, ops[0].Line)
		patched, value, err := patch.ApplyToYAML(text, ops, limit.HubOutput)
		if err != nil {
			if _, fault := workdir.NewFile(text).Docs(); fault != nil && !fault.TooLarge {
				continue // the fault is the install-config's, and install-config-invalid points at it
			}
			return []finding.Finding{err.Finding("the install-config").On(id)}
		}
		if failures := c.grow(int64(len(patched)-len(text)), ops[0].File, ops[0].Line); failures != nil {
			return failures
		}
		secret.SetData(object.InstallConfigKey, patched)
		done[id] = true
		c.record(id, object.Pointer(secret.DataPath(object.InstallConfigKey)...), value, ops)
	}
	return nil
}
