package vendoring

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/repo/kustomization"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
)

// A view is the repo with the whole of each input in the place of its copy. It notes what is read there, which is what
// the copy has to hold.
type view struct {
	repo tree.Tree
	// inputs has the content of each input that is reached, by the folder of its copy.
	inputs map[string]*content

	lock sync.Mutex
	// read has the files and symlinks that were read, by the folder of their copy.
	read map[string]map[string]bool
}

// source returns the repo as it would be with the inputs so far vendored in full.
func (v *view) source() *source.Repo {
	index := vendored.Index{}
	for root, c := range v.inputs {
		index[root] = c.entry
	}
	repo := source.New(v)
	repo.Vendor = vendored.Trusting(index)
	return repo
}

// readBases reads bases of one input as a build would, and so notes their files.
func (v *view) readBases(root string, bases ...string) error {
	repo := v.source()
	walker := kustomization.NewWalker(repo)
	for _, base := range bases {
		walk := walker.Walk(path.Join(root, base))
		if walk.Err != nil {
			return walk.Err
		}
		files, err := repo.InputFiles(slices.DeleteFunc(walk.Inputs(), func(name string) bool { return vendored.RootOf(name) != root }))
		if err == nil {
			err = v.needAll(files)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *view) locate(name string) (tree.Tree, string) {
	root := vendored.RootOf(name)
	if c := v.inputs[root]; c != nil {
		return c.files, within(root, name)
	}
	return v.repo, name
}

func within(root, name string) string { return cmp.Or(strings.TrimPrefix(name[len(root):], "/"), ".") }

func (v *view) Kind(name string) (tree.Kind, error) {
	if name == vendored.Dir && len(v.inputs) > 0 {
		return tree.Dir, nil
	}
	t, name := v.locate(name)
	return t.Kind(name)
}

func (v *view) List(dir string) ([]tree.Entry, error) {
	t, dir := v.locate(dir)
	return t.List(dir)
}

func (v *view) Hash(name string) (plumbing.Hash, error) {
	t, name := v.locate(name)
	return t.Hash(name)
}

func (v *view) Read(name string, limit int64) ([]byte, error) {
	v.need(name)
	t, name := v.locate(name)
	return t.Read(name, limit)
}

func (v *view) need(name string) {
	root := vendored.RootOf(name)
	if root == "" {
		return
	}
	v.lock.Lock()
	defer v.lock.Unlock()
	if v.read[root] == nil {
		v.read[root] = map[string]bool{}
	}
	v.read[root][within(root, name)] = true
}

// needAll notes the files of a copy among paths, and the symlinks that lead to them.
func (v *view) needAll(paths []string) error {
	for _, name := range paths {
		if vendored.RootOf(name) == "" {
			continue
		}
		resolved, kind, err := tree.Resolve(v, name)
		if err != nil && !tree.IsContentError(err) {
			return err
		}
		if kind == tree.File {
			v.need(resolved)
		}
	}
	return nil
}
