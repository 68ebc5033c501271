// Package limits_test tries each limit on input with slipway as a process of its own, under caps on memory and CPU time.
package limits_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func TestMain(m *testing.M) {
	drive.BeSlipway()
	os.Exit(m.Run())
}

// The caps, in KiB and in seconds, are several times what any case needs, and far below what a bomb would.
const caps = `ulimit -d 2000000 && ulimit -t 60 && exec "$@"`

func capped(t *testing.T, args ...string) drive.Result {
	t.Helper()
	cmd := drive.Command(t, []string{"GOMAXPROCS=2"}, append(args, "-o", "json")...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", caps, "sh"}, cmd.Args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	var r drive.Result
	if json.Unmarshal(out, &r) != nil || (cmd.ProcessState.ExitCode() == 1) != finding.HasError(r.Findings) {
		t.Fatalf("%s: %v\n%.2000s", args[0], err, stderr.String())
	}
	t.Logf("%s took %s of CPU", args[0], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	return r
}

// try checks the working tree, and publishes the commit. want is the limit's finding, if one is passed.
func try(t *testing.T, name string, files fixture.Files, want ...string) {
	t.Helper()
	fixture.SkipIfShort(t, "seconds of CPU time for its large input")
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		repo := drive.NewRepo(t)
		repo.Git("config", "gc.auto", "0")
		repo.Git("config", "core.compression", "1")
		repo.Set(files)
		for i := range want {
			want[i] = "error limit-exceeded ..." + want[i]
		}
		capped(t, "check", repo.Dir).ExpectFindings(t, want...)
		capped(t, "publish", repo.Dir).ExpectFindings(t, want...)
	})
}

func TestSourceFile(t *testing.T) {
	t.Parallel()
	const want = " is over the limit of 64 MiB"
	padded := func(files fixture.Files, name string, size int) fixture.Files {
		return files.Append(name, "#"+strings.Repeat(" ", size-len(files[name])-1))
	}
	files := fixture.Hive("a").With(fixture.Config(""))
	try(t, "within", padded(files, "bases/hive/pool.yaml", 64<<20))
	try(t, "a resource", padded(files, "bases/hive/pool.yaml", 64<<20+1), "pool.yaml"+want)
	try(t, "the configuration", padded(files, "slipway.yaml", 64<<20+1), "slipway.yaml"+want)
}

func TestClusters(t *testing.T) {
	t.Parallel()
	files := fixture.Folder("base", fixture.ConfigMap("a", "b"))
	for i := range 20_001 {
		files[fmt.Sprint("clusters/", i)] = "-> ../base"
	}
	try(t, "past", files, "20001 folders, over the limit of 20000")
}

func TestOverlays(t *testing.T) {
	t.Parallel()
	overlays := func(levels, times int) fixture.Files {
		files := fixture.Folder(fmt.Sprint("l", levels), fixture.ConfigMap("a", "b"))
		for i := 2; i < levels; i++ {
			files[fmt.Sprint("l", i, "/kustomization.yaml")] = "resources:\n" + strings.Repeat(fmt.Sprint("- ../l", i+1, "\n"), times)
		}
		return files.With(fixture.Files{"clusters/a/kustomization.yaml": "resources: [../../l2]\n"})
	}
	try(t, "within", overlays(64, 1))
	try(t, "past", overlays(65, 1), "limit of 64 levels")
	try(t, "each twice", overlays(64, 2), "limit of 100 MB")
}

// thing is an object of a kind that has no schema.
func thing(name, spec string) string {
	return "---\napiVersion: example.com/v1\nkind: Thing\nmetadata: {name: " + name + "}\nspec: " + spec + "\n"
}

// cluster returns a folder for the hub with more objects in it.
func cluster(objects ...string) fixture.Files {
	return fixture.Hive("a").Append("bases/hive/pool.yaml", strings.Join(objects, ""))
}

// other returns a folder that does not go to the hub.
func other(objects ...string) fixture.Files { return fixture.Folder("clusters/a", objects...) }

// repeat returns a list in flow style, with each # replaced by the item's index.
func repeat(count int, item string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// patchLists has, for each kind of patch list, a repo that applies the operations to a document with the map /spec.
func patchLists(ops string) map[string]fixture.Files {
	files := cluster(thing("t", "{l: [x]}")).Append("clusters/a/install-config.yaml", "spec: {l: [x]}\n")
	manifests := `  installerManifestPatches: [{manifestSelector: {glob: "m/*.yaml"}, patches: ` + ops + "}]\n"
	sample := files.With(fixture.Config("installerSample: sample"), fixture.Files{"sample/m/t.yaml": thing("t", "{l: [x]}")})
	hive := files.Edit("bases/hive/cluster.yaml", "  provisioning:\n", "  provisioning:\n    customizationRef: {name: c}\n").With(sample.Without("bases")).
		Append("bases/hive/pool.yaml", "---\napiVersion: hive.openshift.io/v1\nkind: ClusterDeploymentCustomization\nmetadata: {name: c}\nspec:\n"+manifests)
	return map[string]fixture.Files{
		"kustomize":                files.Append("clusters/a/kustomization.yaml", "- {target: {kind: Thing}, path: ops.yaml}\n").With(fixture.Files{"clusters/a/ops.yaml": "---\n" + ops}),
		"resourcePatches":          files.With(fixture.Customization("c", "  resourcePatches: [{target: {kind: Thing}, patches: "+ops+"}]")),
		"installConfigPatches":     files.With(fixture.Customization("c", "  installConfigPatches: "+ops)),
		"installerManifestPatches": sample.With(fixture.Customization("c", manifests)),
		"Hive's":                   hive,
	}
}

func TestOperations(t *testing.T) {
	t.Parallel()
	const add = "{op: add, path: /spec/k#, value: v}"
	for kind, files := range patchLists(repeat(10_000, add)) {
		try(t, kind+" within", files)
	}
	for kind, files := range patchLists(repeat(10_001, add)) {
		try(t, kind+" past", files, "10001 operations, over the limit of 10000")
	}
}

func TestCopies(t *testing.T) {
	t.Parallel()
	for kind, files := range patchLists(repeat(60, "{op: copy, from: /spec, path: /spec/k#}")) {
		try(t, kind, files, "more than 10 MB")
	}
	large := thing("t", "{a: "+strings.Repeat("x", 1e6)+"}")
	lists := repeat(5000, "{target: {kind: Thing}, patches: [{op: copy, from: /spec/a, path: /spec/k#}]}")
	try(t, "many lists", cluster(large).With(fixture.Customization("c", "  resourcePatches: "+lists)), "limit of 10 MB")
}

func TestOutput(t *testing.T) {
	t.Parallel()
	megabyte := strings.Repeat("x", 1e6)
	plain := func(count int) string { return thing("t", repeat(count, megabyte)) }
	aliased := func(count int) string { return thing("t", "{a: &a "+megabyte+", b: "+repeat(count-1, "*a")+"}") }
	try(t, "hub within", cluster(plain(9), thing("u", megabyte[:990_000])))
	try(t, "hub past", cluster(plain(10)), "limit of 10 MB")
	try(t, "hub within, by aliases", cluster(aliased(9)))
	try(t, "hub past, by aliases", cluster(aliased(10)), "limit of 10 MB")
	try(t, "other over the hub's limit", other(aliased(11)))
	try(t, "other past, by aliases", other(aliased(100)), "100 MB")
}

// bomb returns a map whose last value is ten to the power of levels small ones.
func bomb(levels int) string {
	entries := []string{"l0: &a0 x"}
	for i := range levels {
		entries = append(entries, fmt.Sprintf("l%d: &a%d %s", i+1, i+1, repeat(10, fmt.Sprint("*a", i))))
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// The smallest bombs that are past a limit cost the most: one that slipped through would be expanded in full.
func TestBombs(t *testing.T) {
	t.Parallel()
	try(t, "hub", cluster(thing("t", bomb(6))), "10 MB")
	try(t, "other", other(thing("t", bomb(7))), "100 MB")
	try(t, "the configuration", cluster().With(fixture.Config("hold: "+bomb(6))), "10 MB")
	try(t, "a patched install-config", cluster().Append("clusters/a/install-config.yaml", "spec: "+bomb(6)+"\n").
		With(fixture.Customization("c", "  installConfigPatches: [{op: remove, path: /spec/l0}]")), "10 MB")
	try(t, "an install-config", cluster().Append("clusters/a/install-config.yaml", "spec: "+bomb(6)+"\n"), "10 MB")
	for kind, files := range patchLists("[{op: add, path: /spec/k, value: " + bomb(6) + "}]") {
		try(t, kind, files, "10 MB")
	}
}
