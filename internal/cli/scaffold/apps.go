package scaffold

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

var (
	application       = object.Kind{Group: "argoproj.io", Name: "Application"}
	applicationSet    = object.Kind{Group: "argoproj.io", Name: "ApplicationSet"}
	fluxKustomization = object.Kind{Group: "kustomize.toolkit.fluxcd.io", Name: "Kustomization"}
)

// unknown stands for a parameter that only the hub can fill in.
const unknown = "\x00"

// app is one source of an Application, also of one that an ApplicationSet generates, or a Flux Kustomization.
// Its repoURL is not compared with anything, since a fork or a mirror has another.
type app struct {
	file, name, namespace string
	source                object.Object
	// recurses is set if it takes in the folders below one that has no kustomization.
	recurses bool
	// off says why it is not synced.
	off string
}

// dir returns the folder that the app syncs, or "" for a source such as a chart repository.
func (a app) dir() string {
	if a.source["path"] == nil {
		return ""
	}
	return path.Join(".", a.source.String("path"))
}

func (s *survey) appsOf(o fileObject) (apps []app) {
	switch o.Kind() {
	case fluxKustomization:
		a := app{file: o.file, source: object.Object{"path": o.String("spec", "path")}, recurses: true}
		if o.Get("spec", "suspend") == true {
			a.off = "the Flux Kustomization in " + o.file + " is suspended"
		}
		return []app{a}
	case application:
		return sourcesOf(o.file, o.Object)
	}
	for _, generator := range o.Maps("spec", "generators") {
		for _, p := range s.generate(generator) {
			template, _ := p.fill(map[string]any(o.Map("spec", "template"))).(map[string]any)
			for _, a := range sourcesOf(o.file, template) {
				if p.excluded {
					a.off = "the ApplicationSet in " + o.file + " excludes it"
				}
				apps = append(apps, a)
			}
		}
	}
	return apps
}

func sourcesOf(file string, o object.Object) (apps []app) {
	sources := o.Maps("spec", "sources")
	if len(sources) == 0 {
		sources = append(sources, o.Map("spec", "source"))
	}
	for _, from := range sources {
		apps = append(apps, app{
			file: file, name: o.Name(), namespace: o.String("spec", "destination", "namespace"),
			source: from, recurses: from.Get("directory", "recurse") == true,
		})
	}
	return apps
}

// parameters are what a generator gives its template for one Application, with dots between the steps of a key.
type parameters struct {
	values   labels.Set
	excluded bool
	// partial is set if the hub adds more.
	partial bool
}

// generate runs a generator as far as the repo alone allows. It keeps what the generator excludes.
func (s *survey) generate(generator object.Object) (all []parameters) {
	switch matrix, merge := generator.Maps("matrix", "generators"), generator.Maps("merge", "generators"); {
	case generator.Get("list", "elements") != nil && generator.Get("list", "elementsYaml") == nil:
		for _, element := range generator.List("list", "elements") {
			all = append(all, parameters{values: flatten(labels.Set{}, "", element)})
		}
	case generator["git"] != nil:
		all = s.generateFromGit(generator.Map("git"))
	case len(matrix) == 2:
		for _, a := range s.generate(matrix[0]) {
			second, _ := a.fill(map[string]any(matrix[1])).(map[string]any)
			for _, b := range s.generate(second) {
				all = append(all, parameters{labels.Merge(b.values, a.values), a.excluded || b.excluded, a.partial || b.partial})
			}
		}
	case len(merge) > 0:
		for _, p := range s.generate(merge[0]) {
			p.partial = true
			all = append(all, p)
		}
	default:
		all = []parameters{{partial: true}}
	}
	var spec metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(generator.Map("selector"), &spec) != nil {
		return all
	}
	selector, err := metav1.LabelSelectorAsSelector(&spec)
	for i, p := range all {
		all[i].excluded = p.excluded || err == nil && !p.partial && !selector.Matches(p.values)
	}
	return all
}

func (s *survey) generateFromGit(git object.Object) (all []parameters) {
	for field, names := range map[string][]string{"directories": s.dirs, "files": s.files} {
		var include, exclude []string
		for _, entry := range git.Maps(field) {
			glob := strings.ReplaceAll(entry.String("path"), unknown, "*")
			if entry["exclude"] == true {
				exclude = append(exclude, glob)
			} else {
				include = append(include, glob)
			}
		}
		for _, name := range names {
			if source.Matches(include, name) {
				for _, p := range s.parametersFor(name, field == "files") {
					p.excluded = source.Matches(exclude, name)
					maps.Copy(p.values, flatten(labels.Set{}, "values", p.fill(git["values"])))
					all = append(all, p)
				}
			}
		}
	}
	return all
}

// parametersFor returns the Git generator's parameters for a folder or a file, by the names of both kinds of template.
func (s *survey) parametersFor(name string, isFile bool) (all []parameters) {
	dir, file, contents := name, "", []any{nil}
	if isFile {
		dir, file = path.Dir(name), name
		if text, _, _ := s.repo.ReadYAML(name, finding.ConfigInvalid); len(text.Docs) > 0 { // takeSurvey has read it
			contents[0] = yamltext.AppliedValue(text.Docs[0])
		}
		if list, isList := contents[0].([]any); isList {
			contents = list
		}
	}
	for _, content := range contents {
		values := flatten(labels.Set{}, "", content)
		maps.Copy(values, labels.Set{
			"path": dir, "path.path": dir, "path.basename": path.Base(dir), "path.basenameNormalized": normalized(path.Base(dir)),
			"path.filename": path.Base(file), "path.filenameNormalized": normalized(path.Base(file)),
		})
		for i, segment := range strings.Split(dir, "/") {
			values["path["+strconv.Itoa(i)+"]"] = segment
		}
		all = append(all, parameters{values: values})
	}
	return all
}

var notInName = regexp.MustCompile(`[^a-z0-9.-]`)

func normalized(name string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(name), "-"), "-.")
}

func flatten(into labels.Set, key string, value any) labels.Set {
	if fields, isMap := value.(map[string]any); isMap {
		for name, field := range fields {
			flatten(into, strings.TrimPrefix(key+"."+name, "."), field)
		}
	} else if value != nil {
		into[key] = fmt.Sprint(value)
	}
	return into
}

var (
	action  = regexp.MustCompile(`\{\{.*?\}\}`)
	segment = regexp.MustCompile(`^index path\.segments (\d+)$`)
)

// fill returns a copy of a value with the parameters in place of the actions that only name one.
func (p parameters) fill(value any) any {
	switch v := value.(type) {
	case string:
		return action.ReplaceAllStringFunc(v, func(text string) string {
			key := strings.TrimSpace(strings.ReplaceAll(" "+strings.Trim(text, "{}- "), " .", " "))
			if filled, ok := p.values[segment.ReplaceAllString(key, "path[$1]")]; ok {
				return filled
			}
			return unknown
		})
	case []any:
		v = slices.Clone(v)
		for i := range v {
			v[i] = p.fill(v[i])
		}
		return v
	case map[string]any:
		v = maps.Clone(v)
		for key := range v {
			v[key] = p.fill(v[key])
		}
		return v
	}
	return value
}
