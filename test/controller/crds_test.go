package controller_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// widgetCRD has a field named description, which is not one of the descriptions that the controller drops.
func widgetCRD(field string) fixture.Files {
	files := hub.SmallCRD("example.com/v1", "Widget")
	return files.Edit(files.Names()[0], "x-kubernetes-preserve-unknown-fields: true",
		"description: A widget., properties: {spec: {type: object, properties: {description: {type: string}, "+field+": {type: integer}}}}")
}

func TestRunsCheckAgainstTheHubsCRDs(t *testing.T) {
	t.Parallel()
	h := server.Use(t, hub.TektonCRDs(t), widgetCRD("size").Dir(t))
	h.Install(t)
	h.RunController(t)
	const widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {description: big, weight: 1}}\n"
	f, commit := newFleet(t, h, "crds", "interval: 1s", fixture.WithObject(fixture.Hive("a", "b"), "a", widget))
	refused := func(sequence int) {
		t.Helper()
		p := f.pod(f.running(sequence, commit))
		p.render()
		p.steps(1, "publish", "report")
		f.await("Stalled InputInvalid: schema-invalid at clusters/a/extra.yaml:1 in clusters/a: a Widget has no field /spec/weight.")
	}
	upgrade := func(field string) {
		crd := widgetCRD(field)
		h.Apply(t, object.Parse([]byte(crd[crd.Names()[0]])))
	}
	refused(1)

	// Any refresh after the hub's upgrade, here for another Fleet's run, starts the failed run again.
	time.Sleep(1100 * time.Millisecond) // a run's end is recorded to the second
	upgrade("weight")
	newFleet(t, h, "other", "interval: 1h")
	f.pod(f.running(2, commit)).succeed()
	f.await("1 changed, 1 unchanged")

	// A review away from the hub still skips the folder.
	f.work.Git("fetch", "--quiet", "origin")
	for _, c := range drive.JSON(t, "check", f.work.Dir, "--base", "main").Clusters {
		fixture.Same(t, "whether a review renders "+c.Path, false, c.Rendered)
	}

	// A folder whose source is the same is checked again when its CRD changes, also in a preview.
	upgrade("size")
	commit = f.push("main")
	preview := f.pod(f.running(3, commit))
	drive.RunWith(t, []string{"SLIPWAY_GIT_CREDENTIALS=" + preview.secret}, "", "step", "fetch", "--work", preview.work,
		"--url", f.url, "--base", "main", "--hub-crds", preview.crds).Expect(t, 0)
	drive.Run(t, "step", "diff", "--work", preview.work).Expect(t, 0)
	drive.Run(t, "step", "report", "--work", preview.work).Expect(t, 0, "existing error: a Widget has no field /spec/weight")
	refused(3)

	// The repo's own schema comes first.
	f.work.Commit("Add a schema", fixture.Files{"schemas/w.yaml": widgetCRD("weight")["example.com_widgets.yaml"]})
	f.pod(f.running(4, f.push("main"))).succeed()
	f.await("Ready")

	// Without the right to read CRDs, a run goes on without them.
	var role rbacv1.ClusterRole
	fixture.Must(t, h.Client.Get(t.Context(), client.ObjectKey{Name: "slipway-controller"}, &role))
	role.Rules = slices.DeleteFunc(role.Rules, func(r rbacv1.PolicyRule) bool { return strings.HasPrefix(r.APIGroups[0], "apiextensions") })
	fixture.Must(t, h.Client.Update(t.Context(), &role))
	f.work.Remove("schemas/w.yaml")
	f.pod(f.running(5, f.push("main"))).succeed()
	f.await("Ready")
}
