// Package scaffold starts a config repo, or adopts an existing one by writing its slipway.yaml.
package scaffold

import (
	"bytes"
	"embed"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/configschema"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
)

//go:embed starter
var starter embed.FS

//go:embed slipway.yaml.tmpl
var configTemplate string

const (
	defaultClusters = "clusters/*"
	defaultHub      = "hub/*"
	starterCluster  = "clusters/dev"
)

// Result describes what Init did. Paths are relative to the repo, and sorted.
type Result struct {
	Created []string
	// Clusters, Directories, Exclude and Hub are the globs written.
	Clusters, Directories, Exclude, Hub []string
	// Folders are the cluster folders that the globs select.
	Folders []string
	// Offers are folders for the user to create, which the globs then select too.
	Offers []Offer
	// Remote is set if one of those folders needs `slipway vendor`.
	Remote bool
	// Notes are sentences for the user: what was left out and why, or that no cluster was found.
	Notes []string
}

// Init writes a starter repo into a missing or empty folder, and only slipway.yaml into any other. It overwrites nothing.
func Init(dir string) (Result, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return Result{}, exit.Usagef("%s is not a folder", dir)
	}
	whole, err := tree.RealPath(dir)
	if err != nil {
		return Result{}, err
	}
	folder := tree.Folder(whole)
	entries, err := folder.List(".")
	if err != nil {
		return Result{}, err
	}
	for _, e := range entries {
		if strings.EqualFold(e.Name, config.File) || e.Name == "slipway.yml" {
			return Result{}, exit.Usagef("%s exists already: edit it, or remove it to start again", filepath.Join(dir, e.Name))
		}
	}
	if err := refuseNesting(whole); err != nil {
		return Result{}, err
	}
	if !slices.ContainsFunc(entries, isContent) {
		return start(folder)
	}
	result, err := adopt(source.New(folder))
	if err != nil {
		return Result{}, err
	}
	return write(folder, result, "", map[string][]byte{})
}

// refuseNesting fails in a subfolder of a config repo, where a second slipway.yaml would hide the repo's own.
func refuseNesting(whole string) error {
	top, _ := config.RepoOf(whole)
	if _, err := os.Stat(filepath.Join(top, config.File)); err == nil {
		return exit.Usagef("%s is inside the config repo %s: edit its %s, or start another repo outside it or in a Git repo of its own",
			whole, top, config.File)
	}
	return nil
}

// isContent reports whether an entry is more than what a forge or an editor puts into a new repo.
func isContent(e tree.Entry) bool {
	name := strings.ToLower(e.Name)
	ext := path.Ext(name)
	stem, _, _ := strings.Cut(strings.TrimSuffix(name, ext), "-")
	paperwork := []string{"readme", "license", "licence", "copying", "notice", "owners", "codeowners", "authors", "contributing"}
	boilerplate := e.Kind != tree.Dir && (ext == ".md" || slices.Contains(paperwork, stem))
	return !boilerplate && !strings.HasPrefix(name, ".")
}

func start(folder tree.Folder) (Result, error) {
	files := configschema.Files()
	maps.DeleteFunc(files, func(name string, _ []byte) bool {
		kind, _ := folder.Kind(name) // writing reports what cannot be read
		return kind != tree.Missing
	})
	err := fs.WalkDir(starter, "starter", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(name, "starter/")], err = starter.ReadFile(name)
		}
		return err
	})
	if err != nil {
		return Result{}, err
	}
	result := Result{Clusters: []string{defaultClusters}, Hub: []string{defaultHub}, Folders: []string{starterCluster}}
	return write(folder, result, configschema.Comment(configschema.ConfigSchema), files)
}

// write adds the slipway.yaml for result to files, and writes them. editorComment is empty where there is no schema to name.
func write(folder tree.Folder, result Result, editorComment string, files map[string][]byte) (Result, error) {
	var text bytes.Buffer
	data := struct {
		Result
		Editor string
	}{result, editorComment}
	if err := template.Must(template.New(config.File).Parse(configTemplate)).Execute(&text, data); err != nil {
		return Result{}, err
	}
	files[config.File] = text.Bytes()
	if err := folder.Apply(tree.Changes{Write: files}); err != nil {
		return Result{}, err
	}
	result.Created = slices.Sorted(maps.Keys(files))
	return result, nil
}
