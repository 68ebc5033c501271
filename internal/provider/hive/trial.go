package hive

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive/workdir"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Trial runs manifest patches over as much of an install's working directory as is known.
type Trial struct {
	dir workdir.Dir
	// sampled is true if dir has all of the installer's own files, and usersKnown if it has all of the user's.
	sampled, usersKnown bool
	// cluster is the name that the real install has in its file names, where the sample has its own.
	cluster string
	// patched are the first documents that earlier entries have changed.
	patched map[string]any
}

// NewTrial starts from the sample, if there is one, and the install's own manifests, if there is an install.
func NewTrial(sample workdir.Dir, in *Install) *Trial {
	t := &Trial{
		sampled:    sample != nil && (in == nil || matchesPlatform(sample, in)),
		usersKnown: in != nil && in.ManifestsKnown(),
		patched:    map[string]any{},
	}
	if t.dir = skeleton(); t.sampled {
		t.dir = secrets()
		maps.Copy(t.dir, sample)
	}
	if in != nil {
		t.cluster = cmp.Or(in.Config.String("metadata", "name"), in.Cluster.Name())
		for _, m := range in.Manifests {
			t.dir.Add("manifests/"+m.Key, m.File)
		}
	}
	return t
}

// skeleton is what every installer writes that a glob may trip over: its folders, and its .yml files, whose content is unknown.
func skeleton() workdir.Dir {
	dir := workdir.Dir{"openshift": nil, "cluster-api": nil, "cluster-api/machines": nil}
	for _, name := range []string{"dns", "infrastructure", "ingress", "network", "scheduler"} {
		dir.Add("manifests/cluster-"+name+"-02-config.yml", &workdir.File{})
	}
	return dir
}

// secrets are the installer's files that nobody should commit as part of a sample. Their content is unknown.
func secrets() workdir.Dir {
	dir := workdir.Dir{}
	for name := range strings.FieldsSeq(`manifests/kube-cloud-config manifests/machine-config-server-tls-secret
		manifests/openshift-config-secret-pull-secret openshift/99_cloud-creds-secret openshift/99_kubeadmin-password-secret
		openshift/99_openshift-cluster-api_master-user-data-secret openshift/99_openshift-cluster-api_worker-user-data-secret`) {
		dir.Add(name+".yaml", &workdir.File{})
	}
	return dir
}

// matchesPlatform reports whether a sample is of an install's platform, or does not say which it is of.
func matchesPlatform(w workdir.Dir, in *Install) bool {
	file := w["manifests/cluster-infrastructure-02-config.yml"]
	if file == nil {
		return true
	}
	docs, _ := file.Docs()
	infrastructure, _ := append(docs[:len(docs):len(docs)], nil)[0].(map[string]any)
	platform := object.Object(infrastructure).String("spec", "platformSpec", "type")
	return platform == "" || strings.EqualFold(platform, Platform(in.Cluster.Map("spec", "platform")))
}

// withHivesLabels does what Hive does to a worker MachineSet before it patches.
func withHivesLabels(doc any) any {
	if m, _ := doc.(map[string]any); m["kind"] == "MachineSet" {
		labelled := object.Object(object.Clone(m).(map[string]any))
		labelled.Set("true", "metadata", "labels", "hive.openshift.io/managed")
		labelled.Set("worker", "metadata", "labels", "hive.openshift.io/machine-pool")
		return map[string]any(labelled)
	}
	return doc
}

// Fork returns a trial that goes on from here without changing this one.
func (t *Trial) Fork() *Trial {
	fork := *t
	fork.patched = maps.Clone(t.patched)
	return &fork
}

// Run applies entries in Hive's order: entry by entry, then file by file. Like Hive, it stops at the first failure.
func (t *Trial) Run(patches []ManifestPatch) []finding.Finding {
	var findings []finding.Finding
	for i := range patches {
		p := &patches[i]
		if p.Pattern == "" {
			break
		}
		matches := t.dir.Glob(p.Pattern)
		findings = append(findings, t.checkGlob(p, matches)...)
		tried := false
		for _, name := range matches {
			if file := t.dir[name]; !finding.HasError(findings) && file != nil && file.Docs != nil {
				findings, tried = append(findings, t.patchFile(p, name)...), true
			}
		}
		if finding.HasError(findings) {
			break
		}
		for j := 0; j < len(p.Entities) && !tried; j++ {
			findings = append(findings, p.Entities[j].CheckByPath()...)
		}
	}
	return findings
}

func (t *Trial) checkGlob(p *ManifestPatch, matches []string) []finding.Finding {
	for _, name := range matches {
		if t.dir[name] == nil {
			return []finding.Finding{p.Invalid("matches the folder %s, so Hive would fail", name).WithHint("end it in *.yaml")}
		}
	}
	var missed []string
	if stem, ok := strings.CutSuffix(p.Pattern, ".yaml"); ok {
		missed = t.dir.Glob(stem + ".yml")
	}
	if len(matches) == 0 && t.cannotMatch(p.Pattern, missed) {
		f := p.Invalid("matches no file, so Hive would fail").WithHint("%s", workdir.GlobHint(p.Pattern))
		if t.sampled {
			f.Hint += "; or installerSample lacks the file"
		}
		if len(missed) > 0 {
			f = f.WithHint("%s ends in .yml", missed[0])
		}
		return []finding.Finding{f}
	}
	ignored := func(f finding.Finding) []finding.Finding {
		f.Rule = RuleCustomizationIgnored
		return []finding.Finding{f.AsWarning()}
	}
	if len(missed) > 0 {
		return ignored(p.Invalid("misses %s", english.List(missed)).WithHint("end it in *.y*ml, or narrow it to what you mean"))
	}
	if strings.Contains(p.Pattern, "**") && (!t.sampled || t.deepMatches(p.Pattern) > len(matches)) {
		return ignored(p.Invalid("matches at one depth only").WithHint("%s", workdir.GlobHint(p.Pattern)))
	}
	return nil
}

// cannotMatch reports whether a glob that matches nothing here matches nothing in the real install either.
func (t *Trial) cannotMatch(pattern string, missed []string) bool {
	dir, base := path.Split(pattern)
	if strings.ContainsAny(pattern, "{}") || strings.HasSuffix(base, ".ign") {
		return true // ignition files are made after the patches
	}
	if mayBeUsers, _ := path.Match(dir, "manifests/"); mayBeUsers && !t.usersKnown || t.cluster != "" && strings.Contains(base, "_"+t.cluster+"-") {
		return false
	}
	literal := !strings.ContainsAny(base, "*?[")
	return t.sampled || dir == "" && !strings.HasPrefix(base, ".") || literal && len(missed) > 0
}

func (t *Trial) deepMatches(pattern string) int {
	count := 0
	for name, file := range t.dir {
		if file != nil && doublestar.MatchUnvalidated(pattern, name) {
			count++
		}
	}
	return count
}

func (t *Trial) patchFile(p *ManifestPatch, name string) []finding.Finding {
	doc, again := t.patched[name]
	var findings []finding.Finding
	if !again {
		if doc, findings = readTarget(p, name, t.dir[name]); finding.HasError(findings) {
			return findings
		}
	}
	doc, more, _ := Try(doc, p.Entities, name, RuleCustomizationInvalid)
	t.patched[name] = doc
	return append(findings, more...)
}

// readTarget checks what Hive does to a file by reading it and writing it back, whatever the operations.
func readTarget(p *ManifestPatch, name string, file *workdir.File) (any, []finding.Finding) {
	fail := func(f finding.Finding) (any, []finding.Finding) { return nil, []finding.Finding{f} }
	docs, fault := file.Docs()
	switch {
	case fault != nil:
		return fail(p.Invalid("matches %s, which does not parse (%v), so Hive would fail", name, fault))
	case len(docs) == 0 || file.EmptyFirst:
		return fail(p.Invalid("matches %s, whose first document is empty, so Hive would crash", name))
	case len(docs) > 1:
		return fail(p.Invalid("matches %s, which has %d documents: Hive would keep the first and drop the rest", name, len(docs)).
			WithHint("split it into one file per document"))
	}
	if kind := yamltext.TypeName(docs[0]); kind != "a map" && kind != "a list" {
		return fail(p.Invalid("matches %s, which holds just %s, so Hive would fail", name, kind))
	}
	var findings []finding.Finding
	if file.JSON && path.Ext(name) == ".json" {
		findings = append(findings, p.Invalid("matches %s, which Hive would write back as YAML", name).
			AsWarning().WithHint("name it .yaml"))
	}
	text, _ := file.Text()
	for n := range yamltext.Scalars(text.Docs[0]) {
		if yamltext.Mangled(n) != "" || yamltext.OldBoolean(n) {
			findings = append(findings, p.Invalid("matches %s, where Hive would rewrite the unquoted value on line %d", name, n.Line).
				AsWarning().WithHint("quote it"))
			break
		}
	}
	return withHivesLabels(docs[0]), findings
}
