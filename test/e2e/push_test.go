//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// expectAsLocal compares the rendered branch with a local publish, but for the lock, which names the build.
func (r *repo) expectAsLocal() {
	r.t.Helper()
	drive.JSON(r.t, "publish", r.Dir, "--branch", "local")
	fixture.Same(r.t, "the rendered branch", drive.Branch(r.t, r.Dir, "local").Without("slipway.lock"), r.published().Without("slipway.lock"))
}

func (r *repo) renders() []tekton.PipelineRun {
	selector := "slipway.dev/fleet=" + r.name + ",tekton.dev/pipeline=slipway-render"
	return get[tekton.PipelineRunList](r.t, "pipelineruns", "--selector", selector).Items
}

func workers(files fixture.Files, n int) fixture.Files {
	return files.Edit("bases/hive/pool.yaml", "replicas: 3", fmt.Sprint("replicas: ", n))
}

func TestFromPushToBranchStatusAndComment(t *testing.T) {
	install(t, "")
	r := newRepo(t)
	r.addFleet()
	files := fixture.Hive("a", "b").With(fixture.Hosted("c"), fixture.Customization("dev",
		"  installConfigPatches: [{op: replace, path: \"/compute/[name=worker]/replicas\", value: 6}]"))
	good := r.push(files)
	expectText(t, "the status", r.awaitStatus(good, "success"), "3 changed")
	status, _ := r.awaitFleet(good, v1alpha1.RunSucceeded)
	fixture.Same(t, "the commits", []string{good, r.tip("rendered")}, []string{status.LastPublishedRevision, status.RenderedCommit})
	r.expectAsLocal()
	before := r.published()

	bad := r.push(workers(files, 4).Edit("clusters/a/install-config.yaml", "us-east-1", "eu-west-1"))
	const found = "install-config-invalid at clusters/a/install-config.yaml"
	expectText(t, "the status", r.awaitStatus(bad, "failure"), found)
	status, message := r.awaitFleet(bad, v1alpha1.RunInputInvalid)
	expectText(t, "the Fleet", message, found, "eu-west-1")
	fixture.Same(t, "left behind", []string{"clusters/a"}, status.LeftBehind)
	_, logs := finish(t, "pipelinerun/"+status.Run.Name)
	expectText(t, "the log", logs, "install-config-invalid", "clusters/a/install-config.yaml", "eu-west-1")
	fixture.Same(t, "the failed cluster", before.Under("clusters/a"), r.published().Under("clusters/a"))
	r.expectAsLocal()

	r.awaitFleet(r.push(files), v1alpha1.RunSucceeded)
	tip := r.tip("rendered")
	r.Git("checkout", "--quiet", "-b", "change")
	head := r.push(workers(files, 7))
	number := r.openPullRequest("change")
	first := r.awaitComment(number, head)
	expectText(t, "the comment", first.Body, "scales", "7")
	r.awaitStatus(head, "success")
	head = r.push(files.Without("clusters/b"))
	second := r.awaitComment(number, head)
	expectText(t, "the comment", second.Body, "cluster-destroyed")
	fixture.Same(t, "the comment's id", first.ID, second.ID)
	r.awaitStatus(head, "failure")
	fixture.Same(t, "the rendered branch after previews", tip, r.tip("rendered"))
	fixture.Same(t, "the runs, none of them for a push to another branch", 3, len(r.renders()))
}

func TestABurstOfPushesEndsAtTheLastThoughTheControllerIsKilled(t *testing.T) {
	install(t, "")
	r := newRepo(t)
	r.addFleet()
	var last string
	for i := 1; i <= 20; i++ {
		last = r.push(workers(fixture.Hive("a", "b"), 10+i))
		if i == 10 {
			eventually(t, func() error {
				if len(r.renders()) == 0 {
					return fmt.Errorf("no run after %d pushes", i)
				}
				return nil
			})
			kubectl(t, "delete", "pods", "--selector", "app.kubernetes.io/name=slipway-controller", "--force", "--grace-period", "0")
		}
	}
	r.awaitFleet(last, v1alpha1.RunSucceeded)
	r.awaitStatus(last, "success")
	r.expectAsLocal()
	expectText(t, "the pool", r.published()["clusters/a/machinepool-a-worker.yaml"], "replicas: 30")
	runs := r.renders()
	slices.SortFunc(runs, func(a, b tekton.PipelineRun) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	for i := 1; i < len(runs); i++ {
		if runs[i].CreationTimestamp.Before(runs[i-1].Status.CompletionTime) {
			t.Errorf("%s started before %s ended", runs[i].Name, runs[i-1].Name)
		}
	}
	t.Logf("20 pushes took %d runs", len(runs))
}

func TestAStepOfTheUsersStopsThePublish(t *testing.T) {
	install(t, fmt.Sprintf(`patches:
- target: {kind: Task, name: slipway-render}
  patch: |
    - op: add
      path: /spec/steps/4
      value:
        name: policy
        image: %q
        command: [/bin/busybox, sh, -c, "! /bin/busybox grep -r 'replicas: 99' /var/slipway/rendered && test ! -e /var/credentials"]
`, setting(t, "E2E_BUSYBOX_IMAGE")))
	r := newRepo(t)
	r.addFleet()
	r.awaitFleet(r.push(fixture.Hive("a")), v1alpha1.RunSucceeded)
	tip := r.tip("rendered")
	refused := r.push(workers(fixture.Hive("a"), 99))
	status, message := r.awaitFleet(refused, v1alpha1.RunStepFailed)
	expectText(t, "the Fleet", message, "the step policy exited with 1")
	expectText(t, "the status, which the controller sets", r.awaitStatus(refused, "failure"), "policy")
	_, logs := finish(t, "pipelinerun/"+status.Run.Name)
	expectText(t, "the log", logs, "clusters/a/machinepool-a-worker.yaml")
	fixture.Same(t, "the rendered branch", tip, r.tip("rendered"))
}

func TestACommitIsPublishedThoughItsPodIsDeleted(t *testing.T) {
	install(t, "")
	r := newRepo(t)
	r.addFleet()
	commit := r.push(fixture.Hive("a"))
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if pod := strings.TrimSpace(kubectl(t, "get", "pods", "--selector", "slipway.dev/fleet="+r.name, "--field-selector", "status.phase=Running", "--output", "name")); pod != "" {
			kubectl(t, "delete", pod, "--force", "--grace-period", "0")
			break
		}
	}
	r.awaitFleet(commit, v1alpha1.RunSucceeded)
	r.awaitStatus(commit, "success")
	r.expectAsLocal()
}
