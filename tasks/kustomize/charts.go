package kustomize

import (
	"io/fs"
	"path"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/run/finding"
)

// setInChart returns the value or the template that set a field of doc, which is an object of origin. It reports
// false if origin is not the output of a chart. With no field, it returns where the object starts.
func setInChart(origin kustomization.Source, doc *yaml.Node, field []string) (file string, line int, ok bool) {
	if origin.Chart == nil {
		return "", 0, false
	}
	file, line = origin.Chart.SetBy(doc, field)
	return file, line, true
}

const chartObjects = "chart.yaml"

// chartKustomization marks the objects as kustomize's own generator does, so that its namespace field passes them over.
const chartKustomization = `resources: [` + chartObjects + `]
transformers:
- |
  apiVersion: builtin
  kind: AnnotationsTransformer
  metadata: {name: chart}
  annotations: {` + konfig.HelmGeneratedAnnotation + `: "true"}
  fieldSpecs: [{path: metadata/annotations, create: true}]
`

// chartBases holds, for the Base of each release, the outputs that kustomize has yet to read. It reads them in the
// order of the walk.
type chartBases map[string][][]byte

// newChartBases returns the output of the releases in the n-th run. Only unstable ones differ between runs.
func newChartBases(releases []kustomization.Release, n int) chartBases {
	bases := chartBases{}
	for _, r := range releases {
		output := r.Output()
		if n > 0 && n <= len(r.Others) {
			output = r.Others[n-1]
		}
		bases[r.Base] = append(bases[r.Base], output)
	}
	return bases
}

func (c chartBases) has(dir string) bool {
	_, ok := c[dir]
	return ok
}

func (c chartBases) read(name string) ([]byte, error) {
	switch dir := path.Dir(name); {
	case len(c[dir]) == 0:
	case path.Base(name) == konfig.DefaultKustomizationFileName():
		return []byte(chartKustomization), nil
	case path.Base(name) == chartObjects:
		output := c[dir][0]
		c[dir] = c[dir][1:]
		return output, nil
	}
	return nil, fs.ErrNotExist
}

// unstable returns the findings on what charts give differently in each run, unless patches remove or replace all of it.
func (b *folderBuild) unstable(objects object.Set) []finding.Finding {
	var all []finding.Finding
	runs := 0
	for _, r := range b.Releases {
		runs = max(runs, len(r.Others))
		for _, f := range r.Unstable {
			all = append(all, placed(f, r))
		}
	}
	for n := 1; n <= runs; n++ {
		others, err := b.kustomizeWith(newChartBases(b.Releases, n), nil)
		if err == nil && reflect.DeepEqual(objects, others) {
			continue
		}
		if left := slices.DeleteFunc(slices.Clone(all), func(f finding.Finding) bool { return patchedAway(f, objects, others) }); len(left) > 0 {
			return left
		}
		return all
	}
	return nil
}

// patchedAway reports whether a field is the same in two builds, in all objects of its kind.
func patchedAway(f finding.Finding, objects, others object.Set) bool {
	field := object.Steps(f.Field)
	return f.Field != "" && len(objects) == len(others) && !slices.ContainsFunc(objects, func(o object.Object) bool {
		return o.Kind() == f.Object.Kind && !reflect.DeepEqual(object.At(map[string]any(o), field...),
			object.At(map[string]any(others.Find(o.ID())), field...))
	})
}

// placed puts a finding that has no file at the entry of its release.
func placed(f finding.Finding, r kustomization.Release) finding.Finding {
	if f.File == "" {
		return f.At(r.File, r.Line)
	}
	return f
}
