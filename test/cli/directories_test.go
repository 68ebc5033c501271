package cli_test

import (
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// plain returns a HyperShift cluster with no kustomization.
func plain(name string) fixture.Files {
	dir := "clusters/" + name + "/"
	files := fixture.Hosted(name).Without(dir + "kustomization.yaml")
	for _, file := range files.Names() {
		files = files.Edit(file, "metadata:\n", "metadata:\n  namespace: hosted\n")
	}
	return files
}

func TestADirectoryIsAFolderLikeAnyOther(t *testing.T) {
	t.Parallel()
	files := plain("a").With(plain("b"), fixture.Config("directories: [clusters/*]"))
	fixture.Same(t, "the output", drive.Render(t, fixture.Hosted("a", "b")).Under("clusters"), drive.Render(t, files).Under("clusters"))
	repo, _ := published(t, files)
	files["clusters/b/more.yml"] = fixture.ConfigMap("more", "x")
	added := repo.Publish(files)
	added.ExpectStates(t, "clusters/b changed")
	fixture.Same(t, "the rendered folders", []string{"clusters/b"}, rendered(added))
	repo.Publish(files.Edit("clusters/a/pool.yaml", "clusterName: a", "clusterName: x")).ExpectFindings(t, "error reference-missing clusters/a clusters/a/pool.yaml:7")
	repo.Publish(files.Without("clusters/a/pool.yaml")).ExpectFindings(t, "error cluster-destroyed clusters/a")
}

func TestADirectoryIsReadAsArgoCDReadsIt(t *testing.T) {
	t.Parallel()
	odd := "apiVersion: example.com/v1\nkind: Odd\nmetadata:\n  name: odd\n  annotations: {config.kubernetes.io/local-config: 'true'}\n" +
		"spec:\n  on: &x yes\n  quoted: 'yes'\n  again: *x\n  empty:\n  text: >\n    a\n     b\n  merged: {<<: {a: 1}, b: 2}\n"
	out := drive.Render(t, fixture.Config("directories: [sites/*]").With(fixture.Files{
		"sites/a/odd.yaml":       "---\n# nothing\n---\n" + odd,
		"sites/a/same.yaml":      odd,
		"sites/a/list.json":      `{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "n"}}]}`,
		"sites/a/windows.yml":    "\ufeffapiVersion: v1\r\nkind: Namespace\r\nmetadata: {name: w}\r\n",
		"sites/a/values.yaml":    "replicas: [not closed\n",
		"sites/a/skipped.yaml":   "# +argocd:skip-file-rendering\n" + fixture.Namespace("skipped"),
		"sites/a/old.yaml.orig":  fixture.Namespace("old"),
		"sites/a/sub/below.yaml": fixture.Namespace("below"),
		"sites/docs/mkdocs.yml":  "site_name: x\n",
	})).Without("slipway.lock")
	fixture.Same(t, "the files", []string{"sites/a/namespace-n.yaml", "sites/a/namespace-w.yaml", "sites/a/odd-odd.yaml"}, out.Names())
	fixture.Same(t, "the values", map[string]any{
		"true": true, "quoted": "yes", "again": true, "empty": nil, "text": "a\n b\n", "merged": map[string]any{"a": int64(1), "b": int64(2)},
	}, map[string]any(drive.Object(t, out, "sites/a/odd-odd.yaml").Map("spec")))
}

func TestFaultsInADirectoryAreNamed(t *testing.T) {
	t.Parallel()
	files := fixture.Config("directories: [sites/*]").With(fixture.Files{"sites/a/a.yaml": fixture.ConfigMap("m", "one")})
	for name, c := range map[string][2]string{
		"b.yaml":       {fixture.ConfigMap("m", "two"), "sites/a/b.yaml:1 ConfigMap/default/m is in the folder twice"},
		"c.yaml":       {fixture.Namespace("x") + "---\ndata: {}\n", "sites/a/c.yaml:6 a document has no apiVersion, kind or name"},
		"d.yaml":       {fixture.Namespace("[x"), "sites/a/d.yaml:"},
		"main.jsonnet": {"{}", "does not evaluate Jsonnet"},
		"Chart.yaml":   {"name: x\n", "is a Helm chart"},
	} {
		drive.Check(t, files.With(fixture.Files{"sites/a/" + name: c[0]})).ExpectFindings(t, "error ..."+c[1])
	}
}

func TestAPlainClusterFolderIsNotPassedOverInSilence(t *testing.T) {
	t.Parallel()
	files := fixture.Hosted("a").With(plain("b"), plain("c").Move("clusters/c", "clusters/a/parts"), fixture.Files{"clusters/d/x.yaml": fixture.Namespace("x")})
	drive.Check(t, files.With(fixture.Config("clusters: [clusters/**]"))).
		ExpectFindings(t, `warning config-invalid ...clusters/b/cluster.yaml:0 clusters/b holds a cluster and no kustomization...directories: ["clusters/b"]`)
	drive.Check(t, files.With(fixture.Config("exclude: [clusters/b]"))).ExpectFindings(t)
}
