package kustomization

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// place is a line of a file, and the folder against which paths written there are resolved.
type place struct {
	dir, file string
	line      int
	// folder is the folder being walked. It is nil at the start.
	folder *Folder
	// pluginsOf is set below a folder that builds plugin configuration. It is the folder that will use the plugins.
	pluginsOf string
	// lenient allows a file to be missing, because a patch may still change the path.
	lenient bool
	// edits collects the changes to file, and owner those to the kustomization of dir.
	edits, owner *edits
	// namespace is that of the nearest kustomization that has one, which is the default for charts.
	namespace string
	// generators is set in what a kustomization lists under that name.
	generators bool
}

type visit struct{ dir, pluginsOf string }

// extent is how much work a folder is for kustomize.
type extent struct {
	size  int64
	depth int
}

func (e *extent) add(other extent) {
	const huge = 1 << 60
	e.size, e.depth = min(e.size+other.size, huge), max(e.depth, other.depth)
}

// visitCost is the size that a kustomization counts as, so that bases included many times over soon reach the limit.
const visitCost = 1000

func (w *Walk) report(at place, f finding.Finding) {
	if f.File == "" {
		f = f.At(at.file, at.line)
	}
	w.Findings = append(w.Findings, f)
}

// fail reports why a part of the folder is unknown.
func (w *Walk) fail(at place, findings ...finding.Finding) {
	at.folder.Incomplete = true
	for _, f := range findings {
		w.report(at, f)
	}
}

func (w *Walk) unreadable(at place, name string, err error) {
	if !source.IsContentError(w.record(err)) || at.lenient {
		return
	}
	w.report(at, source.Unreadable(finding.BuildFailed, name, err))
	if at.folder != nil {
		at.folder.Incomplete = true
	}
}

// folder walks a resolved folder, which was named at from.
func (w *Walk) folder(dir string, from place) extent {
	if i := slices.Index(w.stack, dir); i >= 0 {
		cycle := strings.Join(w.stack[i:], " -> ")
		w.report(from, finding.New(finding.BuildFailed, "the bases form a cycle: %s -> %s", cycle, dir))
		return extent{}
	}
	key := visit{dir, from.pluginsOf}
	folder, seen := w.visited[key]
	if !seen {
		folder = &Folder{}
	}
	if len(w.stack)+max(folder.depth, 1) > limit.OverlayDepth {
		w.report(from, finding.New(finding.LimitExceeded,
			"the overlays are nested deeper than the limit of %d levels", limit.OverlayDepth))
		return extent{}
	}
	// A chart is rendered at each visit, because each overlay may give it another namespace.
	if seen && (!folder.hasCharts || w.mode != everything || len(w.Findings) > 0) {
		return folder.extent
	}
	*folder = Folder{}
	w.stack = append(w.stack, dir)
	files := w.kustomizationFiles(dir, from)
	folder.Incomplete = len(files) != 1
	for _, file := range files {
		at := place{dir: dir, file: file, folder: folder, pluginsOf: from.pluginsOf, namespace: from.namespace}
		if k := w.kustomization(at); k != nil {
			folder.file, folder.parsed = file, k.Kustomization
			folder.add(w.accumulate(k, at))
		}
	}
	w.stack = w.stack[:len(w.stack)-1]
	folder.size += visitCost
	folder.depth++
	w.distinct += visitCost
	w.visited[key] = folder
	return folder.extent
}

// kustomizationFiles returns the kustomization files of dir that are to be followed.
func (w *Walk) kustomizationFiles(dir string, from place) []string {
	names, err := w.walker.repo.Kustomizations(dir)
	switch {
	case w.record(err) != nil:
	case len(names) == 1 || w.mode == resourcesOnly:
		return names
	case len(names) == 0:
		if name, err := w.walker.repo.MisnamedKustomization(dir); w.record(err) == nil && name != "" {
			w.report(place{file: name}, finding.New(finding.BuildFailed,
				"the kustomization must be named kustomization.yaml, not %s", path.Base(name)))
		} else {
			w.report(from, finding.New(finding.BuildFailed, "%s has no kustomization.yaml", dir))
		}
	default:
		w.report(place{file: names[0]}, finding.New(finding.BuildFailed, "%s has more than one kustomization file", dir))
	}
	return nil
}

// accumulate walks what a kustomization names.
func (w *Walk) accumulate(k *kustomization, at place) extent {
	at.edits, at.namespace = &edits{}, cmp.Or(k.Namespace, at.namespace)
	at.owner = at.edits
	refs := k.refs
	if w.mode == resourcesOnly {
		refs = slices.DeleteFunc(slices.Clone(refs), func(ref Reference) bool { return ref.Role != Resource })
	}
	early := slices.IndexFunc(refs, func(ref Reference) bool { return ref.afterCharts })
	if early < 0 {
		early = len(refs)
	}
	total := w.follow(refs[:early], at, 0)
	total.add(w.helmCharts(k, at))
	total.add(w.follow(refs[early:], at, 0))
	if w.mode == everything && (at.edits.entries != nil || at.edits.charts != nil) {
		w.Rewritten[at.file] = at.edits.kustomization(k)
	}
	return total
}

// kustomization reads the kustomization in at.file. It returns nil if that is not to be followed.
func (w *Walk) kustomization(at place) *kustomization {
	if len(w.stack) == 1 {
		w.RootFile = at.file
	}
	resolved, _, err := w.walker.repo.Resolve(at.file)
	var f *parsedFile
	if err == nil {
		f, err = w.file(resolved)
	}
	if err != nil {
		w.unreadable(at, at.file, err)
		return nil
	}
	w.prepare(resolved, f, Settings)
	if _, ok := w.parse(f, Source{Reference: Reference{Role: Settings}, File: at.file}, at); !ok {
		return nil
	}
	k, err := f.kustomization()
	at.folder.Kustomizations = append(at.folder.Kustomizations, k.top)
	if w.mode == resourcesOnly {
		return k
	}
	if err != nil {
		at.line = k.lineOf(err)
		w.report(at, finding.New(finding.BuildFailed, "%s", w.Redact(err.Error())))
		return nil
	}
	if faults := k.EnforceFields(); len(faults) > 0 {
		field, _, _ := strings.Cut(faults[0], " ")
		at.line = k.lineOfText(field)
		w.report(at, finding.New(finding.BuildFailed, "%s, not %q", faults[0], yamltext.StringAt(k.top, field)))
	}
	w.CustomSchema = w.CustomSchema || len(k.OpenAPI) > 0
	return k
}
