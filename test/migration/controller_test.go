package migration_test

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"

	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/hub"
	"slipway.dev/slipway/test/migration"
)

// world has the controller, and no node: the tests write how a run ended.
type world struct {
	t *testing.T
	*hub.Hub
	work *drive.Repo
	bare *gittest.Repo
}

func key(name string) client.ObjectKey { return client.ObjectKey{Namespace: hub.Namespace, Name: name} }

func newWorld(t *testing.T) world {
	w := world{t, server.Use(t, hub.TektonCRDs(t), hub.SmallCRDs(t)), drive.NewRepo(t), gittest.NewBare(t)}
	w.Install(t)
	git, err := gitserver.HTTP(w.bare.Dir, gitserver.HTTPOptions{})
	fixture.Must(t, err)
	t.Cleanup(git.Close)
	w.Applyf(t, "{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: prod, namespace: slipway}, spec: {interval: 1s, source: {url: %q}}}", git.URL)
	return w
}

// publish pushes a source, and does the Fleet's run for it.
func (w world) publish(files fixture.Files) {
	commit := w.work.Set(files)
	w.work.Git("push", "--quiet", w.bare.Dir, "HEAD:refs/heads/main")
	drive.Run(w.t, "publish", w.bare.Dir, "--ref", "main").Expect(w.t, 0)
	var f v1alpha1.Fleet
	hub.Eventually(w.t, func() error {
		if err := w.Client.Get(w.t.Context(), key("prod"), &f); err != nil || f.Status.Run == nil || f.Status.Run.Revision != commit {
			return fmt.Errorf("the Fleet has no run for %s: %+v", commit, f.Status)
		}
		return nil
	})
	w.end(f.Status.Run.Name, "report", 0, "", "")
}

// sync applies the FleetClusters.
func (w world) sync() {
	for name, text := range drive.Branch(w.t, w.bare.Dir, "rendered") {
		if strings.HasPrefix(path.Base(name), "fleetcluster-") {
			w.Applyf(w.t, "%s", text)
		}
	}
}

func (w world) patch(o client.Object, patch string) {
	o.SetNamespace(hub.Namespace)
	o.SetName("prod")
	fixture.Must(w.t, w.Client.Patch(w.t.Context(), o, client.RawPatch(types.MergePatchType, yamltext.ToJSON(object.Parse([]byte(patch))))))
}

func (w world) end(run, step string, code int, reason, message string) {
	status, why, stepWhy := "True", "Succeeded", "Completed"
	if code != 0 {
		status, why, stepWhy = "False", "Failed", "Error"
	}
	w.Applyf(w.t, `{apiVersion: tekton.dev/v1, kind: TaskRun, metadata: {name: %s, namespace: slipway}, spec: {}, status: {podName: p, %s, steps: [{name: %s,
  terminationReason: %s, terminated: {exitCode: %d}, results: [{name: reason, type: string, value: %q}, {name: message, type: string, value: %q}]}]}}
---
{apiVersion: tekton.dev/v1, kind: PipelineRun, metadata: {name: %[1]s, namespace: slipway}, status: {%[2]s, childReferences: [{name: %[1]s}]}}`,
		run, fmt.Sprintf("conditions: [{type: Succeeded, status: %q, reason: %s}]", status, why), step, stepWhy, code, reason, message)
}

// await waits until the reason and the message of Ready, as one text, hold want.
func (w world) await(name, want string) (m v1alpha1.Migration) {
	w.t.Helper()
	hub.Eventually(w.t, func() error {
		m = v1alpha1.Migration{}
		fixture.Must(w.t, client.IgnoreNotFound(w.Client.Get(w.t.Context(), key(name), &m)))
		ready := meta.FindStatusCondition(m.Status.Conditions, v1alpha1.ConditionReady)
		if ready == nil || m.Status.ObservedGeneration != m.Generation || !strings.Contains(ready.Reason+" "+ready.Message, want) {
			return fmt.Errorf("want %q, got %+v", want, m.Status)
		}
		return nil
	})
	return m
}

// running waits for a step's run, and returns its name and params.
func (w world) running(name, step string) (string, map[string]string) {
	w.t.Helper()
	var run tekton.PipelineRun
	hub.Eventually(w.t, func() error {
		if err := w.Client.Get(w.t.Context(), key(w.await(name, "Running "+step).Status.Run.Name), &run); err != nil || run.IsDone() {
			return fmt.Errorf("%s is over (%w)", run.Name, err)
		}
		return nil
	})
	params := map[string]string{"account": run.Spec.TaskRunTemplate.ServiceAccountName}
	for _, p := range run.Spec.Params {
		params[p.Name] = p.Value.StringVal + strings.Join(p.Value.ArrayVal, " ")
	}
	return run.Name, params
}

func (w world) pass(name, mode string, steps ...string) (params map[string]string) {
	w.t.Helper()
	for _, step := range steps {
		var run string
		run, params = w.running(name, step)
		fixture.Same(w.t, "the run", []string{step, mode, "slipway-migration"}, []string{params["step"], params["mode"], params["account"]})
		w.end(run, "migrate-propose", 0, "Done", "fine")
	}
	return params
}

// awaitUse waits until the FleetCluster a has a reason for its UsesV1beta1 condition.
func (w world) awaitUse(want string) {
	w.t.Helper()
	hub.Eventually(w.t, func() error {
		var fc v1alpha1.FleetCluster
		err := w.Client.Get(w.t.Context(), client.ObjectKey{Name: "a"}, &fc)
		if c := meta.FindStatusCondition(fc.Status.Conditions, v1alpha1.ConditionUsesV1beta1); c == nil || c.Reason != want {
			return fmt.Errorf("want %s, got %+v (%w)", want, c, err)
		}
		return nil
	})
}

func migrated(t *testing.T, files fixture.Files) fixture.Files {
	dir := files.Dir(t)
	drive.Run(t, "migrate", dir, "--write").Expect(t, 0)
	return fixture.Read(t, dir)
}

func TestAFleetIsTakenThroughTheSteps(t *testing.T) {
	w := newWorld(t)
	controller := w.RunController(t)
	files := migration.Source("a")
	w.publish(files)
	w.sync()
	w.awaitUse("Declared")
	w.patch(&v1alpha1.Fleet{}, "spec: {migration: Plan, historyLimit: 2}")
	w.pass("prod", "Plan", "Inventory", "Verify", "Propose", "Storage")
	fixture.Same(t, "the conditions", 7, len(w.await("prod", "Planned nothing was written").Status.Conditions))
	var kept tekton.PipelineRunList
	fixture.Must(t, w.Client.List(t.Context(), &kept, client.MatchingLabels{"tekton.dev/pipeline": "slipway-migrate"}))
	fixture.Same(t, "the runs that are kept", 2, len(kept.Items))

	w.patch(&v1alpha1.Fleet{}, "spec: {migration: Apply}")
	w.pass("prod", "Apply", "Inventory")
	run, _ := w.running("prod", "Verify")
	w.end(run, "migrate-hub", 1, "", "it would roll")
	w.await("prod", "InputInvalid Verify: it would roll")
	w.publish(files.With(fixture.Files{"README": "fixed"}))
	run, _ = w.running("prod", "Verify")
	fixture.Same(t, "the fault that is kept of another commit", "", w.await("prod", "Running Verify").Status.Run.PreviousMessage)
	controller.Stop()
	w.RunController(t)
	w.end(run, "migrate-fetch", 3, "", "no route")
	w.await("prod", "; attempt 2 ended with: no route")
	w.pass("prod", "Apply", "Verify", "Propose")

	w.await("prod", "for the merge: the rendered branch has v1beta1 in clusters/a")
	w.publish(migrated(t, files))
	w.await("prod", "for the sync of a")
	w.sync()
	w.await("prod", "for the rollouts to end in a")
	w.completePool()

	run, _ = w.running("prod", "Storage")
	w.patch(&v1alpha1.Migration{}, "spec: {suspend: true}")
	w.await("prod", "Suspended Storage")
	if err := w.Client.Get(t.Context(), key(run), &tekton.PipelineRun{}); err == nil {
		t.Fatal("the run goes on")
	}
	w.patch(&v1alpha1.Migration{}, "spec: {suspend: false}")
	run, _ = w.running("prod", "Storage")
	w.end(run, "migrate-propose", 0, "Waiting", "another migrator is at it")
	w.pass("prod", "Apply", "Storage")
	w.await("prod", "Done every step")
	w.awaitUse("AsExpected")

	w.patch(&v1alpha1.Fleet{}, "spec: {migration: null}")
	hub.Eventually(t, func() error {
		if w.Client.Get(t.Context(), key("prod"), &v1alpha1.Migration{}) == nil {
			return errors.New("the Migration is still there")
		}
		return nil
	})
}

func TestWaitSeesTheSyncOfAHubFolderAndTheRollout(t *testing.T) {
	w := newWorld(t)
	w.AddCRDs(t, hub.ApplicationCRD(t))
	w.RunController(t)
	files := migration.Source("a").With(fixture.Files{
		"slipway.yaml":                  "apiVersion: slipway.dev/v1alpha1\nkind: FleetConfig\nhub: [hub/*]\nrollout: {rings: [{name: all, approval: true}]}\n",
		"hub/shared/kustomization.yaml": "resources: [template.yaml]\n",
		"hub/shared/template.yaml":      fixture.Namespace("shared") + "\n---\n" + migration.BootstrapTemplate("shared"),
	})
	w.publish(files)
	w.Applyf(t, "{apiVersion: slipway.dev/v1alpha1, kind: Migration, metadata: {name: prod, namespace: slipway}, spec: {fleet: prod, mode: Apply}}")
	w.pass("prod", "Apply", "Inventory", "Verify", "Propose")
	w.await("prod", "for the merge")
	w.publish(migrated(t, files))
	w.await("prod", "for the Fleet's rollout to reach a")
	before := w.bare.Git("rev-parse", "rendered")
	drive.Run(t, "publish", w.bare.Dir, "--ref", "main", "--promote", "all").Expect(t, 0)
	rendered, shared := w.bare.Git("rev-parse", "rendered"), object.Parse([]byte(drive.Branch(t, w.bare.Dir, "rendered")["hub/shared/slipway.app"]))
	w.Sync(t, shared.String("name"), before)
	w.Applyf(t, "%s", hub.Application("a", hub.Syncing, rendered))
	w.sync()
	w.completePool()
	w.await("prod", "for the sync of a and "+shared.String("name"))
	w.Sync(t, "a", rendered)
	w.await("prod", "for the sync of "+shared.String("name"))
	w.Sync(t, shared.String("name"), rendered)
	w.running("prod", "Storage")
}

func (w world) completePool() {
	const spec = `replicas: 0, clusterName: a, template: {spec: {version: v1.33.0, bootstrap: {dataSecretName: user-data}, infrastructureRef: {name: small}}}},
 status: {observedGeneration: 1, replicas: 0, upToDateReplicas: 0, availableReplicas: 0}}`
	w.Applyf(w.t, "{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: workers, namespace: a}, spec: {"+spec)
	w.Applyf(w.t, `{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, metadata: {name: workers-1, namespace: a,
 ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, name: workers, uid: %q, controller: true}]}, spec: {`+spec,
		migration.List(w.t, w.Hub, "MachineDeployment")[0].GetUID())
}

func TestAUsersMigrationIsForItsClustersOnly(t *testing.T) {
	w := newWorld(t)
	w.RunController(t)
	const some = "{apiVersion: slipway.dev/v1alpha1, kind: Migration, metadata: {name: some, namespace: slipway}, spec: {fleet: %s, contract: true, clusters: [%s]}}"
	w.Applyf(t, some, "other", "a")
	w.await("some", "Misconfigured Inventory: there is no Fleet other")
	w.publish(migration.Source("a", "b").With(fixture.Hosted("h")))
	w.Applyf(t, some, "prod", "typo")
	w.await("some", "has published no cluster typo")
	w.Applyf(t, some, "prod", "a, hosted.h")
	params := w.pass("some", "Plan", "Inventory", "Verify", "Propose", "Contract")
	fixture.Same(t, "the scope", []string{"clusters/a clusters/h", "hosted/h"}, []string{params["clusters"], params["hosted-clusters"]})
	fixture.Same(t, "Storage", v1alpha1.ReasonSkipped, meta.FindStatusCondition(w.await("some", "Planned").Status.Conditions, "Storage").Reason)
}

func TestARunThatGetsNoPodPointsToTheComponent(t *testing.T) {
	w := newWorld(t)
	w.RunController(t)
	w.publish(migration.Source("a"))
	w.sync()
	w.awaitUse("Declared")
	w.patch(&v1alpha1.Fleet{}, "spec: {migration: Plan}")
	run, _ := w.running("prod", "Inventory")
	w.end(run, "migrate-hub", 3, "", "slipway-migration timed out")
	run, _ = w.running("prod", "Inventory")
	fixture.Same(t, "the message of a run that had a pod", "slipway-migration timed out", w.await("prod", "Running").Status.Run.PreviousMessage)
	w.Applyf(t, `{apiVersion: tekton.dev/v1, kind: TaskRun, metadata: {name: %s, namespace: slipway}, spec: {},
  status: {podName: "", conditions: [{type: Succeeded, status: "False", reason: PodCreationFailed, message: no account}]}}
---
{apiVersion: tekton.dev/v1, kind: PipelineRun, metadata: {name: %[1]s, namespace: slipway},
  status: {conditions: [{type: Succeeded, status: "False", reason: Failed}], childReferences: [{name: %[1]s}]}}`, run)
	w.await("prod", "no account; is the component migration installed?")
}
