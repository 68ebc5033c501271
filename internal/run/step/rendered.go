package step

import (
	"os"
	"path"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// rendered holds the folders that this run renders, under their paths in the source, one file for each object.
const rendered = "rendered"

// Put replaces a folder's files by those that it has now, and drops them from memory.
func (w Workspace) Put(f *fleet.Folder) error {
	dir, files := w.Path(rendered, f.Path), f.Files
	f.Objects, f.Files = nil, nil
	if err := os.RemoveAll(dir); err != nil || len(files) == 0 {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Objects loads a folder's objects from its YAML files, which a task of the user's may have edited since kustomize.
func (w Workspace) Objects(f *fleet.Folder) error {
	files := source.New(tree.Folder(string(w)))
	entries, err := files.List(path.Join(rendered, f.Path))
	for _, e := range entries {
		name := path.Join(rendered, f.Path, e.Name)
		if ext := path.Ext(name); ext != ".yaml" && ext != ".yml" {
			continue
		}
		text, faults, err := files.ReadYAML(name, finding.BuildFailed)
		if err != nil {
			return err
		}
		for _, doc := range yamltext.Objects(text.Docs) {
			value, _ := yamltext.Value(doc)
			o, _ := value.(map[string]any)
			f.Objects = append(f.Objects, o)
			if object.Object(o).Kind().Name == "" || object.Object(o).Name() == "" {
				faults = append(faults, finding.New(finding.BuildFailed, "a document has no kind or no name").At(name, doc.Line))
			}
		}
		if len(faults) > 0 {
			f.Fail(faults...)
			return nil
		}
	}
	f.Objects.Sort()
	return err
}

// Files loads a folder's final files. Nothing is published but what was checked, so it refuses any that have changed.
func (w Workspace) Files(f *fleet.Folder) error {
	if len(f.After.Objects) == 0 {
		return nil
	}
	f.Files = map[string][]byte{}
	dir := tree.Folder(w.Path(rendered, f.Path))
	digest, err := f.After.OutputDigest(func(file string) (plumbing.Hash, error) {
		kind, err := dir.Kind(file)
		if kind == tree.File {
			f.Files[file], err = dir.Read(file, limit.OtherOutput)
		}
		return tree.HashOf(f.Files[file]), err
	})
	if err == nil && digest != f.After.Output {
		return exit.Usagef("a step has changed the files in %s: steps after json-patch may only read them", dir)
	}
	return err
}
