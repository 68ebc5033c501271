package kustomize

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/test/fixture"
)

const site = "helmGlobals: {chartHome: ../charts}\nhelmCharts:\n- name: site\n"

// withSite returns the chart in testdata, and a folder c with that kustomization.
func withSite(t *testing.T, kustomization string) fixture.Files {
	t.Helper()
	files := fixture.Files{"c/kustomization.yaml": kustomization}
	for name, text := range fixture.Read(t, "testdata/site") {
		files["charts/site/"+name] = text
	}
	return files
}

// withTemplate returns a folder c whose chart is a ConfigMap with one field, on line 5.
func withTemplate(field, values string) fixture.Files {
	return fixture.Files{
		"c/kustomization.yaml":        "helmCharts:\n- name: x\n  valuesFile: values.yaml\n",
		"c/values.yaml":               values,
		"c/charts/x/Chart.yaml":       "apiVersion: v2\nname: x\nversion: 1.0.0\n",
		"c/charts/x/templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  k: " + field + "\n",
	}
}

// helmBuild returns what the real kustomize and Helm make of a folder.
func helmBuild(t *testing.T, dir string) (object.Set, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("KUSTOMIZE"), fixture.Root(t, "bin/tools/kustomize")), "build", dir,
		"--enable-helm", "--helm-command", fixture.Root(t, "bin/tools/helm"), "--load-restrictor", "LoadRestrictionsNone")
	command.Env = []string{"HOME=" + t.TempDir()} // Helm takes its default namespace from a kubeconfig
	var stderr strings.Builder
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("kustomize and helm, which `make test` provides: %w: %s", err, stderr.String())
	}
	var objects object.Set
	for text := range strings.SplitSeq(string(out), "\n---\n") {
		objects = append(objects, object.Parse([]byte(text+"\n")))
	}
	objects.Sort()
	return objects, nil
}

func TestChartsEqualKustomizeWithHelm(t *testing.T) {
	const inline = "  valuesFile: v.yaml\n  valuesInline: {workers: 5, zones: [x], labels: {tier: core, owner: null}, spare: {port: 1000000}}\n"
	const generator = "apiVersion: builtin\nkind: HelmChartInflationGenerator\nmetadata: {name: g}\nname: site\nchartHome: ../charts\n"
	shared := fixture.Files{
		"c/v.yaml":                "workers: 4\nlabels: {tier: far, rack: r1, ready: yes1}\nglobal: {region: south}\nflag: yes\n",
		"c/more.yaml":             "workers: 6\nagent: {enabled: false}\n---\ntags: {extras: true}\nlabels: {owner: null}\n",
		"c/generator.yaml":        generator + "releaseName: g\nvaluesInline: {workers: 9}\n",
		"c/merge.yaml":            "apiVersion: builtin\nkind: ConfigMapGenerator\nmetadata: {name: r-site, namespace: default}\nbehavior: merge\nliterals: [a=b]\n",
		"base/kustomization.yaml": site,
		"east/kustomization.yaml": "resources: [../base]\nnamespace: east\nnamePrefix: e-\n",
		"west/kustomization.yaml": "resources: [../base]\nnamePrefix: w-\n",
		"part/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n" + site,
	}
	for name, text := range map[string]string{
		"defaults":           site,
		"names and versions": site + "  releaseName: r\n  namespace: n1\n  kubeVersion: 1.29.3-gke.1\n  apiVersions: [a/v1, 'b/v1,b/v1/B']\n",
		"name template":      site + "  nameTemplate: '{{ lower \"ABC\" }}'\n  includeCRDs: true\n  skipTests: true\n",
		"values files":       site + "  valuesFile: v.yaml\n  additionalValuesFiles: [more.yaml]\n  skipHooks: true\n",
		"override":           site + inline,
		"merge":              site + inline + "  valuesMerge: merge\n",
		"replace":            site + inline + "  valuesMerge: replace\n",
		"yes and no":         site + "  valuesInline: {agent: {enabled: no}, spare: {a: off, b: 'no', y: [N, On]}}\n",
		"no in a generator":  "generators:\n- |\n  " + strings.ReplaceAll(generator, "\n", "\n  ") + "valuesInline: {spare: {a: no}}\n",
		"fails: no as text":  site + "commonAnnotations: {a: no}\n",
		"two releases":       site + "  releaseName: a\n  valuesInline: {tags: {extras: true}}\n- name: site\n  releaseName: b\n",
		"transformed": site + "namespace: n2\nnameSuffix: -x\ncommonAnnotations: {a: b}\nimages: [{name: example.com/setup, newTag: v2}]\n" +
			"configMapGenerator: [{name: own, literals: [a=b]}]\npatches: [{target: {kind: Pod}, patch: '- {op: add, path: /spec, value: {}}'}]\n",
		"managed-by label":   site + "buildMetadata: [managedByLabel]\n",
		"one base twice":     "resources: [../east, ../west]\nnamespace: top\n",
		"component":          "components: [../part]\nnamespace: top\n",
		"older fields":       "helmChartInflationGenerator:\n- {chartName: site, chartHome: ../charts, releaseName: o, values: v.yaml, valuesLocal: {workers: 8}}\n",
		"generator":          "generators: [generator.yaml]\nnamespace: top\n",
		"inline generator":   "generators:\n- |\n  " + strings.ReplaceAll(generator, "\n", "\n  ") + "\n",
		"later generator":    site + "  releaseName: r\ngenerators: [merge.yaml]\n",
		"fails: too early":   site + "  releaseName: r\nconfigMapGenerator: [{name: r-site, behavior: merge, literals: [a=b]}]\n",
		"fails: schema":      site + "  valuesInline: {workers: -1}\n",
		"fails: kubeVersion": site + "  kubeVersion: 1.20.0\n",
		"fails: two names":   site + "  releaseName: a\n  nameTemplate: b\n",
		"fails: bad name":    site + "  releaseName: A_b\n",
		"fails: twice":       site + "- name: site\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, f := withSite(t, text).With(shared).Dir(t), &fleet.Folder{Path: "c"}
			fixture.Must(t, NewBuilder(source.New(tree.Folder(dir)), "").Build(f))
			want, err := helmBuild(t, filepath.Join(dir, "c"))
			if fails := strings.HasPrefix(name, "fails"); fails != (err != nil) || fails != finding.HasError(f.After.Findings) {
				t.Fatalf("kustomize: %v\nslipway: %+v", err, f.After.Findings)
			}
			fixture.Same(t, "the objects", want, f.Objects)
		})
	}
}

// Helm changes a chart as it applies conditions and aliases, and a template can change its values.
func TestFoldersShareAChartAndNothingElse(t *testing.T) {
	files := withSite(t, "").Append("charts/site/templates/list.yaml", `{{ $_ := set .Values.labels "seen" .Release.Name }}`)
	var folders []*fleet.Folder
	for i := range 4 {
		folders = append(folders, &fleet.Folder{Path: fmt.Sprint("f", i)})
		files[fmt.Sprint("f", i, "/kustomization.yaml")] = site +
			fmt.Sprintf("  releaseName: r%d\n  valuesInline: {agent: {enabled: %t}, tags: {extras: %t}}\n", i, i%2 == 0, i < 2)
	}
	builder := builderOf(t, files)
	fixture.Must(t, fleet.Each(t.Context(), folders, builder.Build))
	for _, f := range folders {
		fixture.Same(t, "the findings", nil, f.After.Findings)
		fixture.Same(t, f.Path, build(t, files, f.Path).Objects, f.Objects)
	}
}

func TestPackedSubchart(t *testing.T) {
	files, out := withSite(t, site), t.TempDir()
	fixture.Must(t, exec.CommandContext(t.Context(), fixture.Root(t, "bin/tools/helm"), "package", "testdata/site/charts/agent", "-d", out).Run())
	const archive = "charts/site/charts/agent-1.0.0.tgz"
	packed := files.Without("charts/site/charts/agent").With(fixture.Files{archive: fixture.Read(t, out)["agent-1.0.0.tgz"]})
	fixture.Same(t, "the objects", mustBuild(t, files), mustBuild(t, packed))
	expectFinding(t, packed.Append("c/kustomization.yaml", "  valuesInline: {agent: {port: 'a: b: c'}}\n"), "build-failed "+archive+":0 in the output")
}

func expectFinding(t *testing.T, files fixture.Files, want string) {
	t.Helper()
	var got []string
	for _, f := range build(t, files, "c").After.Findings {
		got = append(got, fmt.Sprintf("%s %s:%d %s", f.Rule, f.File, f.Line, f.Message))
	}
	if text := strings.Join(got, "\n"); len(got) != min(len(want), 1) || !strings.HasPrefix(text, want) || strings.Contains(text, ".slipway-") {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestChartFaults(t *testing.T) {
	const template = "c/charts/x/templates/a.yaml"
	plain := withTemplate("v", "")
	for want, files := range map[string]fixture.Files{
		"build-failed " + template + ":5 give the cluster a baseDomain":      withTemplate(`{{ required "give the cluster a baseDomain" .Values.d }}`, "a: cluster"),
		"build-failed " + template + ":5 <.Values.a.b>: nil pointer":         withTemplate("{{ .Values.a.b }}", ""),
		"build-failed " + template + `:5 function "env" not defined`:         withTemplate(`{{ env "HOME" }}`, ""),
		"build-failed " + template + ":0 in the output of the template":      withTemplate("a: b: c", ""),
		"build-failed " + template + ":1 the object has no metadata.name":    plain.Edit(template, "name: a", ""),
		"build-failed " + template + `:6 the key "j" is there twice`:         withTemplate("{{ .Values.a }}\n  j: own", `a: "v\n  i: x\n  j: x"`),
		"build-failed c/values.yaml:2 ":                                      withTemplate("v", "a: b\nc: d: e\n"),
		"build-failed c/charts/x/values.yaml:1 the document is not a map":    plain.With(fixture.Files{"c/charts/x/values.yaml": "- a\n"}),
		"build-failed c/kustomization.yaml:2 c/values.yaml does not exist":   plain.Without("c/values.yaml"),
		"build-failed c/kustomization.yaml:2 valuesMerge must be":            plain.Append("c/kustomization.yaml", "  valuesMerge: both\n"),
		"build-failed c/kustomization.yaml:2 may not add resource":           plain.Append(template, "---\n"+plain[template]),
		"build-failed c/charts/x/Chart.yaml:0 the chart depends on y,":       plain.Append("c/charts/x/Chart.yaml", "dependencies: [{name: 'y'}]\n"),
		"build-failed c/charts/x/Chart.yaml:0 a library chart":               plain.Append("c/charts/x/Chart.yaml", "type: library\n"),
		"limit-exceeded " + template + ":5 the chart counts":                 withTemplate("{{ range until 9999 }}{{ range until 9999999 }}{{ break }}{{ end }}{{ end }}", ""),
		"limit-exceeded " + template + ":5 a value passes itself to tpl":     withTemplate("{{ tpl .Values.a . }}", "a: '{{ tpl .Values.a . }}'"),
		"remote-input c/kustomization.yaml:2 the chart z 1.0.0 of https://e": {"c/kustomization.yaml": "helmCharts:\n- {name: z, version: 1.0.0, repo: 'https://example.com'}\n"},
		"remote-input c/s.yaml:1 SiteConfig needs ZTP's": {
			"c/kustomization.yaml": "generators: [s.yaml]\n", "c/s.yaml": "apiVersion: ran.openshift.io/v1\nkind: SiteConfig\nmetadata: {name: s}\n",
		},
		"build-failed c/v.yaml:2 the chart's schema refuses .Values.workers: got string, want integer": withSite(t, site+"  valuesFile: v.yaml\n").
			With(fixture.Files{"c/v.yaml": "a: b\nworkers: many\n"}),
		"build-failed c/kustomization.yaml:5 the chart's schema refuses .Values.workers": withSite(t, site+"  valuesInline:\n    workers: -1\n"),
		"build-failed charts/site/charts/agent/templates/agent.yaml:10 no": withSite(t, site).
			Append("charts/site/charts/agent/templates/agent.yaml", `{{ fail "no" }}`),
		"schema-missing c/charts/x/values.schema.json:0 some values are unchecked": plain.
			With(fixture.Files{"c/charts/x/values.schema.json": `{"properties": {"a": {"$ref": "https://example.invalid/s.json#/a"}}}`}),
	} {
		expectFinding(t, files, want)
	}
}

func TestUnstableCharts(t *testing.T) {
	const want = "render-unstable c/charts/x/templates/a.yaml:5 data.k of the chart's ConfigMap changes"
	for _, call := range []string{
		"randAlphaNum 8", "randAlpha 1 | lower", "randNumeric 3", "randAscii 3", "randBytes 3", "uuidv4 | trunc 4", "randInt 0 2",
		"mod (randInt 0 100) 3", `shuffle "abc"`, `now | date "2006"`, `date "Mon" ""`, "now | unixEpoch", "ago 5", `htpasswd "a" "b"`,
		`bcrypt "a"`, `encryptAES "a" "b"`, `genPrivateKey "rsa" | sha256sum`, `(genSignedCert "a" nil nil 1 (genCA "a" 1)).Cert`, "tpl .Values.t .",
	} {
		expectFinding(t, withTemplate("{{ "+call+" | quote }}", "t: '{{ uuidv4 }}'"), want)
	}
	random := withTemplate("{{ randAlpha 8 }}", "")
	for _, files := range []fixture.Files{
		withTemplate("{{ if .Values.on }}{{ randAlpha 8 }}{{ end }}v", ""),
		withTemplate("{{ .Values.a | default (randAlpha 8) }}", "a: b"),
		withTemplate("v # {{ now }}", ""),
		withTemplate("{{ tpl .Values.a . }}", "a: '{{ tpl .Values.b . }}'\nb: c"),
		random.Append("c/kustomization.yaml", "patches: [{target: {name: a}, patch: '- {op: add, path: /data/k, value: v}'}]\n"),
	} {
		expectFinding(t, files, "")
	}
	objects := mustBuild(t, withTemplate(`{{ keys .Values | join "" }} {{ toDate "15" "07" | date "15 MST" }}`, "{d: 1, c: 1, a: 1, b: 1}"))
	fixture.Same(t, "an order and a zone", "abcd 07 UTC", objects[0].String("data", "k"))
}

func TestChartErrorsQuoteNoValue(t *testing.T) {
	const canary = "canarybird"
	forms := regexp.MustCompile(`(?i)canary|Y2FuYXJ5|MNQW4YLS|n-a-r|61 6e`) // also in base64, base32, letters and hex
	values := "a: " + canary + "\nt: '" + canary + " {{ nothing }}'\nm: {k: " + canary + "}\n"
	all := []fixture.Files{
		withTemplate("v", "a: !!int "+canary),
		withTemplate("v", canary),
		withTemplate("v", values).Append("c/kustomization.yaml", "  valuesInline: {a: {b: c}}\n"),
		withSite(t, site+"  valuesInline: {password: "+canary+"1}\n"),
		withSite(t, site+"  valuesFile: v.yaml\n").With(fixture.Files{"c/v.yaml": "agent: " + canary}),
	}
	for _, field := range []string{
		"{{ fail .Values.a }}", "{{ fail (b64enc .Values.a) }}", "{{ fail (toJson .Values) }}", "{{ tpl .Values.t . }}",
		"{{ fail (upper .Values.a) }}", "{{ required (trunc 8 .Values.a) nil }}", "{{ fail (b32enc .Values.a) }}", "{{ tpl `{{ fail (upper .Values.a) }}` . }}",
		`{{ .Values.a | upper | mustToDate "2006" }}`, `{{ fail (.Values.a | splitList "" | join "-") }}`, `{{ fail (printf "% x" .Values.a) }}`,
		"{{ range .Values.a }}{{ end }}", "{{ include .Values.a . }}", "{{ semver .Values.a }}", "*{{ .Values.a }}", "!!int {{ .Values.a }}",
	} {
		all = append(all, withTemplate(field, values))
	}
	for i, files := range all {
		findings := build(t, files, "c").After.Findings
		if text := fmt.Sprint(findings); len(findings) == 0 || forms.MatchString(text) {
			t.Errorf("case %d: %s", i, text)
		}
	}
}

func TestLocateInChart(t *testing.T) {
	files := withSite(t, site+"  releaseName: r\n  valuesFile: v.yaml\n  valuesInline:\n    labels: {tier: core}\n").
		With(fixture.Files{"c/v.yaml": "password: abc\nworkers: 3\nglobal:\n  region: south\n"})
	f := build(t, files, "c")
	const settings = "charts/site/templates/settings.yaml"
	for _, c := range [][3]string{
		{"ConfigMap", "/data/workers", "c/v.yaml:2"},
		{"ConfigMap", "/data/constant", settings + ":10"}, // it only looks like workers
		{"ConfigMap", "/data/config.yaml/size", "c/v.yaml:2"},
		{"ConfigMap", "/data/config.yaml/name", settings + ":23"},
		{"ConfigMap", "/metadata/labels/tier", "c/kustomization.yaml:7"},
		{"ConfigMap", "/metadata/labels/owner", "charts/site/values.yaml:12"},
		{"Secret", "/data/password", "c/v.yaml:1"},
		{"Job", "/spec/template/spec/containers/1/image", "charts/site/templates/hook.yaml:15"},
		{"Secret", "", settings + ":28"},
		{"Service", "/metadata/labels/region", "c/v.yaml:4"},
		{"Service", "/spec/ports/0/port", "charts/site/charts/agent/values.yaml:1"},
	} {
		o := f.Objects.Where(func(kind object.Kind) bool { return kind.Name == c[0] })[0]
		f.After.Findings = []finding.Finding{{Object: o.ID(), Field: c[1]}}
		fixture.Must(t, builderOf(t, files).Locate(f))
		fixture.Same(t, c[0]+c[1], c[2], fmt.Sprint(f.After.Findings[0].File, ":", f.After.Findings[0].Line))
	}
}

func TestAChartsObjectIsNotSentToTheNamespaceField(t *testing.T) {
	files := withTemplate("v", "").Append("c/kustomization.yaml", "resources: [own.yaml]\n").
		With(fixture.Files{"c/own.yaml": fixture.ConfigMap("own", "x")})
	f := build(t, files, "c")
	fixture.Same(t, "the objects", 2, len(f.Objects))
	for _, o := range f.Objects {
		f.After.Findings = []finding.Finding{finding.New(finding.NamespaceMissing, "none").On(o.ID(), "metadata", "namespace")}
		fixture.Must(t, builderOf(t, files).Locate(f))
		fixture.Same(t, o.Name(), o.Name() == "a", strings.Contains(f.After.Findings[0].Hint, "in the template"))
	}
}

func TestLocateInChartTakesTheBranchThatRan(t *testing.T) {
	files := withTemplate("v\n{{- if .Values.a }}\n  j: big\n{{- else if .Values.b }}\n  j: {{ lower `MID` }}\n{{- else }}\n  j: small\n{{- end }}", "")
	for values, line := range map[string]int{"a: true": 7, "b: true": 9, "c: true": 11} {
		files["c/values.yaml"] = values
		f := build(t, files, "c")
		f.After.Findings = []finding.Finding{{Object: f.Objects[0].ID(), Field: "/data/j"}}
		fixture.Must(t, builderOf(t, files).Locate(f))
		fixture.Same(t, values, line, f.After.Findings[0].Line)
	}
}
