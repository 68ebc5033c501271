package kustomize

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/test/fixture"
)

func builderOf(t *testing.T, files fixture.Files) *Builder {
	t.Helper()
	return NewBuilder(source.New(tree.Folder(files.Dir(t))), "")
}

func build(t *testing.T, files fixture.Files, path string) *fleet.Folder {
	t.Helper()
	f := &fleet.Folder{Path: path}
	fixture.Must(t, builderOf(t, files).Build(f))
	return f
}

func mustBuild(t *testing.T, files fixture.Files) object.Set {
	t.Helper()
	f := build(t, files, "c")
	if len(f.After.Findings) > 0 {
		t.Fatalf("findings: %+v", f.After.Findings)
	}
	return f.Objects
}

func everyRole() fixture.Files {
	return fixture.Files{
		"c/kustomization.yaml": `resources:
- objects.yaml
configMapGenerator:
- name: env
  envs: [vars.env]
patches:
- path: merge.yaml
- path: ops.yaml
  target: {name: b}
- path: ops.json
  target: {name: b}
transformers:
- labels.yaml
`,
		"c/objects.yaml": fixture.ConfigMap("a", "|\n    grüße\n    世界") + "---\n" + fixture.ConfigMap("b", "two"),
		"c/vars.env":     "A=é\nB=2\n",
		"c/merge.yaml":   "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: default}\ndata: {more: x}\n",
		"c/ops.yaml":     "- {op: add, path: /data/yaml, value: x}\n",
		"c/ops.json":     "[\n\t{\"op\": \"add\", \"path\": \"/data/json\", \"value\": \"x\"}\n]\n",
		"c/labels.yaml":  "apiVersion: builtin\nkind: LabelTransformer\nmetadata: {name: l}\nlabels: {l: x}\nfieldSpecs:\n- {path: metadata/labels, create: true}\n",
	}
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		out, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return out
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := mustBuild(t, everyRole())
	for name, change := range map[string]func(string) string{
		"crlf":          func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"bom":           func(s string) string { return "\uFEFF" + s },
		"utf-16le":      utf16(unicode.LittleEndian),
		"utf-16be":      utf16(unicode.BigEndian),
		"no final line": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"yaml leading":  func(s string) string { return "---\n" + s },
		"yaml doubled": func(s string) string {
			return "---\n---\n" + strings.ReplaceAll(s, "---\n", "---\n---\n") + "---\n---\n"
		},
		"yaml comments": func(s string) string { return "# one\n---\n# two\n--- # three\n" + s + "---\n# four\n" },
	} {
		t.Run(name, func(t *testing.T) {
			files := everyRole()
			for file, text := range files {
				if !strings.HasPrefix(name, "yaml") || strings.HasSuffix(file, ".yaml") {
					files[file] = change(text)
				}
			}
			if diff := cmp.Diff(want, mustBuild(t, files)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestOtherFormsOfTheSameFolder(t *testing.T) {
	const json = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "namespace": "default"}, "data": {"key": "\ud83d\ude00"}}`
	clean := fixture.Folder("c", fixture.ConfigMap("a", "😀"))
	want, list := mustBuild(t, clean), clean["c/kustomization.yaml"]
	for name, files := range map[string]fixture.Files{
		"kustomization.yml": clean.Without("c/kustomization.yaml").With(fixture.Files{"c/kustomization.yml": list}),
		"Kustomization":     clean.Without("c/kustomization.yaml").With(fixture.Files{"c/Kustomization": list}),
		"json":              clean.With(fixture.Files{"c/objects.yaml": json}),
		"list":              clean.With(fixture.Files{"c/objects.yaml": `{"apiVersion": "v1", "kind": "List", "items": [` + json + `]}`}),
		"spaces":            clean.Move("c", "my bäses/1").With(fixture.Files{"c/kustomization.yaml": "resources:\n- ../my bäses/1\n"}),
		"file elsewhere":    clean.Move("c", "b").With(fixture.Files{"c/kustomization.yaml": "resources:\n- ../b/objects.yaml\n"}),
		"linked folder":     clean.Move("c", "real/c").With(fixture.Files{"c": "-> real/c"}),
		"linked file":       clean.With(fixture.Files{"o.yaml": clean["c/objects.yaml"], "c/objects.yaml": "-> ../o.yaml"}),
	} {
		if diff := cmp.Diff(want, mustBuild(t, files)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestEmbeddedBytesStay(t *testing.T) {
	const raw = "\xff\xfea\x00:\x00\r\x00\n\x00"
	objects := mustBuild(t, fixture.Files{"c/kustomization.yaml": "secretGenerator:\n- name: s\n  files: [k=f.yaml]\n", "c/f.yaml": raw})
	if got, want := objects[0].String("data", "k"), base64.StdEncoding.EncodeToString([]byte(raw)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInputs(t *testing.T) {
	want := []string{"bases/hive", "bases/hive/cluster.yaml", "bases/hive/namespace.yaml", "bases/hive/pool.yaml", "bases/hive/secrets.yaml",
		"clusters/a", "clusters/a/install-config.yaml"}
	if got := build(t, fixture.Hive("a", "b"), "clusters/a").After.Inputs; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// With the built-in schema a patch merges containers by name. A build with its own schema must not take that from the others.
func TestOwnSchemaDoesNotLeak(t *testing.T) {
	const set = "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: s}\nspec: {template: {spec: {containers: [{name: c, %s}]}}}\n"
	files := fixture.Folder("plain", fmt.Sprintf(set, "image: kept")).With(fixture.Files{"plain/patch.yaml": fmt.Sprintf(set, "tty: true")}).
		Append("plain/kustomization.yaml", "patches:\n- path: patch.yaml\n").
		With(fixture.Folder("base", fixture.ConfigMap("a", "b")).Append("base/kustomization.yaml", "openapi: {path: schema.json}\n")).
		With(fixture.Files{"base/schema.json": `{"definitions": {}}`, "own/kustomization.yaml": "resources: [../base]\n"})
	builder := builderOf(t, files)
	var group sync.WaitGroup
	for i := range 24 {
		group.Go(func() {
			f := &fleet.Folder{Path: map[bool]string{true: "own", false: "plain"}[i%8 == 3]}
			if err := builder.Build(f); err != nil || len(f.Objects) != 1 {
				t.Errorf("%s: error %v, findings %v", f.Path, err, f.After.Findings)
			} else if containers := f.Objects[0].Maps("spec", "template", "spec", "containers"); f.Path == "plain" && containers[0].String("image") != "kept" {
				t.Errorf("the image is lost: %v", containers)
			}
		})
	}
	group.Wait()
}
