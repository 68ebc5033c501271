package controller_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

const gitTimeout = "8s"

// The Fleets here poll once an hour, and once a fault is over nobody edits them or asks for a run.
func TestTheControllerRecoversByItself(t *testing.T) {
	t.Parallel()
	h := server.Use(t, hub.TektonCRDs(t))
	h.Install(t)
	c := h.RunController(t, func(o *controller.Options) {
		o.Getenv = func(name string) string { return map[string]string{"SLIPWAY_GIT_TIMEOUT": gitTimeout}[name] }
	})
	h.RunTogether(t, map[string]func(*testing.T, *hub.Hub){
		"from Git refusing connections":       gitRefuses,
		"from Git hanging":                    gitHangs,
		"from a rotation of all credentials":  func(t *testing.T, h *hub.Hub) { rotation(t, h, c.Hooks) },
		"from a Secret that is made again":    secretIsMadeAgain,
		"from an old token for the output":    outputTokenIsOld,
		"from outages that hold up a preview": previewOutlastsOutages,
	})
}

// expectPublished waits until the Fleet is ready at a commit, after so many runs in all, and holds that against Git.
func (f *fleet) expectPublished(commit string, runs int) {
	f.t.Helper()
	status := f.await("Ready Succeeded")
	tip := strings.Fields(f.work.Git("ls-remote", "origin", "refs/heads/rendered"))[0]
	fixture.Same(f.t, "the commits", []string{commit, tip}, []string{status.LastPublishedRevision, status.RenderedCommit})
	if metadata := drive.Branch(f.t, f.work.Git("remote", "get-url", "origin"), "rendered")["hydrator.metadata"]; !strings.Contains(metadata, commit) {
		f.t.Errorf("the rendered branch is not of %s: %s", commit, metadata)
	}
	fixture.Same(f.t, "the runs", runs, len(f.runs("slipway-render")))
}

// duringARun has an outage strike while a cluster installs and a run is under way, and a commit arrive in it.
func duringARun(t *testing.T, h *hub.Hub, strike func()) {
	f, first := newFleet(t, h, "only", "interval: 1h, webhook: {secretRef: {name: only}}", poolless("a"))
	run := f.running(1, first)
	cluster := render(t, h, "a", poolless("a"))
	cluster.apply(-1, 0)
	f.awaitClusters("&{1 0 map[Installing:1]}")
	p := f.pod(run)
	p.render()

	h.StopAPIServer(t)
	p.steps(0, "publish") // a pod needs no API server
	second := f.push("main")
	strike()
	h.StartAPIServer(t)
	p.steps(0, "report")
	cluster.set("ClusterDeployment", "a", running)

	f.pod(f.running(2, second)).succeed()
	f.expectPublished(second, 2)
	cluster.expect("FleetCluster", "a", "health=Healthy Running")
	f.awaitClusters("&{1 0 map[Running:1]}")
	f.awaitCondition(v1alpha1.ConditionAuthorized, "True")
}

func installedHub(t *testing.T) *hub.Hub {
	h := hub.Start(t, hub.TektonCRDs(t), hub.SmallCRDs(t))
	h.Install(t)
	return h
}

func TestTheControllerRecoversFromARestartOfTheAPIServer(t *testing.T) {
	t.Parallel()
	h := installedHub(t)
	// With no lease, the same process carries on however slow the restart is.
	c := h.RunController(t, func(o *controller.Options) { o.LeaderElection = false })
	duringARun(t, h, func() {
		fixture.Same(t, "the answer to a call meanwhile", http.StatusServiceUnavailable, callHook(t, c.Hooks+"only", "{}", "X-Gitlab-Token", "hush"))
	})
}

func TestTheControllerRecoversFromAnOutageThatOutlastsItsLease(t *testing.T) {
	t.Parallel()
	h := installedHub(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		ended <- controller.Run(ctx, h.As("slipway-controller"), controller.Options{
			Namespace: hub.Namespace, WebhookAddress: "0", MetricsAddress: "0", ProbeAddress: "0",
			LeaderElection: true, Logger: logr.Discard(), Getenv: func(string) string { return "" },
		})
	}()
	duringARun(t, h, func() {
		hub.Eventually(t, func() error {
			if len(ended) == 0 {
				return errors.New("the controller leads on without its lease")
			}
			return nil
		})
		fixture.Same(t, "why it ended", "leader election lost", fmt.Sprint(<-ended))
		h.RunController(t) // as the kubelet does, before the API server is back; the test fails if this one ends
	})
}

func gitRefuses(t *testing.T, h *hub.Hub) {
	f, first := newFleet(t, h, "refused", "interval: 1h", poolless("a"))
	p := f.pod(f.running(1, first))
	p.render()
	f.git.Stop()
	p.steps(3, "publish")
	second := f.push("main")
	f.await("Reconciling EnvironmentFailed: looking up refs/heads/main")
	fixture.Must(t, f.git.Start())
	f.pod(f.running(2, second)).succeed()
	f.expectPublished(second, 2)
}

func gitHangs(t *testing.T, h *hub.Hub) {
	f, commit := newFleet(t, h, "hung", "interval: 1h", poolless("a"))
	p := f.pod(f.running(1, commit))
	p.render()
	f.git.hangs.Store(true)
	p.steps(3, "publish")
	f.await("Reconciling EnvironmentFailed: looking up refs/heads/main")
	f.git.hangs.Store(false)
	f.pod(f.running(2, commit)).succeed()
	f.expectPublished(commit, 2)
}

// rotation revokes each credential before the Secret has the new one, which is the worse order.
func rotation(t *testing.T, h *hub.Hub, hooks string) {
	forge, spec := newForge(t, "rotated")
	f, first := newFleet(t, h, "rotated", "interval: 1h, webhook: {secretRef: {name: rotated}}, "+spec, poolless("a"))
	p := f.pod(f.running(1, first))
	p.render()
	f.git.password.Store("second")
	p.steps(3, "publish")
	f.await("Reconciling EnvironmentFailed: looking up refs/heads/main")
	forge.awaitLast(t, "/statuses/"+first+" {error")
	f.setSecret("second", "t", "hush")

	// The forge's token goes between the push and the report, so that the commit still has the status of the failure.
	p = f.pod(f.running(2, first))
	p.render()
	p.steps(0, "publish")
	forge.accept("t2")
	p.steps(0, "report")
	f.expectPublished(first, 2)
	f.awaitCondition(v1alpha1.ConditionCommitStatus, "False ForgeFailed: setting the status of commit "+first[:12])
	f.setSecret("second", "t2", "quiet")
	forge.awaitLast(t, "/statuses/"+first+" {success")
	f.awaitCondition(v1alpha1.ConditionCommitStatus, "True")

	second := f.push("main")
	fixture.Same(t, "with the old secret", http.StatusUnauthorized, callHook(t, hooks+f.name, "{}", "X-Gitlab-Token", "hush"))
	fixture.Same(t, "with the new one", http.StatusAccepted, callHook(t, hooks+f.name, "{}", "X-Gitlab-Token", "quiet"))
	f.pod(f.running(3, second)).succeed()
	f.expectPublished(second, 3)
	forge.awaitLast(t, "/statuses/"+second+" {success")
}

// secretIsMadeAgain has the report find no token, as its volume is optional.
func secretIsMadeAgain(t *testing.T, h *hub.Hub) {
	forge, spec := newForge(t, "remade")
	f, commit := newFleet(t, h, "remade", "interval: 1h, "+spec, poolless("a"))
	run := f.running(1, commit)
	p := f.pod(run)
	p.render()
	p.steps(0, "publish")
	fixture.Must(t, h.Client.Delete(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: hub.Namespace, Name: f.name}}))
	p.secret = f.pod(run).secret
	f.setPassword("right")
	p.steps(0, "report")
	forge.awaitLast(t, "/statuses/"+commit+" {success")
	f.expectPublished(commit, 1)
}

// outputTokenIsOld fails run after run, as the source can still be read. They must not pile up.
func outputTokenIsOld(t *testing.T, h *hub.Hub) {
	output := &fleet{t: t, hub: h, name: "pusher"}
	output.setPassword("old")
	f, commit := newFleet(t, h, "unpushed", "interval: 1h, historyLimit: 1, output: {secretRef: {name: pusher}}", poolless("a"))
	for sequence := range 2 {
		f.end(f.running(1+sequence, commit).Name, "publish", 3, "message=refused")
	}
	run := f.running(3, commit)
	fixture.Same(t, "the runs", 2, len(f.runs("slipway-render")))
	output.setPassword("right")
	f.pod(run).succeed()
	fixture.Same(t, "the published commit", commit, f.await("Ready").LastPublishedRevision)
}

func previewOutlastsOutages(t *testing.T, h *hub.Hub) {
	forge, spec := newForge(t, "patient")
	forge.open("a")
	f, _ := newFleet(t, h, "patient", "interval: 1h, "+spec)
	run := f.awaitPreviews("1a1 ")[1]

	// The forge cannot be told of the end at first. Then Git is away when the next attempt is due.
	forge.refuseWrites(http.StatusBadGateway)
	f.git.Stop()
	f.end(run, "fetch", 3, "message=no route")
	f.awaitCondition(v1alpha1.ConditionPreviews, "False EnvironmentFailed: setting the status")
	forge.refuseWrites(0)
	forge.await(t, "There is no preview of this change: `no route`")
	f.awaitCondition(v1alpha1.ConditionPreviews, "False EnvironmentFailed: looking up refs/heads/main")
	f.awaitPreviews("1a1E ")
	fixture.Must(t, f.git.Start())

	f.end(f.awaitPreviews("1a2 ")[1], "report", 0, "counts={}", "forge=there is no token")
	f.end(f.awaitPreviews("1a3 ")[1], "report", 0, "counts={}")
	f.awaitPreviews("1a3S ")
	f.awaitCondition(v1alpha1.ConditionPreviews, "True")
}
