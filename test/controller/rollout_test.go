package controller_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	eventsv1 "k8s.io/api/events/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// ringed is a Fleet of hub.Ringed, whose runs the test does with the real steps.
type ringed struct {
	*fleet
	controller hub.Controller
	forge      *github
	commit     string
	sequence   int
}

// newRinged returns once every cluster runs the tier v1.
func newRinged(t *testing.T, settings [3]string) *ringed {
	h := server.Use(t, hub.RolloutCRDs(t), hub.TektonCRDs(t))
	h.Install(t)
	r := &ringed{controller: h.RunController(t)}
	var spec string
	r.forge, spec = newForge(t, "rings")
	r.fleet, r.commit = newFleet(t, h, "rings", "interval: 1h, "+spec, hub.Ringed("v1", settings))
	r.run("v1 v1 v1")
	r.sync("a", "b", "c")
	r.awaitRollout("Complete")
	r.awaitSettled()
	return r
}

func (r *ringed) awaitSettled() {
	hub.Eventually(r.t, func() error {
		var list v1alpha1.FleetClusterList
		fixture.Must(r.t, r.hub.Client.List(r.t.Context(), &list))
		for _, fc := range list.Items {
			if fc.Status.SettledSince == nil {
				return fmt.Errorf("%s has not settled: %+v", fc.Name, fc.Status)
			}
		}
		return nil
	})
}

func (r *ringed) change(files fixture.Files) string {
	r.work.Write(files)
	r.commit = r.push("main")
	r.look()
	return r.commit
}

func (r *ringed) next() pod {
	r.t.Helper()
	r.sequence++
	return r.pod(r.running(r.sequence, r.commit))
}

// run waits for the next run, does it, and checks what is published then.
func (r *ringed) run(tiers string) {
	r.t.Helper()
	r.next().succeed()
	fixture.Same(r.t, "the published tiers", tiers, hub.Tiers(r.published()))
}

func (r *ringed) published() fixture.Files {
	return drive.Branch(r.t, r.work.Git("remote", "get-url", "origin"), "rendered")
}

func (r *ringed) sync(names ...string) {
	for _, name := range names {
		r.hub.SyncCluster(r.t, r.published(), name)
	}
}

// awaitRollout waits until the phase and each ring's wait, as one text, hold want.
func (r *ringed) awaitRollout(want string) (status *v1alpha1.RolloutStatus) {
	r.t.Helper()
	hub.Eventually(r.t, func() error {
		if status = r.get().Status.Rollout; status == nil {
			return fmt.Errorf("want %q, got no rollout", want)
		}
		parts := []string{string(status.Phase)}
		for _, ring := range status.Rings {
			if ring.Waiting != nil {
				parts = append(parts, fmt.Sprintf("%s %s: %s", ring.Name, ring.Waiting.Reason, ring.Waiting.Message))
			}
		}
		if text := strings.Join(parts, "; "); !strings.Contains(text, want) {
			return fmt.Errorf("want %q, got %q of %+v", want, text, status)
		}
		return nil
	})
	return status
}

func (r *ringed) expectNoRun() {
	r.t.Helper()
	r.look()
	fixture.Same(r.t, "the last run", int64(r.sequence), r.get().Status.Run.Sequence)
}

func (r *ringed) awaitEvents(wants ...string) {
	r.t.Helper()
	hub.Eventually(r.t, func() error {
		var list eventsv1.EventList
		fixture.Must(r.t, r.hub.Client.List(r.t.Context(), &list))
		var text strings.Builder
		for _, e := range list.Items {
			fmt.Fprintln(&text, e.Reason, e.Note)
		}
		if i := slices.IndexFunc(wants, func(want string) bool { return !strings.Contains(text.String(), want) }); i >= 0 {
			return fmt.Errorf("want %q in\n%s", wants[i], &text)
		}
		return nil
	})
}

func (r *ringed) awaitCommitStatus(commit, state, text string) {
	r.t.Helper()
	r.forge.await(r.t, fmt.Sprintf("/statuses/%s {%s slipway/rings/rollout %s", commit, state, text))
}

func (r *ringed) promote(value string) {
	r.patch(fmt.Sprintf("metadata: {annotations: {%s: '%s'}}", v1alpha1.AnnotationPromote, value))
}

func TestARolloutStopsResumesAndEnds(t *testing.T) {
	t.Parallel()
	settings := [3]string{"soak: 2s", "", "approval: true"}
	r := newRinged(t, settings)

	bad := r.change(hub.Ringed("bad", settings))
	r.run("bad v1 v1")
	r.awaitRollout("early EarlierRing: in ring canary, clusters/a must settle first") // it is healthy, and has not synced
	r.expectNoRun()
	r.awaitCommitStatus(bad, "pending", "the rollout is at ring canary (1 of 3)")
	r.sync("a")
	r.awaitCondition(v1alpha1.ConditionRolloutStopped, "True ClustersFailed: in ring canary, 1 cluster failed: clusters/a")
	r.awaitCommitStatus(bad, "failure", "the rollout has stopped")
	r.expectNoRun()
	expectMetrics(t, r.controller.Metrics, `slipway_(clusters|fleet|kind|rollout)\w*`,
		`slipway_rollout_clusters{fleet="rings",ring="canary",state="Failed"} 1`,
		`slipway_fleet_condition{condition="RolloutStopped",fleet="rings"} 1`, `slipway_rollout_phase{fleet="rings",phase="Stopped"} 1`)

	superseded := r.change(hub.Ringed("v2", settings))
	r.run("v2 v1 v1")
	r.sync("a")
	r.run("v2 v2 v1") // when the soak is over, since nothing else happens
	r.awaitCommitStatus(superseded, "pending", "the rollout is at ring early")
	last := r.change(fixture.Files{"README.md": "text"})
	r.run("v2 v2 v1")
	r.awaitCommitStatus(superseded, "error", fmt.Sprintf("superseded by %.7s", last))
	r.sync("b")
	serial := r.awaitRollout("prod Approval").Serial
	r.promote("yes")
	r.awaitEvents("PromotionFailed the annotation slipway.dev/promote cannot be read")
	r.promote(`{"ring": "absent", "id": "1"}`)
	r.awaitEvents(`PromotionFailed there is no ring "absent"`)
	r.expectNoRun()
	r.promote(fmt.Sprintf(`{"ring": "prod", "id": "2", "serial": %d}`, serial))
	r.run("v2 v2 v2")
	r.sync("c")
	r.awaitCondition(v1alpha1.ConditionRolloutStopped, "False Complete")
	r.awaitCommitStatus(last, "success", "the rollout is complete")
	r.awaitEvents(fmt.Sprintf("RingStarted %.7s: ring canary", bad), fmt.Sprintf("RolloutStopped %.7s: in ring canary", bad), "RolloutResumed",
		fmt.Sprintf("RingStarted %.7s: ring early", superseded), "Promoted ring prod", fmt.Sprintf("RolloutComplete %.7s", last))
	fixture.Same(t, "the annotations", 0, len(r.get().Annotations))
	r.expectNoRun()
}

func TestWhatKeepsARolloutFromStartingRuns(t *testing.T) {
	t.Parallel()
	r := newRinged(t, [3]string{})
	r.change(hub.Ringed("v2", [3]string{}))
	r.run("v2 v1 v1")
	r.await("Ready")
	r.patch("spec: {suspend: true}")
	r.await("Suspended")
	r.sync("a")
	r.awaitRollout("Progressing; prod EarlierRing")
	r.expectNoRun()

	// The canary fails while no controller runs, so its FleetCluster still says that it has settled.
	r.controller.Stop()
	const cluster = "clusters/a/clusterdeployment-a.yaml"
	r.hub.SyncCluster(t, r.published().Edit(cluster, "tier: v2", "tier: bad"), "a")
	r.patch("spec: {suspend: false}")
	r.hub.RunController(t)
	r.awaitRollout("Stopped")
	r.expectNoRun()

	// Somebody else has published another commit.
	origin := r.work.Git("remote", "get-url", "origin")
	r.work.Git("fetch", "--quiet", "origin", "rendered")
	r.work.Git("checkout", "--quiet", "--detach", "FETCH_HEAD")
	r.work.Commit("Render", fixture.Files{"hydrator.metadata": fmt.Sprintf(`{"drySha": %q}`, strings.Repeat("1", 40))})
	r.work.Git("push", "--quiet", origin, "HEAD:refs/heads/rendered")
	r.look()
	r.await("OutputDiverged")
	r.sync("a")
	r.awaitRollout("Progressing; prod EarlierRing")
	r.expectNoRun()
	r.work.Git("push", "--quiet", "--force", origin, "HEAD~:refs/heads/rendered")
	r.work.Git("checkout", "--quiet", r.commit)
	r.look()

	// A run that lets nothing go is followed by a further attempt, which waits as a retry does.
	r.end(r.next().run.Name, "report", 0, "counts={}")
	r.run("v2 v2 v1")
	fixture.Same(t, "the attempt", 2, r.await("Ready").Run.Attempt)
}

func TestAFolderThatFailsDoesNotStopTheEarlierRings(t *testing.T) {
	t.Parallel()
	r := newRinged(t, [3]string{})
	r.change(hub.Ringed("v2", [3]string{}).Edit("clusters/c/install-config.yaml", "us-east-1", "eu-west-1"))
	for _, tiers := range []string{"v2 v1 v1", "v2 v2 v1"} {
		p := r.next()
		p.render()
		p.steps(1, "publish", "report")
		r.await("InputInvalid")
		fixture.Same(t, "the published tiers", tiers, hub.Tiers(r.published()))
		r.sync("a")
	}
}

func TestARolloutSaysWhyAStatusIsUnknown(t *testing.T) {
	t.Parallel()
	r := newRinged(t, [3]string{})
	r.change(hub.Ringed("v2", [3]string{}))
	r.run("v2 v1 v1")
	r.controller.Stop()
	r.sync("a")
	r.hub.Applyf(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: slipway-controller-applications}, rules: []}`)
	r.hub.RunController(t)
	r.awaitRollout("early StatusUnknown: in ring canary, the status of clusters/a is unknown: " +
		"nothing shows whether its output is applied: listing applications.argoproj.io")
	r.expectNoRun()
}
