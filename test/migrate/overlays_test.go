package migrate_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

const base = `apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: c}
spec:
  paused: true
  controlPlaneRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane, name: cp}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: cp}
spec:
  version: v1.33.0
  machineTemplate:
    infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerMachineTemplate, name: machines}
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        extraArgs:
          b: base
          d: base
    initConfiguration:
      nodeRegistration: {}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: md}
spec:
  clusterName: c
  replicas: 2
  template:
    spec:
      clusterName: c
      version: v1.33.0
      bootstrap: {dataSecretName: data}
      infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerMachineTemplate, name: machines}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: DockerMachineTemplate
metadata: {name: machines}
`

const (
	apiServer = "/spec/kubeadmConfigSpec/clusterConfiguration/apiServer"
	merge     = "apiVersion: controlplane.cluster.x-k8s.io/v1beta1\nkind: KubeadmControlPlane\nmetadata: {name: cp}\nspec:\n  kubeadmConfigSpec:\n    clusterConfiguration:\n      apiServer:\n        extraArgs:\n          c: overlay # mine\n          d: null\n"
)

func fleet(overlay string, more ...fixture.Files) fixture.Files {
	return fixture.Folder("base", base).With(fixture.Files{"clusters/a/kustomization.yaml": "namespace: a\nresources: [../../base]\n" + overlay}).With(more...)
}

func jsonPatch(kind, ops string) string {
	return "patches:\n- target: {kind: " + kind + ", version: v1beta1}\n  patch: |\n    " + strings.ReplaceAll(ops, "\n", "\n    ") + "\n"
}

func TestOverlaysMoveAlong(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files fixture.Files
		want  []string
	}{
		"a merge into arguments keeps the base's": {fleet("patches: [{path: p.yaml}]\n", fixture.Files{"clusters/a/p.yaml": merge}),
			[]string{"extraArgs:\n        - name: b\n          value: base\n        - name: c\n          value: overlay # mine\n"}},
		"a patch of any name":      {fleet("patches: [{path: args.patch}]\n", fixture.Files{"clusters/a/args.patch": merge}), []string{"name: b"}},
		"the older list of merges": {fleet("patchesStrategicMerge: [p.yaml]\n", fixture.Files{"clusters/a/p.yaml": merge}), []string{"name: b"}},
		"a merge in a component": {fleet("components: [../../part]\n", fixture.Files{"part/p.yaml": merge,
			"part/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{path: p.yaml}]\n"}), []string{"name: b"}},
		"a merge stays partial, and false still overrides": {fleet("patches:\n- patch: |\n    apiVersion: cluster.x-k8s.io/v1beta1\n    kind: Cluster\n    metadata: {name: c}\n    spec:\n      paused: false # go\n"),
			[]string{"    metadata: {name: c}\n    spec:\n      paused: null # go\n"}},
		"paths and values": {fleet(jsonPatch("KubeadmControlPlane", "# bigger\n- {op: replace, path: /spec/machineTemplate/infrastructureRef/name, value: big}\n- op: add\n  path: /spec/machineTemplate/nodeDrainTimeout\n  value: 2m")),
			[]string{"version: v1beta2}", "    # bigger\n    - {op: replace, path: /spec/machineTemplate/spec/infrastructureRef/name, value: big}", "path: /spec/machineTemplate/spec/deletion\n      value:\n        nodeDrainTimeoutSeconds: 120"}},
		"arguments one by one": {fleet(jsonPatch("KubeadmControlPlane", "- {op: add, path: "+apiServer+"/extraArgs/c, value: x}\n- {op: replace, path: "+apiServer+"/extraArgs/d, value: z}\n- {op: remove, path: "+apiServer+"/extraArgs/b}")),
			[]string{"extraArgs/1, value: {name: c, value: x}}", "extraArgs/2/value, value: z}", "extraArgs/0}"}},
		"a parent that was empty": {fleet(jsonPatch("KubeadmControlPlane", "- {op: add, path: /spec/kubeadmConfigSpec/initConfiguration/nodeRegistration/name, value: n1}")),
			[]string{"initConfiguration, value: {nodeRegistration: {name: n1}}}"}},
		"a value that is split": {fleet(jsonPatch("MachineDeployment", "- op: add\n  path: /spec/strategy\n  value: {type: RollingUpdate, rollingUpdate: {deletePolicy: Oldest}}")),
			[]string{"path: /spec/deletion", "path: /spec/rollout"}},
		"replacements": {fleet("replacements:\n- source: {kind: Cluster, version: v1beta1, fieldPath: metadata.name}\n  targets:\n  - select: {kind: KubeadmControlPlane}\n    fieldPaths:\n" +
			"    - spec.machineTemplate.infrastructureRef.name\n    - spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs.d\n"),
			[]string{"spec.machineTemplate.spec.infrastructureRef.name", "extraArgs.[name=d].value"}},
		"name references": {fleet("namePrefix: a-\nconfigurations: [refs.yaml]\n", fixture.Files{"clusters/a/refs.yaml": "nameReference:\n- kind: DockerMachineTemplate\n  version: v1beta1\n  fieldSpecs:\n" +
			"  - {kind: KubeadmControlPlane, version: v1beta1, path: spec/machineTemplate/infrastructureRef/name}\n"}),
			[]string{"  version: v1beta1\n", "version: v1beta2, path: spec/machineTemplate/spec/infrastructureRef/name}"}},
		"a Customization": {fleet("", fixture.Customization("c", "  resourcePatches:\n  - target: {kind: KubeadmControlPlane, version: v1beta1}\n    patches:\n    - {op: add, path: "+apiServer+"/extraArgs/z, value: last}")),
			[]string{"version: v1beta2}", "extraArgs/-, value: {name: z, value: last}}"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := c.files.With(fixture.Config("")).Dir(t)
			drive.Run(t, "migrate", "--write", dir).Expect(t, 0)
			got := fixture.Read(t, dir)
			var all strings.Builder
			for _, name := range got.Without("base").Names() {
				all.WriteString(got[name])
			}
			drive.Output{Stdout: all.String()}.Expect(t, 0, c.want...)
			before, after := drive.Render(t, c.files, "--skip-checks"), drive.Render(t, got, "--skip-checks")
			for _, name := range before.Under("clusters").Names() {
				if old := drive.Object(t, before, "clusters/"+name); capi.Old(old) {
					expectConverted(t, old, drive.Object(t, after, "clusters/"+name))
				}
			}
			drive.Run(t, "migrate", dir).Expect(t, 0, "No file to change: 0 errors, 0 warnings")
		})
	}
}

func TestWhatIsNotProvenIsLeftWithAllThatDependsOnIt(t *testing.T) {
	t.Parallel()
	apart := fixture.Files{"apart/machine.yaml": machine("version: v1")}.With(fixture.Config(""))
	for want, files := range map[string]fixture.Files{
		"p.yaml:8: error: extraArgs is merged into bases with different arguments": fleet("patches: [{path: ../../p.yaml}]\n", fixture.Files{"p.yaml": merge,
			"clusters/b/kustomization.yaml": "resources: [../../base]\n" + jsonPatch("KubeadmControlPlane", "- {op: add, path: "+apiServer+"/extraArgs/a, value: x}") + "- path: ../../p.yaml\n"}),
		"kustomization.yaml:1: error: once migrated, spec.machineTemplate.infrastructureRef of KubeadmControlPlane/a/cp would not be": fleet("transformers: [t.yaml]\n", fixture.Files{
			"clusters/a/t.yaml": "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: t}\ntarget: {kind: KubeadmControlPlane}\npatch: '- {op: add, path: /spec/machineTemplate/infrastructureRef, value: {apiVersion: a/v1, kind: A, name: a}}'\n"}),
		"no kustomization applies this patch":               fleet("", fixture.Customization("c", "  clusterSelector: {matchLabels: {a: b}}\n  resourcePatches:\n  - target: {kind: MachineDeployment}\n    patches: [{op: add, path: /spec/minReadySeconds, value: 1}]")),
		"a Kustomization patches v1beta1 objects":           fleet("", fixture.Files{"flux.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  path: ./clusters/a\n  patches: [{target: {kind: Cluster, version: v1beta1}, patch: x}]\n"}),
		"nothing in it can be proven, as it does not build": fleet("components: [https://example.com/part]\n"),
	} {
		dir := files.With(apart).Dir(t)
		drive.Run(t, "migrate", "--write", dir).Expect(t, 1, want, "base/objects.yaml", "Migrated 1 file")
		fixture.Same(t, "the files", files, fixture.Read(t, dir).Without("apart", "slipway.yaml"))
	}
	// An overlay outside the paths given is proven all the same.
	files := fleet(jsonPatch("MachineDeployment", "- {op: replace, path: /spec/replicas, value: 5}"), fixture.Config(""))
	dir := files.Dir(t)
	drive.Run(t, "migrate", "--write", dir+"/base").Expect(t, 1, "spec.replicas of MachineDeployment/a/md")
	fixture.Same(t, "the files", files, fixture.Read(t, dir))
}

func TestAPureMigrationHasNoEffectAndAnyOtherChangeStillShows(t *testing.T) {
	t.Parallel()
	const template = "---\napiVersion: controlplane.cluster.x-k8s.io/v1beta1\nkind: KubeadmControlPlaneTemplate\nmetadata: {name: t}\nspec:\n  template:\n    spec:\n      kubeadmConfigSpec:\n        clusterConfiguration:\n          apiServer:\n            extraArgs: {v: \"2\"}\n"
	repo := drive.NewRepo(t)
	repo.Publish(fleet("").Append("base/objects.yaml", template))
	drive.Run(t, "check", repo.Dir).Expect(t, 0, "a MachineDeployment is still v1beta1", "slipway migrate")
	drive.Run(t, "migrate", "--write", repo.Dir).Expect(t, 0)
	out := drive.Run(t, "diff", repo.Dir, "--base", "main", "-o", "json")
	if out.Expect(t, 0, `"effects": []`, `"findings": []`, `"/apiVersion"`); strings.Contains(out.Stdout, `"/spec`) {
		t.Errorf("a pure migration shows as\n%s", out.Stdout)
	}
	migrated := fixture.Read(t, repo.Dir)
	migrated.Edit("base/objects.yaml", "dataSecretName: data", "dataSecretName: other").Edit("base/objects.yaml", `"2"`, `"3"`).Write(t, repo.Dir)
	drive.Run(t, "diff", repo.Dir, "--base", "main").Expect(t, 1, "replaces the machines of the MachineDeployment", "immutable-field")
	repo.Publish(migrated).ExpectFindings(t)
}
