package check_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// The tests of this package are tables of what each rule reports, and of what it lets pass.

type files = fixture.Files

// table maps a row's name to a repo and all the findings that it must give.
type table map[string]row

type row struct {
	files files
	want  []string
}

func gives(repo files, want ...string) row { return row{repo, want} }

func (rows table) run(t *testing.T) {
	for name, row := range rows {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			drive.Check(t, row.files).ExpectFindings(t, row.want...)
		})
	}
}

const (
	clusterFile = "bases/hive/cluster.yaml"
	configFile  = "clusters/a/install-config.yaml"
	overlayFile = "clusters/a/kustomization.yaml"
)

// with adds objects to clusters/a, as extra.yaml.
func with(repo files, objects ...string) files {
	if _, has := repo["clusters/a/extra.yaml"]; !has {
		return repo.Edit(overlayFile, "resources:\n", "resources:\n- extra.yaml\n").With(files{"clusters/a/extra.yaml": strings.Join(objects, "---\n")})
	}
	return repo.Append("clusters/a/extra.yaml", "---\n"+strings.Join(objects, "---\n"))
}

func provisioning(repo files, line string) files {
	return repo.Edit(clusterFile, "  provisioning:\n", "  provisioning:\n    "+line+"\n")
}

// manifests returns the cluster a ConfigMap of its own manifests, by key.
func manifests(repo files, content files) files {
	repo = provisioning(repo, "manifestsConfigMapRef: {name: manifests}").
		Append(overlayFile, "configMapGenerator:\n- name: manifests\n  options: {disableNameSuffixHash: true}\n  files:\n")
	for _, key := range content.Names() {
		repo = repo.Append(overlayFile, "  - "+key+"\n").With(files{"clusters/a/" + key: content[key]})
	}
	return repo
}

// cdc returns a ClusterDeploymentCustomization whose spec starts on line 5.
func cdc(name, spec string) string {
	return "apiVersion: hive.openshift.io/v1\nkind: ClusterDeploymentCustomization\nmetadata: {name: " + name + "}\nspec:\n" + spec + "\n"
}

// entry has its glob on line 6 of a cdc, and its operation on line 8.
func entry(glob, op string) string {
	return "  installerManifestPatches:\n  - manifestSelector: {glob: '" + glob + "'}\n    patches:\n    - " + op
}

func customized(spec string) files {
	return with(provisioning(fixture.Hive("a"), "customizationRef: {name: own}"), cdc("own", spec))
}

func sample() files {
	return fixture.Config("installerSample: sample").With(files{
		"sample/openshift/m.yaml":                "metadata: {name: a, labels: {keep: x}, none: null}\nl: [a, b]\na: 1\ns: x&y\nspec: {replicas: 3, size: 1}\n",
		"sample/manifests/cluster-network.yml":   "metadata: {}\n",
		"sample/manifests/cluster-proxy.yaml":    "metadata: {}\n",
		"sample/cluster-api/cluster.yaml":        "metadata: {}\n",
		"sample/cluster-api/machines/first.yaml": "metadata: {}\n",
		"sample/odd/two.yaml":                    "a: 1\n---\nb: 2\n",
		"sample/odd/empty.yaml":                  "",
		"sample/odd/late.yaml":                   "---\n---\na: 1\n",
		"sample/odd/comment.yaml":                "# harmless\n---\na: 1\n",
		"sample/odd/scalar.yaml":                 "text\n",
		"sample/odd/broken.yaml":                 "a: b: c\n",
		"sample/odd/data.json":                   `{"a": 1}`,
		"sample/odd/version.yaml":                "quoted: '4.10'\nversion: 4.10\n",
		"sample/odd/.hidden":                     "a: 1\n",
	})
}

func TestOperations(t *testing.T) {
	const invalid, doubtful, ignored = "error customization-invalid", "warning customization-invalid", "warning customization-ignored"
	rows := table{}
	for op, c := range map[string]struct {
		want string
		// static says that it is found without a sample too.
		static bool
	}{
		`{op: replace, path: /metadata/name, value: b}`:                   {},
		`{op: add, path: /metadata/labels/n, value: "3"}`:                 {},
		`{op: replace, path: /spec/replicas, valueJSON: "5\n"}`:           {},
		`{op: add, path: /metadata/labels/replicas, value: "3"}`:          {},
		`{op: add, path: /x, valueJSON: "null"}`:                          {},
		`{op: add, path: /x, value: ""}`:                                  {},
		`{op: add, path: /x, value: "tab\t, line\n, 😀"}`:                  {},
		`{op: add, path: /l/-, value: c}`:                                 {},
		`{op: add, path: /l/2, value: c}`:                                 {},
		`{op: move, from: /a, path: /b}`:                                  {},
		`{op: test, path: /a, valueJSON: "1"}`:                            {},
		`{op: test, path: /s, valueJSON: '"x\u0026y"'}`:                   {},
		`{op: replace, path: "", valueJSON: '{"a": 2}'}`:                  {},
		`{op: add, path: /x, value: a, valueJSON: "1"}`:                   {ignored + "...value beside valueJSON", true},
		`{op: remove, path: /a, value: a}`:                                {ignored + "...ignores the value", true},
		`{op: add, from: /a, path: /x, value: a}`:                         {ignored + "...ignores from", true},
		`{op: add, path: /x}`:                                             {invalid + "...the empty string", true},
		`{op: add, path: /x, value: 3}`:                                   {invalid + "...takes only a string", true},
		`{op: add, path: /x, valueJSON: word}`:                            {invalid + "...not one JSON value", true},
		`{op: add, path: /x, valueJSON: "a: b"}`:                          {invalid + "...not one JSON value", true},
		`{op: add, path: /x, valueJSON: " "}`:                             {invalid + "...not one JSON value", true},
		`{op: add, path: /x, valueJSON: '1, "op": "remove"'}`:             {invalid + "...not one JSON value", true},
		`{op: add, path: /x, value: "\e[0m"}`:                             {invalid + "...control character", true},
		`{op: copy, path: /x}`:                                            {invalid + "...no from", true},
		`{op: merge, path: /x}`:                                           {invalid + "...op must be", true},
		`{op: replace, path: metadata/name, value: b}`:                    {invalid + "...no leading /...(write /metadata/name)", true},
		`{op: replace, path: name, value: b}`:                             {invalid + "...no leading /", true},
		`{op: add, path: "", valueJSON: "{}"}`:                            {invalid + "...whole document", true},
		`{op: replace, path: "", value: a}`:                               {invalid + "...whole document", true},
		`{op: add, path: /metadata/, value: a}`:                           {invalid + "...ends in /", true},
		`{op: remove, path: /l/-1}`:                                       {invalid + "...take -1 for a list index", true},
		`{op: replace, path: /l/01, value: a}`:                            {invalid + "...take 01 for a list index", true},
		`{op: remove, path: "/l/[name=a]"}`:                               {invalid + "...does not know [key=value]", true},
		`{op: test, path: /a, valueJSON: "1.0"}`:                          {invalid + "...compares JSON text", true},
		`{op: test, path: /s, value: x&y}`:                                {invalid + "...compares JSON text", true},
		`{op: replace, path: /spec/replicas, value: "3"}`:                 {invalid + "...a string...use valueJSON", true},
		`{op: add, path: /spec/count, value: "3"}`:                        {doubtful + "...looks like a number", true},
		`{op: replace, path: /metadata/nmae, value: b}`:                   {invalid + `...Hive would add the key (did you mean "name"?)`, false},
		`{op: add, path: /metadata/annotations/k, value: v}`:              {invalid + "...Hive would fail...add /metadata/annotations first", false},
		`{op: add, path: /metadata/none/k, value: v}`:                     {invalid + "...is null...Hive would fail", false},
		`{op: add, path: /metadata/labels/app.kubernetes.io/x, value: v}`: {invalid + "...app.kubernetes.io~1x", false},
		`{op: add, path: /metadata/labels, valueJSON: '{"a": "b"}'}`:      {doubtful + "...overwrites a map, and loses keep", false},
		`{op: remove, path: /z}`:                                          {invalid + "...Hive would fail", false},
		`{op: move, from: /z, path: /c}`:                                  {invalid + "...Hive would fail", false},
		`{op: copy, from: /z, path: /c}`:                                  {invalid + "...Hive would copy null", false},
		`{op: test, path: /z, valueJSON: "null"}`:                         {invalid + "...let the test pass", false},
		`{op: test, path: /z, value: ""}`:                                 {invalid + "...Hive would fail", false},
		`{op: test, path: /a, value: "1"}`:                                {invalid + "...a number, not a string", false},
		`{op: replace, path: /l/-, value: c}`:                             {invalid + "...Hive would fail", false},
		`{op: add, path: /l/3, value: c}`:                                 {invalid + "...has 2 items", false},
		`{op: replace, path: /metadata/name, valueJSON: "7"}`:             {doubtful + "...a string into a number", false},
	} {
		repo := customized(entry("openshift/m.yaml", op))
		want := []string{strings.Replace(c.want, "...", " clusters/a clusters/a/extra.yaml:8 ...", 1)}
		if c.want == "" {
			want = nil
		}
		if rows[op] = gives(repo.With(sample()), want...); !c.static {
			want = nil
		}
		rows[op+" without a sample"] = gives(repo, want...)
	}
	rows.run(t)
}

func TestGlobs(t *testing.T) {
	const op, at = "{op: add, path: /x, value: v}", " clusters/a clusters/a/extra.yaml:6 ..."
	const invalid, ignored = "error customization-invalid" + at, "warning customization-ignored" + at
	tried := func(glob string, want ...string) row {
		return gives(customized(entry(glob, op)).With(sample()), want...)
	}
	static := func(glob string, want ...string) row { return gives(customized(entry(glob, op)), want...) }
	own := func(content string, want ...string) row {
		return gives(manifests(customized(entry("manifests/own.yaml", op)), files{"own.yaml": content}), want...)
	}
	table{
		"leading slash":      tried("/openshift/m.yaml"),
		"dot dot inside":     tried("manifests/../openshift/?.yaml"),
		"both endings":       tried("manifests/*.y*ml"),
		"dot file":           tried("odd/*den"),
		"comment first":      tried("odd/comment.yaml"),
		"a Secret left out":  tried("openshift/99_cloud-creds-secret.yaml"),
		"the cluster's name": tried("cluster-api/machines/10_machine_a-*.yaml"),
		"another platform": gives(customized(entry("openshift/none.yaml", op)).With(sample(),
			files{"sample/manifests/cluster-infrastructure-02-config.yml": "spec: {platformSpec: {type: Azure}}"})),
		"Hive's own label": gives(customized(entry("openshift/set.yaml", "{op: remove, path: /metadata/labels/hive.openshift.io~1managed}")).
			With(sample(), files{"sample/openshift/set.yaml": "kind: MachineSet"})),
		"no match":             tried("openshift/M.yaml", invalid+"matches no file"),
		"star crosses nothing": tried("*first.yaml", invalid+"matches no file"),
		"folder":               tried("cluster-api/*", invalid+"the folder cluster-api/machines"),
		"misses yml":           tried("manifests/*.yaml", ignored+"misses manifests/cluster-network.yml"),
		"is yml":               tried("manifests/cluster-network.yaml", invalid+"cluster-network.yml ends in .yml"),
		"double star":          tried("cluster-api/**/*.yaml", ignored+"one depth only"),
		"two documents":        tried("odd/two.yaml", invalid+"has 2 documents"),
		"empty file":           tried("odd/empty.yaml", invalid+"would crash"),
		"empty first document": tried("odd/late.yaml", invalid+"would crash"),
		"scalar":               tried("odd/scalar.yaml", invalid+"just a string"),
		"does not parse":       tried("odd/broken.yaml", invalid+"does not parse"),
		"json":                 tried("odd/data.json", "warning customization-invalid...write back as YAML"),
		"unquoted version":     tried("odd/version.yaml", "warning customization-invalid...unquoted value on line 2"),

		"static, sound":      static("cluster-api/*/*machine*.yaml"),
		"static, empty":      static("", invalid+"folder itself"),
		"static, malformed":  static("openshift/[a", invalid+"malformed"),
		"static, outside":    static("../output2/x", invalid+"leads out"),
		"static, braces":     static("openshift/{a,b}.yaml", invalid+"no braces"),
		"static, folder":     static("cluster-api/*", invalid+"the folder cluster-api/machines"),
		"static, misses yml": static("manifests/cluster-*.yaml", ignored+"misses manifests/cluster-dns-02-config.yml"),
		"static, is yml":     static("manifests/cluster-network-02-config.yaml", invalid+"ends in .yml"),
		"static, ignition":   static("bootstrap.ign", invalid+"matches no file"),

		"own manifest":                own(fixture.Namespace("x")),
		"own manifest, two of them":   own(fixture.Namespace("x")+"---\n"+fixture.Namespace("z"), "error customization-invalid...has 2 documents"),
		"manifests from a vault":      gives(with(provisioning(customized(entry("manifests/own.yaml", op)), "manifestsSecretRef: {name: m}"), fixture.ExternalSecret("m")).With(sample())),
		"later entries see earlier":   gives(customized(entry("openshift/m.yaml", op) + "\n  - manifestSelector: {glob: 'openshift/m*'}\n    patches: [{op: remove, path: /x}]").With(sample())),
		"sample is missing":           gives(fixture.Hive("a").With(fixture.Config("installerSample: sample")), "error config-invalid  slipway.yaml:3 sample does not exist"),
		"install-config behind a ref": gives(customized("  installConfigPatches: [{op: remove, path: /x}]"), "warning customization-ignored clusters/a clusters/a/extra.yaml:5 ...behind a customizationRef"),
		"name too long":               gives(with(fixture.Hive("a"), cdc(strings.Repeat("x", 64), "  {}")), "error customization-invalid...63 characters"),
		"manifest keys": gives(manifests(fixture.Hive("a"), files{".a.yaml": "", "b.txt": "", "c.json": "{}"}),
			"warning customization-ignored....a.yaml is never installed", "warning customization-ignored...b.txt is never"),
		"both manifest refs": gives(with(provisioning(manifests(fixture.Hive("a"), files{"a.yaml": "{}"}), "manifestsSecretRef: {name: m}"), fixture.ExternalSecret("m")),
			"error customization-invalid...together"),
	}.run(t)
}

func TestCompiledCustomization(t *testing.T) {
	ours := fixture.Customization("c", entry("openshift/m.yaml", "{op: add, path: /spec/more, value: {count: 3, text: 'x&y', id: '007'}}"))
	compiled := map[string]any{"manifestSelector": map[string]any{"glob": "openshift/m.yaml"},
		"patches": []any{map[string]any{"op": "add", "path": "/spec/more", "valueJSON": `{"count":3,"id":"007","text":"x\u0026y"}`}}}

	rendered := drive.Render(t, fixture.Hive("a").With(fixture.Hosted("h"), ours, sample()))
	fixture.Same(t, "the patches", []any{compiled}, drive.Object(t, rendered, "clusters/a/clusterdeploymentcustomization-a-slipway.yaml").List("spec", "installerManifestPatches"))
	fixture.Same(t, "the reference", "a-slipway", drive.Object(t, rendered, "clusters/a/clusterdeployment-a.yaml").String("spec", "provisioning", "customizationRef", "name"))
	fixture.Same(t, "a hosted cluster", drive.Render(t, fixture.Hosted("h")).Under("clusters/h"), rendered.Under("clusters/h"))

	rendered = drive.Render(t, customized(entry("openshift/m.yaml", "{op: remove, path: /a}")).With(ours))
	entries := drive.Object(t, rendered, "clusters/a/clusterdeploymentcustomization-own.yaml").List("spec", "installerManifestPatches")
	fixture.Same(t, "appended to the user's", []any{compiled}, entries[1:])
	fixture.Same(t, "no second one", "", rendered["clusters/a/clusterdeploymentcustomization-a-slipway.yaml"])

	pool := drive.Object(t, drive.Render(t, poolOf("  futureField: kept\n").With(ours)), "clusters/a/clusterpool-a.yaml")
	fixture.Same(t, "a pool", []string{"a-slipway", "kept"}, []string{pool.String("spec", "customizationRef", "name"), pool.String("spec", "futureField")})

	table{
		"fault at its own line": gives(fixture.Hive("a").With(sample(), fixture.Customization("c", entry("openshift/m.yaml", "{op: replace, path: /spec/size, value: '3'}"))),
			"error customization-invalid clusters/a customizations/c.yaml:8 ...turns a number into a string"),
		"glob at its own line": gives(fixture.Hive("a").With(ours.Edit("customizations/c.yaml", "m.yaml", "z.yaml"), sample()),
			"error customization-invalid clusters/a customizations/c.yaml:6 ...matches no file"),
		"reference to another folder": gives(provisioning(fixture.Hive("a"), "customizationRef: {name: elsewhere}").With(ours),
			"error patch-failed clusters/a customizations/c.yaml:6 ...elsewhere, which is not in its folder"),
		"shared with another folder": gives(poolOf("  customizationRef: {name: own}\n", cdc("own", "  {}")).With(secondPool("  customizationRef: {name: own}\n"),
			ours.Append("customizations/c.yaml", "  clusterSelector: {matchLabels: {slipway.dev/name: a}}\n")), "error patch-failed clusters/a ...a cluster of another folder"),
	}.run(t)
}
