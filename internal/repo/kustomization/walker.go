// Package kustomization walks everything that a kustomization refers to, without running kustomize.
//
// A build needs the walk first: kustomize would open URLs and run git without asking its file system, and an alias
// cycle would overflow its stack, which recover cannot catch. The walk also knows the file and line of an error,
// which kustomize seldom reports.
package kustomization

import (
	"maps"
	"path"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/types"

	"slipway.dev/slipway/internal/repo/chart"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Walker walks the kustomizations of one repo. It is safe for concurrent use.
type Walker struct {
	repo   *source.Repo
	shared sync.Map // path to *parsedFile, for the files that many folders read
	charts sync.Map // a chart's folder to a func() (*chart.Chart, error)
}

// NewWalker returns a Walker for repo.
func NewWalker(repo *source.Repo) *Walker { return &Walker{repo: repo} }

// mode selects how much a walk reads.
type mode int

const (
	everything mode = iota
	// pathsOnly opens only the files that name other files.
	pathsOnly
	// resourcesOnly follows only resources and components, and also those of an invalid kustomization.
	resourcesOnly
)

func (w *Walker) walk(mode mode, root string, folders ...string) *Walk {
	walk := &Walk{
		walker: w, mode: mode, Root: root,
		Rewritten: map[string][]byte{},
		Content:   map[string][]byte{}, Embedded: map[string]bool{}, inputs: map[string]bool{}, visited: map[visit]*Folder{},
	}
	for _, folder := range folders {
		at := place{file: folder}
		if dir, _, err := walk.Resolve(folder); err != nil {
			walk.unreadable(at, folder, err)
		} else {
			walk.total.add(walk.root(dir, at))
		}
	}
	return walk
}

// Walk reads everything that building folder would read.
func (w *Walker) Walk(folder string) *Walk { return w.walk(everything, folder, folder) }

// Inputs returns the paths that building folder would read or look for. It is much cheaper than Walk.
func (w *Walker) Inputs(folder string) ([]string, error) {
	walk := w.walk(pathsOnly, folder, folder)
	return walk.Inputs(), walk.Err
}

// Folders returns dirs and their bases, keyed by resolved path. They need not be able to build.
func (w *Walker) Folders(dirs []string) (map[string]*Folder, error) {
	walk := w.walk(resourcesOnly, ".", dirs...)
	folders := map[string]*Folder{}
	for key, folder := range walk.visited {
		folders[key.dir] = folder
	}
	return folders, walk.Err
}

// Folder is a folder that a walk visited.
type Folder struct {
	// Kustomizations are the top nodes of its kustomization files. A valid folder has one.
	Kustomizations []*yaml.Node
	// Bases are the resolved paths of the folders that it names.
	Bases []string
	// Resources holds the documents of each resource file that it names, and of its charts.
	Resources [][]*yaml.Node
	// Incomplete is set if its kustomization, or something named there, is missing, not vendored or not YAML.
	Incomplete bool

	extent
	// file is its kustomization, if that was followed, and parsed what it holds.
	file   string
	parsed *types.Kustomization
	// hasCharts is set if it, or one of its bases, names a chart.
	hasCharts bool
}

// Walk is the result of walking a folder.
type Walk struct {
	// Root is the folder, and RootFile its kustomization.
	Root, RootFile string
	// Directory is set if Root has no kustomization. Its Sources are then its objects.
	Directory bool
	// Sources are in the order in which kustomize applies them.
	Sources []Source
	// Content holds the bytes that kustomize reads for each resolved path.
	Content map[string][]byte
	// Rewritten holds what kustomize reads in place of the files that name a URL or a chart.
	Rewritten map[string][]byte
	// Remotes are the remote inputs that the walk reached, vendored or not.
	Remotes []Remote
	// Releases are the charts that were rendered.
	Releases []Release
	// Embedded marks the paths that a generator embeds. Their Content is not normalized.
	Embedded map[string]bool
	// CustomSchema is set if a kustomization has its own OpenAPI schema.
	CustomSchema bool

	Findings []finding.Finding
	// Err is the first error that the repo's content did not cause.
	Err error

	walker *Walker
	mode   mode
	inputs map[string]bool
	// secretTexts are the contents of the files that end up in a Secret.
	secretTexts []string
	stack       []string
	visited     map[visit]*Folder
	total       extent
	// distinct is the size of the input with every file counted once, and no alias expanded.
	distinct int64
}

// Source is a file that kustomize reads, or YAML written inline.
type Source struct {
	Reference
	File string
	// Owner is the file that names it, on OwnerLine.
	Owner     string
	OwnerLine int
	// Offset is the number of lines in File before it.
	Offset int
	Docs   []*yaml.Node
	// Chart is set if Docs are the output of a chart. File is then the template, and their lines are not its lines.
	Chart *chart.Manifest
}

// Finding returns the finding for an error in the source's YAML.
func (s Source) Finding(err *yamltext.Error) finding.Finding {
	f := finding.FromYAML(finding.BuildFailed, s.File, err)
	if s.Chart != nil {
		f.Line = s.Chart.TemplateLine(f.Line)
	} else if s.Inline {
		f.Line = s.Offset + max(f.Line, 1)
	}
	return f
}

// Inputs returns the sorted paths that were read or looked for.
func (w *Walk) Inputs() []string { return slices.Sorted(maps.Keys(w.inputs)) }

// ExpandsBeyond reports whether aliases and repeated bases take the input over size bytes.
// Input that is large as written does not count, because patches may still shrink it.
func (w *Walk) ExpandsBeyond(size int64) bool { return w.total.size > max(size, 2*w.distinct) }

// Resolve follows the symlinks in a path, and records it as an input.
func (w *Walk) Resolve(name string) (string, tree.Kind, error) {
	// A folder's fingerprint already covers its kustomization, under all three names.
	if !source.IsKustomization(path.Base(name)) || !w.inputs[path.Dir(name)] {
		w.inputs[name] = true
	}
	resolved, kind, err := w.walker.repo.Resolve(name)
	return resolved, kind, w.record(err)
}

// ReadFile returns a file's bytes as they are in the repo.
func (w *Walk) ReadFile(name string) ([]byte, error) {
	data, err := w.walker.repo.ReadFile(name)
	return data, w.record(err)
}

// record returns err, and keeps it in w.Err unless the repo's content caused it.
func (w *Walk) record(err error) error {
	if err != nil && w.Err == nil && !source.IsContentError(err) {
		w.Err = err
	}
	return err
}
