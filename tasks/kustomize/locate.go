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
	var built *locator
	var objects *object.Index
	for _, found := range f.AllFindings() {
		if found.File != "" {
			continue
		}
		if built == nil {
			built, objects = newLocator(b.newBuild(f)), f.Objects.Index()
		}
		o := objects.Find(found.Object)
		file, line := built.locate(f, o, *found)
		found.File = file
		if found.Rule == finding.NamespaceMissing && found.Severity == finding.Error && built.ignoresNamespace(o) {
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
func (b *locator) ignoresNamespace(o object.Object) bool {
	from, _ := b.origin(o)
	return from.Chart != nil
}

// locator has a folder's sources in the forms that every trace needs.
type locator struct {
	*folderBuild
	// written are the documents of the resource files, by kind.
	written map[object.Kind][]document
	// backwards is what kustomize did, last first.
	backwards []action
}

// document is an object as it is written.
type document struct {
	source *kustomization.Source
	node   *yaml.Node
	name   string
}

// action is the use of a source or, if transforms is set, the run of a kustomization's own transformers.
type action struct {
	source     *kustomization.Source
	transforms bool
}

func newLocator(b *folderBuild) *locator {
	l := &locator{folderBuild: b, written: map[object.Kind][]document{}}
	waiting, seen := map[string]int{}, map[*yaml.Node]bool{}
	for i, p := range b.Sources {
		if _, known := waiting[p.File]; !known && isKustomization(p) {
			waiting[p.File] = i
		}
		for _, doc := range yamltext.Objects(p.Docs) {
			if kind := object.KindOf(doc); p.Role == kustomization.Resource && !seen[doc] {
				seen[doc] = true
				l.written[kind] = append(l.written[kind], document{&b.Sources[i], doc, yamltext.StringAt(doc, "metadata", "name")})
			}
		}
	}
	for i, p := range slices.Backward(b.Sources) {
		// A kustomization is listed ahead of its entries, and its transformers run after them.
		for _, file := range []string{p.Owner, p.File} {
			if k, waits := waiting[file]; waits {
				delete(waiting, file)
				l.backwards = append(l.backwards, action{&b.Sources[k], true})
			}
		}
		l.backwards = append(l.backwards, action{&b.Sources[i], false})
	}
	return l
}

// locate returns the place of a finding on o, which is nil if the folder has no such object.
func (b *locator) locate(f *fleet.Folder, o object.Object, found finding.Finding) (string, int) {
	if edit, edited := lastEdit(f, found.Object, found.Field); edited {
		return edit.File, edit.Line
	}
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

// origin finds the source document of a rendered object: of those of its kind and the nearest name, the one that is most like it.
func (b *locator) origin(o object.Object) (from kustomization.Source, best *yaml.Node) {
	name, most := o.Name(), -1
	try := func(fits func(written string) bool) bool {
		for _, doc := range b.written[o.Kind()] {
			if !fits(doc.name) {
				continue
			}
			if score := similarity(doc.node, map[string]any(o)); score > most {
				from, best, most = *doc.source, doc.node, score
			}
		}
		return best != nil
	}
	if try(func(written string) bool { return written == name }) || try(func(written string) bool { return strings.Contains(name, written) }) {
		return from, best
	}
	if file, _ := b.generatorNamed(o); file == "" {
		try(func(string) bool { return true })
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
	key, generated := generatorKeys()[o.Kind()]
	if !generated {
		return "", 0
	}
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
