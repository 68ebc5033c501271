package step

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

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

// Build runs a stage that makes a folder's objects, and writes them.
func (w Workspace) Build(c *Cache, f *fleet.Folder, stage func(*fleet.Folder) error) error {
	if err := stage(f); err != nil {
		return err
	}
	names := fleet.FileNames(f.Objects)
	f.Files = make(map[string][]byte, len(names))
	for i, name := range names {
		f.Files[name] = f.Objects[i].YAML()
	}
	return w.put(c, f, names, nil)
}

// Patch runs a stage that turns a folder's objects into its final files, and writes those.
// A task of the user's may have edited the folder since Build.
func (w Workspace) Patch(c *Cache, f *fleet.Folder, stage func(*fleet.Folder) error) error {
	objects, before, err := w.unedited(c, f)
	if f.Objects = objects; err == nil && objects == nil {
		err = w.parse(f)
	}
	if err == nil {
		err = stage(f)
	}
	if err != nil {
		return err
	}
	var names []string
	for _, item := range f.After.Objects {
		names = append(names, item.File)
	}
	return w.put(c, f, names, before)
}

// Final loads the objects and files that Patch left.
func (w Workspace) Final(c *Cache, f *fleet.Folder) (err error) {
	switch f.Objects, f.Files, err = c.find(f.Path); {
	case err != nil:
		return err
	case len(f.Objects) != len(f.After.Objects): // the rules would pass over a folder with no objects
		return fmt.Errorf("%s lacks the objects of %s, so start another run", c.file.Name(), f.Path)
	case holds(w.Path(rendered, f.Path), f.Files):
		return nil
	default:
		return w.Files(f) // it allows a file that a step has added, which is not published
	}
}

// Remove removes a folder's files.
func (w Workspace) Remove(f *fleet.Folder) error { return os.RemoveAll(w.Path(rendered, f.Path)) }

// unedited returns a folder's objects and files from the cache, or nil if the files on disk differ.
func (w Workspace) unedited(c *Cache, f *fleet.Folder) (object.Set, map[string][]byte, error) {
	objects, files, err := c.find(f.Path)
	if err != nil || len(files) == 0 || !holds(w.Path(rendered, f.Path), files) {
		return nil, nil, err
	}
	return objects, files, nil
}

// put replaces a folder's files by those that it has now, and drops them from memory. before is what is on disk, if known.
func (w Workspace) put(c *Cache, f *fleet.Folder, names []string, before map[string][]byte) error {
	defer func() { f.Objects, f.Files = nil, nil }()
	if err := c.keep(f, names); err != nil {
		return err
	}
	if before != nil && len(f.Files) > 0 {
		// A task that ran as another user may have replaced a file by a copy that only it can write.
		if err := update(w.Path(rendered, f.Path), before, f.Files); !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	if err := w.Remove(f); err != nil || len(f.Files) == 0 {
		return err
	}
	if err := os.MkdirAll(w.Path(rendered, f.Path), 0o777); err != nil {
		return err
	}
	return update(w.Path(rendered, f.Path), nil, f.Files)
}

// parse loads a folder's objects from its YAML files.
func (w Workspace) parse(f *fleet.Folder) error {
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
