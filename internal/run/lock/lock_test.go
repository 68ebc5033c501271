package lock

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
)

// published returns an output with one cluster and the marker of a destroyed one, and the lock for it.
func published(t testing.TB) (tree.Folder, *Lock) {
	t.Helper()
	objects := object.Set{
		object.New(object.ID{Kind: object.Namespace, Name: "a"}, "v1"),
		object.New(object.ID{Kind: hive.ClusterDeployment, Namespace: "a", Name: "a"}, "v1"),
	}
	summary := fleet.Summary{Objects: fleet.Items(objects.Index())}
	summary.App, summary.Labels = argocd.Application(&fleet.Folder{Path: "c/a", Objects: objects}, objects.Index(), nil)
	gone := fleet.Departed{Path: "c/z", App: "z", Labels: map[string]string{"slipway.dev/kind": "ClusterPool", "slipway.dev/name": "z"}, Entries: []string{"ClusterPool/z/z"}}
	files := map[string][]byte{File: nil, "c/a/slipway.app": argocd.Marker(summary.App, summary.Labels), "c/z/slipway.app": argocd.Marker(gone.App, gone.Labels)}
	for i, item := range summary.Objects {
		files["c/a/"+item.File] = objects[i].YAML()
	}
	dir := tree.Folder(t.TempDir())
	if err := dir.Apply(tree.Changes{Write: files}); err != nil {
		t.Fatal(err)
	}
	return dir, &Lock{
		Header:   Header{Version: Version, Globs: []string{"c/*"}, Ledger: fleet.Ledger{Tombstones: []fleet.Departed{gone}}},
		Clusters: []Entry{{Path: "c/a", Record: fleet.Record{Fingerprint: "f", Summary: summary}}},
	}
}

// Whatever the file holds, the lock that is read still guards the cluster, keeps the tombstone, and names no file outside a folder.
func FuzzRead(f *testing.F) {
	dir, whole := published(f)
	text := whole.Text()
	for _, change := range [][2]string{
		{}, {`"vital"`, `"vitel"`}, {`"app":"a"`, `"app":""`}, {"/a/a", "/a/b"}, {`"c/a"`, `"../a"`}, {`"c/a"`, `"c/z"`}, {`"destroyed"`, `"x"`},
		{`"namespace-a.yaml"`, `"../x.yaml"`}, {`"version":2`, `"version":3`}, {`"version":2`, `"version":1`}, {`"clusters":[`, `"clusters":[null,`}, {string(text), `{"version":1}`},
	} {
		f.Add(bytes.Replace(text, []byte(change[0]), []byte(change[1]), 1))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := Read(tree.With(dir, map[string][]byte{File: data}))
		if err != nil {
			if exit.Code(err) != exit.Usage || !strings.Contains(err.Error(), "has format") {
				t.Fatal(err)
			}
			return
		}
		guarded := slices.ContainsFunc(l.Clusters, func(e Entry) bool {
			return e.Path == "c/a" && e.App == "a" && slices.ContainsFunc(e.OnHub(), func(item fleet.Item) bool {
				return item.Vital && item.ID.String() == "ClusterDeployment/a/a" && item.File == "clusterdeployment-a.yaml"
			})
		})
		marked := slices.ContainsFunc(l.Tombstones, func(t fleet.Departed) bool { return t.Path == "c/z" })
		trusted := slices.ContainsFunc(l.Clusters, func(e Entry) bool { return e.Fingerprint != "" })
		if !guarded || !marked || !l.valid() || trusted != bytes.Equal(data, text) {
			t.Fatalf("guarded %t, marked %t, trusted %t: it is read as\n%s", guarded, marked, trusted, l.Text())
		}
		if again, err := parse(l.Text()); again == nil || !bytes.Equal(again.Text(), l.Text()) {
			t.Fatalf("%s does not read back: %v", l.Text(), err)
		}
	})
}
