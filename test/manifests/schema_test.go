package manifests_test

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"slipway.dev/slipway"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// Tekton's webhook fills in defaults before the API server validates. A linter, or a hub whose webhook is down, does not.
func TestTektonsCRDsAcceptTheManifestsWithoutItsWebhook(t *testing.T) {
	crds := schema.NewSet(source.New(tree.Folder(hub.TektonCRDs(t))), []string{"300-task.yaml", "300-pipeline.yaml", "300-stepaction.yaml"}, nil)
	faults := func(o object.Object) (messages []string) {
		validator, err := crds.For(o, nil)
		fixture.Must(t, err)
		if validator == nil {
			t.Fatalf("%s has no schema", o.ID())
		}
		for _, found := range validator.Create(o) {
			messages = append(messages, found.Message)
		}
		return messages
	}
	out := drive.Run(t, "install", "--image", "example.com/slipway:1", "--replicas", "1")
	out.Expect(t, 0)
	objects := fixture.Objects(t, out.Stdout)
	fixture.Must(t, fs.WalkDir(slipway.Manifests(), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".yaml" {
			return err
		}
		data, err := fs.ReadFile(slipway.Manifests(), name)
		if strings.Contains(string(data), "apiVersion: tekton.dev/") {
			objects = append(objects, fixture.Objects(t, string(data))...)
		}
		return err
	}))
	var render object.Object
	for _, o := range objects.Where(func(kind object.Kind) bool { return kind.Group == "tekton.dev" }) {
		o.Set(hub.Namespace, "metadata", "namespace")
		if messages := faults(o); len(messages) > 0 {
			t.Errorf("%s: %q", o.ID(), messages)
		}
		if o.Kind().Name == "Task" && o.Name() == "slipway-render" {
			render = o
		}
	}

	delete(render.Maps("spec", "steps")[0].Maps("workspaces")[0], "mountPath")
	if messages := faults(render); len(messages) != 1 || !strings.Contains(messages[0], "mountPath") {
		t.Errorf("a step's workspace with no mountPath gives %q", messages)
	}
}
