package cli_test

import (
	"path"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// download is what a server has for a reference. The files of a chart are below its name.
type download struct {
	ref   vendored.Reference
	files fixture.Files
}

// vendorFolder returns the vendor folder that holds downloads.
func vendorFolder(t *testing.T, downloads ...download) fixture.Files {
	t.Helper()
	all, index := fixture.Files{}, vendored.Index{}
	for _, d := range downloads {
		targets, err := d.ref.Targets()
		fixture.Must(t, err)
		target, copied := targets[len(targets)-1], map[string][]byte{}
		for name, text := range d.files {
			name = path.Join(target.Root(), name)
			all[name], copied[name] = text, []byte(text)
		}
		entry := vendored.Entry{Input: target.Input}
		if target.Kind == vendored.Git {
			entry.Bases = []string{target.Path}
		}
		entry.Digest, err = vendored.Digest(tree.Memory(copied), target.Root())
		fixture.Must(t, err)
		index[target.Root()] = entry
	}
	text, err := index.Text()
	fixture.Must(t, err)
	return all.With(fixture.Files{vendored.IndexFile: string(text)})
}

// hostedChart returns a chart of a HyperShift cluster with that many workers by default.
func hostedChart(version, workers string) download {
	files := fixture.Files{"hosted/Chart.yaml": "apiVersion: v2\nname: hosted\nversion: " + version + "\n", "hosted/values.yaml": "workers: " + workers + "\n"}
	for name, text := range plain("NAME").Edit("clusters/NAME/pool.yaml", "replicas: 2", "replicas: {{ .Values.workers }}").Under("clusters/NAME") {
		files["hosted/templates/"+name] = strings.ReplaceAll(text, "NAME", "{{ .Release.Name }}")
	}
	return download{vendored.Reference{URL: "https://charts.example.com", Chart: "hosted", Version: version}, files}
}

func fromChart(name, version string) fixture.Files {
	return fixture.Files{"clusters/" + name + "/kustomization.yaml": "helmCharts:\n- name: hosted\n  repo: https://charts.example.com\n" +
		"  version: " + version + "\n  releaseName: " + name + "\n"}
}

func TestDiffShowsAnUpgradedChartByItsEffect(t *testing.T) {
	t.Parallel()
	before := fromChart("a", "1.0.0").With(vendorFolder(t, hostedChart("1.0.0", "3")))
	after := fromChart("a", "2.0.0").With(vendorFolder(t, hostedChart("2.0.0", "7")))
	out := drive.Run(t, "diff", drive.Changed(t, before, after).Dir, "--base", "main")
	out.Expect(t, 0, "from 3 to 7")
}

func TestOnlyTheReadersOfAnInputAreRendered(t *testing.T) {
	t.Parallel()
	one, two := hostedChart("1.0.0", "3"), hostedChart("2.0.0", "3")
	own := fromChart("a", "1.0.0").With(fromChart("b", "2.0.0"), one.files.Move("hosted", "charts/hosted"), fixture.Files{
		"clusters/c/kustomization.yaml": "helmGlobals: {chartHome: ../../charts}\nhelmCharts: [{name: hosted, releaseName: c}]\n",
	})
	repo, _ := published(t, own.With(vendorFolder(t, one, two)))

	files := own.With(vendorFolder(t, one, hostedChart("2.0.0", "4")))
	fixture.Same(t, "after another copy", []string{"clusters/b"}, rendered(repo.Publish(files)))

	files["charts/hosted/templates/more.yaml"] = fixture.ConfigMap("more", "x")
	added := repo.Publish(files)
	added.ExpectStates(t, "clusters/c changed")
	fixture.Same(t, "after a new template", []string{"clusters/c"}, rendered(added))

	targets, _ := one.ref.Targets()
	const refused = "error remote-input clusters/a clusters/a/kustomization.yaml:2"
	repo.Publish(files.With(fixture.Files{targets[0].Root() + "/extra": "x"})).ExpectFindings(t, refused)
	repo.Publish(files).ExpectFindings(t)
	repo.Publish(files.With(vendorFolder(t, hostedChart("2.0.0", "4")))).ExpectFindings(t, refused) // only its entry goes
}

func TestCopiesStandInForURLs(t *testing.T) {
	t.Parallel()
	const base, site = "https://git.example.com/org/repo//base?ref=v1", "https://example.com/"
	file := func(name, text string) download {
		return download{vendored.Reference{URL: site + name}, fixture.Files{name: text}}
	}
	downloads := []download{
		{vendored.Reference{URL: base, Folder: true}, fixture.Files{
			"base/kustomization.yaml": "resources: [../a.yaml, " + site + "b.yaml]\n", "a.yaml": fixture.ConfigMap("a", "x"),
		}},
		file("b.yaml", fixture.ConfigMap("b", "x")),
		file("p.yaml", "- {op: add, path: /data/p, value: x}\n"),
		file("q.yaml", "- {op: add, path: /data/q, value: x}\n"),
		file("note.txt", "text"),
	}
	plugin := "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: q}\ntarget: {name: %s}\npath: " + site + "q.yaml\n"
	remote := fixture.Config("hub: [hub/*]").With(fixture.Files{
		"hub/h/kustomization.yaml": "resources: ['" + base + "']\npatches: [{path: '" + site + "p.yaml', target: {name: a}}]\n" +
			"configMapGenerator: [{name: g, namespace: default, files: ['" + site + "note.txt', 'k=" + site + "note.txt']}]\n" +
			"transformers:\n- t.yaml\n- |\n  " + strings.ReplaceAll(strings.Replace(plugin, "%s", "a", 1), "\n", "\n  ") + "\n",
		"hub/h/t.yaml": strings.Replace(strings.Replace(plugin, "%s", "b", 1), "name: q", "name: r", 1),
	})
	local := downloads[0].files.With(remote)
	for _, d := range downloads[1:] {
		local = local.With(fixture.Files{"hub/h/" + d.files.Names()[0]: d.files[d.files.Names()[0]]})
	}
	for name, text := range local {
		local[name] = strings.NewReplacer(base, "../../base", site+"b.yaml", "../hub/h/b.yaml", site, "").Replace(text)
	}
	want := drive.Render(t, local).Under("hub/h")
	fixture.Same(t, "the number of files", 4, len(want))
	fixture.Same(t, "the output", want, drive.Render(t, remote.With(vendorFolder(t, downloads...))).Under("hub/h"))

	downloads[0].files["base/kustomization.yaml"] = "resources: [../../../slipway.yaml]\n"
	drive.Run(t, "check", remote.With(vendorFolder(t, downloads...)).Dir(t)).Expect(t, 1, "outside its repository")
}

func TestMigrateLeavesCopiesAlone(t *testing.T) {
	t.Parallel()
	const base = "https://git.example.com/org/repo//base?ref=v1"
	old := func(name string) string {
		return "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata: {name: " + name + ", namespace: ns}\nspec:\n  paused: true\n"
	}
	copies := vendorFolder(t, download{vendored.Reference{URL: base, Folder: true}, fixture.Folder("base", old("'${THEIRS}'"))})
	dir := fixture.Folder("clusters/a", old("ours")).Append("clusters/a/kustomization.yaml", "- "+base+"\n").With(copies, fixture.Config("")).Dir(t)
	drive.Run(t, "migrate", dir, "--write").Expect(t, 0, "is a vendored copy")
	after := fixture.Read(t, dir)
	fixture.Same(t, "the copies", copies.Under("vendor"), after.Under("vendor"))
	if text := after["clusters/a/objects.yaml"]; !strings.Contains(text, "v1beta2") {
		t.Errorf("the repo's own file was not migrated:\n%s", text)
	}
}
