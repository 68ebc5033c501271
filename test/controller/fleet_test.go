package controller_test

import (
	"fmt"
	"testing"

	eventsv1 "k8s.io/api/events/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

func TestFleets(t *testing.T) {
	t.Parallel()
	h := server.Use(t, hub.TektonCRDs(t))
	h.Install(t)
	c := h.RunController(t)
	h.RunTogether(t, map[string]func(*testing.T, *hub.Hub){
		"one run at a time, ending at the newest commit": oneAtATime,
		"the environment is retried, and the input not":  retries,
		"suspend, request, pin and prune":                settings,
		"credentials and branches that are wrong":        obstacles,
		"side by side":                        sideBySide,
		"the CRD refuses what could not work": refusals,
		"webhooks":                            func(t *testing.T, h *hub.Hub) { webhooks(t, h, c.Hooks) },
		"previews and statuses":               previews,
		"a pruned and an evicted run":         prunedAndEvicted,
		"text that Tekton would change":       variables,
		"an outage leaves room for statuses":  fewStatuses,
		"a GitHub App":                        gitHubApp,
	})
}

func oneAtATime(t *testing.T, h *hub.Hub) {
	f, first := newFleet(t, h, "burst", "interval: 1s")
	run := f.running(1, first)
	fixture.Same(t, "the params", []string{"refs/heads/main", "false", "rendered", "burst", "slipway-no-secret"},
		[]string{param(run, "revision"), param(run, "rollback"), param(run, "output-branch"), param(run, "git-secret"), param(run, "forge-secret")})
	f.push("main")
	last := f.push("main")
	f.look()
	fixture.Same(t, "the runs", 1, len(f.runs("slipway-render")))
	f.succeed(run)
	f.succeed(f.running(2, last))
	status := f.await("Ready Succeeded: Published.")
	fixture.Same(t, "the status", []string{last, last, f.rendered.Git("rev-parse", "HEAD"), "2"}, []string{status.LastAttemptedRevision, status.LastPublishedRevision, status.RenderedCommit, fmt.Sprint(status.Counts.Folders)})
	f.publish(last)
	f.look()
	f.await("Ready")
	f.publish(first)
	fixture.Same(t, "what somebody else has published", first, f.await("Stalled OutputDiverged").LastPublishedRevision)
	f.work.Git("push", "--quiet", "origin", ":rendered")
	f.look()
	fixture.Same(t, "what a deleted branch holds", "", f.await("Stalled OutputDiverged").LastPublishedRevision)
	fixture.Same(t, "the runs", 2, len(f.runs("slipway-render")))
	f.running(3, f.push("main")) // by polling alone
	hub.Eventually(t, func() error {
		var events eventsv1.EventList
		fixture.Must(t, h.Client.List(t.Context(), &events))
		count := map[string]int{}
		for _, e := range events.Items {
			count[e.Regarding.Name+" "+e.Reason]++
		}
		if count["burst RunStarted"] != 3 || count["burst Succeeded"] != 2 {
			return fmt.Errorf("the events are %v", count)
		}
		return nil
	})
}

func retries(t *testing.T, h *hub.Hub) {
	f, commit := newFleet(t, h, "retry", "interval: 1h")
	f.end(f.running(1, commit).Name, "publish", 3, "message=the branch has moved")
	f.await("; attempt 1 ended with: the branch has moved")
	fixture.Must(t, h.Client.Delete(t.Context(), f.running(2, commit)))
	run := f.running(3, commit)
	fixture.Same(t, "the attempt", 3, f.get().Status.Run.Attempt)
	f.end(run.Name, "report", 1, `counts={"errors":1,"failed":2}`, "message=patch-failed at a.yaml:3", "failed=clusters/a\nclusters/b", "published="+f.publish(commit))
	fixture.Same(t, "left behind", []string{"clusters/a", "clusters/b"}, f.await("Stalled InputInvalid: patch-failed at a.yaml:3").LeftBehind)
	f.look()
	fixture.Same(t, "the last run", run.Name, f.await("Stalled").Run.Name)
	f.patch("spec: {suspend: true}")
	f.await("Stalled InputInvalid: suspended after: patch-failed")
	f.patch("spec: {suspend: false}")
	for i, c := range []struct {
		step    string
		code    int
		results []string
		want    string
	}{
		{"fetch", 2, []string{"message=choose another --branch"}, "Stalled Misconfigured: choose another spec.output.branch"},
		{"policy", 1, nil, "Stalled StepFailed: the step policy exited with 1"},
		{"kustomize", 2, nil, "Reconciling EnvironmentFailed: as Tekton says"}, // a panic
		{"policy", 137, nil, "Reconciling EnvironmentFailed"},
	} {
		next := f.push("main")
		f.look()
		run := f.running(int(f.get().Status.Run.Sequence), next)
		fixture.Same(t, "what a new commit's run has of the last", "", f.get().Status.Run.PreviousMessage)
		f.end(run.Name, c.step, c.code, c.results...)
		fixture.Same(t, fmt.Sprint("the published revision in case ", i), commit, f.await(c.want).LastPublishedRevision)
	}
}

func settings(t *testing.T, h *hub.Hub) {
	f, first := newFleet(t, h, "settings", "interval: 1h, suspend: true, historyLimit: 2")
	f.await("Suspended")
	fixture.Same(t, "the runs", 0, len(f.runs("slipway-render")))
	f.patch("spec: {suspend: false}")
	f.succeed(f.running(1, first))
	f.patch("metadata: {annotations: {slipway.dev/requested-at: now}}")
	f.succeed(f.running(2, first))
	f.await("Ready")
	// While it is suspended, a late reconcile cannot render the new commit before the pin is set.
	f.patch("spec: {suspend: true}")
	f.await("")
	second := f.push("main")
	f.patch("spec: {suspend: false, source: {revision: " + first + "}}")
	run := f.running(3, first)
	fixture.Same(t, "the params", []string{first, "true"}, []string{param(run, "revision"), param(run, "rollback")})
	f.succeed(run)
	f.await("Ready")
	f.patch("spec: {source: {revision: null}}")
	run = f.running(4, second)
	f.succeed(run)
	hub.Eventually(t, func() error {
		if all := f.runs("slipway-render"); len(all) != 2 || all[1].Name != run.Name {
			return fmt.Errorf("%d runs are left", len(all))
		}
		return nil
	})
}

func obstacles(t *testing.T, h *hub.Hub) {
	f, commit := newFleet(t, h, "obstacles", "interval: 1s")
	run := f.running(1, commit)
	h.Applyf(t, `{apiVersion: tekton.dev/v1, kind: TaskRun, metadata: {name: %s, namespace: slipway}, spec: {},
  status: {podName: p, conditions: [{type: Succeeded, status: Unknown, reason: Pending, message: no such image}]}}
---
{apiVersion: tekton.dev/v1, kind: PipelineRun, metadata: {name: %[1]s, namespace: slipway}, status: {childReferences: [{name: %[1]s}]}}`, run.Name)
	f.await("no such image")
	f.succeed(run)
	f.setPassword("wrong")
	f.await("Reconciling EnvironmentFailed: looking up refs/heads/main")
	f.setPassword("right")
	f.await("Ready Succeeded")
	f.patch("spec: {output: {secretRef: {name: absent}}}")
	f.await("EnvironmentFailed: reading the Secret absent")
	f.patch("spec: {output: {secretRef: null}, source: {branch: later}}")
	f.await("Stalled Misconfigured: looking up refs/heads/later")
	f.running(2, f.push("later"))
}

func sideBySide(t *testing.T, h *hub.Hub) {
	east, commit := newFleet(t, h, "east", "interval: 1h")
	east.running(1, commit)
	west := &fleet{t: t, hub: h, name: "west"}
	h.Applyf(t, `{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: west, namespace: slipway},
  spec: {source: {url: %q, clusters: ["west/{a,b}"], secretRef: {name: east}}}}`, east.url)
	west.await("Stalled OutputShared: the Fleet east publishes")
	west.patch("spec: {output: {branch: west}}")
	run := west.running(1, commit)
	fixture.Same(t, "the params", []string{"west/{a,b}", "west", "slipway/west"}, []string{param(run, "clusters"), param(run, "output-branch"), param(run, "status-name")})
}

func refusals(t *testing.T, h *hub.Hub) {
	for spec, valid := range map[string]bool{
		"source: {url: 'https://example.com/a.git'}":               true,
		"source: {url: 'git@example.com:a/b.git', branch: a/b}":    true,
		"source: {url: 'ssh://git@example.com:22/a'}":              true,
		"source: {url: 'https://u:secret@example.com/a'}":          false,
		"source: {url: /var/run}":                                  false,
		"source: {url: 'file:///var/run'}":                         false,
		"source: {url: '-oProxyCommand=x:y'}":                      false,
		"source: {url: 'https://example.com/a', branch: '--help'}": false,
		"source: {url: 'https://example.com/a'}, interval: 1d":     false,
		"source: {url: 'https://example.com/a'}, timeout: 0s":      false,
	} {
		o := object.Parse([]byte("{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: tried, namespace: slipway}, spec: {" + spec + "}}"))
		if err := h.Create(t, o, client.DryRunAll); (err == nil) != valid {
			t.Errorf("%s: %v", spec, err)
		}
	}
}

func TestANewLeaderNeitherLosesNorDoublesARun(t *testing.T) {
	t.Parallel()
	h := server.Use(t)
	h.Install(t)
	leader := h.RunController(t)
	f, first := newFleet(t, h, "restart", "interval: 1h")
	f.await("the hub has no Tekton")
	h.AddCRDs(t, hub.TektonCRDs(t))
	run := f.running(1, first)

	// As if it had died between starting the run and recording it, and the branch had moved on.
	leader.Stop()
	f.patch("status: {run: null, conditions: null}", "status")
	second := f.push("main")
	leader = h.RunController(t)
	fixture.Same(t, "the run", run.UID, f.running(1, first).UID)

	h.RunController(t)
	leader.Stop()
	f.succeed(run)
	f.succeed(f.running(2, second))
	f.await("Ready")
	fixture.Same(t, "the runs", 2, len(f.runs("slipway-render")))
}
