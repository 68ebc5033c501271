package cli_test

import (
	"encoding/base64"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// planted returns a repo with a secret, which starts with the canary, in every place that can hold one.
func planted(t *testing.T, version string) fixture.Files {
	t.Helper()
	value := func(place string) string { return "CANARY" + place + version }
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	crd, err := os.ReadFile(fixture.Root(t, "tasks/check/testdata/widgets.yaml"))
	fixture.Must(t, err)
	nested := "apiVersion: v1\nkind: Secret\nmetadata: {name: nested, namespace: n}\nstringData: {k: " + value("nested") + "}\n"
	quoted := strconv.Quote
	machineConfig := "apiVersion: machineconfiguration.openshift.io/v1\nkind: MachineConfig\nmetadata: {name: mc}\nspec:\n  config:\n" +
		"    passwd: {users: [{name: core, passwordHash: " + value("hash") + "}]}\n"
	objects := []string{
		"apiVersion: v1\nkind: Secret\nmetadata: {name: manifests}\nstringData:\n  mc.yaml: " +
			quoted(machineConfig+"    storage: {files: [{contents: {source: 'data:,"+value("source")+"'}}]}\n  kernelArguments: ["+value("argument")+"]\n") + "\n",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: typo}\nstringdata: {k: " + value("typo") + "}\nspec: [" + value("spec") + "]\n",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: flow}\nstringData: {x:" + value("key") + ", y: a," + value("comma") + "}\n",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: braces}\nstringData:\n  password: '{x:" + value("braces") + "}'\n  install-config.yaml: '{x:" + value("config") + "}'\n",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: unquoted}\nstringData:\n  k: {x:" + value("unquoted") + "}\n",
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: broken}\ndata:\n  mc.yaml: " + quoted(machineConfig) + "\n  s.yaml: " +
			quoted("kind: Secret\nmetadata: {name: [\ndata:\n  k: "+value("unparsable")+"\n") + "\n",
		"apiVersion: hive.openshift.io/v1\nkind: SyncSet\nmetadata: {name: p}\nspec: {patches: [{apiVersion: v1, kind: Secret, name: target" + version + ", patch: " +
			quoted(`{"data":{"k":"`+value("syncpatch")+`"}}`) + "}]}\n",
		"apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {name: e}\nspec:\n  target:\n    template:\n      templateFrom: [{literal: 'k: " + value("from") + "'}]\n" +
			"      data: {k: " + value("template") + ", install-config.yaml: " + quoted("baseDomain: v"+version+".example.com\npullSecret: "+value("templated")) + "}\n",
		"apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: e2}\nspec: {template: {data: {k: " + value("sealed") + "}}}\n",
		"apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n  annotations: {kubectl.kubernetes.io/last-applied-configuration: '" + value("applied") + "'}\n" +
			"data: {a: " + encoded(value("data")) + ", kubeconfig: " + encoded("apiVersion: v1\nkind: Config\nx: "+value("kubeconfig")) + "}\n" +
			"stringData: {b: " + value("string") + ", c: '!" + value("copied") + "', m.yaml: " + `"` + strings.ReplaceAll(nested, "\n", `\n`) + `"}` + "\n",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: wrong}\nstringData: {n: 07770001" + version + "}\ndata: {k: '%" + value("notbase64") + "'}\n",
		"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: m}\ndata:\n  password: " + value("map") + "\n  url: https://u:" + value("url") + "@example.com\n" +
			"  m.yaml: " + `"` + strings.ReplaceAll(nested, "\n", `\n`) + `"` + "\n",
		"apiVersion: hive.openshift.io/v1\nkind: SyncSet\nmetadata: {name: s}\nspec: {resources: [{kind: Secret, data: {k: " + encoded(value("syncset")) + "}}]}\n",
		"apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec: {zone: a, note: x, blob: x, free: {env: [{name: API_TOKEN, value: " + value("env") + "}], " +
			"source: 'data:;base64," + encoded("password="+value("ignition")) + "'}}\n",
	}
	return fixture.WithObject(fixture.Hive("a"), "a", strings.Join(objects, "---\n")).
		With(fixture.Files{"schemas/w.yaml": string(crd), "clusters/a/file": value("file"), "clusters/a/env": "K=" + value("envfile")},
			fixture.Customization("c", "  installConfigPatches: [{op: add, path: /platform/aws/password, value: "+value("patched")+"}]\n"+
				"  installerManifestPatches:\n"+manifestPatch("openshift/s.yaml", "{op: add, path: /stringData/k, value: "+value("manifest")+"}"))).
		Edit("clusters/a/kustomization.yaml", "secretGenerator:\n", "secretGenerator:\n- {name: g, literals: [l="+value("literal")+"], files: [file], envs: [env]}\n").
		Append("clusters/a/kustomization.yaml", "replacements:\n- source: {kind: Secret, name: s, fieldPath: stringData.c}\n"+
			"  targets: [{select: {kind: Widget}, fieldPaths: [spec.note]}]\n").
		Edit("clusters/a/extra.yaml", "blob: x, ", "").
		Append("clusters/a/install-config.yaml", `pullSecret: '{"auths":{"r":{"auth":"`+value("pull")+`"}}}' # `+value("comment")+
			"\nproxy: {httpProxy: 'http://u:"+value("proxy")+"@example.com'}\n")
}

func TestCanariesAppearInNoOutput(t *testing.T) {
	// The canary as it is, in base64 at each offset, and the number.
	leak := regexp.MustCompile(`.{0,80}(CANARY|Q0FOQVJZ|NBTkFS|DQU5BUl|\b0?777000\d\d\b|\b1674\d\d\d\d\b).{0,40}`)
	repo := drive.NewRepo(t)
	repo.Publish(fixture.Hive("a"))
	failing := fixture.Customization("z", "  resourcePatches:\n  - target: {kind: Secret, name: s}\n    patches: [{op: test, path: /stringData/b, value: CANARYtest}]")
	var all strings.Builder
	for _, files := range []fixture.Files{planted(t, "1"), planted(t, "2"), planted(t, "2").With(failing), planted(t, "2").Append("clusters/a/extra.yaml", "\t"), fixture.Hive("a")} {
		repo.Set(files)
		for _, args := range []string{"check", "check -o json", "check -o sarif", "check -o github", "check --base main~", "diff --base main~",
			"diff --base main~ -o json", "diff --base main~ -o markdown", "publish", "publish -o json", "render --out " + t.TempDir()} {
			out := drive.Run(t, append(strings.Fields(args), repo.Dir)...)
			text := out.Stdout + out.Stderr + repo.Rendered()["slipway.lock"] + repo.Git("log", "rendered")
			if found := leak.FindString(text); found != "" || out.Code > 1 {
				t.Errorf("%s exits %d and prints %q", args, out.Code, found)
			}
			all.WriteString(text)
		}
	}
	// The places have been reached, and their changes shown.
	for _, text := range []string{"+ /stringData/m.yaml/stringData/k: (hidden)", "+ /spec/note: (hidden)", "/data/install-config.yaml/pullSecret", "bad note …", "the test failed", "scalar-mangled",
		"+ /stringData/mc.yaml/spec/kernelArguments/0: (hidden)", "kind: MachineConfig", "+ /stringdata/k: (hidden)", "+ /stringData/(hidden): (hidden)",
		"+ /spec/patches/[name=target2]", "+ /spec/target/template/data/install-config.yaml/baseDomain: v2.example.com"} {
		fixture.Same(t, text, true, strings.Contains(all.String(), text))
	}
}
