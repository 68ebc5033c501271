package source

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// directoryFiles returns the files of a resolved folder that Argo CD would open if it read the folder as a directory.
func (r *Repo) directoryFiles(dir string) ([]string, error) {
	entries, err := r.List(dir)
	var files []string
	for _, e := range entries {
		if e.Kind != tree.Dir && slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(e.Name)) {
			files = append(files, tree.Join(dir, e.Name))
		}
	}
	return files, err
}

// kindKey matches the key kind in YAML or JSON, at the top level as far as that shows without parsing.
var kindKey = regexp.MustCompile(`(?m)^["']?kind["']?\s*:|^\s*\{(?s:.*)\bkind["']?\s*:`)

// Manifests returns the files that Argo CD takes objects from if it reads a folder as a directory. It passes over other
// YAML, such as a values file. A file that cannot be read is among them.
func (r *Repo) Manifests(dir string) ([]string, error) {
	dir, _, err := r.Resolve(dir)
	if err != nil {
		return nil, err
	}
	files, err := r.directoryFiles(dir)
	if err != nil {
		return nil, err
	}
	var manifests []string
	for _, name := range files {
		data, err := r.ReadFile(name)
		if err != nil && !IsContentError(err) {
			return nil, err
		}
		text := yamltext.Decode(data)
		has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
		meant := err != nil || path.Ext(name) == ".jsonnet" || has("apiVersion:") && has("kind:") && has("metadata:") ||
			has("apiVersion") && kindKey.Match(text)
		if meant && !has("+argocd:skip-file-rendering") {
			manifests = append(manifests, name)
		}
	}
	return manifests, nil
}
