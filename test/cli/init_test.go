package cli_test

import (
	"os/exec"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func clusterChart() fixture.Files {
	return fixture.Files{
		"charts/cluster/Chart.yaml":  "apiVersion: v2\nname: cluster\nversion: 1.0.0\n",
		"charts/cluster/values.yaml": "version: v1.30.0\nclass: standard\ntier: none\n",
		"charts/cluster/templates/cluster.yaml": `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: {{ .Release.Name }}
  labels: {tier: {{ .Values.tier | quote }}}
spec:
  topology:
    classRef: {name: {{ .Values.class }}, namespace: classes}
    version: {{ .Values.version }}
`,
	}
}

// initAndPaste runs init and then, in a shell, what it offers. It returns init's output and the repo's files.
func initAndPaste(t *testing.T, files fixture.Files) (string, fixture.Files) {
	t.Helper()
	dir := files.Dir(t)
	out := drive.Run(t, "init", dir)
	out.Expect(t, 0, "Paste this")
	shell := exec.CommandContext(t.Context(), "sh", "-ec", out.Stdout[strings.Index(out.Stdout, "mkdir"):strings.LastIndex(out.Stdout, "END\n")+4])
	shell.Dir = dir
	fixture.Must(t, shell.Run())
	return out.Stdout, fixture.Read(t, dir)
}

func TestInitOffersWhatAnApplicationSetInstalls(t *testing.T) {
	t.Parallel()
	out, files := initAndPaste(t, clusterChart().With(fixture.Files{
		"clusters/east.yaml": "name: east\nversion: v1.33.2\nclass: small\ntier: file\nhome: default\n",
		"charts/cluster/templates/more.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: {{ .Values.unset }}\n---\n" +
			"apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: b\n  namespace: {{ .Values.home }}\n",
		"clusters/old.yaml": "name: old\n",
		"apps/set.yaml": `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
spec:
  generators:
  - git: {files: [{path: clusters/*.yaml}, {path: clusters/old.yaml, exclude: true}]}
  template:
    metadata: {name: '{{name}}'}
    spec:
      destination: {namespace: 'ns-{{name}}'}
      source:
        path: charts/cluster
        helm:
          valueFiles: ['/clusters/{{path.filename}}']
          values: "{class: large, tier: inline, unused: \"$(touch injected)\\nEND\\ntouch injected\"}"
          parameters: [{name: tier, value: parameter}]
`,
	}))
	if !strings.Contains(out, "old of the chart charts/cluster is left out: the ApplicationSet in apps/set.yaml excludes it") {
		t.Errorf("the excluded cluster is not named:\n%s", out)
	}
	if _, ran := files["injected"]; ran {
		t.Error("the shell ran a value")
	}
	rendered := drive.Render(t, files)
	for file, namespace := range map[string]string{"configmap-a.yaml": "ns-east", "serviceaccount-b.yaml": "default"} {
		fixture.Same(t, file, namespace, drive.Object(t, rendered, "chart-clusters/east/"+file).Namespace())
	}
	east := drive.Object(t, rendered, "chart-clusters/east/cluster-east.yaml")
	fixture.Same(t, "namespace, version, class and tier", []string{"ns-east", "v1.33.2", "large", "parameter"}, []string{
		east.Namespace(), east.String("spec", "topology", "version"), east.String("spec", "topology", "classRef", "name"),
		east.String("metadata", "labels", "tier"),
	})
}

func clusterApplication(path, helm string) fixture.Files {
	return fixture.Files{"app.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: east}\n" +
		"spec: {destination: {namespace: east}, source: {path: " + path + ", helm: " + helm + "}}\n"}
}

func TestInitReadsNoAsFalseAsArgoCDDoes(t *testing.T) {
	t.Parallel()
	for _, helm := range []string{`{values: "{a: no, b: 'no'}"}`, `{valuesObject: {a: no, b: 'no'}}`} {
		_, files := initAndPaste(t, clusterChart().With(clusterApplication("charts/cluster", helm)))
		fixture.Same(t, helm, "a: false\nb: \"no\"\n", files["clusters/east/values.yaml"])
	}
}

func TestInitOffersNoClusterWithoutItsValuesFromAURL(t *testing.T) {
	t.Parallel()
	app := clusterApplication("charts/cluster", "{ignoreMissingValueFiles: true, valueFiles: ['secrets://keys.yaml']}")
	drive.Run(t, "init", clusterChart().With(app).Dir(t)).
		Expect(t, 0, "east of the chart charts/cluster is left out: app.yaml takes its values from a secrets:// URL", "No cluster was found")
}

func TestInitFindsAClusterInADependency(t *testing.T) {
	t.Parallel()
	files := clusterApplication("infra", "{valuesObject: {cluster: {version: v1.33.2}}}").With(fixture.Files{
		"infra/Chart.yaml": "apiVersion: v2\nname: infra\nversion: 1.0.0\ndependencies: [{name: cluster, version: 1.0.0}]\n",
	})
	drive.Run(t, "init", files.Dir(t)).Expect(t, 0, "are not in the repo: infra", "helm dependency build")

	packed := clusterChart().Dir(t)
	fixture.Must(t, exec.CommandContext(t.Context(), fixture.Root(t, "bin/tools/helm"), "package", packed+"/charts/cluster", "-d", packed).Run())
	files["infra/charts/cluster-1.0.0.tgz"] = fixture.Read(t, packed)["cluster-1.0.0.tgz"]
	_, files = initAndPaste(t, files)
	east := drive.Object(t, drive.Render(t, files), "clusters/east/cluster-east.yaml")
	fixture.Same(t, "the version and namespace", "v1.33.2 east", east.String("spec", "topology", "version")+" "+east.Namespace())
}

func TestInitOffersAFolderForEachValuesFile(t *testing.T) {
	t.Parallel()
	_, files := initAndPaste(t, clusterChart().With(fixture.Files{
		"charts/cluster/values-east.yaml": "version: v1.33.2\n", "sites/west/values.yaml": "version: v1.32.1\n",
		"charts/cluster/ci/values-lint.yaml": "version: v1.0.0\n", "mkdocs.yml": "site_name: x\n",
	}))
	rendered := drive.Render(t, files)
	for name, version := range map[string]string{"east": "v1.33.2", "west": "v1.32.1"} {
		cluster := drive.Object(t, rendered, "clusters/"+name+"/cluster-"+name+".yaml")
		fixture.Same(t, name, version, cluster.String("spec", "topology", "version"))
	}
	fixture.Same(t, "the offers", []string{"east/kustomization.yaml", "west/kustomization.yaml"}, files.Under("clusters").Names())
}

func TestInitPrintsNoSecretValue(t *testing.T) {
	t.Parallel()
	out, _ := initAndPaste(t, clusterChart().With(fixture.Files{"app.yaml": `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: east}
spec:
  source: {repoURL: 'https://bot:hunter3hunter3@charts.example.com', chart: cluster, helm: {valuesObject: {vsphere: {password: hunter2hunter2}}}}
`}))
	if strings.Contains(out, "hunter") || !strings.Contains(out, "Copy the Helm values in app.yaml to clusters/east/values.yaml") ||
		!strings.Contains(out, "Next: slipway vendor") {
		t.Errorf("init printed:\n%s", out)
	}
}
