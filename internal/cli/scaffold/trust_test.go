package scaffold_test

import (
	"strings"
	"testing"
)

const managed = "apiVersion: cluster.open-cluster-management.io/v1\nkind: ManagedCluster\nmetadata: {name: a}\n"

func application(source string) string {
	return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: app}, spec: {source: " + source + "}}"
}

func applicationSet(generator, path string) string {
	return "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, spec: {generators: [" + generator + "], " +
		"template: {metadata: {name: app}, spec: {source: {path: '" + path + "'}}}}}"
}

func flux(spec string) string {
	return "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, spec: " + spec + "}"
}

func TestLeavesOutWhatIsSwitchedOff(t *testing.T) {
	three := clusters("fleet/a", "fleet/b", "fleet/c")
	withoutC := func(f files, why string) layout {
		return layout{files: f, clusters: "fleet/*", exclude: "fleet/c", folders: "fleet/a fleet/b", note: "fleet/c is left out: " + why}
	}
	all := func(f files) layout { return layout{files: f, clusters: "fleet/*", folders: "fleet/a fleet/b fleet/c"} }
	const (
		excluding = "{git: {directories: [{path: fleet/*}, {path: fleet/c, exclude: true}]}}"
		excludes  = "the ApplicationSet in set.yaml excludes it"
	)
	apps := three.and("apps/a.yaml", application("{path: fleet/a}"), "apps/b.yaml", application("{path: fleet/b}"),
		"apps/c.yaml", application("{path: fleet/c}"))
	checkLayouts(t, map[string]layout{
		"commented out":             withoutC(three.with("fleet", "resources:\n- a\n- b\n  # - ./c/ # gone\n"), "it is commented out of fleet/kust"),
		"commented out elsewhere":   withoutC(three.with("all", "resources:\n- ../fleet/a\n- ../fleet/b\n#- ../fleet/c"), "it is commented out of all/"),
		"absent":                    withoutC(three.with("fleet", "resources: [a, b]"), `the kustomization in "fleet" lists other clusters`),
		"absent, and used by tests": withoutC(three.with("fleet", "resources: [a, b]", "tests/all", "resources: [../../fleet/a, ../../fleet/c]"), "the kust"),
		"excluded":                  withoutC(three.and("set.yaml", applicationSet(excluding, "{{path}}")), excludes),
		"excluded in a matrix": withoutC(three.and("set.yaml",
			applicationSet("{matrix: {generators: ["+excluding+", {clusters: {}}]}}", "fleet/{{ index .path.segments 1 }}")), excludes),
		"not selected": withoutC(three.and("set.yaml", applicationSet(
			"{list: {elements: [{id: a, up: y}, {id: b, up: y}, {id: c}]}, selector: {matchExpressions: [{key: up, operator: Exists}]}}", "fleet/{{ .id }}",
		)), excludes),
		"suspended":                     withoutC(three.and("c.yaml", flux("{path: ./fleet/c, suspend: true}")), "the Flux Kustomization in c.yaml is suspended"),
		"its Application commented out": withoutC(apps.with("apps", "resources:\n- a.yaml\n- b.yaml\n# - c.yaml"), "what syncs it, in apps/c.yaml, is commented"),
		"its Application not listed":    withoutC(apps.with("apps", "resources: [a.yaml, b.yaml]"), "what syncs it, in apps/c.yaml, is not listed"),
		"nothing points at it":          withoutC(three.and("set.yaml", applicationSet("{list: {elements: [{id: a}, {id: b}]}}", "fleet/{{id}}")), "the repo's App"),
		"an unknown parameter does not switch it on": withoutC(
			three.with("fleet", "resources: [a, b]").and("set.yaml", applicationSet("{clusters: {}}", "fleet/{{name}}")), "the kust"),

		"synced on its own":       all(three.with("fleet", "resources: [a, b]").and("c.yaml", application("{path: fleet/c}"), "ab.yaml", application("{path: fleet}"))),
		"moved to another list":   all(three.with("fleet", "resources:\n- a\n- b\n# - c", "other", "resources: [../fleet/b, ../fleet/c]")),
		"scanned by Flux":         all(three.and("a.yaml", flux("{path: ./fleet/a}"), "all.yaml", flux("{path: ./fleet}"))),
		"apps for other things":   all(three.with("tools", "resources: []").and("app.yaml", application("{path: tools}"))),
		"an app among the tests":  all(three.and("tests/app.yaml", application("{path: fleet/a}"))),
		"named only with the hub": all(three.and("a.yaml", application("{path: fleet/a}"), "set.yaml", applicationSet("{clusters: {}}", "fleet/{{name}}"))),
		"a whole region": {
			files:    clusters("f/eu/a", "f/eu/b", "f/us/c").with("f/eu", "resources: [a, b]", "f/us", "resources: [c]", "f", "resources:\n- eu\n# - us"),
			clusters: "f/eu/*", folders: "f/eu/a f/eu/b", note: "f/us/c is left out: it is commented out of f/kust",
		},
	})
}

func TestTheDefaultGlobSelectsNothingThatIsSwitchedOff(t *testing.T) {
	got := initRepo(t, newRepo(t, clusters("clusters/a").with("clusters", "resources: []\n# - a")))
	equal(t, "exclusions", []string{"clusters/a"}, got.Exclude)
	equal(t, "folders", nil, got.Folders)
}

func TestTellsClustersFromTemplates(t *testing.T) {
	checkLayouts(t, map[string]layout{
		"a placeholder for a name": {
			files:    clusters("fleet/a", "fleet/b", "fleet/new").and("fleet/new/cd.yaml", strings.Replace(deployment, "name: a", "name: '${NAME}'", 1)),
			clusters: "fleet/*", exclude: "fleet/new", folders: "fleet/a fleet/b", note: "fleet/new is left out: it is a template",
		},
		"a placeholder that a patch replaces": {
			files: clusters("base").and("base/cd.yaml", strings.Replace(deployment, "name: a", "name: NAME", 1)).
				with("fleet/a", "{resources: [../../base], patches: [{path: name.yaml}]}"),
			clusters: "fleet/*", folders: "fleet/a",
		},
		"a template that is not YAML": {
			files:    clusters("fleet/a", "fleet/b").with("fleet/aws-template", "resources: [{{ x }}}"),
			clusters: "fleet/*", exclude: "fleet/aws-template", folders: "fleet/a fleet/b",
		},
		"a fixture":                  {files: clusters("fleet/test", "test/x"), clusters: "fleet/*", folders: "fleet/test", note: "test/x is left out"},
		"an environment called test": {files: clusters("prod/a", "test/b"), clusters: "prod/* test/*", folders: "prod/a test/b"},
		"an example that is synced": {
			files:    clusters("examples/a").and("app.yaml", application("{path: examples/a}")),
			clusters: "examples/*", folders: "examples/a",
		},
		"a cluster's own base": {
			files:    clusters("clusters/x/base", "clusters/y/base"),
			clusters: "clusters/*/base", folders: "clusters/x/base clusters/y/base",
		},
		"a synced cluster that another builds on": {
			files: clusters("fleet/a").with("fleet/b", "{resources: [../a], namespace: b}").
				and("set.yaml", applicationSet("{git: {directories: [{path: fleet/*}]}}", "{{.path.path}}")),
			clusters: "fleet/*", folders: "fleet/a fleet/b",
		},
		"vendor": {files: clusters("fleet/a", "vendor/x", "vendor/y"), clusters: "fleet/*", folders: "fleet/a"},
	})
}

func TestFindsOtherSortsOfFolders(t *testing.T) {
	const remote = "resources: ['https://example.com/org/bases//aws?ref=v1']"
	checkLayouts(t, map[string]layout{
		"plain folders": {
			files:       files{"sites/a/cd.yaml": deployment, "sites/b/cd.yaml": deployment, "sites/tools/ns.yaml": "apiVersion: v1\nkind: Namespace"},
			directories: "sites/*", exclude: "sites/tools", folders: "sites/a sites/b",
		},
		"a plain folder beside kustomizations": {
			files:    clusters("fleet/a", "fleet/b").and("fleet/c/cd.yaml", deployment),
			clusters: "fleet/*", directories: "fleet/*", folders: "fleet/a fleet/b fleet/c",
		},
		"a plain folder that is switched off": {
			files:    clusters("fleet/a", "fleet/b").with("fleet", "resources: [a, b]").and("fleet/c/cd.yaml", deployment),
			clusters: "fleet/*", exclude: "fleet/c", folders: "fleet/a fleet/b", note: "fleet/c is left out",
		},
		"plain folders at the root": {
			files: files{"a/cd.yaml": deployment, "b/cd.yaml": deployment, "c/cd.yaml": deployment}, directories: "a b c", folders: "a b c",
		},
		"a folder of patches": {
			files:    clusters("fleet/a").with("fleet/a", "{resources: [cd.yaml], patches: [{path: ../../edits/p.yaml}]}").and("edits/p.yaml", deployment),
			clusters: "fleet/*", folders: "fleet/a",
		},
		"an imported cluster": {
			files:    clusters("fleet/a", "fleet/b", "hub/self").and("fleet/b/cd.yaml", managed, "hub/self/cd.yaml", managed),
			clusters: "fleet/*", folders: "fleet/a fleet/b", hub: "hub/*",
		},
		"a cluster with its registration": {
			files:    clusters("parts/hive", "parts/acm").and("parts/acm/cd.yaml", managed).with("fleet/a", "resources: [../../parts/hive, ../../parts/acm]"),
			clusters: "fleet/*", folders: "fleet/a",
		},
		"a remote base with a patch for its cluster": {
			files:    files{}.with("sites/a", remote+"\npatches: [{path: p.yaml, target: {kind: HostedCluster}}]", "tools", remote),
			clusters: "sites/*", folders: "sites/a", remote: true, note: "tools is left out",
		},
		"a remote base among clusters": {
			files:    files{}.with("prod/clusters/a", remote),
			clusters: "prod/clusters/*", folders: "prod/clusters/a", remote: true, note: "by its path alone",
		},
		"a chart in the repo": {
			files: files{"charts/c/Chart.yaml": "", "charts/c/values.yaml": "", "charts/c/templates/cd.yaml": "{{ if .Values.on }}\n" + deployment + "{{ end }}"}.
				with("sites/a", "{helmGlobals: {chartHome: ../../charts}, helmCharts: [{name: c}]}"),
			clusters: "sites/*", folders: "sites/a",
		},
	})
}
