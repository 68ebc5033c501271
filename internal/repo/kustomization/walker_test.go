package kustomization

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
)

func newWalker(t *testing.T, files map[string]string) *Walker {
	t.Helper()
	folder, changes := tree.Folder(t.TempDir()), tree.Changes{Write: map[string][]byte{}}
	for name, text := range files {
		changes.Write[name] = []byte(text)
	}
	if err := folder.Apply(changes); err != nil {
		t.Fatal(err)
	}
	return NewWalker(source.New(folder))
}

func TestFoldersNeedNotBuild(t *testing.T) {
	folders, err := newWalker(t, map[string]string{
		"base/kustomization.yaml":     "{resources: [a.yaml], patches: [{path: missing.yaml}]}",
		"base/a.yaml":                 "kind: A",
		"misspelt/kustomization.yaml": "{bases: [../base], namePrefx: a}",
		"twice/kustomization.yaml":    "resources: [../base]",
		"twice/kustomization.yml":     "resources: [../cycle]",
		"cycle/kustomization.yaml":    "resources: [../cycle]",
		"remote/kustomization.yaml":   "resources: [https://example.com/base]",
	}).Folders([]string{"misspelt", "twice", "remote", "absent"})
	got := map[string]string{}
	for dir, f := range folders {
		got[dir] = fmt.Sprintf("bases %v, files %d, incomplete %t", f.Bases, len(f.Resources), f.Incomplete)
	}
	want := map[string]string{
		"base":     "bases [], files 1, incomplete false",
		"misspelt": "bases [base], files 0, incomplete false",
		"twice":    "bases [base cycle], files 0, incomplete true",
		"cycle":    "bases [cycle], files 0, incomplete false",
		"remote":   "bases [], files 0, incomplete true",
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("error %v, (-want +got):\n%s", err, diff)
	}
}

func TestInputsEqualThoseOfAFullWalk(t *testing.T) {
	w := newWalker(t, map[string]string{
		"base/kustomization.yaml": "transformers: [plugin.yaml]",
		"base/plugin.yaml":        "{apiVersion: builtin, kind: PatchTransformer, path: patch.yaml}",
		"base/patch.yaml":         "[]",
		"a/kustomization.yaml":    "{resources: [../base], configMapGenerator: [{name: c, files: [key=missing]}]}",
	})
	want := []string{"a", "a/missing", "base", "base/patch.yaml", "base/plugin.yaml"}
	got, err := w.Inputs("a")
	if full := w.Walk("a").Inputs(); err != nil || !cmp.Equal(want, got) || !cmp.Equal(want, full) {
		t.Errorf("inputs are %v (error %v) and %v, want %v", got, err, full, want)
	}
}

func TestReferencesLocatePatches(t *testing.T) {
	var got []string
	for _, ref := range References([]byte("{patches: [{path: a}, {patch: '[]'}], patchesStrategicMerge: [b], unknown: 1}")) {
		got = append(got, fmt.Sprintf("%s[%d] %s %t", ref.List, ref.Index, ref.Text, ref.Inline))
	}
	if diff := cmp.Diff([]string{"patchesStrategicMerge[0] b false", "patches[0] a false", "patches[1] [] true"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
