package scaffold

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// chart is a Helm chart in the repo, as far as the text of its templates shows.
type chart struct {
	dir                 string
	provisions, imports bool
	// keys are the top keys of the values that it reads.
	keys map[string]bool
	// noNamespace are the kinds that it writes with no namespace, unless the values have that top key.
	noNamespace map[string][]string
	// used is set if a kustomization renders it.
	used bool
}

var (
	documentBreak = regexp.MustCompile(`(?m)^---`)
	typeField     = regexp.MustCompile(`(?m)^(apiVersion|kind):[ \t]*["']?([\w./-]+)`)
	ownNamespace  = regexp.MustCompile(`(?m)^metadata:.*\n(?:[ {#].*\n|\r?\n)*?  namespace:` +
		`(?: *"?\{\{-? *\.Values\.(\w+)[\w.]* *-?\}\})?`)
	valuesKey = regexp.MustCompile(`\.Values\.(\w+)`)
)

// kindsIn returns the kinds that one document may have, although it need not be YAML yet.
func kindsIn(doc string) (kinds []object.Kind) {
	fields := map[string][]string{}
	for _, match := range typeField.FindAllStringSubmatch(doc, -1) {
		fields[match[1]] = append(fields[match[1]], match[2])
	}
	for _, apiVersion := range fields["apiVersion"] {
		for _, name := range fields["kind"] {
			kinds = append(kinds, object.Kind{Group: object.GroupOf(apiVersion), Name: name})
		}
	}
	return kinds
}

func (s *survey) readChartFile(dir, name string, add func(dir string, data []byte)) error {
	data, err := s.repo.ReadFile(name)
	if err != nil && !source.IsContentError(err) {
		return err
	}
	add(dir, data)
	return nil
}

// addArchive adds the templates of a packed subchart.
func (s *survey) addArchive(dir string, data []byte) {
	files, _ := archive.LoadArchiveFiles(bytes.NewReader(data)) // check reports one that Helm cannot read
	for _, f := range files {
		if strings.Contains("/"+f.Name, "/templates/") {
			s.addTemplate(dir, f.Data)
		}
	}
}

func (s *survey) addTemplate(dir string, data []byte) {
	c := cmp.Or(s.charts[dir], &chart{dir: dir, keys: map[string]bool{}, noNamespace: map[string][]string{}})
	s.charts[dir] = c
	text := string(yamltext.Decode(data))
	for _, doc := range documentBreak.Split(text, -1) {
		for _, kind := range kindsIn(doc) {
			c.provisions, c.imports = c.provisions || providers.IsCluster(kind), c.imports || providers.Imports(kind)
			switch namespace := ownNamespace.FindStringSubmatch(doc); {
			case kind.ClusterScoped():
			case namespace == nil:
				c.noNamespace[""] = append(c.noNamespace[""], kind.Name)
			case namespace[1] != "":
				c.noNamespace[namespace[1]] = append(c.noNamespace[namespace[1]], kind.Name)
			}
		}
	}
	for _, match := range valuesKey.FindAllStringSubmatch(text, -1) {
		c.keys[match[1]] = true
	}
}

// lacksDependencies reports whether a Chart.yaml lists dependencies, and the chart has no folder for them.
func (s *survey) lacksDependencies(dir string, metadata *yaml.Node) bool {
	return len(yamltext.Items(yamltext.At(metadata, "dependencies"))) > 0 && !isIn(s.dirs, path.Join(dir, "charts"))
}

// chartFor returns the chart of clusters that an entry of a kustomization's helmCharts names, or nil.
func (s *survey) chartFor(dir string, top, entry *yaml.Node) *chart {
	name := yamltext.StringAt(entry, "name")
	if yamltext.StringAt(entry, "repo") != "" {
		return s.chartNamed(name)
	}
	return s.charts[path.Join(dir, cmp.Or(yamltext.StringAt(top, "helmGlobals", "chartHome"), "charts"), name)]
}

// chartNamed returns the chart of clusters that is most likely the source of a published one, or nil.
func (s *survey) chartNamed(name string) *chart {
	for _, dir := range slices.Sorted(maps.Keys(s.charts)) {
		if path.Base(dir) == name {
			return s.charts[dir]
		}
	}
	return nil
}

// valuesFor returns the files that seem to be a chart's values for one cluster: it reads most of their keys.
func (s *survey) valuesFor(c *chart) (files []string) {
	for _, name := range s.files {
		keys, home := s.values[name], s.chartAround(name)
		read := len(slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !c.keys[key] }))
		own := home == c.dir && !strings.HasPrefix(name, path.Join(home, "ci")+"/") &&
			!strings.HasPrefix(name, path.Join(home, "charts")+"/")
		sample := s.namedAsSample(strings.TrimSuffix(name, path.Ext(name)))
		if 2*read > len(keys) && (own || home == "") && name != path.Join(c.dir, "values.yaml") && !sample {
			files = append(files, name)
		}
	}
	return files
}
