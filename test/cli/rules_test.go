package cli_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestSharedAndConflictingObjects(t *testing.T) {
	two := fixture.WithObject(fixture.Hosted("a", "b", "c"), "a", fixture.ConfigMap("m", "one"))
	drive.Check(t, fixture.WithObject(two, "b", fixture.ConfigMap("m", "one"))).ExpectFindings(t,
		"warning object-shared clusters/a ...clusters/a and clusters/b each render ConfigMap/hosted/m", "warning object-shared clusters/b")

	r := drive.Check(t, fixture.WithObject(two, "b", fixture.ConfigMap("m", "two")))
	r.ExpectFindings(t, "error object-conflict clusters/a ...differently", "error object-conflict clusters/b")
	r.ExpectStates(t, "clusters/a failed", "clusters/b failed", "clusters/c changed")

	drive.Check(t, fixture.Hive("a").With(fixture.Hive("a").Move("clusters/a", "clusters/copy"))).ExpectFindings(t,
		"error object-conflict clusters/a ...each render ClusterDeployment/a/a", "error object-conflict clusters/copy")

	// kustomize stamps each folder's namespace on this cluster-scoped object.
	const imageSet = "apiVersion: hive.openshift.io/v1\nkind: ClusterImageSet\nmetadata: {name: ocp-4.19.3}\nspec: {releaseImage: x}\n"
	drive.Check(t, fixture.WithObject(fixture.WithObject(fixture.Hive("a", "b"), "a", imageSet), "b", imageSet)).ExpectFindings(t,
		"object-shared...ClusterImageSet/ocp-4.19.3", "object-shared")

	notForHub := fixture.Folder("clusters/x", fixture.ConfigMap("m", "one")).With(fixture.Folder("clusters/z", fixture.ConfigMap("m", "two")))
	drive.Check(t, notForHub).ExpectFindings(t)
}

func TestNamespaceMissing(t *testing.T) {
	drive.Check(t, fixture.Hosted("a").Edit("clusters/a/kustomization.yaml", "namespace: hosted\n", "")).
		ExpectFindings(t, "error namespace-missing clusters/a clusters/a/cluster.yaml:3")
}

func TestArgoCDUnsafe(t *testing.T) {
	annotated := func(file, annotation string) fixture.Files {
		return fixture.Hive("a").Edit("bases/hive/"+file, "metadata:\n", "metadata:\n  annotations: {argocd.argoproj.io/"+annotation+"}\n")
	}
	drive.Check(t, annotated("pool.yaml", "sync-options: Replace=true")).ExpectFindings(t, "error argocd-unsafe clusters/a bases/hive/pool.yaml:4 Replace=true")
	drive.Check(t, annotated("cluster.yaml", "sync-options: 'A=b, Force=true'")).ExpectFindings(t, "argocd-unsafe...Force=true")
	drive.Check(t, annotated("cluster.yaml", "hook: Sync")).ExpectFindings(t, "argocd-unsafe...as a hook")
	drive.Check(t, fixture.Hive("a").Edit("bases/hive/pool.yaml", "metadata:\n", "metadata:\n  annotations: {helm.sh/hook: post-install}\n")).
		ExpectFindings(t, "error argocd-unsafe clusters/a bases/hive/pool.yaml:4 as a hook")
	drive.Check(t, annotated("secrets.yaml", "sync-options: Replace=true")).ExpectFindings(t)
	drive.Check(t, fixture.WithObject(fixture.Hive("a"), "a", fixture.ConfigMap("m", "see +argocd:skip-file-rendering"))).
		ExpectFindings(t, "error argocd-unsafe clusters/a clusters/a/extra.yaml:1")
}

func TestSeveritiesAndWaivers(t *testing.T) {
	files := fixture.Hive("a", "b").Edit("bases/hive/pool.yaml", "metadata:\n", "metadata:\n  annotations: {argocd.argoproj.io/hook: Sync}\n")
	drive.Check(t, files.With(fixture.Config("rules: {argocd-unsafe: warning}"))).ExpectFindings(t, "warning argocd-unsafe", "warning argocd-unsafe")
	drive.Check(t, files.With(fixture.Config("rules: {argocd-unsafe: off}"))).ExpectFindings(t)
	drive.Check(t, files.With(fixture.Config("waivers:\n- {rule: argocd-unsafe, cluster: clusters/a, field: /metadata}\n- {rule: argocd-unsafe, cluster: clusters/b, field: /meta}"))).
		ExpectFindings(t, "warning config-invalid  slipway.yaml:5 ...waives nothing", "error argocd-unsafe clusters/b")
	fixture.Same(t, "--skip-checks", true, drive.Render(t, files, "--skip-checks")["clusters/a/slipway.app"] != "")
	drive.Run(t, "render", files.Without("bases/hive/pool.yaml").Dir(t), "--skip-checks", "--out", t.TempDir()).Expect(t, 1, "build-failed")
}

func TestOutputLimit(t *testing.T) {
	big := fixture.Hive("a").With(fixture.Files{"clusters/a/big": strings.Repeat("x", 10_000_000)}).
		Append("clusters/a/kustomization.yaml", "configMapGenerator:\n- {name: big, files: [big]}\n")
	drive.Check(t, big).ExpectFindings(t, "error limit-exceeded clusters/a ...10 MB")
}

func TestWhatMayBeValidOnTheHubIsOnlyAWarning(t *testing.T) {
	deployment := func(name, more string) fixture.Files {
		return fixture.Folder("clusters/"+name, document("hive.openshift.io/v1", "ClusterDeployment", name, name,
			"spec: {clusterName: same, baseDomain: example.com, platform: {none: {}}"+more+"}"))
	}
	const install = ", provisioning: {imageSetRef: {name: set}, installConfigSecretRef: {name: vault}}"
	for want, files := range map[string]fixture.Files{
		"unless the hub has it installed": deployment("a", ""),
		"DNS name same.example.com":       deployment("a", install).With(deployment("b", install)),
		"can only add fields":             fixture.Folder("clusters/a", document("cluster.x-k8s.io/v1beta2", "Cluster", "a", "a", "spec: {paused: true}")),
	} {
		drive.Run(t, "check", files.Dir(t)).Expect(t, 0, want)
	}
}
