package kustomization

import (
	"path"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
)

// root walks a resolved folder that the caller has named: by its kustomization or, if it has none, as a directory.
func (w *Walk) root(dir string, from place) extent {
	repo := w.walker.repo
	names, err := repo.Kustomizations(dir)
	if w.record(err) != nil || len(names) > 0 {
		return w.folder(dir, from)
	}
	misnamed, err := repo.MisnamedKustomization(dir)
	files, otherErr := repo.Manifests(dir)
	if w.record(err) != nil || w.record(otherErr) != nil || misnamed != "" || len(files) == 0 {
		return w.folder(dir, from)
	}
	folder := &Folder{}
	w.Directory, w.RootFile, w.visited[visit{dir: dir}] = true, dir, folder
	if chart := path.Join(dir, "Chart.yaml"); w.isFile(chart) {
		w.report(place{file: chart}, finding.New(finding.BuildFailed, "the folder is a Helm chart, and not a directory of manifests").
			WithHint("name it under helmCharts in a kustomization"))
	}
	for _, file := range files {
		at := place{dir: dir, file: file, folder: folder}
		if path.Ext(file) == ".jsonnet" {
			w.report(at, finding.New(finding.RemoteInput, "slipway does not evaluate Jsonnet").WithHint("commit its output in its place"))
			continue
		}
		folder.add(w.path(Reference{Text: path.Base(file), Role: Resource}, at))
	}
	return folder.extent
}

func (w *Walk) isFile(name string) bool {
	kind, err := w.walker.repo.Kind(name)
	return w.record(err) == nil && kind == tree.File
}
