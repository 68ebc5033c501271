package kustomization

import (
	"path"
	"path/filepath"

	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/finding"
)

// Remote is a use of a remote base, file or chart.
type Remote struct {
	vendored.Reference
	File string
	Line int
	// Copy is zero if the input is not vendored, or differs from its digest.
	Copy vendored.Copy
}

// Remotes returns the remote inputs that folders reach, also by way of vendored bases, and renders no chart. What a
// base names is unknown until it is vendored. The findings say what kept the walk from going on.
func (w *Walker) Remotes(folders []string) ([]Remote, []finding.Finding, error) {
	walk := w.walk(pathsOnly, ".", folders...)
	return walk.Remotes, walk.Findings, walk.Err
}

// find returns the copy of a remote input, or reports why there is none.
func (w *Walk) find(ref vendored.Reference, at place) (vendored.Copy, bool) {
	found, faults, err := w.walker.repo.Vendor.Find(ref)
	w.Remotes = append(w.Remotes, Remote{Reference: ref, File: at.file, Line: at.line, Copy: found})
	if w.record(err) != nil || len(faults) > 0 {
		w.fail(at, faults...)
		return found, false
	}
	w.inputs[source.IndexEntry(found)] = true
	return found, true
}

// remote walks the copy of what a URL names, and has kustomize read that in its place.
func (w *Walk) remote(ref Reference, at place) extent {
	found, ok := w.find(vendored.Reference{URL: ref.Text, Folder: ref.takesFolder()}, at)
	if !ok {
		return extent{}
	}
	local := path.Join(Mount, found.Path)
	if found.Kind == vendored.Git { // kustomize takes no absolute path for a folder
		relative, _ := filepath.Rel(path.Join(Mount, at.dir), local)
		local = "./" + filepath.ToSlash(relative)
	}
	if ref.Role == Bytes {
		at.edits.replace(entry{ref.written, true}, ref.Key+"="+local)
	} else {
		at.edits.replace(entry{text: ref.Text}, local)
	}
	return w.open(ref, found.Path, found.Root, at)
}

// escapes reports a resolved path that lies outside root, the copy of a remote input that names it. kustomize too
// confines a remote base to its repository.
func (w *Walk) escapes(resolved, root string, at place) bool {
	if root == "" || tree.Inside(resolved, root) {
		return false
	}
	w.fail(at, finding.New(finding.BuildFailed, "a remote input may not read %s, which is outside its repository", resolved))
	return true
}
