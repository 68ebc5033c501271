package chart

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"sigs.k8s.io/kustomize/api/types"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// What Helm assumes. Its library takes these from the program that it is linked into, and a render may not.
const (
	helmVersion        = "v4.2.4"
	defaultKubeVersion = "v1.36.0"
)

// Spec is an entry of helmCharts, with the values that it names.
type Spec struct {
	types.HelmChart
	File, Inline Values
	Additional   []Values
}

// Release is a chart rendered with one Spec.
type Release struct {
	Manifests []*Manifest
	// Warnings say what was not checked.
	Warnings []finding.Finding
	// Unstable has a finding for each field that would change from run to run. Others then holds the output of other runs.
	Unstable []finding.Finding
	Others   [][]byte

	chart *Chart
	spec  Spec
	// enabled is the chart with only the subcharts that the values switch on, under their aliases.
	enabled *helm.Chart
	// files are the templates and CRDs, by Helm's names for them.
	files map[string]*common.File
	// given are the user's values, and values those and the chart's, merged.
	given, values map[string]any
	capabilities  *common.Capabilities
	probes        sync.Map // a template and the pointer of a value, to the []*Manifest that come out when that is changed
}

// Manifest is a document that a template gave, or a file of CRDs.
type Manifest struct {
	// File is the template, or the archive that holds it.
	File string
	// Text is the parsed output. Its lines are not those of File.
	yamltext.Text

	release *Release
	name    string
	// ordinal counts the manifests of the same template before this one.
	ordinal int
	text    string
}

// Render renders the chart, which must have no findings. A finding with no file is about the Spec itself.
func (c *Chart) Render(spec Spec) (*Release, []finding.Finding) {
	r := &Release{chart: c, spec: spec, enabled: clone(c.loaded), files: map[string]*common.File{}}
	for _, step := range []func() []finding.Finding{r.checkSpec, r.setValues, r.checkSchemas, r.checkRecursion, r.render} {
		if faults := step(); len(faults) > 0 {
			return nil, faults
		}
	}
	return r, nil
}

// Output returns what `helm template` prints, without its comments.
func (r *Release) Output() []byte { return output(r.Manifests) }

func output(manifests []*Manifest) []byte {
	out := []byte("---\n")
	for _, m := range manifests {
		out = append(append(out, m.text...), "---\n"...)
	}
	return out
}

func failed(format string, args ...any) []finding.Finding {
	return []finding.Finding{finding.New(finding.BuildFailed, format, args...)}
}

func (r *Release) checkSpec() []finding.Finding {
	version, err := common.ParseKubeVersion(cmp.Or(r.spec.KubeVersion, defaultKubeVersion))
	switch needed := r.enabled.Metadata.KubeVersion; {
	case !slices.Contains([]string{"", "merge", "override", "replace"}, r.spec.ValuesMerge):
		return failed("valuesMerge must be merge, override or replace")
	case r.spec.ReleaseName != "" && r.spec.NameTemplate != "":
		return failed("a chart takes a releaseName or a nameTemplate, and not both")
	case err != nil:
		return failed("kubeVersion %q is not a version", r.spec.KubeVersion)
	case needed != "" && !chartutil.IsCompatibleRange(needed, version.String()):
		return []finding.Finding{finding.New(finding.BuildFailed,
			"the chart needs Kubernetes %s, and is rendered for %s", needed, version.Version).
			WithHint("set kubeVersion")}
	}
	r.capabilities = &common.Capabilities{KubeVersion: *version, APIVersions: slices.Sorted(slices.Values(common.DefaultVersionSet))}
	r.capabilities.HelmVersion.Version = helmVersion
	for _, versions := range r.spec.ApiVersions {
		r.capabilities.APIVersions = append(r.capabilities.APIVersions, strings.Split(versions, ",")...) // as Helm's flag does
	}
	return nil
}

func (r *Release) setValues() []finding.Finding {
	given, faults := r.spec.merged()
	if faults != nil {
		return faults
	}
	r.given = given
	var all common.Values
	err := chartutil.ProcessDependencies(r.enabled, given)
	if err == nil {
		all, err = util.CoalesceValues(r.enabled, given)
	}
	if err != nil { // the rest of it is the value
		cause, _, _ := strings.Cut(err.Error(), ":")
		return []finding.Finding{finding.New(finding.BuildFailed, "Helm cannot merge the values: %s", cause).
			WithHint("the values of a subchart must be a map")}
	}
	r.values = all
	visit(r.enabled, nil, func(ch *helm.Chart, _ []string) {
		for _, f := range slices.Concat(ch.Templates, ch.Files) {
			r.files[path.Join(ch.ChartFullPath(), f.Name)] = f
		}
	})
	return nil
}

func (r *Release) render() []finding.Finding {
	w := newWorld(0)
	var faults []finding.Finding
	if r.Manifests, faults = r.run(w, r.freshValues()); faults == nil && len(w.called) > 0 {
		return r.compareWorlds(slices.Sorted(maps.Keys(w.called)))
	}
	return faults
}

// freshValues merges the values anew. Subcharts share some maps with their parent, which a copy would not.
func (r *Release) freshValues() map[string]any {
	values, _ := util.CoalesceValues(r.enabled, r.given) // setValues has had the error
	return values
}

// run renders the templates once. They may change the values.
func (r *Release) run(w *world, values map[string]any) ([]*Manifest, []finding.Finding) {
	return r.runPart(r.enabled, w, values)
}

// runPart is like run, for a copy of the chart that may have fewer files.
func (r *Release) runPart(ch *helm.Chart, w *world, values map[string]any) ([]*Manifest, []finding.Finding) {
	name, err := r.name(w)
	if err != nil {
		return nil, failed("the release has no valid name: %v", err)
	}
	texts, err := engine.Engine{CustomTemplateFuncs: w.funcs()}.Render(ch, common.Values{
		"Values":       common.Values(values),
		"Capabilities": r.capabilities,
		"Release": map[string]any{
			"Name": name, "Namespace": cmp.Or(r.spec.Namespace, "default"), "Service": "Helm",
			"Revision": 1, "IsInstall": true, "IsUpgrade": false,
		},
	})
	if err != nil {
		return nil, []finding.Finding{r.explain(err, w)}
	}
	maps.DeleteFunc(texts, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	return r.manifests(texts, ch.CRDObjects())
}

func (r *Release) name(w *world) (string, error) {
	name := cmp.Or(r.spec.ReleaseName, "release-name")
	if r.spec.NameTemplate != "" {
		funcs := sprig.TxtFuncMap()
		for _, impure := range []string{"env", "expandenv", "getHostByName"} {
			delete(funcs, impure)
		}
		var out strings.Builder
		t, err := template.New("nameTemplate").Funcs(funcs).Funcs(w.funcs()).Parse(r.spec.NameTemplate)
		if err == nil {
			err = t.Execute(&out, nil)
		}
		if name = out.String(); err != nil {
			return "", err
		}
	}
	return name, chartutil.ValidateReleaseName(name)
}

// manifests splits, selects and orders the output of the templates as `helm template` does.
func (r *Release) manifests(texts map[string]string, crds []helm.CRD) ([]*Manifest, []finding.Finding) {
	hooks, plain, err := releaseutil.SortManifests(texts, nil, releaseutil.InstallOrder)
	if err != nil {
		return nil, []finding.Finding{r.malformed(texts)}
	}
	var all []*Manifest
	count := map[string]int{}
	add := func(name, text string) {
		file, _ := r.position(name, 0)
		all = append(all, &Manifest{File: file, release: r, name: name, ordinal: count[name], text: text + "\n"})
		count[name]++
	}
	if r.spec.IncludeCRDs {
		for _, crd := range crds {
			add(crd.Filename, string(crd.File.Data))
		}
	}
	for _, m := range plain {
		add(m.Name, m.Content)
	}
	if len(all) > 0 { // this shows in a block of text that keeps its last newlines
		all[len(all)-1].text = strings.TrimSpace(all[len(all)-1].text) + "\n"
	}
	for _, hook := range hooks {
		if !r.spec.SkipHooks && (!r.spec.SkipTests || !slices.Contains(hook.Events, release.HookTest)) {
			add(hook.Path, hook.Manifest)
		}
	}
	left := int64(limit.OtherOutput)
	for _, m := range all {
		var fault *yamltext.Error
		if m.Text, fault = yamltext.Parse(yamltext.Normalize([]byte(m.text)), left); fault != nil {
			return nil, []finding.Finding{notYAML(m.File, fault)}
		}
		left -= m.Size
	}
	return all, nil
}

// position returns the place in the repo of a line of a template.
func (r *Release) position(name string, line int) (string, int) {
	if f := r.files[name]; f != nil {
		return r.chart.position(f, line)
	}
	return path.Join(r.chart.Dir, metadataFile), 0
}

// counterpart returns the object that stands in others where the manifest has its i-th, or nil.
func (m *Manifest) counterpart(i int, others []*Manifest) *yaml.Node {
	for _, other := range others {
		if other.name == m.name && other.ordinal == m.ordinal {
			if docs := yamltext.Objects(other.Docs); i < len(docs) {
				return docs[i]
			}
		}
	}
	return nil
}
