package migrate

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
)

func unprintable(err error) finding.Finding {
	return finding.New(capi.RuleManual, "it cannot be edited in place: %v", err).
		WithHint("write it in UTF-8 and plain block style, with no merge key in what has to change, and migrate again")
}

// reads reports whether a render depends on a file.
func reads(built Built, name string) bool { return source.Reads(built.Inputs, name) }

// foldersReading returns the kustomizations that read any of the files.
func (m *migration) foldersReading(names []string) (folders []string) {
	named := map[string]bool{}
	for _, name := range names {
		named[name] = true
		if source.IsKustomization(path.Base(name)) {
			named[path.Dir(name)] = true
		}
		for dir := name; dir != "."; { // a chart is read as a whole
			dir = path.Dir(dir)
			named[source.AllBelow(dir)] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(m.before)) {
		if slices.ContainsFunc(m.before[folder].Inputs, func(input string) bool { return named[input] }) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// prove renders the edited source, and compares that with upstream's conversion of the old render. What fails is
// left out of the plan, with every edited file that shares a kustomization with it.
func (m *migration) prove(ctx context.Context, templates templates) (*Plan, error) {
	plan := &Plan{Changes: tree.Changes{Write: map[string][]byte{}}, Rendered: map[string]object.Set{}}
	texts, blocked := map[string][]byte{}, map[string]bool{}
	for _, f := range m.each() {
		text, err := f.Bytes()
		if err != nil {
			f.report(unprintable(err).At("", 1))
		}
		blocked[f.name] = finding.HasError(f.findings)
		if blocked[f.name] || string(text) != f.text {
			texts[f.name] = text
		}
	}
	names := slices.Sorted(maps.Keys(texts))
	m.blockRelated(names, blocked)
	maps.DeleteFunc(texts, func(name string, _ []byte) bool { return blocked[name] })
	after, err := m.render(ctx, m.masked(texts), m.foldersReading(slices.Collect(maps.Keys(texts))))
	if err != nil {
		return nil, err
	}
	for folder, built := range after {
		if why := m.verifyFolder(folder, built, templates); why != "" {
			own, _ := source.New(m.tree).Kustomizations(folder) // it has been read before
			plan.Findings = append(plan.Findings, finding.New(capi.RuleManual, "%s", why).At(append(own, folder)[0], 1).
				WithHint("migrate this kustomization's files together, or by hand what it does to that field; then migrate again"))
			for _, name := range names {
				blocked[name] = blocked[name] || reads(m.before[folder], name)
			}
		}
	}
	m.blockRelated(names, blocked)
	for _, name := range names {
		findings := m.files[name].findings
		if blocked[name] {
			findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return !f.IsError() })
			if len(findings) == 0 {
				plan.Withheld = append(plan.Withheld, name)
			}
		} else {
			plan.Changes.Write[name] = []byte(m.masks.show(variable, string(texts[name])))
		}
		plan.Findings = append(plan.Findings, findings...)
	}
	for _, folder := range m.foldersReading(slices.Collect(maps.Keys(plan.Changes.Write))) {
		plan.Rendered[folder] = after[folder].Objects
	}
	return plan, nil
}

// blockRelated blocks each file that shares a kustomization with a blocked file.
func (m *migration) blockRelated(names []string, blocked map[string]bool) {
	for done := map[string]bool{}; ; {
		for _, name := range names {
			for i := 0; blocked[name] && i < len(m.files[name].needs); i++ {
				blocked[m.files[name].needs[i]] = true
			}
		}
		stuck := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !blocked[name] })
		folders := slices.DeleteFunc(m.foldersReading(stuck), func(folder string) bool { return done[folder] })
		if len(folders) == 0 {
			return
		}
		for _, folder := range folders {
			done[folder] = true
			for _, name := range names {
				blocked[name] = blocked[name] || reads(m.before[folder], name)
			}
		}
	}
}

// verifyFolder describes how a migrated render differs from the converted old one, or returns "".
func (m *migration) verifyFolder(folder string, after Built, templates templates) string {
	before := m.before[folder]
	switch {
	case before.Failure != "" && m.isPart(folder):
		return ""
	case before.Failure != "":
		return "nothing in it can be proven, as it does not build: " + before.Failure
	case after.Failure != "":
		return "once migrated, it would not build: " + after.Failure
	case len(before.Objects) != len(after.Objects):
		return fmt.Sprintf("once migrated, it would give %d objects and not %d", len(after.Objects), len(before.Objects))
	}
	for i, old := range before.Objects { // both are sorted by identity
		if path, err := firstMismatch(old, after.Objects[i]); err != nil {
			return fmt.Sprintf("%s: %v", old.ID(), err)
		} else if path != nil {
			return fmt.Sprintf("once migrated, %s of %s would not be what Cluster API converts it to", pathText(path), old.ID())
		}
		if old.Kind() == clusterClassKind() {
			if why := verifyClass(old, after.Objects[i], templates.in(before.Objects, old.Namespace()), m.masks); why != "" {
				return fmt.Sprintf("%s: %s", old.ID(), why)
			}
		}
	}
	return ""
}

// isPart reports whether a folder is an input of a kustomization that builds, and so is verified there.
func (m *migration) isPart(folder string) bool {
	for _, built := range m.before {
		if built.Failure == "" && slices.Contains(built.Inputs, folder) {
			return true
		}
	}
	return false
}

// firstMismatch returns the first field in which migrated differs from the conversion of old, or nil. migrated may
// still be at v1beta1.
func firstMismatch(old, migrated object.Object) ([]string, error) {
	if old.Kind().Group == v1alpha1.Group {
		return nil, nil // generated from the rest
	}
	want, err := capi.Convert(filled(stripped(old)))
	if err != nil {
		return nil, err
	}
	got, err := capi.Convert(filled(stripped(migrated)))
	if err != nil {
		return nil, err
	}
	if path, differs := capi.Differs(map[string]any(got), map[string]any(want)); differs {
		return append([]string{}, path...), nil
	}
	return nil, nil
}

// stripped returns o without source hashes, and without the class fields that only slipway converts, which verifyClass
// checks.
func stripped(o object.Object) object.Object {
	o = object.Clone(map[string]any(o)).(map[string]any)
	delete(o.Map("metadata", "annotations"), v1alpha1.AnnotationComponentVersion)
	if o.Kind() != clusterClassKind() {
		return o
	}
	for _, s := range slotsOf(o) {
		s.ref["apiVersion"] = object.GroupOf(s.ref.APIVersion())
	}
	for _, p := range o.Maps("spec", "patches") {
		for _, d := range p.Maps("definitions") {
			if selector := d.Map("selector"); isCoreKind(selector) {
				selector["apiVersion"], d["jsonPatches"] = object.GroupOf(selector.APIVersion()), []any{map[string]any{"op": "add",
					"path": "/"}}
			}
		}
	}
	return o
}
