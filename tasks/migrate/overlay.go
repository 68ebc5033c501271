package migrate

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/utils"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/yaml/yamledit"
)

// findPatches returns the patches of every kustomization and Customization. It also marks the files that generators
// embed, and migrates the other settings of the kustomizations.
func (m *migration) findPatches() (all []*patchUse) {
	for _, f := range m.each() {
		if len(f.Docs) == 0 || !source.IsKustomization(path.Base(f.name)) {
			all = append(all, customizationPatches(f)...)
			continue
		}
		for _, ref := range kustomization.References([]byte(f.text)) {
			switch ref.Role {
			case kustomization.Patch:
				all = m.addPatch(all, f, ref)
			case kustomization.Bytes:
				if embedded := m.named(f, ref.Text); embedded != nil {
					embedded.asData = true
				}
			}
		}
		m.migrateSettings(f, f.Docs[0].Root)
	}
	return all
}

func customizationPatches(f *file) (all []*patchUse) {
	for index, doc := range f.Docs {
		if doc.Root.At("apiVersion").Text() != v1alpha1.APIVersion || doc.Root.At("kind").Text() != "Customization" {
			continue
		}
		for i, item := range doc.Root.At("spec", "resourcePatches").Entries() {
			all = append(all, &patchUse{
				file: f, doc: index, at: []string{"spec", "resourcePatches", strconv.Itoa(i), "patches"},
				ops: item.Value.At("patches"), entries: []patchEntry{{f, nil, item.Value.At("target")}},
			})
		}
	}
	return all
}

// named returns the file that a kustomization names, or nil.
func (m *migration) named(by *file, name string) *file {
	name = path.Join(path.Dir(by.name), name)
	if m.files[name] == nil && !isYAML(name) && fs.ValidPath(name) {
		_, _, _ = m.read(name, covers(m.scope.Paths, name)) // what cannot be read is not edited, and fails its proof if it had to be
	}
	return m.files[name]
}

// refuseForeignPatches reports the patches that Flux or Argo CD apply on top of a folder, which no render here shows.
func (m *migration) refuseForeignPatches(f *file, n *yamledit.Node) {
	for _, holder := range []*yamledit.Node{n.At("spec"), n.At("spec", "source", "kustomize")} {
		for _, item := range holder.At("patches").Entries() {
			text, target := item.Value.At("patch").Text(), item.Value.At("target")
			if !strings.Contains(text, capi.Group+"/v1beta1") && (oldKind(target) == "" || target.At("version") == nil) {
				continue
			}
			f.report(finding.New(capi.RuleManual, "%s patches v1beta1 objects, and slipway does not render it",
				english.A(n.At("kind").Text())).At("", item.Line).
				WithHint("move the patch into the folder's kustomization, and migrate again"))
			folder := path.Clean(cmp.Or(n.At("spec", "path").Text(), n.At("spec", "source", "path").Text()))
			for name := range m.files {
				if covers([]string{folder}, name) || reads(m.before[folder], name) {
					f.needs = append(f.needs, name)
				}
			}
		}
	}
}

// addPatch adds a patch that the kustomization k refers to. A file that several entries name is one patch.
func (m *migration) addPatch(patches []*patchUse, k *file, ref kustomization.Reference) []*patchUse {
	root, at := k.Docs[0].Root, []string{ref.List, strconv.Itoa(ref.Index)}
	item := root.At(at...)
	if item == nil { // it comes from a merge key, or its list is spelled in another case
		return patches
	}
	entry := patchEntry{k, at, item.At("target")}
	p := &patchUse{entries: []patchEntry{entry}}
	if ref.Inline {
		if item.IsMap() {
			at = append(slices.Clone(at), "patch")
		}
		p.file, p.inline, p.at = k, root.Entry(at...), at
		if p.inline != nil {
			p.text, _ = yamledit.Parse([]byte(ref.Text)) // kustomize reports invalid YAML
		}
	} else if f := m.named(k, ref.Text); f != nil {
		if f.patch != nil {
			f.patch.entries = append(f.patch.entries, entry)
			return patches
		}
		p.file, p.text = f, f.File
		f.asPatch, f.patch = true, p
	}
	if p.text == nil {
		return patches
	}
	if docs := p.text.Docs; len(docs) == 1 && docs[0].Root.IsList() {
		p.ops = docs[0].Root
	}
	return append(patches, p)
}

// migrateSettings moves the selectors and field paths of replacements, variables and transformer configuration.
func (m *migration) migrateSettings(k *file, root *yamledit.Node) {
	if !m.usesOld(k) {
		return
	}
	each := func(list string, migrate func(*yamledit.Node)) {
		for _, item := range root.At(list).Entries() {
			f := m.named(k, cmp.Or(item.Value.At("path").Text(), item.Value.Text()))
			if f == nil && k.editable {
				migrate(item.Value)
			} else if f != nil && f.editable && !f.asPatch && len(f.Docs) > 0 {
				f.asPatch = true
				migrate(f.Docs[0].Root)
			}
		}
	}
	each("replacements", migrateReplacements)
	each("configurations", migrateFieldSpecs)
	each("vars", func(n *yamledit.Node) {
		migrateFieldPath(n.Entry("fieldref", "fieldpath"), oldKind(n.At("objref")))
		migrateSelector(n.At("objref"))
	})
	if k.editable {
		migrateFieldSpecs(root.At("labels"))
	}
}

// usesOld reports whether a file is an input of a render with v1beta1 objects. If not, its paths are already v1beta2.
func (m *migration) usesOld(f *file) bool {
	for _, built := range m.before {
		if reads(built, f.name) && slices.ContainsFunc(built.Objects, capi.Old) {
			return true
		}
	}
	return false
}

// oldKind returns the kind that a selector names, if it may be an old one of Cluster API's own.
func oldKind(selector *yamledit.Node) string {
	group, version, versioned := strings.Cut(selector.At("apiVersion").Text(), "/")
	if !versioned {
		group, version = selector.At("group").Text(), selector.At("version").Text()
	}
	for _, s := range capi.Sources() {
		if s.Name == selector.At("kind").Text() && cmp.Or(group, s.Group) == s.Group && cmp.Or(version, s.Version) == s.Version {
			return s.Name
		}
	}
	return ""
}

func migrateSelector(selector *yamledit.Node) {
	if oldKind(selector) == "" && (selector.At("kind") != nil || selector.At("group").Text() != capi.Group) {
		return
	}
	if version := selector.Entry("version"); version != nil {
		version.SetText(capi.Version)
	}
	if version := selector.Entry("apiVersion"); version != nil {
		version.SetText(object.GroupOf(version.Value.Text()) + "/" + capi.Version)
	}
}

func migrateReplacements(n *yamledit.Node) {
	if n.IsList() {
		for _, item := range n.Entries() {
			migrateReplacements(item.Value)
		}
		return
	}
	migrateFieldPath(n.Entry("source", "fieldPath"), oldKind(n.At("source")))
	migrateSelector(n.At("source"))
	for _, target := range n.At("targets").Entries() {
		paths := target.Value.At("fieldPaths")
		for _, item := range paths.Entries() {
			if !migrateFieldPath(item, oldKind(target.Value.At("select"))) {
				paths.Remove(item)
			}
		}
		if paths != nil && len(paths.Entries()) == 0 { // with none, kustomize would set the name
			n.At("targets").Remove(target)
		}
		migrateSelector(target.Value.At("select"))
		for _, reject := range target.Value.At("reject").Entries() {
			migrateSelector(reject.Value)
		}
	}
}

// migrateFieldPath moves a path with dots, and reports whether its field is still there.
func migrateFieldPath(field *yamledit.Entry, kind string) bool {
	if field == nil || kind == "" {
		return true
	}
	old := utils.SmarterPathSplitter(field.Value.Text(), ".")
	to, stays := mapPath(kind, old, true)
	if stays && !slices.Equal(old, to) {
		for i, step := range to {
			if strings.Contains(step, ".") && !strings.HasPrefix(step, "[") {
				to[i] = "[" + step + "]"
			}
		}
		field.SetText(strings.Join(to, "."))
	}
	return stays
}

// migrateFieldSpecs moves every path with slashes that stands beside a kind, as in a nameReference.
func migrateFieldSpecs(n *yamledit.Node) {
	for _, e := range n.Entries() {
		kind, field := oldKind(e.Value), e.Value.Entry("path")
		migrateFieldSpecs(e.Value)
		if kind != "" && field != nil {
			old := strings.Split(strings.ReplaceAll(field.Value.Text(), "[]", ""), "/")
			if to, stays := mapPath(kind, old, false); !stays {
				n.Remove(e)
			} else if !slices.Equal(old, to) {
				field.SetText(strings.Join(to, "/"))
			}
		}
		migrateSelector(e.Value)
	}
}
