package kustomize

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"slipway.dev/slipway/test/fixture"
)

func kustomizationOf(text string) fixture.Files {
	return fixture.Folder("c", fixture.ConfigMap("a", "b")).Append("c/kustomization.yaml", text)
}

func aliasBomb(levels int) string {
	var text strings.Builder
	text.WriteString("a0: &a0 [xxxxxxxxxxxxxxxx]\n")
	for i := 1; i < levels; i++ {
		fmt.Fprintf(&text, "a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	return text.String()
}

// overlays returns levels of kustomizations under c, each of which includes the next so many times.
func overlays(levels, times int) fixture.Files {
	files := fixture.Folder(fmt.Sprint("l", levels-1), fixture.ConfigMap("a", "b"))
	for i := range levels - 1 {
		files[fmt.Sprint("l", i, "/kustomization.yaml")] = "resources:\n" + strings.Repeat(fmt.Sprint("- ../l", i+1, "\n"), times)
	}
	return files.Move("l0", "c")
}

func TestFaults(t *testing.T) {
	objects := func(text string) fixture.Files { return fixture.Folder("c", text) }
	const inlinePatch = "patches:\n- target: {kind: ConfigMap}\n  patch: |\n"
	for name, c := range map[string]struct {
		files fixture.Files
		want  string
	}{
		"broken YAML":              {objects("a: 1\nb: c: d\n"), "build-failed c/objects.yaml:2 invalid YAML"},
		"tab":                      {objects("a:\n\tb: 1\n"), "build-failed c/objects.yaml:2 invalid YAML: a tab"},
		"non-breaking indentation": {objects("kind: A\nmetadata:\n\u00a0\u00a0name: a\n"), "build-failed c/objects.yaml:3 invalid YAML: a non-breaking"},
		"non-breaking separator":   {objects("a: 1\nb:\u00a02\nc: 3\n"), "build-failed c/objects.yaml:2 invalid YAML: a non-breaking"},
		"non-breaking dash":        {objects("a:\n  -\u00a0b\n"), "build-failed c/objects.yaml:2 invalid YAML: a non-breaking"},
		"code fence":               {objects("```yaml\na: 1\n```\n"), "build-failed c/objects.yaml:1 invalid YAML: the text has a Markdown code fence"},
		"comma":                    {kustomizationOf("namespace: a\n").Edit("c/objects.yaml", "name: a", "name: a,b"), "build-failed c/kustomization.yaml:0 a name, namespace"},
		"older directive":          {objects("%YAML 1.1\n---\n" + fixture.ConfigMap("a", "b")), "build-failed c/objects.yaml:0 kustomize cannot read the directive"},
		"directive":                {objects("%YAML 1.2\n---\na: 1\n"), "build-failed c/objects.yaml:1 invalid YAML: the directive %YAML 1.2"},
		"kind in lower case": {kustomizationOf("kind: kustomization\n"),
			`build-failed c/kustomization.yaml:3 kind should be Kustomization or Component, not "kustomization"`},
		"other version":     {kustomizationOf("apiVersion: v1\n"), "build-failed c/kustomization.yaml:3 apiVersion for Kustomization should be"},
		"no name":           {objects(fixture.ConfigMap("a", "b") + "---\nkind: Secret\n"), "build-failed c/objects.yaml:9 the object has no metadata.name"},
		"key twice":         {objects(fixture.ConfigMap("a", "b") + "  key: c\n"), `build-failed c/objects.yaml:8 the key "key" is there twice`},
		"object twice":      {objects(fixture.ConfigMap("a", "b") + "---\n" + fixture.ConfigMap("a", "c")), "build-failed c/objects.yaml:0 "},
		"empty":             {objects("# nothing\n"), "build-failed c/kustomization.yaml:0 kustomize gives no object"},
		"missing file":      {kustomizationOf("- gone.yaml\n"), "build-failed c/kustomization.yaml:3 c/gone.yaml does not exist"},
		"not a base":        {kustomizationOf("- ../b\n").With(fixture.Files{"b/x": ""}), "build-failed c/kustomization.yaml:3 b has no kustomization"},
		"two kustomization": {kustomizationOf("").With(fixture.Files{"c/kustomization.yml": ""}), "build-failed c/kustomization.yaml:0 c has more than one"},
		"unknown field":     {kustomizationOf("patchs: []\n"), `build-failed c/kustomization.yaml:3 invalid Kustomization: json: unknown field "patchs"`},
		"cycle": {kustomizationOf("- ../b\n").With(fixture.Files{"b/kustomization.yaml": "resources:\n- ../c\n"}),
			"build-failed b/kustomization.yaml:2 the bases form a cycle: c -> b -> c"},
		"dot dot":          {kustomizationOf("- ../../x.yaml\n"), "build-failed c/kustomization.yaml:3 cannot read ../x.yaml: it leads out"},
		"absolute":         {kustomizationOf("- /etc/hostname\n"), "build-failed c/kustomization.yaml:3 cannot read /etc/hostname: it leads out"},
		"symlink out":      {kustomizationOf("- x\n").With(fixture.Files{"c/x": "-> ../../x"}), "build-failed c/kustomization.yaml:3 cannot read c/x: it leads out"},
		"absolute symlink": {kustomizationOf("- x\n").With(fixture.Files{"c/x": "-> /etc"}), "build-failed c/kustomization.yaml:3 cannot read c/x: it leads out"},
		"symlink loop":     {kustomizationOf("- x\n").With(fixture.Files{"c/x": "-> x"}), "build-failed c/kustomization.yaml:3 cannot read c/x: its symlinks"},
		"git folder": {kustomizationOf("configMapGenerator:\n- name: g\n  files: [../.git/config]\n").With(fixture.Files{".git/config": "x"}),
			"build-failed c/kustomization.yaml:5 .git/config does not exist"},
		"alias cycle":        {objects("a: &a\n  b: *a\n"), "build-failed c/objects.yaml:2 an alias refers"},
		"inline alias cycle": {kustomizationOf(inlinePatch + "    a: &a\n      b: *a\n"), "build-failed c/kustomization.yaml:7 an alias refers"},
		"alias cycle in a plugin": {kustomizationOf("transformers:\n- t.yaml\n").With(fixture.Files{
			"c/t.yaml": "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: t}\npatch: '&a [*a]'\n"}), "build-failed c/t.yaml:4 an alias refers"},
		"alias bomb":     {objects(aliasBomb(60)), "limit-exceeded c/objects.yaml:1 the YAML is over"},
		"cluster's bomb": {objects("apiVersion: hive.openshift.io/v1\nkind: ClusterPool\n" + aliasBomb(20)), "limit-exceeded c/kustomization.yaml:0 with aliases"},
		"bomb of bases":  {overlays(40, 2), "limit-exceeded c/kustomization.yaml:0 with aliases and repeated bases"},
		"too deep":       {overlays(65, 1), "limit-exceeded l63/kustomization.yaml:2 the overlays are nested deeper"},
		"copy bomb": {kustomizationOf(inlinePatch + "    - {op: add, path: /l, value: [x]}\n" + strings.Repeat("    - {op: copy, from: /l, path: /l/-}\n", 60)),
			"limit-exceeded c/kustomization.yaml:0 the copy operations"},
		"long patch": {kustomizationOf(inlinePatch + strings.Repeat("    - {op: remove, path: /l}\n", 10001)), "limit-exceeded c/kustomization.yaml:6 the patch list has 10001"},
		"failing patch": {kustomizationOf(inlinePatch + "    - {op: add, path: /data/x, value: z}\n    - {op: add, path: /spec/x, value: z}\n"),
			"build-failed c/kustomization.yaml:7 add operation does not apply"},
		"patch without object": {kustomizationOf("patches:\n- path: p.yaml\n").With(fixture.Files{"c/p.yaml": fixture.ConfigMap("typo", "b")}), "build-failed c/p.yaml:1 no resource matches"},
		"fault in a base": {kustomizationOf("replicas:\n- {name: x, count: 1}\n").Move("c", "b").With(fixture.Files{"c/kustomization.yaml": "resources: [../b]\n"}),
			"build-failed b/kustomization.yaml:0 resource with name x does not match"},
		"nothing to merge": {kustomizationOf("configMapGenerator:\n- {name: g, behavior: merge}\n"), "build-failed c/kustomization.yaml:0 ConfigMap/g does not exist; cannot merge"},
		"panic":            {kustomizationOf("openapi: {path: s.json}\n").With(fixture.Files{"c/s.json": "{x"}).Edit("c/objects.yaml", "ConfigMap", "Thing"), "build-failed c/kustomization.yaml:0 kustomize panicked"},
		"remote base":      {kustomizationOf("- https://me:hunter2@git.invalid/a/b?ref=v1\n"), "remote-input c/kustomization.yaml:3 https://git.invalid/a/b?ref=v1 is remote"},
		"scp base":         {kustomizationOf("Components:\n- git@git.invalid:a/b\n"), "remote-input c/kustomization.yaml:4 git@git.invalid:a/b is remote"},
		"file URL":         {kustomizationOf("bases:\n- file:///nowhere/repo\n"), "remote-input c/kustomization.yaml:4 file:///nowhere/repo is remote"},
		"remote patch":     {kustomizationOf("patches:\n- path: HTTP://git.invalid/p\n"), "remote-input c/kustomization.yaml:4 HTTP://git.invalid/p is remote"},
		"remote embed":     {kustomizationOf("configMapGenerator:\n- name: g\n  files:\n  - k=https://git.invalid/f\n"), "remote-input c/kustomization.yaml:6 https://git.invalid/f is remote"},
		"helm":             {kustomizationOf("helmCharts:\n- name: x\n"), "build-failed c/kustomization.yaml:4 the chart c/charts/x does not exist"},
		"plugin": {kustomizationOf("generators:\n- |\n  apiVersion: viaduct.ai/v1\n  kind: ksops\n  metadata: {name: k}\n"),
			"remote-input c/kustomization.yaml:5 ksops is a plugin"},
		"remote in a plugin folder": {kustomizationOf("transformers: [../t]\n").With(
			fixture.Folder("t", "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: t}\npath: https://git.invalid/p\n")), "remote-input t/objects.yaml:4 "},
	} {
		t.Run(name, func(t *testing.T) {
			f := build(t, c.files, "c")
			if len(f.After.Findings) != 1 || f.Objects != nil {
				t.Fatalf("got %d objects and %+v, want one finding", len(f.Objects), f.After.Findings)
			}
			found := f.After.Findings[0]
			got := fmt.Sprintf("%s %s:%d %s", found.Rule, found.File, found.Line, found.Message)
			if !strings.HasPrefix(got, c.want) || strings.Contains(got, mount) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestDeepestOverlayBuilds(t *testing.T) {
	if objects := mustBuild(t, overlays(64, 1)); len(objects) != 1 {
		t.Errorf("got %v", objects)
	}
}

func TestErrorsQuoteNoSecret(t *testing.T) {
	const canary = "canarybird"
	secret := "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  k: " + canary + "\n"
	patched := func(patch string) fixture.Files {
		return fixture.Folder("c", secret).Append("c/kustomization.yaml", "patches:\n- target: {kind: Secret}\n  patch: |\n    "+patch+"\n")
	}
	for name, files := range map[string]fixture.Files{
		"no name":             fixture.Folder("c", strings.Replace(secret, "name: s", "nam: s", 1)),
		"wrong tag":           fixture.Folder("c", strings.Replace(secret, "k: ", "k: !!int ", 1)),
		"alias":               fixture.Folder("c", strings.Replace(secret, "k: ", "k: *", 1)),
		"number key":          fixture.Folder("c", secret+"  1: x\n"),
		"literal":             kustomizationOf("secretGenerator:\n- name: s\n  literals: [" + canary + ", k=" + canary + "]\n"),
		"literal twice":       kustomizationOf("secretGenerator:\n- name: s\n  literals: [k=" + canary + ", k=" + canary + "]\n"),
		"env file":            kustomizationOf("secretGenerator:\n- name: s\n  envs: [e]\n").With(fixture.Files{"c/e": "k=" + canary + "\xff\n"}),
		"ConfigMap's env":     kustomizationOf("configMapGenerator:\n- name: s\n  envs: [e]\n").With(fixture.Files{"c/e": "k=" + canary + "\xff\n"}),
		"no space":            kustomizationOf("secretGenerator:\n- {name: s, password:" + canary + "}\n"),
		"key twice":           fixture.Folder("c", secret+"data: {k:"+canary+", k:"+canary+"}\n"),
		"literal as a file":   kustomizationOf("secretGenerator:\n- name: s\n  files: [k=" + canary + "]\n"),
		"base with no scheme": kustomizationOf("- me:" + canary + "@git.invalid/a/b\n"),
		"merge no base":       kustomizationOf("secretGenerator:\n- name: s\n  behavior: merge\n  literals: [k=" + canary + "]\n"),
		"neither patch":       patched("stringData: {k: " + canary + "}"),
		"patch and path":      patched("- {op: add, path: /stringData/k, value: "+canary+"}").Append("c/kustomization.yaml", "  path: objects.yaml\n"),
		"unknown op":          patched("- {op: put, path: /stringData/k, value: " + canary + "}"),
		"into a scalar": fixture.Folder("c", secret).Append("c/kustomization.yaml",
			"replacements:\n- source: {kind: Secret, fieldPath: stringData.k.x}\n  targets: [{select: {kind: Secret}, fieldPaths: [type]}]\n"),
		"delimiter": fixture.Folder("c", secret).Append("c/kustomization.yaml",
			"replacements:\n- source: {kind: Secret, fieldPath: stringData.k, options: {delimiter: ':', index: 3}}\n  targets: [{select: {kind: Secret}, fieldPaths: [type]}]\n"),
	} {
		findings := build(t, files, "c").After.Findings
		text := fmt.Sprint(findings)
		if len(findings) == 0 || strings.Contains(text, canary[:6]) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(canary))[:8]) ||
			strings.Contains(text, "99 97 110") {
			t.Errorf("%s: %s", name, text)
		}
	}
}

func TestErrorsKeepNamesThatASecretHolds(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: settings, namespace: harbour-west}\nstringData: {k: 'site: harbour-west'}\n"
	for want, files := range map[string]fixture.Files{
		"settings.harbour-west": kustomizationOf("patches: [{path: p.yaml}]\n").With(fixture.Files{"c/p.yaml": secret}),
		"Secret/harbour-west/settings does not exist": kustomizationOf(
			"secretGenerator:\n- {name: settings, namespace: harbour-west, behavior: merge, literals: [a=settings, b=harbour]}\n"),
	} {
		if got := fmt.Sprint(build(t, files, "c").After.Findings); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
