package controller_test

import (
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

const (
	syncStart = "2026-01-01T12:00:00Z"
	waits     = "message: waiting for pruning confirmation of hive.openshift.io/ClusterDeployment/a"
	failed    = `finishedAt: "2026-01-01T12:01:00Z"`
	confirmed = "metadata: {annotations: {" + application.Approved + `: "2026-01-01T12:00:30Z"}}`
	moved     = "status: {sync: {revision: new}}"
	reverted  = "status: {sync: {revision: new, status: Synced}, resources: [{name: a, requiresDeletionConfirmation: true}]}"
	inPart    = `status: {sync: {revision: new}, resources: [{name: a, requiresDeletionConfirmation: true},
  {name: pool, requiresDeletionConfirmation: true, requiresPruning: true}]}`
)

func syncIs(fields string) string { return "status: {operationState: {" + fields + "}}" }

func mergePatch(yaml string) client.Patch {
	return client.RawPatch(types.MergePatchType, yamltext.ToJSON(object.Parse([]byte(yaml))))
}

// newApplication creates one whose sync of the newest revision prunes a cluster, changed by some merge patches.
func newApplication(t *testing.T, h *hub.Hub, name string, patches ...string) *unstructured.Unstructured {
	t.Helper()
	data := yamltext.ToJSON(fixture.Objects(t, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: gitops, annotations: {other: stays}}
spec: {project: slipway, source: {repoURL: here}}
operation: {sync: {revision: old}}
status:
  reconciledAt: "2026-01-01T12:05:00Z"
  sync: {status: OutOfSync, revision: old}
  resources: [{name: a, requiresDeletionConfirmation: true, requiresPruning: true}]
  operationState: {phase: Running, startedAt: %q, syncResult: {revision: old}}`, name, syncStart))[0])
	for _, patch := range patches {
		var err error
		data, err = jsonpatch.MergePatch(data, yamltext.ToJSON(object.Parse([]byte(patch))))
		fixture.Must(t, err)
	}
	o := object.Parse(data)
	fixture.Must(t, h.Create(t, o))
	return &unstructured.Unstructured{Object: o}
}

func applicationCRD(t *testing.T) string {
	return hub.SmallCRD("argoproj.io/v1alpha1", "Application").Dir(t)
}

func TestOvertakenSyncsEndAndConfirmationsCountOnce(t *testing.T) {
	t.Parallel()
	h := server.Use(t)
	h.Install(t)
	h.RunController(t)
	h.AddCRDs(t, applicationCRD(t)) // Argo CD may come later
	cases := map[string]struct {
		patches []string
		want    string
	}{
		"waiting":                 {[]string{syncIs(waits)}, "Running"},
		"reverted":                {[]string{syncIs(waits), reverted}, "Terminating"},
		"reverted-in-part":        {[]string{syncIs(waits), inPart}, "Terminating"},
		"reverted-and-confirmed":  {[]string{syncIs(waits), reverted, confirmed}, "Terminating"},
		"reverted-while-deleting": {[]string{reverted, confirmed}, "Running"},
		"deleting":                {[]string{confirmed}, "Running confirmed"},
		"deleting-a-whole-folder": {[]string{confirmed, moved}, "Running confirmed"},
		"deleting-a-part":         {[]string{confirmed, inPart}, "Terminating"},
		"holding-up-a-teardown":   {[]string{moved}, "Terminating"},
		"only-slow":               {[]string{reverted}, "Running"},
		"retrying":                {[]string{syncIs(failed), confirmed}, "Running confirmed"},
		"retrying-an-old-commit":  {[]string{syncIs(failed), confirmed, moved}, "Terminating"},
		"retrying-before-a-fix":   {[]string{syncIs(failed), reverted}, "Terminating"},
		"retrying-with-refresh":   {[]string{syncIs(failed + ", operation: {retry: {refresh: true}}"), confirmed}, "Running"},
		"done":                    {[]string{syncIs("phase: Succeeded"), confirmed}, "Succeeded"},
		"git-is-down":             {[]string{syncIs(waits), "status: {sync: {status: Unknown, revision: rendered}}"}, "Running"},
		"not-compared-since":      {[]string{syncIs(waits), moved, `status: {reconciledAt: "` + syncStart + `"}`}, "Running"},
		"foreign":                 {[]string{syncIs(waits), reverted, confirmed, "spec: {project: default}"}, "Running confirmed"},
	}
	apps := map[string]*unstructured.Unstructured{}
	for name, c := range cases {
		apps[name] = newApplication(t, h, name, c.patches...)
	}
	state := func(app *unstructured.Unstructured) string {
		live := h.Read(t, app.Object)
		if _, has := live.Annotation(application.Approved); has {
			return live.String("status", "operationState", "phase") + " confirmed"
		}
		return live.String("status", "operationState", "phase")
	}
	await := func(app *unstructured.Unstructured, want string) {
		hub.Eventually(t, func() error {
			if got := state(app); got != want {
				return fmt.Errorf("%s: want %s, got %s", app.GetName(), want, got)
			}
			return nil
		})
	}
	// The second is ended by a reconcile that began after all the others were dealt with.
	for _, name := range []string{"last", "very-last"} {
		await(newApplication(t, h, name, syncIs(waits), reverted), "Terminating")
	}
	for name, c := range cases {
		fixture.Same(t, name, c.want, state(apps[name]))
	}
}

// admits reports whether a dry run of a patch passes, and fails the test unless a refusal comes from the policy.
func admits(t *testing.T, c client.Client, app *unstructured.Unstructured, patch, policy string) bool {
	t.Helper()
	err := c.Patch(t.Context(), app.DeepCopy(), mergePatch(patch), client.DryRunAll)
	if err != nil && (!strings.Contains(err.Error(), "'"+policy+"'") || strings.Contains(err.Error(), "resulted in error")) {
		t.Fatalf("%s: %v", patch, err)
	}
	return err == nil
}

func awaitRefusal(t *testing.T, c client.Client, app *unstructured.Unstructured, patch, message string) {
	t.Helper()
	hub.Eventually(t, func() error {
		if err := c.Patch(t.Context(), app.DeepCopy(), mergePatch(patch), client.DryRunAll); !strings.Contains(fmt.Sprint(err), message) {
			return fmt.Errorf("want %q, got %w", message, err)
		}
		return nil
	})
}

func TestTheControllerCanOnlyEndASyncAndRemoveAConfirmation(t *testing.T) {
	t.Parallel()
	h := server.Use(t, applicationCRD(t))
	h.Install(t)
	controller, err := client.New(h.As("slipway-controller"), client.Options{})
	fixture.Must(t, err)
	const policy = "slipway-controller-applications"
	end, withdraw := syncIs("phase: Terminating"), "metadata: {annotations: {"+application.Approved+": null}}"
	ours, approved := newApplication(t, h, "ours"), newApplication(t, h, "approved", confirmed)
	awaitRefusal(t, controller, newApplication(t, h, "foreign", "spec: {project: default}"), end, "only the Applications of the project")
	fixture.Same(t, "ending a sync", true, admits(t, controller, ours, end, policy))
	fixture.Same(t, "doing both", true, admits(t, controller, approved, end+"\n"+withdraw, policy))
	done := newApplication(t, h, "done", syncIs("phase: Failed"), "metadata: {annotations: {other: null}}", confirmed)
	fixture.Same(t, "removing the only annotation", true, admits(t, controller, done, withdraw, policy))
	fixture.Same(t, "reviving a sync", false, admits(t, controller, done, syncIs("phase: Running"), policy))
	for _, patch := range []string{
		confirmed, "spec: {source: {repoURL: there}}", "spec: {project: default}", "operation: {sync: {revision: other}}", "operation: null",
		"metadata: {annotations: {other: null}}", "metadata: {labels: {a: b}}", "metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}",
		"metadata: {ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: u}]}", moved, "status: null", "status: {operationState: null}",
		syncIs(`startedAt: "2020-01-01T00:00:00Z"`), syncIs("phase: Terminating, syncResult: {revision: other}"), syncIs("phase: Succeeded"),
	} {
		fixture.Same(t, patch, false, admits(t, controller, ours, patch, policy))
	}
	fixture.Same(t, "an administrator's change", true, admits(t, h.Client, ours, "spec: {source: {repoURL: there}}", policy))
}

func TestARevertedTeardownCannotBeConfirmedWithTheControllerDown(t *testing.T) {
	t.Parallel()
	h := server.Use(t, applicationCRD(t))
	h.Install(t)
	const policy = "slipway-confirmation"
	waiting, overtaken := newApplication(t, h, "waiting", syncIs(waits)), newApplication(t, h, "reverted", syncIs(waits), reverted)
	awaitRefusal(t, h.Client, overtaken, confirmed, "the branch has changed")
	at := func(time string) string {
		return fmt.Sprintf("metadata: {annotations: {%s: %q}}", application.Approved, time)
	}
	awaitRefusal(t, h.Client, waiting, at("2026-01-01T11:59:59Z"), "from before the sync began")
	for _, time := range []string{syncStart, "2026-01-01T08:00:01-04:00"} {
		fixture.Same(t, time, true, admits(t, h.Client, waiting, at(time), policy))
	}
	fixture.Same(t, "Argo CD's own write", true, admits(t, h.Client, newApplication(t, h, "late", confirmed, reverted), syncIs(failed), policy))
	fixture.Same(t, "another project", true, admits(t, h.Client, newApplication(t, h, "foreign", reverted, "spec: {project: x}"), confirmed, policy))
	bare := newApplication(t, h, "new", "status: null", "metadata: {annotations: null}")
	fixture.Same(t, "a new Application", true, admits(t, h.Client, bare, syncIs("phase: Running"), policy))
}
