package scaffold_test

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const deployment = "apiVersion: hive.openshift.io/v1\nkind: ClusterDeployment\nmetadata: {name: a}\n"

// clusters returns folders that each hold a cluster object.
func clusters(dirs ...string) files {
	all := files{}
	for _, dir := range dirs {
		all[path.Join(dir, "kustomization.yaml")] = "resources: [cd.yaml]"
		all[path.Join(dir, "cd.yaml")] = deployment
	}
	return all
}

// with adds kustomizations, given as pairs of folder and text.
func (f files) with(pairs ...string) files {
	all := maps.Clone(f)
	for i := 0; i < len(pairs); i += 2 {
		all[path.Join(pairs[i], "kustomization.yaml")] = pairs[i+1]
	}
	return all
}

// and adds files, given as pairs of name and text.
func (f files) and(pairs ...string) files {
	all := maps.Clone(f)
	for i := 0; i < len(pairs); i += 2 {
		all[pairs[i]] = pairs[i+1]
	}
	return all
}

type layout struct {
	files files
	// These are lists, joined by spaces.
	clusters, directories, exclude, hub, folders string
	remote                                       bool
	// note is part of the only note, and empty for none.
	note string
}

func (l layout) check(t *testing.T, dir string) {
	t.Helper()
	got := initRepo(t, dir)
	join := func(list []string) string { return strings.Join(list, " ") }
	equal(t, "created, clusters, directories, exclude, hub and folders",
		[]string{"slipway.yaml", l.clusters, l.directories, l.exclude, l.hub, l.folders},
		[]string{join(got.Created), join(got.Clusters), join(got.Directories), join(got.Exclude), join(got.Hub), join(got.Folders)})
	if got.Remote != l.remote {
		t.Errorf("Remote is %v", got.Remote)
	}
	if len(got.Notes) != min(len(l.note), 1) || !strings.Contains(join(got.Notes), l.note) {
		t.Errorf("notes are %q, want %q", got.Notes, l.note)
	}
}

func checkLayouts(t *testing.T, layouts map[string]layout) {
	t.Helper()
	for name, l := range layouts {
		t.Run(name, func(t *testing.T) { l.check(t, newRepo(t, l.files)) })
	}
}

func TestFindsTheLeaves(t *testing.T) {
	checkLayouts(t, map[string]layout{
		"overlays on a chain of bases": {
			files:    clusters("common").with("aws", "bases: [../common]", "envs/a", "resources: [../../aws]", "envs/b", "resources: [../../aws/]"),
			clusters: "envs/*", folders: "envs/a envs/b",
		},
		"a cluster object from a component": {
			files:    clusters("parts/hive", "parts/unused").with("parts/unused", "{kind: Component, resources: [cd.yaml]}", "envs/a", "components: [../../parts/hive]"),
			clusters: "envs/*", folders: "envs/a",
		},
		"aggregates of aggregates": {
			files:    clusters("fleet/a", "fleet/b").with("fleet", "resources: [a, b]", "apps", "resources: []", "all", "resources: [../fleet, ../apps]", ".", "resources: [all]"),
			clusters: "fleet/*", folders: "fleet/a fleet/b",
		},
		"an aggregate with one cluster so far": {
			files:    clusters("fleet/a").with("fleet", "resources: [a]"),
			clusters: "fleet/*", folders: "fleet/a",
		},
		"an aggregate that labels": {
			files:    clusters("fleet/a", "fleet/b").with("fleet", "{resources: [a, b], commonLabels: {a: b}}"),
			clusters: "fleet/*", folders: "fleet/a fleet/b", note: "is not applied",
		},
		"an overlay that changes two clusters": {
			files:    clusters("parts/a", "parts/b").with("envs/prod", "{resources: [../../parts/a, ../../parts/b], namePrefix: prod-}"),
			clusters: "envs/*", folders: "envs/prod",
		},
		"a base inside its overlay": {
			files:    clusters("fleet/a/base").with("fleet/a", "resources: [base]"),
			clusters: "fleet/*", folders: "fleet/a",
		},
		"a base that nothing uses": {
			files:    clusters("bases/gcp", "fleet/a"),
			clusters: "fleet/*", folders: "fleet/a", note: "bases/gcp is left out",
		},
		"a cluster inside a cluster": {
			files:    clusters("fleet/a", "fleet/a/b"),
			clusters: "fleet/*", folders: "fleet/a", note: "fleet/a/b is left out",
		},
		"a copy in a hidden folder": {
			files:    clusters("fleet/a", ".worktrees/next/fleet/a"),
			clusters: "fleet/*", folders: "fleet/a",
		},
		"another project's Cluster kind": {
			files:    files{"db/db.yaml": "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster}"}.with("db", "resources: [db.yaml]"),
			clusters: "clusters/*", note: "No cluster was found",
		},
		"a cluster at the root": {
			files:    clusters(".", "fleet/a"),
			clusters: "fleet/*", folders: "fleet/a", note: "at the root",
		},
		"hub folders": {
			files:    clusters("fleet/a").with("hub/images", "resources: []"),
			clusters: "fleet/*", folders: "fleet/a", hub: "hub/*",
		},
		"a hub folder that is laid out otherwise": {
			files:    clusters("fleet/a").with("hub/base", "resources: []", "hub/prod", "resources: [../base]"),
			clusters: "fleet/*", folders: "fleet/a",
		},
	})
}

func TestCondensesGlobs(t *testing.T) {
	checkLayouts(t, map[string]layout{
		"by region": {
			files:    clusters("regions/eu/a", "regions/eu/b", "regions/us/c"),
			clusters: "regions/*/*", folders: "regions/eu/a regions/eu/b regions/us/c",
		},
		"beside each cluster's apps": {
			files:    clusters("sites/a/cluster", "sites/b/cluster").with("sites/a/apps", "", "sites/b/apps", ""),
			clusters: "sites/*/cluster", folders: "sites/a/cluster sites/b/cluster",
		},
		"beside their base": {
			files:    clusters("fleet/base", "fleet/b", "fleet/c").with("fleet/a", "resources: [../base]"),
			clusters: "fleet/*", exclude: "fleet/base", folders: "fleet/a fleet/b fleet/c",
		},
		"one among many apps": {
			files:    clusters("apps/a").with("apps/b", "", "apps/c", ""),
			clusters: "apps/a", folders: "apps/a",
		},
		"at the root": {
			files:    clusters("a", "b", "c", "d").with("tools", ""),
			clusters: "*", exclude: "tools", folders: "a b c d",
		},
		"beside an aggregate, whose exclusion would take its clusters along": {
			files:    clusters("f/a", "f/b", "f/c", "f/old/d", "f/old/e").with("f/old", "resources: [d, e]"),
			clusters: "f/a f/b f/c f/old/*", folders: "f/a f/b f/c f/old/d f/old/e",
		},
		"with glob characters in names": {
			files:    clusters("[é]/a", "[é]/b", "[é]/c").with("[é]/{a,b}", "", "[é]/?", ""),
			clusters: `\[é\]/*`, exclude: `\[é\]/\? \[é\]/\{a,b\}`, folders: "[é]/a [é]/b [é]/c",
		},
	})
}

func TestSurvivesBadInput(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(deployment, "\n", "\r\n"))
	must(t, err)
	checkLayouts(t, map[string]layout{
		"files as people save them": {
			files: files{
				"my fleet/a/kustomization.yml": "\uFEFF---\r\n---\r\nresources:\r\n- cd.yaml\r\n", "my fleet/a/cd.yaml": utf16,
				"my fleet/b/Kustomization": "resources: [all.json]",
				"my fleet/b/all.json":      `{"kind": "List", "items": [{"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster"}]}`,
			},
			clusters: "my fleet/*", folders: "my fleet/a my fleet/b",
		},
		"broken folders beside a cluster stay selected": {
			files:    clusters("fleet/a").with("fleet/b", "resources: [", "fleet/c", "resources: [https://example.com/base]", "fleet/d", "a: &a [*a]"),
			clusters: "fleet/*", folders: "fleet/a fleet/b fleet/c fleet/d", remote: true,
		},
		"a broken folder elsewhere": {
			files:    clusters("fleet/a").with("apps/b", "resources: [../../../outside]"),
			clusters: "fleet/*", folders: "fleet/a", note: "apps/b is left out",
		},
		"a cycle of bases": {
			files:    clusters("x").with("x", "resources: [cd.yaml, ../y]", "y", "resources: [../z]", "z", "resources: [../y, ../x]", "fleet/a", "resources: [../../x]"),
			clusters: "fleet/*", folders: "fleet/a",
		},
	})
}

func TestSurvivesSymlinks(t *testing.T) {
	dir := newRepo(t, clusters("shared", "fleet/b").with("fleet/a", "resources: [link]"))
	for link, target := range map[string]string{
		"fleet/a/link": "../../shared", "fleet/up": "..", "other/loop": "loop", "other/alias": "../fleet/b", "other/out": newRepo(t, clusters(".")),
	} {
		must(t, os.MkdirAll(filepath.Join(dir, path.Dir(link)), 0o755))
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	layout{clusters: "fleet/*", folders: "fleet/a fleet/b"}.check(t, dir)
}
