package source

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
)

// Most inputs of a render are paths. These mark the two sorts that are not.
const (
	allBelow = "/**"
	inIndex  = vendored.IndexFile + "#"
)

// AllBelow returns the input that stands for every file below a folder, also one that is added later.
func AllBelow(dir string) string { return dir + allBelow }

// IndexEntry returns the input that stands for a vendored copy being listed and intact. The rest of the index may change.
func IndexEntry(c vendored.Copy) string { return inIndex + c.Path }

// Reads reports whether the inputs of a render stand for a file. A folder stands for its kustomization.
func Reads(inputs []string, name string) bool {
	owner := name
	if IsKustomization(path.Base(name)) {
		owner = path.Dir(name)
	}
	return slices.ContainsFunc(inputs, func(input string) bool {
		dir, all := strings.CutSuffix(input, allBelow)
		return input == name || all && tree.Inside(name, dir) || input == owner
	})
}

// markedState returns the state of an input that is not a path.
func (r *Repo) markedState(input string) (state string, marked bool, err error) {
	if name, ok := strings.CutPrefix(input, inIndex); ok {
		holds, err := r.Vendor.Holds(name)
		return strconv.FormatBool(holds), true, err
	}
	dir, marked := strings.CutSuffix(input, allBelow)
	if !marked {
		return "", false, nil
	}
	if dir, _, err = r.Resolve(dir); err == nil {
		state, err = vendored.Digest(r.Tree, dir)
	}
	return dir + "\x00" + state, true, err
}

// InputFiles returns the files that the inputs of a render stand for, resolved and sorted.
func (r *Repo) InputFiles(inputs []string) ([]string, error) {
	files := map[string]bool{}
	for _, input := range slices.Compact(slices.Sorted(slices.Values(inputs))) {
		names, err := r.inputFiles(input)
		if err != nil && !IsContentError(err) {
			return nil, err
		}
		for _, name := range names {
			files[name] = true
		}
	}
	return slices.Sorted(maps.Keys(files)), nil
}

func (r *Repo) inputFiles(input string) ([]string, error) {
	var names []string
	if name, ok := strings.CutPrefix(input, inIndex); ok {
		names, input = []string{vendored.IndexFile}, AllBelow(vendored.RootOf(name))
	}
	input, all := strings.CutSuffix(input, allBelow)
	resolved, kind, err := r.Resolve(input)
	switch {
	case err != nil:
		return nil, err
	case kind != tree.Dir:
		return []string{resolved}, nil
	case !all:
		return r.Kustomizations(resolved)
	}
	err = tree.Walk(r.Tree, resolved, func(name string, kind tree.Kind) (bool, error) {
		if kind == tree.File || kind == tree.Symlink {
			names = append(names, name)
		}
		return true, nil
	})
	return names, err
}
