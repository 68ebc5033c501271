package kustomize

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Locate points the folder's findings on rendered objects at the source: at the file and line that set the field
// where that can be known, and else at the object's own file. It costs nothing for a folder without such findings.
//
// kustomize's own origin annotations would slow every build, and know files but neither lines nor patches.
func (b *Builder) Locate(f *fleet.Folder) error {
	var built *folderBuild
	for _, found := range f.AllFindings() {
		if found.File != "" {
			continue
		}
		if built == nil {
			built = b.newBuild(f)
		}
		file, line := built.locate(f, *found)
		found.File = file
		if found.Rule == finding.NamespaceMissing && found.Severity == finding.Error && built.ignoresNamespace(f.Objects.Find(found.Object)) {
			found.Hint = "set metadata.namespace in the template or by a patch: a kustomization's namespace passes charts over"
		}
		if line > 0 || !built.Embedded[file] { // a rule may know the line in a file that is embedded
			found.Line = line
		}
	}
	if built == nil {
		return nil
	}
	return built.Err
}

// ignoresNamespace reports whether kustomize's namespace field leaves an object, which may be nil, as it is.
func (b *folderBuild) ignoresNamespace(o object.Object) bool {
	from, _ := b.origin(o)
	return from.Chart != nil
}

func (b *folderBuild) locate(f *fleet.Folder, found finding.Finding) (string, int) {
	if edit, edited := lastEdit(f, found.Object, found.Field); edited {
		return edit.File, edit.Line
	}
	o := f.Objects.Find(found.Object)
	if o == nil {
		return b.RootFile, 0
	}
	t := b.newTracer(o)
	t.field = object.Steps(found.Field)
	return t.trace()
}

// lastEdit returns the last operation of a Customization that set a field, or one above it.
func lastEdit(f *fleet.Folder, id object.ID, field string) (finding.Edit, bool) {
	for _, edit := range slices.Backward(f.Edits) {
		if edit.Object == id && field != "" && strings.HasPrefix(field+"/", edit.Field+"/") {
			return edit, true
		}
	}
	return finding.Edit{}, false
}

// origin finds the source document of a rendered object: of those of its kind, the one that is most like it.
func (b *folderBuild) origin(o object.Object) (from kustomization.Source, best *yaml.Node) {
	most := 0
	for _, p := range b.Sources {
		for _, doc := range yamltext.Objects(p.Docs) {
			if p.Role != kustomization.Resource || kindOf(doc) != o.Kind() {
				continue
			}
			score := 1 + similarity(doc, map[string]any(o))
			if name := yamltext.StringAt(doc, "metadata", "name"); name == o.Name() {
				score += 2000
			} else if strings.Contains(o.Name(), name) {
				score += 1000
			} else if file, _ := b.generatorNamed(o); file != "" {
				continue
			}
			if score > most {
				from, best, most = p, doc, score
			}
		}
	}
	return from, best
}

// similarity counts the scalars that a source node and a rendered value have in common.
func similarity(n *yaml.Node, value any) int {
	same := 0
	switch v := value.(type) {
	case map[string]any:
		for key, child := range yamltext.Fields(n) {
			same += similarity(child, v[key.Value])
		}
	case []any:
		for i, item := range yamltext.Items(n) {
			if i < len(v) {
				same += similarity(item, v[i])
			}
		}
	default:
		if written, _ := yamltext.Value(n); yamltext.Deref(n).Kind == yaml.ScalarNode && value != nil && written == value {
			same = 1
		}
	}
	return same
}

func (b *folderBuild) generatorOf(o object.Object) (string, int) {
	if file, line := b.generatorNamed(o); file != "" {
		return file, line
	}
	return b.RootFile, 0
}

// generatorNamed finds the last generator that may have made a Secret or ConfigMap, given prefixes and hashes.
func (b *folderBuild) generatorNamed(o object.Object) (file string, line int) {
	key := generatorKeys()[o.Kind()]
	longest := 1
	for _, p := range b.Sources {
		for _, doc := range p.Docs {
			for _, generator := range yamltext.Items(yamltext.At(doc, key)) {
				if name := yamltext.StringAt(generator, "name"); len(name) > longest && strings.Contains(o.Name(), name) {
					file, line, longest = p.File, generator.Line, len(name)
				}
			}
		}
	}
	return file, line
}
