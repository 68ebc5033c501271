package kustomize

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
)

// survey walks all that a folder's kustomization reaches, before kustomize does. kustomize would open URLs and run
// git without asking its file system, and an alias cycle would overflow its stack, which recover cannot catch.
// The walk also knows the file and line of a fault, which kustomize's errors seldom give.
type survey struct {
	*Builder
	root, rootFile string

	inputs map[string]bool
	// content is what kustomize gets for each resolved path. embedded marks those that must stay byte for byte.
	content  map[string][]byte
	embedded map[string]bool
	// pieces are the YAML met, in the order in which kustomize applies it.
	pieces []piece
	// secretTexts are the files that end up in a Secret.
	secretTexts []string
	ownSchema   bool

	// namesOnly makes it a walk for the inputs alone.
	namesOnly bool
	trail     []string
	visited   map[visit]extent
	// distinct is the size of the input with every file counted once, and no alias expanded.
	distinct int64

	findings []finding.Finding
	// err is the first failure of the environment.
	err error
}

// piece is a YAML file, or YAML written inline.
type piece struct {
	reference
	file string
	// owner is the file that names it, on ownerLine.
	owner     string
	ownerLine int
	// offset is the number of lines of the file before it.
	offset int
	docs   []*yaml.Node
}

// place is a line of a file, and the folder against which paths written there are resolved.
type place struct {
	dir, file string
	line      int
	// pluginsOf is set below a folder that builds plugin configuration: it is the folder that will use that.
	pluginsOf string
	// lenient lets a file be missing, where a patch may yet change the path.
	lenient bool
}

type visit struct{ dir, pluginsOf string }

// extent is how much a folder makes kustomize do.
type extent struct {
	size  int64
	depth int
}

func (e *extent) add(other extent) {
	const huge = 1 << 60
	e.size, e.depth = min(e.size+other.size, huge), max(e.depth, other.depth)
}

// visitCost counts a kustomization as this many bytes, so that bases which include each other many times over meet the limit soon.
const visitCost = 1000

func (b *Builder) newSurvey(folder string) *survey {
	return &survey{Builder: b, root: folder, inputs: map[string]bool{}, content: map[string][]byte{},
		embedded: map[string]bool{}, visited: map[visit]extent{}}
}

func (b *Builder) survey(folder string, hub bool) *survey {
	s := b.newSurvey(folder)
	s.walk(hub)
	return s
}

func (s *survey) walk(hub bool) {
	folder := s.root
	dir, _, err := s.resolve(folder)
	if err != nil {
		s.unreadable(place{file: folder}, folder, err)
		return
	}
	total := s.folder(dir, place{file: folder})
	// Input that is large as it stands may still be cut down by patches, so it is judged by its output.
	if bound := limit.Output(hub || s.hasCluster()); total.size > bound && total.size > 2*s.distinct {
		s.report(place{file: s.rootFile}, finding.New(finding.LimitExceeded,
			"with aliases and repeated bases expanded, the folder is over the limit of %d MB", bound/1e6))
	}
}

func (s *survey) report(at place, f finding.Finding) {
	s.findings = append(s.findings, f.At(at.file, at.line))
}

// failed reports whether there is an error, and keeps it if it is the environment's.
func (s *survey) failed(err error) bool {
	if err != nil && s.err == nil && !source.IsContentError(err) {
		s.err = err
	}
	return err != nil
}

func (s *survey) unreadable(at place, name string, err error) {
	if s.failed(err); source.IsContentError(err) && !at.lenient {
		s.report(at, source.Unreadable(finding.BuildFailed, name, err))
	}
}

// resolve records a path as an input. A folder's fingerprint covers its kustomization, under all three names.
func (s *survey) resolve(name string) (string, tree.Kind, error) {
	if !source.IsKustomization(path.Base(name)) || !s.inputs[path.Dir(name)] {
		s.inputs[name] = true
	}
	resolved, kind, err := s.repo.Resolve(name)
	s.failed(err)
	return resolved, kind, err
}

// folder walks a resolved folder, which was named at from.
func (s *survey) folder(dir string, from place) extent {
	if i := slices.Index(s.trail, dir); i >= 0 {
		s.report(from, finding.New(finding.BuildFailed, "the bases form a cycle: %s -> %s", strings.Join(s.trail[i:], " -> "), dir))
		return extent{}
	}
	key := visit{dir, from.pluginsOf}
	total, seen := s.visited[key]
	if len(s.trail)+max(total.depth, 1) > limit.OverlayDepth {
		s.report(from, finding.New(finding.LimitExceeded, "the overlays are nested deeper than the limit of %d levels", limit.OverlayDepth))
		return extent{}
	}
	if seen {
		return total
	}
	s.trail = append(s.trail, dir)
	if k, file := s.kustomization(dir, from); k != nil {
		total = s.follow(k.refs, place{dir: dir, file: file, pluginsOf: from.pluginsOf}, 0)
	}
	s.trail = s.trail[:len(s.trail)-1]
	total.size, total.depth, s.distinct = total.size+visitCost, total.depth+1, s.distinct+visitCost
	s.visited[key] = total
	return total
}

func (s *survey) kustomization(dir string, from place) (*kustomization, string) {
	names, err := s.repo.Kustomizations(dir)
	switch {
	case s.failed(err):
		return nil, ""
	case len(names) == 0:
		s.report(from, finding.New(finding.BuildFailed, "%s has no kustomization.yaml", dir))
		return nil, ""
	case len(names) > 1:
		s.report(place{file: names[0]}, finding.New(finding.BuildFailed, "%s has more than one kustomization file", dir))
		return nil, ""
	}
	at := place{file: names[0]}
	if len(s.trail) == 1 {
		s.rootFile = at.file
	}
	resolved, _, err := s.repo.Resolve(at.file)
	var f *parsedFile
	if err == nil {
		f, err = s.file(resolved)
	}
	if err != nil {
		s.unreadable(at, at.file, err)
		return nil, ""
	}
	s.prepare(resolved, f, asSettings)
	if _, ok := s.parse(f, piece{reference: reference{role: asSettings}, file: at.file}); !ok {
		return nil, ""
	}
	k, err := f.kustomization()
	if err != nil {
		s.report(place{file: at.file, line: k.lineOf(err)}, finding.New(finding.BuildFailed, "%s", s.redact(err.Error())))
		return nil, ""
	}
	s.ownSchema = s.ownSchema || len(k.OpenAPI) > 0
	if len(k.HelmCharts) > 0 { // the older spelling has been turned into this one
		at.line = max(k.lineOfText("helmCharts"), k.lineOfText("helmChartInflationGenerator"))
		s.report(at, helmFinding())
	}
	return k, at.file
}

func helmFinding() finding.Finding {
	return finding.New(finding.RemoteInput, "a Helm chart needs the helm program, and slipway runs none").
		WithHint("commit the output of `helm template`, and list it under resources")
}
