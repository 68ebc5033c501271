package scaffold

import (
	"maps"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// overlay summarizes a folder's kustomization, or its manifests if it has none. Nothing is built, so a repo that does
// not build yet can be adopted.
type overlay struct {
	dir              string
	plain, component bool
	uses, usedBy     []*overlay

	own, reached []cluster // those of its own files and charts, and those of its bases' too
	unreadable   bool      // it names something that is broken, missing or remote, which may be a cluster object
	transforms   bool      // it does more to what it lists than label it
	adds         bool      // it has files, labels or annotations of its own
	renames      bool      // it may give an object another name
	patched      bool      // it has a patch for a cluster object
	remote       bool      // it names something that is not vendored yet
	namespace    string
}

// cluster is a cluster object. Its name is empty if only a build can tell.
type cluster struct {
	name        string
	imported    bool
	placeholder bool
}

// readOverlays returns the overlays in dirs and their bases, keyed by resolved path.
func readOverlays(repo *source.Repo, dirs []string, found *survey) (map[string]*overlay, error) {
	walker := kustomization.NewWalker(repo)
	folders, err := walker.Folders(dirs)
	if err != nil {
		return nil, err
	}
	overlays, sorted := map[string]*overlay{}, slices.Sorted(maps.Keys(folders))
	for _, dir := range sorted {
		overlays[dir] = newOverlay(dir, folders[dir], found)
	}
	remotes, _, err := walker.Remotes(dirs)
	for _, remote := range remotes {
		if o := overlays[path.Dir(remote.File)]; o != nil && remote.Copy.Path == "" {
			o.remote = true
		}
	}
	for _, dir := range sorted {
		o := overlays[dir]
		for _, name := range folders[dir].Bases {
			if base := overlays[name]; base != nil && !slices.Contains(o.uses, base) {
				o.uses, base.usedBy = append(o.uses, base), append(base.usedBy, o)
			}
		}
	}
	for _, dir := range sorted {
		// The cluster object of a remote base shows only in the patches for it.
		o := overlays[dir]
		if o.patched && !o.any(func(b *overlay) bool { return len(b.own) > 0 }) && o.needsVendor() {
			o.own = []cluster{{}}
		}
	}
	for _, o := range overlays {
		for _, base := range o.chain() {
			o.reached = append(o.reached, base.own...)
		}
	}
	return overlays, err
}

func newOverlay(dir string, folder *kustomization.Folder, found *survey) *overlay {
	o := &overlay{dir: dir, unreadable: folder.Incomplete, adds: len(folder.Resources) > 0}
	o.plain = !found.hasKustomization(dir)
	for _, doc := range yamltext.Objects(slices.Concat(folder.Resources...)) {
		if kind := object.KindOf(doc); isCluster(kind) {
			name := yamltext.At(doc, "metadata", "name")
			o.own = append(o.own, cluster{
				name: yamltext.StringAt(name), imported: providers.Imports(kind), placeholder: name != nil && !isName(yamltext.StringAt(name)),
			})
		}
	}
	for _, top := range folder.Kustomizations {
		o.read(top, found)
	}
	return o
}

func (o *overlay) read(top *yaml.Node, found *survey) {
	o.namespace = yamltext.StringAt(top, "namespace")
	for key, value := range yamltext.Fields(top) {
		switch key.Value {
		case "kind":
			o.component = value.Value == "Component"
		case "apiVersion", "metadata", "generatorOptions", "sortOptions", "buildMetadata", "resources", "bases":
		case "labels", "commonLabels", "commonAnnotations":
			o.adds = true
		case "patches", "patchesJson6902", "patchesStrategicMerge", "replacements", "transformers":
			o.transforms, o.renames = true, true
			o.patched = o.patched || found.patchesCluster(o.dir, value)
		default:
			o.transforms = true
		}
	}
	for n := range yamltext.Scalars(top) {
		name := path.Join(o.dir, n.Value)
		found.namedBy[name] = append(found.namedBy[name], o)
	}
	for _, entry := range yamltext.Items(yamltext.At(top, "helmCharts")) {
		if c := found.chartFor(o.dir, top, entry); c != nil {
			c.used, o.own = true, append(o.own, cluster{imported: !c.provisions})
		}
	}
}

func isCluster(kind object.Kind) bool { return providers.IsCluster(kind) || providers.Imports(kind) }

func isName(text string) bool { return len(validation.IsDNS1123Subdomain(text)) == 0 }

// chain returns o and all its bases.
func (o *overlay) chain() []*overlay {
	all, seen := []*overlay{o}, map[*overlay]bool{o: true}
	for i := 0; i < len(all); i++ {
		for _, base := range all[i].uses {
			if !seen[base] {
				seen[base], all = true, append(all, base)
			}
		}
	}
	return all
}

// any reports whether o or one of its bases passes a test.
func (o *overlay) any(test func(*overlay) bool) bool { return slices.ContainsFunc(o.chain(), test) }

func (o *overlay) needsVendor() bool { return o.any(func(b *overlay) bool { return b.remote }) }

func (o *overlay) reachesCluster() bool { return len(o.reached) > 0 }

// provisions reports whether o reaches a cluster that is more than imported.
func (o *overlay) provisions() bool {
	return slices.ContainsFunc(o.reached, func(c cluster) bool { return !c.imported })
}

// hasPlaceholders reports whether a name is still to be filled in.
func (o *overlay) hasPlaceholders() bool {
	return o.namespace != "" && !isName(o.namespace) ||
		slices.ContainsFunc(o.reached, func(c cluster) bool { return c.placeholder }) && !o.any(func(b *overlay) bool { return b.renames })
}

// registers reports whether o only imports clusters that whole provisions.
func (o *overlay) registers(whole *overlay) bool {
	return !slices.ContainsFunc(o.reached, func(c cluster) bool {
		return !c.imported || !slices.ContainsFunc(whole.reached, func(made cluster) bool { return !made.imported && made.name == c.name })
	})
}

// isAggregate reports whether o only gathers clusters, for one `kustomize build` or one Application, and is none itself.
func (o *overlay) isAggregate() bool { return o.gathers(map[*overlay]bool{}) }

func (o *overlay) gathers(seen map[*overlay]bool) bool {
	// The root can never be selected, so what it does to its list is no reason to hide the clusters in it.
	if seen[o] || len(o.own) > 0 || o.transforms && o.dir != "." {
		return false
	}
	seen[o] = true
	var only *overlay
	for _, base := range o.uses {
		if base.registers(o) {
			continue
		}
		if only != nil {
			return true
		}
		only = base
	}
	if only == nil {
		return false
	}
	// A list that has one cluster so far differs from an overlay on one base in that it adds nothing, and lies above it.
	bare := !o.adds && !o.transforms && (len(o.uses) == 1 || o.dir == ".")
	return only.gathers(seen) || bare && tree.Inside(only.dir, o.dir) && !namedAsBase(only.dir)
}
