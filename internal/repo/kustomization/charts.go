package kustomization

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"
	kubeyaml "sigs.k8s.io/yaml"

	"slipway.dev/slipway/internal/repo/chart"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Release is a chart that a walk has rendered.
type Release struct {
	*chart.Release
	// Base is a folder that is not in the repo, in which kustomize is to find the output. A kustomization that is
	// reached twice has two releases with one Base, which may differ in their namespace.
	Base string
	// File and Line are those of the entry that names the chart.
	File string
	Line int
}

// chartEntry is an entry of helmCharts, or the configuration of a HelmChartInflationGenerator.
type chartEntry struct {
	types.HelmGlobals
	types.HelmChart
	// node is where it is written, offset lines into the file.
	node   *yaml.Node
	offset int
}

// helmCharts walks the charts of a kustomization.
func (w *Walk) helmCharts(k *kustomization, at place) (total extent) {
	nodes := slices.Concat(yamltext.Items(fieldOf(k.top, "helmCharts")), yamltext.Items(fieldOf(k.top, "helmChartInflationGenerator")))
	for i, args := range k.HelmCharts { // FixKustomization has moved the older field here
		e := chartEntry{HelmGlobals: *cmp.Or(k.HelmGlobals, &types.HelmGlobals{}), HelmChart: args}
		e.Namespace = cmp.Or(e.Namespace, at.namespace)
		if i < len(nodes) {
			e.node, at.line = nodes[i], nodes[i].Line
		}
		first := len(w.Sources)
		total.add(w.chart(e, at))
		w.checkGeneratorOrder(k, w.Sources[first:], at)
	}
	return total
}

// chartGenerator walks the chart of a HelmChartInflationGenerator.
func (w *Walk) chartGenerator(doc *yaml.Node, at place, offset int) extent {
	e := chartEntry{node: doc, offset: offset}
	value, _ := yamltext.Value(doc)
	switch {
	case at.pluginsOf != "":
		w.fail(at, finding.New(finding.BuildFailed, "slipway cannot render a HelmChartInflationGenerator that is itself kustomized").
			WithHint("list its file under generators, or use helmCharts with additionalValuesFiles"))
	case !at.generators:
		w.fail(at, finding.New(finding.BuildFailed, "a HelmChartInflationGenerator belongs under generators"))
	case kubeyaml.Unmarshal(yamltext.ToJSON(value), &e) != nil:
		w.fail(at, finding.New(finding.BuildFailed, "a field of the HelmChartInflationGenerator has the wrong type"))
	default:
		return w.chart(e, at)
	}
	return extent{}
}

// checkGeneratorOrder refuses a generator that is to change an object of a chart beside it. kustomize runs the chart
// later, but gets its output here as a resource, which comes first.
func (w *Walk) checkGeneratorOrder(k *kustomization, output []Source, at place) {
	check := func(kind string, g types.GeneratorArgs) {
		isTarget := func(doc *yaml.Node) bool {
			return yamltext.StringAt(doc, "kind") == kind && yamltext.StringAt(doc, "metadata", "name") == g.Name &&
				cmp.Or(yamltext.StringAt(doc, "metadata", "namespace"), "default") == cmp.Or(g.Namespace, "default")
		}
		if slices.ContainsFunc(output, func(s Source) bool { return slices.ContainsFunc(yamltext.Objects(s.Docs), isTarget) }) {
			w.report(at, finding.New(finding.BuildFailed, "the chart gives %s/%s, whose generator kustomize runs before it", kind, g.Name).
				WithHint("use a patch, or move the generator to an overlay"))
		}
	}
	for _, g := range k.ConfigMapGenerator {
		check("ConfigMap", g.GeneratorArgs)
	}
	for _, g := range k.SecretGenerator {
		check("Secret", g.GeneratorArgs)
	}
}

// fieldOf returns a field by its name in any case, as kustomize takes it.
func fieldOf(n *yaml.Node, name string) *yaml.Node {
	for key, value := range yamltext.Fields(n) {
		if strings.EqualFold(key.Value, name) {
			return value
		}
	}
	return nil
}

// chart renders a chart, and adds its output to the resources of the kustomization in at.dir.
func (w *Walk) chart(e chartEntry, at place) (total extent) {
	at.folder.hasCharts = true
	if w.mode == everything && len(w.Releases) >= limit.Charts {
		w.fail(at, finding.New(finding.LimitExceeded, "the folder renders more than the limit of %d charts", limit.Charts))
		return total
	}
	c, spec, ok := w.readChart(e, at)
	if !ok || w.mode == pathsOnly {
		return total
	}
	rendered, faults := c.Render(spec)
	if faults != nil {
		w.fail(at, faults...)
		return total
	}
	base := fmt.Sprint(".slipway-chart-", len(at.owner.charts))
	at.owner.charts = append(at.owner.charts, base)
	w.Releases = append(w.Releases, Release{Release: rendered, Base: tree.Join(at.dir, base), File: at.file, Line: at.line})
	for _, m := range rendered.Manifests {
		w.Sources = append(w.Sources, Source{File: m.File, Owner: at.file, OwnerLine: at.line, Docs: m.Docs, Chart: m})
		at.folder.Resources = append(at.folder.Resources, m.Docs)
		total.size += m.Size
	}
	w.distinct += total.size
	return total
}

// readChart reads the chart and the values that an entry names.
func (w *Walk) readChart(e chartEntry, at place) (*chart.Chart, chart.Spec, bool) {
	spec := chart.Spec{HelmChart: e.HelmChart, Inline: chart.Values{File: at.file, Offset: e.offset}}
	if inline := cmp.Or(fieldOf(e.node, "valuesInline"), fieldOf(e.node, "valuesLocal")); inline != nil {
		spec.Inline.Docs = []*yaml.Node{inline}
	}
	home := path.Join(at.dir, cmp.Or(e.ChartHome, types.HelmDefaultHome))
	if e.Repo != "" && e.Version != "" {
		home = path.Join(home, e.Name+"-"+e.Version)
	}
	home = path.Join(home, e.Name)
	c := w.findChart(e, home, at)
	ok := c != nil
	read := func(name string) chart.Values {
		values, found := w.values(name, home, c, at)
		ok = ok && found
		return values
	}
	if e.ValuesFile != "" {
		spec.File = read(e.ValuesFile)
	} else if ok {
		spec.File = c.Defaults()
	}
	for _, name := range e.AdditionalValuesFiles {
		spec.Additional = append(spec.Additional, read(name))
	}
	return c, spec, ok
}

// findChart loads the chart in home, where kustomize looks before it downloads, or else the vendored copy.
func (w *Walk) findChart(e chartEntry, home string, at place) *chart.Chart {
	if e.Name == "" {
		w.fail(at, finding.New(finding.BuildFailed, "the chart has no name"))
		return nil
	}
	dir, kind, err := w.Resolve(home)
	if path.IsAbs(e.ChartHome) {
		err = tree.ErrOutside
	}
	root := vendored.RootOf(at.dir)
	switch {
	case err == nil && kind == tree.Dir:
	case e.Repo != "":
		found, ok := w.find(vendored.Reference{URL: e.Repo, Chart: e.Name, Version: e.Version, Devel: e.Devel}, at)
		if !ok {
			return nil
		}
		dir, root = found.Path, found.Root
	case err == nil:
		w.fail(at, finding.New(finding.BuildFailed, "%s is not a folder, and the chart has no repo", home))
		return nil
	default:
		w.unreadable(at, "the chart "+home, err)
		return nil
	}
	once, _ := w.walker.charts.LoadOrStore(dir, sync.OnceValues(func() (*chart.Chart, error) { return chart.Load(w.walker.repo, dir) }))
	c, err := once.(func() (*chart.Chart, error))()
	for _, input := range c.Inputs {
		w.inputs[input] = true
	}
	if w.record(err) != nil || len(c.Findings) > 0 {
		w.fail(at, c.Findings...)
		return nil
	}
	if w.escapes(dir, root, at) || slices.ContainsFunc(c.Links, func(target string) bool { return w.escapes(target, root, at) }) {
		return nil
	}
	return c
}

// values reads a values file for the chart c, which is nil if it is missing. kustomize would have it in home.
func (w *Walk) values(text, home string, c *chart.Chart, at place) (chart.Values, bool) {
	name, root := path.Join(at.dir, text), vendored.RootOf(at.dir)
	switch {
	case Reference{Text: text, Role: Text}.remote():
		found, ok := w.find(vendored.Reference{URL: text}, at)
		if !ok {
			return chart.Values{}, false
		}
		name, root = found.Path, found.Root
	case path.IsAbs(text):
		w.unreadable(at, text, tree.ErrOutside)
		return chart.Values{}, false
	case tree.Inside(name, home) && c == nil:
		return chart.Values{}, false
	case tree.Inside(name, home):
		name, root = c.Dir+strings.TrimPrefix(name, home), vendored.RootOf(c.Dir)
	}
	resolved, _, err := w.Resolve(name)
	if err == nil && w.escapes(resolved, root, at) {
		return chart.Values{}, false
	}
	var data []byte
	if err == nil {
		data, err = w.ReadFile(resolved)
	}
	if err != nil {
		w.unreadable(at, name, err)
		return chart.Values{}, false
	}
	values, faults := chart.ParseValues(resolved, data)
	if faults != nil {
		w.fail(at, faults...)
	}
	return values, faults == nil
}
