// Package chart renders Helm charts in process, as `kustomize build --enable-helm` has `helm template` do it.
//
// It calls Helm's loader, its merging of values and its engine. It repeats only what `helm template` does around
// them, because that package brings in a Kubernetes client, SQL drivers and a WebAssembly runtime.
package chart

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/ignore"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// The files at the top of a chart.
const (
	metadataFile = "Chart.yaml"
	ValuesFile   = "values.yaml"
)

// Chart is a loaded chart. It is safe for concurrent use.
type Chart struct {
	Dir string
	// Inputs stand for all that was read, as source.Repo.Fingerprint takes them.
	Inputs []string
	// Links are the resolved targets of its symlinks.
	Links []string
	// Findings say why it cannot be rendered.
	Findings []finding.Finding

	loaded *helm.Chart
	// homes has the folder of the repo, or the archive, that each file of the chart and its subcharts came from.
	homes   map[*common.File]string
	schemas sync.Map // a values.schema.json, as a *common.File, to a func() compiled
	values  sync.Map // a values.yaml, as a *common.File, to a func() Values
}

// Load reads the chart in a resolved folder. The error is for the environment.
func Load(repo *source.Repo, dir string) (*Chart, error) {
	c := &Chart{Dir: dir, Inputs: []string{source.AllBelow(dir)}, homes: map[*common.File]string{}}
	r := reader{Chart: c, repo: repo, rules: ignore.Empty()}
	if err := r.readAll(); err != nil || len(c.Findings) > 0 {
		return c, err
	}
	var err error
	if c.loaded, err = loader.LoadFiles(r.files); err != nil {
		c.Findings = append(c.Findings, r.explain(err))
		return c, nil
	}
	c.place(c.loaded, dir)
	c.checkInstallable()
	return c, nil
}

func (c *Chart) checkInstallable() {
	at := path.Join(c.Dir, metadataFile)
	if kind := c.loaded.Metadata.Type; kind != "" && kind != "application" {
		c.Findings = append(c.Findings, finding.New(finding.BuildFailed, "a %s chart cannot be rendered by itself", kind).At(at, 0))
	}
	for _, wanted := range c.loaded.Metadata.Dependencies {
		if !slices.ContainsFunc(c.loaded.Dependencies(), func(sub *helm.Chart) bool { return sub.Name() == wanted.Name }) {
			c.Findings = append(c.Findings, finding.New(finding.BuildFailed, "the chart depends on %s, which is not in its charts folder",
				wanted.Name).At(at, 0).WithHint("run `helm dependency build %s`, and commit the result", c.Dir))
		}
	}
}

// reader collects the files of a chart, as Helm does from a folder.
type reader struct {
	*Chart
	repo  *source.Repo
	rules *ignore.Rules
	files []*archive.BufferedFile
	size  int
}

func (r *reader) readAll() error {
	name := path.Join(r.Dir, ignore.HelmIgnore)
	if text, err := r.repo.ReadFile(name); err == nil {
		if r.rules, err = ignore.Parse(bytes.NewReader(text)); err != nil {
			r.Findings = append(r.Findings, finding.New(finding.BuildFailed, "%v", err).At(name, 0))
			return nil
		}
	} else if !source.IsContentError(err) {
		return err
	}
	r.rules.AddDefaults()
	return r.readFolder(".", []string{r.Dir})
}

// readFolder reads the last of the resolved folders in open, which the chart knows as below.
func (r *reader) readFolder(below string, open []string) error {
	dir := open[len(open)-1]
	entries, err := r.repo.List(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := tree.Join(dir, entry.Name)
		if err := r.readEntry(name, tree.Join(below, entry.Name), open); source.IsContentError(err) {
			r.Findings = append(r.Findings, source.Unreadable(finding.BuildFailed, name, err).At(name, 0))
		} else if err != nil {
			return err
		}
		if len(r.Findings) > 0 {
			break
		}
	}
	return nil
}

func (r *reader) readEntry(name, inChart string, open []string) error {
	resolved, kind, err := r.repo.Resolve(name)
	if r.rules.Ignore(inChart, fileInfo{dir: kind == tree.Dir}) {
		return nil
	} else if err != nil {
		return err
	}
	if resolved != name {
		r.Links, r.Inputs = append(r.Links, resolved), append(r.Inputs, name)
		if kind == tree.Dir {
			r.Inputs = append(r.Inputs, source.AllBelow(resolved))
		}
	}
	const entryCost = 1000 // so that symlinks cannot multiply empty folders without end
	if r.size += entryCost; r.size > limit.OtherOutput {
		r.Findings = append(r.Findings, finding.New(finding.LimitExceeded,
			"the chart is over the limit of %d MB", limit.OtherOutput/1_000_000).
			At(path.Join(r.Dir, metadataFile), 0))
		return nil
	}
	if kind == tree.Dir {
		if slices.Contains(open, resolved) {
			return tree.ErrLinkLoop
		}
		return r.readFolder(inChart, append(open, resolved))
	}
	data, err := r.repo.ReadFile(resolved)
	r.size += len(data)
	r.files = append(r.files, &archive.BufferedFile{Name: inChart, Data: bytes.TrimPrefix(data, []byte("\ufeff"))})
	return err
}

// fileInfo has the one method that the rules of .helmignore call.
type fileInfo struct {
	fs.FileInfo
	dir bool
}

func (f fileInfo) IsDir() bool { return f.dir }

// explain finds the file that Helm could not load, since its error may quote values.
func (r *reader) explain(err error) finding.Finding {
	for _, f := range r.files {
		if base := path.Base(f.Name); base == ValuesFile || base == metadataFile {
			if _, fault := ParseValues(path.Join(r.Dir, f.Name), f.Data); fault != nil {
				return fault[0]
			}
		}
	}
	message, _, _ := strings.Cut(err.Error(), ": cannot unmarshal yaml document")
	return finding.New(finding.BuildFailed, "%s", message).At(path.Join(r.Dir, metadataFile), 0)
}

// place records where the files of a chart and its subcharts are. It also sorts the subcharts, which Helm loads in
// random order.
func (c *Chart) place(ch *helm.Chart, home string) {
	for _, f := range slices.Concat(ch.Raw, ch.Templates, ch.Files) {
		c.homes[f] = home
	}
	slices.SortFunc(ch.Dependencies(), func(a, b *helm.Chart) int {
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Metadata.Version, b.Metadata.Version))
	})
	for _, sub := range ch.Dependencies() {
		subHome := home
		if !isArchive(home) {
			subHome = path.Join(home, folderOf(ch, sub))
		}
		c.place(sub, subHome)
	}
}

// folderOf returns the folder or archive of a chart that holds one of its subcharts.
func folderOf(ch, sub *helm.Chart) string {
	metadata := rawFile(sub, metadataFile)
	for _, f := range ch.Raw {
		if unpacked, _ := path.Match("charts/*/"+metadataFile, f.Name); unpacked && metadata != nil && bytes.Equal(f.Data, metadata.Data) {
			return path.Dir(f.Name)
		}
	}
	return "charts/" + sub.Name() + "-" + sub.Metadata.Version + ".tgz" // as Helm names it
}

func isArchive(home string) bool { return path.Ext(home) == ".tgz" }

func rawFile(ch *helm.Chart, name string) *common.File {
	if i := slices.IndexFunc(ch.Raw, func(f *common.File) bool { return f.Name == name }); i >= 0 {
		return ch.Raw[i]
	}
	return nil
}

// position returns the place in the repo of a line of one of the chart's files.
func (c *Chart) position(f *common.File, line int) (string, int) {
	if home := c.homes[f]; isArchive(home) {
		return home, 0
	}
	return path.Join(c.homes[f], f.Name), line
}

// clone copies as much of a chart as Helm changes when it applies conditions, aliases and imports.
func clone(ch *helm.Chart) *helm.Chart {
	out, metadata := *ch, *ch.Metadata
	out.Metadata, metadata.Dependencies = &metadata, slices.Clone(metadata.Dependencies)
	for i, d := range metadata.Dependencies {
		metadata.Dependencies[i] = new(*d)
	}
	out.SetDependencies()
	for _, sub := range ch.Dependencies() {
		out.AddDependency(clone(sub))
	}
	return &out
}

// visit calls f for a chart and its subcharts, with the path at which the top chart's values hold those of each.
func visit(ch *helm.Chart, prefix []string, f func(ch *helm.Chart, prefix []string)) {
	f(ch, prefix)
	for _, sub := range ch.Dependencies() {
		visit(sub, append(slices.Clip(prefix), sub.Name()), f)
	}
}

// Defaults returns the chart's own values.yaml, which may be empty.
func (c *Chart) Defaults() Values {
	f := rawFile(c.loaded, ValuesFile)
	if f == nil {
		return Values{}
	}
	return c.valuesIn(f)
}

func (c *Chart) valuesIn(f *common.File) Values {
	known, _ := c.values.LoadOrStore(f, sync.OnceValue(func() Values {
		file, _ := c.position(f, 0)
		values, _ := ParseValues(file, yamltext.Decode(f.Data)) // Helm has loaded it
		values.text = f.Data
		return values
	}))
	return known.(func() Values)()
}
