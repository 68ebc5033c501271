// Package migrate rewrites Cluster API v1beta1 source as v1beta2. It writes only what it can prove to equal upstream's
// conversion.
package migrate

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Scope is where to work. Each list is of files and folders, and an empty one is everything.
type Scope struct {
	// Paths may be edited. The kustomizations in Search that use them are proven.
	Paths, Search []string
}

// Plan is a migration that has not been written.
type Plan struct {
	Changes tree.Changes
	// Findings are capi-lossy for what is in Changes, and capi-manual for what is left out of it.
	Findings []finding.Finding
	// Withheld are the files that are left out only because they go with one that has a capi-manual.
	Withheld []string
	// Rendered holds, by folder, the new output of each kustomization whose input has changed.
	Rendered map[string]object.Set
}

// Built is a rendered kustomization.
type Built struct {
	Objects object.Set
	// Inputs are the paths that it reads, and Failure why it gave no objects.
	Inputs  []string
	Failure string
}

// Renderer builds folders of a tree, with the Customizations for those that are clusters.
type Renderer func(ctx context.Context, files tree.Tree, folders []string) (map[string]Built, error)

// file is a YAML file with its variables masked.
type file struct {
	*yamledit.File
	name, text string
	editable   bool
	// asPatch and asData are set if a kustomization uses the file as a patch or setting, or embeds it.
	asPatch, asData bool
	// patch is set if a kustomization names it as a patch.
	patch    *patchUse
	findings []finding.Finding
	// needs are the files that have to stay at v1beta1 for as long as it does.
	needs []string
}

func (f *file) report(findings ...finding.Finding) {
	for _, found := range findings {
		f.findings = append(f.findings, found.At(f.name, found.Line))
	}
}

type migration struct {
	tree   tree.Tree
	render Renderer
	masks  *masks
	files  map[string]*file
	// before holds each kustomization as it renders now.
	before map[string]Built
	scope  Scope
}

// Migrate plans the migration of a tree.
func Migrate(ctx context.Context, files tree.Tree, scope Scope, render Renderer) (*Plan, error) {
	m := &migration{tree: files, render: render, masks: &masks{}, files: map[string]*file{}, scope: scope}
	folders, unreadable, err := m.load(scope)
	if err != nil {
		return nil, err
	}
	if m.before, err = render(ctx, m.masked(nil), folders); err != nil {
		return nil, err
	}
	patches := m.findPatches()
	if err := m.observe(ctx, patches); err != nil {
		return nil, err
	}
	templates := m.templates()
	for _, f := range m.each() {
		m.migrateObjects(f, templates)
	}
	for _, p := range patches {
		p.migrate()
	}
	plan, err := m.prove(ctx, templates)
	if err != nil {
		return nil, err
	}
	plan.Findings = finding.Sorted(append(plan.Findings, unreadable...))
	for i := range plan.Findings {
		plan.Findings[i].Message = m.masks.show(variable, m.masks.show(action, plan.Findings[i].Message))
	}
	return plan, nil
}

func (m *migration) each() []*file {
	return slices.SortedFunc(maps.Values(m.files), func(a, b *file) int { return strings.Compare(a.name, b.name) })
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) || source.IsKustomization(path.Base(name))
}

func covers(paths []string, name string) bool {
	return len(paths) == 0 || slices.ContainsFunc(paths, func(p string) bool { return p == "." || strings.HasPrefix(name+"/", p+"/") })
}

// load reads the YAML files in scope, and returns the folders with a kustomization. It follows no symlink.
func (m *migration) load(scope Scope) (folders []string, findings []finding.Finding, err error) {
	roots := slices.Concat(scope.Paths, scope.Search)
	if len(scope.Paths) == 0 || len(scope.Search) == 0 {
		roots = []string{"."}
	}
	visit := func(name string, kind tree.Kind) (bool, error) {
		if kind != tree.File || m.files[name] != nil || !isYAML(name) && !slices.Contains(scope.Paths, name) {
			return true, nil
		}
		f, unreadable, err := m.read(name, covers(scope.Paths, name))
		findings = append(findings, unreadable...)
		if f != nil && len(f.Docs) > 0 && source.IsKustomization(path.Base(name)) && f.Docs[0].Root.At("kind").Text() != "Component" {
			folders = append(folders, path.Dir(name))
		}
		return true, err
	}
	for _, root := range roots {
		kind, err := m.tree.Kind(root)
		if err == nil {
			_, err = visit(root, kind)
		}
		if err == nil && kind == tree.Dir {
			err = tree.Walk(m.tree, root, visit)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return folders, findings, nil
}

// isVendored reports whether a file is in a copy. The config repo need not be the top of the tree.
func isVendored(name string) bool {
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		if vendored.Owns(name) {
			return true
		}
	}
	return false
}

func (m *migration) read(name string, editable bool) (*file, []finding.Finding, error) {
	data, err := source.New(m.tree).ReadFile(name)
	if source.IsContentError(err) {
		return nil, nil, nil // a kustomization that needs it will not build
	} else if err != nil {
		return nil, nil, err
	}
	f := &file{name: name, text: m.masks.hide(variable, string(data)), editable: editable}
	isCopy := isVendored(name)
	if isCopy { // any change, even a mask, would make it differ from its digest
		f.text, f.editable = string(data), false
	}
	var parseErr *yamltext.Error
	if f.File, parseErr = yamledit.Parse([]byte(f.text)); parseErr == nil {
		m.files[name] = f
	} else {
		f = nil
	}
	switch {
	case !editable || f != nil && !isCopy || !bytes.Contains(yamltext.Normalize(data), []byte(capi.Group+"/v1beta1")):
		return f, nil, nil
	case isCopy:
		return f, []finding.Finding{finding.Warn(capi.RuleManual, "it mentions v1beta1, and is a vendored copy, which is not edited").
			At(name, 0).WithHint("migrate it where it comes from, then run `slipway vendor --update`")}, nil
	}
	return nil, []finding.Finding{finding.New(capi.RuleManual, "it mentions v1beta1, and cannot be read: %s", parseErr.Message).
		At(name, parseErr.Line).
		WithHint("fix it; migrate a Helm template by hand, with `helm template | slipway migrate -` to show the way")}, nil
}

// masked returns the tree with every variable masked, and with these texts in place of their files'.
func (m *migration) masked(texts map[string][]byte) tree.Tree {
	all := map[string][]byte{}
	for name, f := range m.files {
		all[name] = []byte(f.text)
	}
	maps.Copy(all, texts)
	return tree.With(m.tree, all)
}

// objectsIn returns a document, or the items of a List.
func objectsIn(root *yamledit.Node) (all []*yamledit.Node) {
	if !strings.HasSuffix(root.At("kind").Text(), "List") || !root.At("items").IsList() {
		return []*yamledit.Node{root}
	}
	for _, item := range root.At("items").Entries() {
		all = append(all, objectsIn(item.Value)...)
	}
	return all
}

func isOld(n *yamledit.Node) bool { return capi.IsOld(n.At("apiVersion").Text(), n.At("kind").Text()) }

func (m *migration) migrateObjects(f *file, templates templates) {
	if !f.editable || f.asPatch || f.asData {
		return
	}
	for _, doc := range f.Docs {
		for _, n := range objectsIn(doc.Root) {
			if isOld(n) {
				f.report(migrateObject(n, false)...)
			} else {
				f.report(halfMigrated(n)...)
			}
			if o := objectOf(n); o.Kind() == clusterClassKind() {
				for _, s := range slotsOf(o) {
					for _, t := range templates.named(f.name, o.Namespace(), s.ref) {
						f.needs = append(f.needs, t.file)
					}
				}
				if !finding.HasError(f.findings) {
					f.report(migrateClass(n, templates.near(f.name, o.Namespace()), m.masks)...)
				}
			}
			m.refuseForeignPatches(f, n)
		}
	}
}
