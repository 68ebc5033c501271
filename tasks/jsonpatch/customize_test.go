package jsonpatch_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestOrderAndSelectors(t *testing.T) {
	managed := "---\napiVersion: cluster.open-cluster-management.io/v1\nkind: ManagedCluster\nmetadata: {name: c, labels: {ring: one}}\nspec: {hubAcceptsClient: true}\n"
	files := fixture.Hive("a", "b", "c").With(fixture.Hosted("h"),
		fixture.Files{"clusters/c/managed.yaml": managed},
		fixture.PoolPatch("z-all", "  priority: -1\n", fixture.SetReplicas("4")),
		fixture.PoolPatch("b1", "  clusterSelector: {matchLabels: {slipway.dev/name: b}}\n", fixture.SetReplicas("5")),
		fixture.PoolPatch("b2", "  clusterSelector: {matchLabels: {slipway.dev/name: b, tier: dev}}\n", fixture.SetReplicas("6")),
		fixture.PoolPatch("ring", "  clusterSelector: {matchExpressions: [{key: ring, operator: Exists}]}\n", fixture.SetReplicas("7")),
		// Selectors see the labels that kustomize gave, so this changes nothing for b2.
		fixture.Customization("a-relabel", "  resourcePatches:\n  - target: {labelSelector: tier=dev}\n    patches:\n    - {op: replace, path: /metadata/labels/tier, value: prod}"),
	).Edit("clusters/c/kustomization.yaml", "resources:\n", "resources:\n- managed.yaml\n")
	rendered := drive.Render(t, files)
	for name, want := range map[string]int64{"a": 4, "b": 6, "c": 7} {
		got, _ := drive.Object(t, rendered, "clusters/"+name+"/machinepool-"+name+"-worker.yaml").Int("spec", "replicas")
		fixture.Same(t, name, want, got)
	}
	fixture.Same(t, "the label", "prod", drive.Object(t, rendered, "clusters/b/clusterdeployment-b.yaml").Labels()["tier"])
}

func TestPatchLeavesTheFoldersOtherClusterAlone(t *testing.T) {
	files := fixture.Hosted("x", "z").Move("clusters", "parts").With(
		fixture.Files{"clusters/both/kustomization.yaml": "resources: [../../parts/x, ../../parts/z]\n"},
		fixture.Customization("z", "  clusterSelector: {matchLabels: {slipway.dev/name: z}}\n  resourcePatches:\n  - target: {kind: NodePool}\n    patches: ["+fixture.SetReplicas("9")+"]"))
	rendered := drive.Render(t, files).Under("clusters/both")
	fixture.Same(t, "x", true, strings.Contains(rendered["nodepool-x-workers.yaml"], "replicas: 2"))
	fixture.Same(t, "z", true, strings.Contains(rendered["nodepool-z-workers.yaml"], "replicas: 9"))
}

func TestValuesSurvive(t *testing.T) {
	const thing = "---\napiVersion: example.com/v1\nkind: Thing\nmetadata: {name: t}\nspec: {big: 9007199254740993, id: '012345670123'}\n"
	files := fixture.Hive("a").Append("bases/hive/secrets.yaml", thing).With(fixture.Customization("c", `
  resourcePatches:
  - target: {kind: Thing}
    patches:
    - {op: add, path: /spec/max, value: 9223372036854775807}
    - {op: add, path: /spec/json, valueJSON: '[-9223372036854775808, "4.20", null]'}
    - {op: add, path: /spec/word, value: "on"}
    - {op: add, path: /spec/none, value: null}`))
	_, spec, _ := strings.Cut(drive.Render(t, files)["clusters/a/thing-t.yaml"], "spec:\n")
	fixture.Same(t, "the spec", `  big: 9007199254740993
  id: "012345670123"
  json:
  - -9223372036854775808
  - "4.20"
  - null
  max: 9223372036854775807
  none: null
  word: "on"
`, spec)
}

func TestInstallConfigPatch(t *testing.T) {
	files := fixture.Hive("a").Append("clusters/a/install-config.yaml", "    userTags: {account: '012345670123'}\n").With(fixture.Hosted("h"),
		fixture.Customization("c", "  installConfigPatches:\n  - {op: replace, path: '/compute/[name=worker]/replicas', value: 6}"))
	got, _ := drive.Object(t, drive.Render(t, files), "clusters/a/secret-install-config.yaml").Data(object.InstallConfigKey)
	fixture.Same(t, "the install-config", strings.Replace(files["clusters/a/install-config.yaml"], "3 # a comment", "6 # a comment", 1), string(got))
}

func TestPatchFailsOnlyItsClusters(t *testing.T) {
	for op, want := range map[string]string{
		"{op: replace, path: /spec/replica, value: 1}":   `has no key "replica" (did you mean "replicas"?)`,
		"{op: replace, path: spec/replicas, value: 1}":   "no leading / (write /spec/replicas)",
		"{op: test, path: /spec/replicas, value: '3'}":   "a number, not a string",
		"{op: add, path: /metadata/labels/a, value: b}":  "add /metadata/labels first",
		"{op: copy, from: /spec/none, path: /spec/size}": "from: /spec has no key",
	} {
		r := drive.Check(t, fixture.Hive("a", "b").With(fixture.PoolPatch("c", "  clusterSelector: {matchLabels: {slipway.dev/name: b}}\n", op)))
		r.ExpectFindings(t, "error patch-failed clusters/b customizations/c.yaml:9 ..."+want)
		r.ExpectStates(t, "clusters/a changed", "clusters/b failed")
	}
	drive.Check(t, fixture.Hive("a").With(fixture.PoolPatch("c", "", "{op: remove, path: /metadata/name}"))).ExpectFindings(t, "patch-failed...without apiVersion, kind or name")
}
