package kustomization

import (
	"bytes"
	"path"
	"reflect"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Inlined returns kustomizations, by file, in which each base that only lists resources is replaced by its list.
// kustomize gives the same objects for them, and sooner: it merges its whole configuration once for each base.
// The walk must have no findings.
func (w *Walk) Inlined() map[string][]byte {
	if !w.canInline() {
		return nil
	}
	inlined := map[string][]byte{}
	for key, folder := range w.visited {
		if w.Rewritten[folder.file] != nil || w.isList(folder) {
			continue
		}
		edited := *folder.parsed
		if edited.Resources = w.expand(key.dir, ".", edited.Resources); !slices.Equal(edited.Resources, folder.parsed.Resources) {
			// JSON is the cheapest YAML to write. Only this character, a line break to YAML, would be read as another.
			inlined[folder.file] = bytes.ReplaceAll(yamltext.ToJSON(edited), []byte("\u0085"), []byte(`\u0085`))
		}
	}
	return inlined
}

// expand returns the resources of the folder that is at from, as seen from dir.
func (w *Walk) expand(dir, from string, resources []string) []string {
	var all []string
	for _, entry := range resources {
		name := path.Join(from, entry)
		switch base := w.visited[visit{dir: path.Join(dir, name)}]; {
		case base != nil && w.isList(base):
			all = append(all, w.expand(dir, name, base.parsed.Resources)...)
		case from == ".":
			all = append(all, entry)
		default:
			all = append(all, "./"+name) // so that it is not taken for a URL
		}
	}
	return all
}

// isList reports whether a folder's kustomization has resources in the repo, and nothing else.
func (w *Walk) isList(folder *Folder) bool {
	k := folder.parsed
	return len(k.Resources) > 0 && k.Kind == types.KustomizationKind && w.Rewritten[folder.file] == nil &&
		reflect.DeepEqual(k, &types.Kustomization{TypeMeta: k.TypeMeta, Resources: k.Resources})
}

// canInline reports whether the build is free of all that depends on which bases there are.
func (w *Walk) canInline() bool {
	namesKustomization := func(s Source) bool { return source.IsKustomization(path.Base(s.Text)) }
	if w.CustomSchema || slices.ContainsFunc(w.Sources, namesKustomization) {
		return false
	}
	for key, folder := range w.visited {
		k := folder.parsed
		if k == nil || key.pluginsOf != "" {
			return false
		}
		// kustomize merges the user's field specs differently if a base has come first.
		if len(k.Configurations)+len(k.Crds) > 0 {
			return false
		}
		// It refuses these. An empty entry, which the walk passes over, would name its own folder.
		if slices.Contains(k.Resources, "") || w.leadsAbove(key.dir, folder) {
			return false
		}
	}
	return true
}

// leadsAbove reports whether a direct or indirect base of folder contains dir, which kustomize refuses.
func (w *Walk) leadsAbove(dir string, folder *Folder) bool {
	return folder != nil && slices.ContainsFunc(folder.Bases, func(base string) bool {
		return tree.Inside(dir, base) || w.leadsAbove(dir, w.visited[visit{dir: base}])
	})
}
