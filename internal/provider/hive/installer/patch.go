// Package installer patches the folder in which openshift-install works, as Hive would and more carefully.
package installer

import (
	"io/fs"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hive/workdir"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/patch"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/yaml/yamledit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Match is one list of operations meeting one file.
type Match struct {
	Customization string `json:"customization"`
	// Glob is empty for install-config patches.
	Glob string `json:"glob,omitempty"`
	File string `json:"file"`
}

// Plan is what patching a folder comes to. Nothing has been written yet.
type Plan struct {
	Matches  []Match
	Findings []finding.Finding

	dir   tree.Folder
	repo  *source.Repo
	files map[string]*file
	err   error
}

// file is one that a patch has met. Like Hive, we patch its first document. Unlike Hive, we keep the others.
type file struct {
	raw           []byte
	parsed        *workdir.File
	before, after any
}

// NewPlan applies all install-config patches and then all manifest patches, in memory, up to the first that fails.
func NewPlan(dir string, all []config.Customization) (*Plan, error) {
	p := &Plan{dir: tree.Folder(dir), repo: source.New(tree.Folder(dir)), files: map[string]*file{}}
	for _, c := range all {
		if len(c.InstallConfig) > 0 {
			p.patch(Match{c.Name, "", object.InstallConfigKey}, c.InstallConfig, c.InstallConfig[0].File, c.InstallConfig[0].Line)
		}
	}
	for _, c := range all {
		for _, entry := range c.Manifests {
			for _, name := range p.glob(entry) {
				p.patch(Match{c.Name, entry.Glob, name}, entry.Ops, entry.File, entry.Line)
			}
		}
	}
	return p, p.err
}

func (p *Plan) stopped() bool { return p.err != nil || finding.HasError(p.Findings) }

func (p *Plan) fail(file string, line int, f finding.Finding) {
	p.Findings = append(p.Findings, f.At(file, line))
}

func (p *Plan) glob(entry *patch.ForFiles) []string {
	if p.stopped() {
		return nil
	}
	pattern, err := workdir.CleanGlob(entry.Glob)
	var matches []string
	if err == nil {
		matches, err = fs.Glob(os.DirFS(string(p.dir)), pattern)
	}
	if err != nil {
		p.fail(entry.File, entry.Line, finding.New(finding.PatchFailed, "the glob %q %v", entry.Glob, err))
	} else if len(matches) == 0 {
		p.fail(entry.File, entry.Line, finding.New(finding.PatchFailed, "the glob %q matches no file", entry.Glob).
			WithHint("%s", p.globHint(pattern)))
	} else if missed, _ := fs.Glob(os.DirFS(string(p.dir)), strings.TrimSuffix(pattern, ".yaml")+".yml"); len(missed) > 0 && path.Ext(pattern) == ".yaml" {
		p.fail(entry.File, entry.Line, finding.Warn(hive.RuleCustomizationIgnored,
			"the glob %q misses %s", entry.Glob, english.List(missed)))
	}
	return matches
}

func (p *Plan) globHint(pattern string) string {
	manifests, _ := p.dir.Kind("manifests")
	if config, _ := p.dir.Kind(object.InstallConfigKey); config != tree.Missing && manifests == tree.Missing {
		return "there are no manifests yet: " + inTwoParts
	}
	return workdir.GlobHint(pattern)
}

const inTwoParts = "run with --part install-config before `create manifests`, and with --part manifests after"

// patch applies operations that are written at from:line.
func (p *Plan) patch(m Match, ops []patch.Op, from string, line int) {
	if p.stopped() {
		return
	}
	f, fault := p.open(m.File)
	if f == nil {
		if m.Glob == "" {
			fault = fault.WithHint("the installer consumes it: " + inTwoParts)
		}
		p.fail(from, line, fault)
		return
	}
	after, err := patch.Apply(f.after, ops, limit.HubOutput)
	if err != nil {
		p.Findings = append(p.Findings, err.Finding(m.File))
		return
	}
	p.Findings = finding.Sorted(append(p.Findings, hive.Lint(f.after, ops)...))
	f.after, p.Matches = after, append(p.Matches, m)
}

// open returns a file once, by however many links it is reached.
func (p *Plan) open(name string) (*file, finding.Finding) {
	resolved, _, err := p.repo.Resolve(name)
	if known := p.files[resolved]; known != nil {
		return known, finding.Finding{}
	}
	var raw []byte
	if err == nil {
		raw, err = p.repo.ReadFile(resolved)
	}
	if err != nil {
		if !source.IsContentError(err) {
			p.err = err
		}
		return nil, source.Unreadable(finding.PatchFailed, name, err)
	}
	f := &file{raw: raw, parsed: workdir.NewFile(raw)}
	docs, fault := f.parsed.Docs()
	if fault != nil {
		return nil, finding.New(finding.PatchFailed, "%s does not parse: %v", name, fault)
	}
	if len(docs) == 0 {
		return nil, finding.New(finding.PatchFailed, "%s holds no document", name)
	}
	f.before, f.after, p.files[resolved] = docs[0], docs[0], f
	return f, finding.Finding{}
}

// Changed returns the files that the patches change, sorted. After an error there are none.
func (p *Plan) Changed() []string {
	changed := []string{}
	for name, f := range p.files {
		if !p.stopped() && !reflect.DeepEqual(f.before, f.after) {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}

// Write replaces the changed files, all or none.
func (p *Plan) Write() error {
	changes := tree.Changes{Write: map[string][]byte{}}
	for _, name := range p.Changed() {
		f := p.files[name]
		text, _ := f.parsed.Text()
		var fault *yamltext.Error
		if changes.Write[name], fault = yamledit.ReplaceFirst(f.raw, text.Docs[0], f.after); fault != nil {
			return exit.Inputf("%s: %v", name, fault)
		}
	}
	return p.dir.Apply(changes)
}
