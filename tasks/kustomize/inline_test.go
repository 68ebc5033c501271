package kustomize

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/test/fixture"
)

// libraryBuild returns what kustomize makes of a folder as it is on disk.
func libraryBuild(dir string) (object.Set, error) {
	defer lockSchema(false)()
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	resources, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), dir)
	if err != nil {
		return nil, err
	}
	var objects object.Set
	for _, resource := range resources.Resources() {
		objects = append(objects, object.Parse([]byte(resource.MustYaml())))
	}
	objects.Sort()
	return objects, nil
}

// settings are what a generated kustomization may have besides resources.
var settings = []string{
	"namePrefix: p-\n",
	"namespace: ns\n",
	"kind: Component\napiVersion: kustomize.config.k8s.io/v1alpha1\n",
	"labels: [{pairs: {a: 'yes', 'on': '0123', b: '1_000'}, includeSelectors: true}]\n",
	"commonAnnotations: {'<<': '~', text: \"a\\u0085b\\n\\tc \", day: 2020-01-01}\n",
	"replicas: [{name: dDIR, count: 0}]\nimages: [{name: app, newTag: '1.10'}]\n",
	"configMapGenerator: [{name: gDIR, literals: ['a=b: c']}]\n",
	"configMapGenerator: [{name: gDIR, files: [kustomization.yaml]}]\n",
	"patches:\n- target: {kind: Deployment}\n  patch: |\n    - {op: add, path: /spec/paused, value: yes}\n",
	"replacements:\n- {source: {name: dDIR}, targets: [{select: {kind: ConfigMap}, fieldPaths: [data.r], options: {create: true}}]}\n",
	"configurations: [specs.yaml]\nlabels: [{pairs: {l: x}, includeSelectors: true}]\n",
	"buildMetadata: [originAnnotations]\n",
}

// randomBases returns folders that name each other at random, mostly with nothing but resources. The first is c.
func randomBases(t *testing.T, r *rand.Rand) string {
	t.Helper()
	dirs := []string{"c", "c/github.com/a/b", "x/y", "x", "x/z", "w"}
	files, entries := fixture.Files{}, make([][]string, len(dirs))
	for i, dir := range dirs {
		entries[i] = append(entries[i], "objects.yaml")
		for range min(i, 1+r.IntN(10)/9) { // now and then a base is named twice
			parent := r.IntN(i)
			entry, err := filepath.Rel(dirs[parent], dir)
			fixture.Must(t, err)
			if dir == "w" && r.IntN(2) == 0 {
				entry = filepath.Join(entry, "../x/link")
			}
			entries[parent] = append(entries[parent], "./"+entry)
		}
	}
	for i, dir := range dirs {
		text := "resources: [" + strings.Join(entries[i], ", ") + "]\n"
		if i == 0 || r.IntN(3) == 0 {
			text += settings[r.IntN(len(settings))]
		}
		id := fmt.Sprint(i)
		files[dir+"/kustomization.yaml"] = strings.ReplaceAll(text, "DIR", id)
		files[dir+"/specs.yaml"] = "commonLabels: [{kind: ConfigMap, path: metadata/labels, create: true}]\n"
		files[dir+"/objects.yaml"] = fixture.ConfigMap("m"+id, "v") + "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: d" + id +
			", namespace: default}\nspec: {template: {spec: {containers: [{name: a, image: app, envFrom: [{configMapRef: {name: m5}}]}]}}}\n"
	}
	root := files.Dir(t)
	fixture.Must(t, os.Symlink("../w", filepath.Join(root, "x/link")))
	return root
}

func TestInlinedBasesGiveWhatKustomizeGives(t *testing.T) {
	t.Parallel()
	const layouts = 300
	var inlined, refused int
	for seed := range uint64(layouts) {
		root := randomBases(t, rand.New(rand.NewPCG(seed, 0)))
		builder, f := NewBuilder(source.New(tree.Folder(root)), ""), &fleet.Folder{Path: "c"}
		fixture.Must(t, builder.Build(f))
		want, err := libraryBuild(filepath.Join(root, "c"))
		if (err != nil) != finding.HasError(f.After.Findings) {
			t.Fatalf("seed %d:\nkustomize: %v\nslipway: %+v", seed, err, f.After.Findings)
		}
		fixture.Same(t, fmt.Sprint("the objects of seed ", seed), want, f.Objects)
		if err != nil {
			refused++
		} else if b := builder.newBuild(f); len(b.Inlined()) > 0 {
			inlined++
			_, err := b.kustomizeWith(nil, b.Inlined()) // Build would hide an error by trying again
			fixture.Must(t, err)
		}
	}
	if inlined < layouts/10 || refused < layouts/10 {
		t.Errorf("of %d layouts, %d had a base inlined and %d were refused; want a tenth of each", layouts, inlined, refused)
	}
}

func TestBasesThatInliningCouldChange(t *testing.T) {
	t.Parallel()
	objects := fixture.ConfigMap("a", "v") + "---\n" + fixture.Namespace("n")
	for name, files := range map[string]fixture.Files{
		"field specs": {
			"c/kustomization.yaml":      "resources: [list]\nconfigurations: [specs.yaml]\ncommonAnnotations: {a: b}\n",
			"c/specs.yaml":              "commonAnnotations: [{kind: Pod, path: metadata/annotations, create: true}]\n",
			"c/list/kustomization.yaml": "resources: [objects.yaml]\n",
			"c/list/objects.yaml":       objects,
		},
		"a kustomization as a resource": {
			"c/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nmetadata: {name: k}\n" +
				"resources: [list, kustomization.yaml]\n",
			"c/list/kustomization.yaml": "resources: [objects.yaml]\n",
			"c/list/objects.yaml":       objects,
		},
		"a path like a URL": {
			"c/kustomization.yaml":                "resources: [./github.com]\n",
			"c/github.com/kustomization.yaml":     "resources: [a/b]\n",
			"c/github.com/a/b/kustomization.yaml": "resources: [objects.yaml]\nnamePrefix: p-\n",
			"c/github.com/a/b/objects.yaml":       objects,
		},
	} {
		want, err := libraryBuild(filepath.Join(files.Dir(t), "c"))
		fixture.Must(t, err)
		fixture.Same(t, name, want, mustBuild(t, files))
	}
}

func TestAnEmptyEntryIsRefused(t *testing.T) {
	t.Parallel()
	files := fixture.Folder("list", fixture.ConfigMap("a", "v")).With(fixture.Files{"c/kustomization.yaml": "namespace: x\nresources:\n- ../list\n"})
	for _, file := range []string{"c/kustomization.yaml", "list/kustomization.yaml"} {
		if findings := build(t, files.Append(file, "-\n"), "c").After.Findings; !strings.Contains(fmt.Sprint(findings), "cannot be empty") {
			t.Errorf("with an empty entry in %s: %+v", file, findings)
		}
	}
}
