package kustomize

import (
	"errors"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

const mount = kustomization.Mount

var (
	errUnsupported = errors.New("the repository is read-only, and cannot be listed")
	errNotAFile    = errors.New("not a file")
)

// fileSystem gives kustomize access to the repo and nothing else, and records the paths that it asks for.
type fileSystem struct {
	walk   *kustomization.Walk
	charts chartBases
	// inlined holds what kustomize reads in place of kustomizations, if anything.
	inlined map[string][]byte
}

func inRepo(name string) string {
	return strings.TrimPrefix(path.Clean(filepath.ToSlash(name)), mount+"/")
}

func (fs fileSystem) find(name string) (string, tree.Kind, error) {
	name, inside := strings.CutPrefix(path.Clean(filepath.ToSlash(name))+"/", mount+"/")
	if !inside {
		return "", tree.Missing, tree.ErrOutside
	}
	switch name = path.Clean(name); {
	case fs.charts.has(name):
		return name, tree.Dir, nil
	case fs.charts.has(path.Dir(name)):
		return name, tree.File, nil
	}
	return fs.walk.Resolve(name)
}

// CleanedAbs returns a path's folder, free of symlinks, and its file name if it is a file.
func (fs fileSystem) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	resolved, kind, err := fs.find(name)
	if err != nil {
		return "", "", err
	}
	if kind == tree.Dir {
		return filesys.ConfirmedDir(path.Join(mount, resolved)), "", nil
	}
	return filesys.ConfirmedDir(path.Join(mount, path.Dir(resolved))), path.Base(resolved), nil
}

// ReadFile returns the bytes that the walk prepared.
func (fs fileSystem) ReadFile(name string) ([]byte, error) {
	resolved, kind, err := fs.find(name)
	if err != nil {
		return nil, err
	}
	if kind == tree.Dir {
		return nil, errNotAFile
	}
	if fs.charts.has(path.Dir(resolved)) {
		return fs.charts.read(resolved)
	}
	if data, ok := fs.inlined[inRepo(name)]; ok {
		return data, nil
	}
	// A kustomization that is a symlink is rewritten for the folder that it stands in.
	for _, file := range []string{inRepo(name), resolved} {
		if data, ok := fs.walk.Rewritten[file]; ok {
			return data, nil
		}
	}
	if data, prepared := fs.walk.Content[resolved]; prepared {
		return data, nil
	}
	// Only a plugin's configuration that is itself kustomized can name a file that the walk has not seen.
	data, err := fs.walk.ReadFile(resolved)
	if err != nil {
		return nil, err
	}
	if _, err := yamltext.Parse(yamltext.Normalize(data), limit.HubOutput); err != nil && !err.Syntax {
		return nil, err
	}
	if source.IsKustomization(path.Base(name)) {
		return nil, errors.New("the kustomization has not been vetted")
	}
	return data, nil
}

func (fs fileSystem) IsDir(name string) bool {
	_, kind, err := fs.find(name)
	return err == nil && kind == tree.Dir
}

func (fs fileSystem) Exists(name string) bool {
	_, _, err := fs.find(name)
	return err == nil
}

// A build calls none of these.

func (fileSystem) Create(string) (filesys.File, error)  { return nil, errUnsupported }
func (fileSystem) Open(string) (filesys.File, error)    { return nil, errUnsupported }
func (fileSystem) Mkdir(string) error                   { return errUnsupported }
func (fileSystem) MkdirAll(string) error                { return errUnsupported }
func (fileSystem) RemoveAll(string) error               { return errUnsupported }
func (fileSystem) ReadDir(string) ([]string, error)     { return nil, errUnsupported }
func (fileSystem) Glob(string) ([]string, error)        { return nil, errUnsupported }
func (fileSystem) WriteFile(string, []byte) error       { return errUnsupported }
func (fileSystem) Walk(string, filepath.WalkFunc) error { return errUnsupported }
