package source

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
)

// Matches reports whether a path matches one of the globs, which have been validated.
func Matches(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return glob == name || doublestar.MatchUnvalidated(glob, name) })
}

// Covers reports whether a path, or a folder above it, matches one of the globs.
func Covers(globs []string, name string) bool {
	for ; len(globs) > 0 && name != "."; name = path.Dir(name) {
		if Matches(globs, name) {
			return true
		}
	}
	return false
}

// CoversAny reports whether a glob covers one of the paths.
func CoversAny(glob string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Covers([]string{glob}, name) })
}

// search visits what lies as deep as a glob can match, and a submodule that it starts in. It enters no symlink.
func (r *Repo) search(glob string, visit func(name string, kind tree.Kind)) error {
	base, _ := doublestar.SplitPattern(glob)
	dir, kind, err := r.Resolve(base)
	if base != "." && (err == nil || kind == tree.Submodule) {
		visit(base, kind) // a/** matches a
	}
	if IsContentError(err) {
		return nil
	} else if err != nil {
		return err
	}
	anyDepth, depth := strings.Contains(glob, "**"), strings.Count(glob, "/")
	return tree.Walk(tree.Sub(r.Tree, dir), ".", func(below string, kind tree.Kind) (bool, error) {
		name := tree.Join(base, below)
		if vendored.Owns(name) { // a copy is read only in place of its URL
			return false, nil
		}
		visit(name, kind)
		return anyDepth || strings.Count(name, "/") < depth, nil
	})
}

// find returns the paths that pass a test for one of the globs, sorted.
func (r *Repo) find(globs []string, test func(glob, name string, kind tree.Kind) bool) ([]string, error) {
	found := map[string]bool{}
	for _, glob := range globs {
		err := r.search(glob, func(name string, kind tree.Kind) {
			if test(glob, name, kind) {
				found[name] = true
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// Files returns the files that match one of the globs and end in .yaml, .yml or .json, sorted.
func (r *Repo) Files(globs []string) ([]string, error) {
	return r.find(globs, func(glob, name string, kind tree.Kind) bool {
		return kind != tree.Dir && IsManifest(name) && Matches([]string{glob}, name)
	})
}

// Submodules returns the submodules in which one of the globs may match, sorted. In a working tree they are plain
// folders.
func (r *Repo) Submodules(globs []string) ([]string, error) {
	return r.find(globs, func(glob, name string, kind tree.Kind) bool {
		for ; kind == tree.Submodule && glob != "."; glob = path.Dir(glob) {
			if Matches([]string{glob}, name) {
				return true
			}
		}
		return false
	})
}

// IsManifest reports whether a file's name marks it as YAML or JSON.
func IsManifest(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".yaml" || ext == ".yml" || ext == ".json"
}

// Folders returns the folders that match one of the globs and hold a kustomization, sorted.
// So that they fail and are not passed over in silence, a symlink that leads out of the repo is among them,
// as is a folder whose kustomization is misnamed.
func (r *Repo) Folders(globs []string) ([]string, error) {
	folders, _, err := r.SplitFolders(globs)
	return folders, err
}

// SplitFolders is like Folders, and also returns the matching folders that have no kustomization.
func (r *Repo) SplitFolders(globs []string) (folders, others []string, err error) {
	names, err := r.find(globs, func(glob, name string, _ tree.Kind) bool { return Matches([]string{glob}, name) })
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		dir, kind, err := r.Resolve(name)
		found := false
		if err == nil {
			found, err = r.meantToBuild(dir)
		}
		switch {
		case err != nil && !IsContentError(err):
			return nil, nil, err
		case found || tree.IsContentError(err) && !IsManifest(name):
			folders = append(folders, name)
		case err == nil && kind == tree.Dir:
			others = append(others, name)
		}
	}
	return folders, others, nil
}

func (r *Repo) meantToBuild(dir string) (bool, error) {
	if files, err := r.Kustomizations(dir); err != nil || len(files) > 0 {
		return len(files) > 0, err
	}
	misnamed, err := r.MisnamedKustomization(dir)
	return misnamed != "", err
}
