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
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/yaml/yamledit"
)

// findPatches returns the patches of every kustomization and Customization, and migrates the rest of what those say.
func (m *migration) findPatches() (all []*patchUse) {
	byFile := map[*file]*patchUse{}
	for _, f := range m.each() {
		for _, doc := range f.Docs {
			root := doc.Root
			if source.IsKustomization(path.Base(f.name)) {
				all = append(all, m.patchesOf(f, root, byFile)...)
				m.migrateSettings(f, root)
			} else if root.At("apiVersion").Text() == v1alpha1.APIVersion && root.At("kind").Text() == "Customization" {
				for i, item := range root.At("spec", "resourcePatches").Entries() {
					all = append(all, &patchUse{file: f, entries: []patchEntry{{f, nil, item.Value.At("target")}}, ops: item.Value.At("patches"), at: []string{"spec", "resourcePatches", strconv.Itoa(i), "patches"}, doc: slices.Index(f.Docs, doc)})
				}
			}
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
			f.report(finding.New(capi.RuleManual, "%s patches v1beta1 objects, and slipway does not render it", english.A(n.At("kind").Text())).At("", item.Line).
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

func (m *migration) patchesOf(k *file, root *yamledit.Node, byFile map[*file]*patchUse) (found []*patchUse) {
	for _, list := range []string{"patchesStrategicMerge", "patches", "patchesJson6902"} {
		for i, item := range root.At(list).Entries() {
			entry := patchEntry{k, []string{list, strconv.Itoa(i)}, item.Value.At("target")}
			text, at := item, entry.at
			if item.Value.IsMap() {
				text, at = item.Value.Entry("patch"), append(slices.Clone(at), "patch")
			}
			f := m.named(k, cmp.Or(item.Value.At("path").Text(), item.Value.Text()))
			switch {
			case f != nil && byFile[f] != nil:
				byFile[f].entries = append(byFile[f].entries, entry)
			case f != nil:
				f.asPatch, byFile[f] = true, &patchUse{file: f, text: f.File, entries: []patchEntry{entry}}
				found = append(found, byFile[f])
			case text != nil:
				if inner, fault := yamledit.Parse([]byte(text.Value.Text())); fault == nil {
					found = append(found, &patchUse{file: k, text: inner, inline: text, at: at, entries: []patchEntry{entry}})
				}
			}
		}
	}
	for _, p := range found {
		if docs := p.text.Docs; len(docs) == 1 && docs[0].Root.IsList() {
			p.ops = docs[0].Root
		}
	}
	return found
}

// migrateSettings moves the selectors and field paths of replacements, variables and transformer configuration.
func (m *migration) migrateSettings(k *file, root *yamledit.Node) {
	for _, generator := range slices.Concat(root.At("configMapGenerator").Entries(), root.At("secretGenerator").Entries()) {
		for _, item := range generator.Value.At("files").Entries() {
			if f := m.named(k, item.Value.Text()[strings.Index(item.Value.Text(), "=")+1:]); f != nil {
				f.asData = true
			}
		}
	}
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

// usesOld reports whether a file bears on a render that has old objects. Else its paths are v1beta2's already.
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
		if migrateFieldSpecs(e.Value); kind != "" && field != nil {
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
