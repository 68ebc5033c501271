package scaffold

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// overlay is what a folder's kustomization says. Nothing is built, so a repo that does not build yet can be adopted.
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

// graph holds a repo's kustomizations by folder, with symlinks resolved.
type graph struct {
	repo     *source.Repo
	overlays map[string]*overlay
}

func readGraph(repo *source.Repo, dirs []string) (graph, error) {
	g := graph{repo: repo, overlays: map[string]*overlay{}}
	for _, dir := range dirs {
		resolved, _, err := repo.Resolve(dir)
		if err == nil {
			_, err = g.load(resolved)
		}
		if err != nil && !source.IsContentError(err) {
			return g, err
		}
	}
	for _, o := range g.overlays {
		if o.holdsCluster {
			o.markReach()
		}
	}
	return g, nil
}

func (o *overlay) markReach() {
	if !o.reachesCluster {
		o.reachesCluster = true
		for _, user := range o.usedBy {
			user.markReach()
		}
	}
}

// load reads a folder once, which also ends a cycle of bases.
func (g graph) load(dir string) (*overlay, error) {
	if o, ok := g.overlays[dir]; ok {
		return o, nil
	}
	o := &overlay{dir: dir}
	g.overlays[dir] = o
	files, err := g.repo.Kustomizations(dir)
	if err != nil {
		return nil, err
	}
	o.unreadable = len(files) != 1
	for _, file := range files {
		docs, err := g.read(o, file)
		if err == nil && len(docs) > 0 {
			err = g.readKustomization(o, docs[0])
		}
		if err != nil {
			return nil, err
		}
	}
	return o, nil
}

func (g graph) read(o *overlay, file string) ([]*yaml.Node, error) {
	text, faults, err := g.repo.ReadYAML(file, finding.BuildFailed)
	o.unreadable = o.unreadable || len(faults) > 0
	return text.Docs, err
}

func (g graph) readKustomization(o *overlay, top *yaml.Node) error {
	for key, value := range yamltext.Fields(top) {
		switch key.Value {
		case "kind":
			o.component = value.Value == "Component"
		case "apiVersion", "metadata", "generatorOptions", "sortOptions", "buildMetadata":
		case "labels", "commonLabels", "commonAnnotations":
			o.adds = true
		case "resources", "bases", "components":
			o.transforms = o.transforms || key.Value == "components"
			for _, item := range yamltext.Items(value) {
				if err := g.follow(o, yamltext.StringAt(item)); err != nil {
					return err
				}
			}
		default:
			o.transforms = true
		}
	}
	return nil
}

func (g graph) follow(o *overlay, entry string) error {
	name, kind, err := g.repo.Resolve(tree.Join(o.dir, entry))
	switch {
	case source.IsContentError(err) || path.IsAbs(entry):
		o.unreadable = true
		return nil
	case err != nil:
		return err
	case kind == tree.Dir:
		base, err := g.load(name)
		if err == nil && !slices.Contains(o.uses, base) {
			o.uses, base.usedBy = append(o.uses, base), append(base.usedBy, o)
		}
		return err
	default:
		docs, err := g.read(o, name)
		o.adds = true
		o.holdsCluster = o.holdsCluster || slices.ContainsFunc(yamltext.Objects(docs), isCluster)
		return err
	}
}

func isCluster(doc *yaml.Node) bool {
	return providers.IsCluster(object.Kind{Group: object.GroupOf(yamltext.StringAt(doc, "apiVersion")), Name: yamltext.StringAt(doc, "kind")})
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

// namedAsBase goes by convention, for where the references cannot tell.
func namedAsBase(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool {
		return slices.Contains([]string{"base", "bases", "template", "templates"}, strings.Trim(name, "_"))
	})
}
