package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestShowFindsAClusterByNameOrPath(t *testing.T) {
	t.Parallel()
	dir := fixture.Hive("a", "b", "c").Move("clusters/b", "clusters/other").Without("clusters/c/install-config.yaml").Dir(t)
	show := func(args ...string) drive.Output {
		return drive.Run(t, append([]string{"show", "--repo", dir}, args...)...)
	}
	for _, name := range []string{"b", "other", "./clusters/other/"} {
		show(name).Expect(t, 0, "kind: FleetCluster", "clusterName: b", "  install-config.yaml:\n    apiVersion: v1\n")
	}
	pool := show("a", "machinepools/a-worker")
	fixture.Same(t, "the pool", drive.Render(t, fixture.Hive("a"))["clusters/a/machinepool-a-worker.yaml"], pool.Stdout)
	show("a", "NodePool").Expect(t, 2, "clusters/a has no NodePool, but ClusterDeployment, ")
	show("a", "MachinePool/x").Expect(t, 2, "has no MachinePool named x, but a-worker")
	show("clusters/othr").Expect(t, 2, "clusters/other")
	show("c").Expect(t, 1, "install-config.yaml does not exist")
	drive.Run(t, "render", dir, "--out", "-").Expect(t, 2, "slipway show")
}

func TestShowHidesSecrets(t *testing.T) {
	t.Parallel()
	const password = "hunter2-hunter2"
	dir := fixture.Hive("a").Append("clusters/a/install-config.yaml", "pullSecret: "+password+"\n").With(
		fixture.PoolPatch("copy", "", "{op: add, path: /metadata/annotations, value: {note: "+password+"}}")).Dir(t)
	for _, args := range [][]string{{"--blame"}, {"MachinePool"}} {
		out := drive.Run(t, append([]string{"show", "--repo", dir, "a"}, args...)...)
		out.Expect(t, 0, "note: (hidden)")
		if strings.Contains(out.Stdout, password) {
			t.Errorf("the output has the password:\n%s", out.Stdout)
		}
	}
}

func TestBlameNamesWhatLastSetEachValue(t *testing.T) {
	t.Parallel()
	files := fixture.Hive("a").Append("clusters/a/kustomization.yaml", "components: [../../app]\n").With(fixture.Files{
		"app/kustomization.yaml": `kind: Component
resources: [base]
images: [{name: example.com/web, newTag: v2}]
replicas: [{name: web, count: 6}]
commonAnnotations: {team: blue}
patches:
- path: merge.yaml
- target: {kind: Deployment}
  patch: |
    - {op: replace, path: /spec/minReadySeconds, value: 9}
replacements:
- source: {kind: Deployment, fieldPath: metadata.name}
  targets:
  - select: {kind: Deployment}
    fieldPaths: ["spec.template.spec.containers.[name=web].workingDir"]
`,
		"app/merge.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  minReadySeconds: 5\n  template:\n    spec:\n" +
			"      containers:\n      - name: side\n        command: [patched]\n",
		"app/base/kustomization.yaml": "resources: [web.yaml]\nnamePrefix: x-\n",
		"app/base/web.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  minReadySeconds: 1
  template:
    spec:
      containers:
      - name: web
        image: example.com/web:v1
        workingDir: old
        args:
        - first
        - second
      - name: side
        command: [original]
        tty: true
`,
	}, fixture.Customization("c", `
  resourcePatches:
  - target: {kind: Deployment}
    patches:
    - {op: add, path: /spec/template/spec/containers/1/args/0, value: inserted}
  installConfigPatches:
  - {op: add, path: /fips, value: true}`))
	domain := 1 + strings.Count(strings.Split(files["clusters/a/install-config.yaml"], "baseDomain")[0], "\n")
	drive.Run(t, "show", "a", "--repo", files.Dir(t), "--blame").Expect(t, 0,
		"name: x-web # app/base/kustomization.yaml:2\n",
		"replicas: 6 # app/kustomization.yaml:4\n",
		"image: example.com/web:v2 # app/kustomization.yaml:3\n",
		"team: blue # app/kustomization.yaml:5\n",
		"minReadySeconds: 9 # app/kustomization.yaml:10\n",
		"workingDir: x-web # app/kustomization.yaml:15\n",
		"- patched # app/merge.yaml:10\n",
		"tty: true # app/base/web.yaml:18\n",
		"- inserted # customizations/c.yaml:8\n",
		"- second # app/base/web.yaml:15\n",
		"fips: true # customizations/c.yaml:10\n",
		fmt.Sprintf("baseDomain: example.com # clusters/a/install-config.yaml:%d\n", domain),
		"namespace: a # clusters/a/kustomization.yaml:",
		"replicas: 3 # bases/hive/pool.yaml:",
		`argocd.argoproj.io/sync-wave: "-1" # slipway`,
		"kind: FleetCluster # slipway\n",
	)
}

func TestShowEscapesWhatWouldSteerATerminal(t *testing.T) {
	t.Parallel()
	lines := []string{`a: "x\u202ey"`, `b: "one\ntwo\u2066\n"`, `c: "\e[31m"`, `"d\u202e": x`}
	object := "apiVersion: example.com/v1\nkind: Odd\nmetadata: {name: a}\nspec:\n  " + strings.Join(lines, "\n  ") + "\n"
	drive.Run(t, "show", "--repo", fixture.Folder("clusters/a", object).Dir(t), "a").Expect(t, 0, lines...)
}
