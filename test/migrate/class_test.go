package migrate_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// patched applies a class's patches to a template as Cluster API does: Go templates with sprig, and json-patch.
func patched(t *testing.T, class, o object.Object, variables map[string]any) object.Object {
	t.Helper()
	run := func(text string) []byte {
		var out bytes.Buffer
		fixture.Must(t, template.Must(template.New("").Funcs(sprig.HermeticTxtFuncMap()).Parse(text)).Execute(&out, variables))
		value, err := yaml.YAMLToJSON(out.Bytes())
		fixture.Must(t, err)
		return value
	}
	doc := yamltext.ToJSON(o)
	for _, p := range class.Maps("spec", "patches") {
		for _, d := range p.Maps("definitions") {
			// The first group of workers stands for all, or the two kinds' patches would both apply.
			selected := d.Map("selector").APIVersion() == o.APIVersion() && d.Map("selector").Kind() == o.Kind() && d.Get("selector", "matchResources", "machinePoolClass") == nil
			for i := 0; selected && i < len(d.List("jsonPatches")) && (p["enabledIf"] == nil || string(run(p.String("enabledIf"))) == "true"); i++ {
				op := d.Maps("jsonPatches")[i]
				value := yamltext.ToJSON(op["value"])
				if text := op.String("valueFrom", "template"); text != "" {
					value = run(text)
				} else if name := op.String("valueFrom", "variable"); name != "" {
					value = yamltext.ToJSON(variables[name])
				}
				operations, err := jsonpatch.DecodePatch(slices.Concat([]byte(`[{"op":"`+op.String("op")+`","path":"`+op.String("path")+`","value":`), value, []byte("}]")))
				fixture.Must(t, err)
				doc, err = operations.Apply(doc)
				fixture.Must(t, err)
			}
		}
	}
	return object.Parse(doc)
}

const class = `apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
metadata: {name: class}
spec:
  controlPlane:
    ref: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlaneTemplate, name: cp}
  infrastructure:
    ref: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerClusterTemplate, name: infra}
  patches:
  - name: provider
    definitions:
    - selector: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerClusterTemplate, matchResources: {infrastructureCluster: true}}
      jsonPatches: [{op: add, path: /spec/template/spec/rolloutAfter, value: x}]
PATCHES---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlaneTemplate
metadata: {name: cp}
spec:
  template:
    spec:
      machineTemplate: {}
      kubeadmConfigSpec:
        initConfiguration: {nodeRegistration: {}}
        clusterConfiguration:
          apiServer:
            extraArgs: {b: base, y: base}
`

func classWith(ops ...string) string {
	var patches strings.Builder
	for i, op := range ops {
		name := string(rune('p' + i))
		patches.WriteString("  - name: " + name + "\n    enabledIf: '{{ ." + name + " }}'\n    definitions:\n    - selector: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, " +
			"kind: KubeadmControlPlaneTemplate, matchResources: {controlPlane: true}}\n      jsonPatches:\n      - " + strings.ReplaceAll(strings.ReplaceAll(op, "SPEC", "/spec/template/spec/kubeadmConfigSpec"), "\n", "\n        ") + "\n")
	}
	return strings.Replace(strings.Replace(class, "y: base", `"y": base`, 1), "PATCHES", patches.String(), 1)
}

func TestAClassesPatchesGiveTheConvertedResultHoweverTheyAreSwitched(t *testing.T) {
	t.Parallel()
	text := classWith(
		"op: add\npath: SPEC/clusterConfiguration/apiServer/extraArgs/z\nvalue: last",
		"op: add\npath: SPEC/clusterConfiguration/apiServer/extraArgs/m\nvalueFrom: {variable: log-level}",
		"op: replace\npath: SPEC/clusterConfiguration/apiServer/extraArgs/b\nvalueFrom:\n  template: '\"v{{ .level }}\"'",
		"op: add\npath: SPEC/initConfiguration/nodeRegistration/name\nvalueFrom: {variable: level}",
		"op: add\npath: SPEC/clusterConfiguration/etcd\nvalueFrom:\n  template: |\n    local:\n      # tuned\n      extraArgs:\n        quota: \"{{ .level }}\"",
		"op: add\npath: /spec/template/spec/machineTemplate/nodeDrainTimeout\nvalue: 1m",
	)
	out := drive.RunWith(t, nil, text, "migrate", "-")
	out.Expect(t, 0, "# tuned", "{op: add, path: /spec/template/spec/rolloutAfter, value: x}", "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerClusterTemplate, name: infra}")
	old, migrated := fixture.Objects(t, text), fixture.Objects(t, out.Stdout)
	for mask := range 1 << 6 {
		variables := map[string]any{"level": "4", "log-level": "5"}
		for i := range 6 {
			variables[string(rune('p'+i))] = mask>>i&1 == 1
		}
		expectConverted(t, patched(t, old[0], old[1], variables), patched(t, migrated[0], migrated[1], variables))
	}
}

func TestAClassPatchThatCannotBeProvenIsManual(t *testing.T) {
	t.Parallel()
	for want, text := range map[string]string{
		":19: error: no patch of v1beta2 can remove the argument b": classWith("op: remove\npath: SPEC/clusterConfiguration/apiServer/extraArgs/b"),
		"is known only when the patch is applied":                   classWith("op: add\npath: SPEC/clusterConfiguration/apiServer/extraArgs\nvalueFrom: {variable: args}"),
		"may not mean the same there":                               classWith("op: add\npath: SPEC/clusterConfiguration/apiServer/extraArgs/z\nvalueFrom: {template: '{{- .a -}}'}"),
		"or not just once":                                          classWith("op: add\npath: SPEC/format\nvalue: ignition") + class[strings.Index(class, "---"):strings.Index(class, "          apiServer")],
		"is not among the files":                                    strings.Replace(classWith("op: add\npath: SPEC/format\nvalue: ignition"), "metadata: {name: cp}", "metadata: {name: other}", 1),
		"once migrated, the patches": classWith("op: add\npath: SPEC/initConfiguration/nodeRegistration/name\nvalue: a",
			"op: add\npath: SPEC/initConfiguration/nodeRegistration/criSocket\nvalue: b"),
	} {
		drive.RunWith(t, nil, text, "migrate", "-").Expect(t, 1, want)
	}
}

func TestEveryClassOperationThatLeavesAnEmptyValueIsNamed(t *testing.T) {
	t.Parallel()
	out := drive.RunWith(t, nil, classWith(
		"{op: add, path: SPEC/bootCommands, value: []}",
		"{op: add, path: SPEC/ntp, value: {}}",
		"{op: add, path: SPEC/files, valueFrom: {template: '[{path: /a, content: a, owner: \"\"}]'}}",
		"{op: add, path: SPEC/clusterConfiguration/apiServer/extraArgs, value: {}}",
	), "migrate", "-")
	out.Expect(t, 1,
		":19: error: the operation leaves an empty list in kubeadmConfigSpec.bootCommands", "delete the operation",
		":25: error: the operation leaves an empty map in kubeadmConfigSpec.ntp",
		`:31: error: the operation leaves the empty value "" in kubeadmConfigSpec.files.*.owner`, "take owner out of the value",
		":37: error: the operation leaves an empty list in kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs", "use `op: remove`")
	if n := strings.Count(out.Stdout+out.Stderr, "error: "); n != 4 {
		t.Errorf("got %d errors, want one for each operation", n)
	}

	const start, add = "{op: add, path: SPEC/bootCommands, value: []}", "{op: add, path: SPEC/bootCommands/-, value: date}"
	drive.RunWith(t, nil, classWith(start, add), "migrate", "-").Expect(t, 1, ":19: error: ", "the operation on line 25 adds to it")
	alwaysFilled := strings.Replace(classWith(start, add), "{{ .q }}", "{{ .p }}", 1)
	drive.RunWith(t, nil, alwaysFilled, "migrate", "-").Expect(t, 0)
}
