package scaffold

import (
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// survey is what a repo's files show, whether or not a kustomization names them. Its lists are sorted.
type survey struct {
	repo        *source.Repo
	dirs, files []string
	// hasEnvironments is set if a folder at the top is named like an environment.
	hasEnvironments bool
	// charts are those that have a cluster object, by folder. allCharts has the folders of the others too.
	charts    map[string]*chart
	allCharts map[string]bool
	// incompleteCharts have dependencies that are not in the repo.
	incompleteCharts []string
	// clusterFiles hold a cluster object, or a patch for one.
	clusterFiles []string
	// namedBy has the overlays whose kustomization names a path. readOverlays fills it in.
	namedBy map[string][]*overlay
	// values has the top keys of each file that holds settings, and no object.
	values map[string][]string
	// syncers are the Applications, ApplicationSets and Flux Kustomizations.
	syncers []fileObject
}

type fileObject struct {
	file string
	object.Object
}

// isForeign reports whether a path is in vendor/, or in a hidden folder, where tools keep worktrees and caches.
func isForeign(name string) bool {
	return strings.Contains("/"+name, "/.") || tree.Inside(name, vendored.Dir)
}

func takeSurvey(repo *source.Repo) (*survey, error) {
	s := &survey{
		repo: repo, charts: map[string]*chart{}, allCharts: map[string]bool{},
		namedBy: map[string][]*overlay{}, values: map[string][]string{},
	}
	err := tree.Walk(repo, ".", func(name string, kind tree.Kind) (bool, error) {
		switch {
		case isForeign(name):
			return false, nil
		case kind == tree.Dir:
			s.dirs = append(s.dirs, name)
			s.hasEnvironments = s.hasEnvironments || environmentName.MatchString(name)
		case kind == tree.File:
			s.files = append(s.files, name)
			if path.Base(name) == "Chart.yaml" {
				s.allCharts[path.Dir(name)] = true
			}
		}
		return true, nil
	})
	slices.Sort(s.dirs)
	slices.Sort(s.files)
	for i := 0; i < len(s.files) && err == nil; i++ {
		err = s.read(s.files[i])
	}
	maps.DeleteFunc(s.charts, func(_ string, c *chart) bool { return !c.provisions && !c.imports })
	return s, err
}

func (s *survey) read(name string) error {
	chartDir := s.chartAround(name)
	if chartDir != "" && strings.Contains("/"+strings.TrimPrefix(name, chartDir+"/"), "/templates/") {
		return s.readChartFile(chartDir, name, s.addTemplate)
	}
	if chartDir != "" && path.Ext(name) == ".tgz" && path.Base(path.Dir(name)) == "charts" {
		return s.readChartFile(chartDir, name, s.addArchive)
	}
	if !source.IsManifest(name) || source.IsKustomization(path.Base(name)) {
		return nil
	}
	text, _, err := s.repo.ReadYAML(name, finding.ConfigInvalid) // a file that is not YAML shows nothing
	docs := yamltext.Objects(text.Docs)
	if path.Base(name) == "Chart.yaml" {
		if len(docs) > 0 && s.lacksDependencies(path.Dir(name), docs[0]) {
			s.incompleteCharts = append(s.incompleteCharts, path.Dir(name))
		}
		return err
	}
	if len(docs) == 1 && object.KindOf(docs[0]).Name == "" {
		for key := range yamltext.Fields(docs[0]) {
			s.values[name] = append(s.values[name], key.Value)
		}
	}
	for _, doc := range docs {
		if slices.Contains([]object.Kind{application, applicationSet, fluxKustomization}, object.KindOf(doc)) {
			s.syncers = append(s.syncers, fileObject{name, object.AsApplied(doc)})
		}
	}
	if slices.ContainsFunc(docs, func(doc *yaml.Node) bool { return isCluster(object.KindOf(doc)) }) {
		s.clusterFiles = append(s.clusterFiles, name)
	}
	return err
}

// chartAround returns the folder of the outermost chart that holds a path, or "".
func (s *survey) chartAround(name string) (dir string) {
	for name != "." {
		if name = path.Dir(name); s.allCharts[name] {
			dir = name
		}
	}
	return dir
}

// patchesCluster reports whether a kustomization's list of patches or replacements names the kind of a cluster object.
func (s *survey) patchesCluster(dir string, list *yaml.Node) bool {
	for n := range yamltext.Scalars(list) {
		if isIn(s.clusterFiles, path.Join(dir, n.Value)) || slices.ContainsFunc(kindsIn(n.Value), isCluster) {
			return true
		}
	}
	return slices.ContainsFunc(yamltext.Items(list), func(item *yaml.Node) bool {
		group, name := yamltext.StringAt(item, "target", "group"), yamltext.StringAt(item, "target", "kind")
		// Many projects have a kind that is called just Cluster.
		return slices.ContainsFunc(providers.ClusterKinds(), func(kind object.Kind) bool {
			return kind.Name == name && (kind.Group == group || group == "" && (name != "Cluster" || amongClusters(dir)))
		})
	})
}

func (s *survey) hasKustomization(dir string) bool {
	files, _ := s.repo.Kustomizations(dir) // the walk reports a failure
	return len(files) > 0
}
