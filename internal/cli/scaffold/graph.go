package scaffold

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// overlay summarizes a folder's kustomization. Nothing is built, so a repo that does not build yet can be adopted.
type overlay struct {
	dir       string
	component bool
	uses      []*overlay
	usedBy    []*overlay

	holdsCluster   bool // one of its own files has a cluster object
	reachesCluster bool // so has one of its own or its bases' files
	unreadable     bool // it names something that is broken, missing or remote, which may be a cluster object
	transforms     bool // it does more to what it lists than label it
	adds           bool // it has files, labels or annotations of its own
}

// readOverlays returns the overlays in dirs and their bases, keyed by resolved path.
func readOverlays(repo *source.Repo, dirs []string) (map[string]*overlay, error) {
	folders, err := kustomization.NewWalker(repo).Folders(dirs)
	overlays := map[string]*overlay{}
	for dir, folder := range folders {
		overlays[dir] = newOverlay(dir, folder)
	}
	for dir, o := range overlays {
		for _, name := range folders[dir].Bases {
			if base := overlays[name]; base != nil && !slices.Contains(o.uses, base) {
				o.uses, base.usedBy = append(o.uses, base), append(base.usedBy, o)
			}
		}
	}
	for _, o := range overlays {
		if o.holdsCluster {
			o.markReach()
		}
	}
	return overlays, err
}

func newOverlay(dir string, folder *kustomization.Folder) *overlay {
	o := &overlay{dir: dir, unreadable: folder.Incomplete, adds: len(folder.Resources) > 0}
	o.holdsCluster = slices.ContainsFunc(yamltext.Objects(slices.Concat(folder.Resources...)), isCluster)
	for _, top := range folder.Kustomizations {
		for key, value := range yamltext.Fields(top) {
			switch key.Value {
			case "kind":
				o.component = value.Value == "Component"
			case "apiVersion", "metadata", "generatorOptions", "sortOptions", "buildMetadata", "resources", "bases":
			case "labels", "commonLabels", "commonAnnotations":
				o.adds = true
			default:
				o.transforms = true
			}
		}
	}
	return o
}

func (o *overlay) markReach() {
	if !o.reachesCluster {
		o.reachesCluster = true
		for _, user := range o.usedBy {
			user.markReach()
		}
	}
}

func isCluster(doc *yaml.Node) bool {
	group := object.GroupOf(yamltext.StringAt(doc, "apiVersion"))
	return providers.IsCluster(object.Kind{Group: group, Name: yamltext.StringAt(doc, "kind")})
}

// isAggregate reports whether o only gathers clusters, for one `kustomize build` or one Application, and is none itself.
func (o *overlay) isAggregate() bool { return o.gathers(map[*overlay]bool{}) }

func (o *overlay) gathers(seen map[*overlay]bool) bool {
	// The root can never be selected, so what it does to its list is no reason to hide the clusters in it.
	if seen[o] || o.holdsCluster || o.transforms && o.dir != "." {
		return false
	}
	seen[o] = true
	var only *overlay
	for _, base := range o.uses {
		if !base.reachesCluster {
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

// namedAsBase reports whether a path has a conventional name for a base.
func namedAsBase(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool {
		return slices.Contains([]string{"base", "bases", "template", "templates"}, strings.Trim(name, "_"))
	})
}
