package status_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/cli/statusview"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

const (
	oldCommit = "5b7e903be0a53c68e1f4b9a07d35c2e81b6f0a44"
	newCommit = "9f2c41d7be0a53c68e1f4b9a07d35c2e81b6f0a4"
	// stopped has a window on a day that never comes.
	stopped = `{phase: Stopped, serial: 7, rings: [
  {name: canary, total: 3, failed: 2, soaking: 1, failedClusters: ["clusters/a\e"], stopped: true},
  {name: prod, total: 20, maxConcurrent: 2, behind: 19, passedOver: 1, approval: true, window: {schedule: "0 0 30 2 *", duration: 1h0m0s},
   waiting: {reason: ClustersFailed, message: "in ring canary, clusters/a failed"}}]}`
	awaitsApproval = `{phase: Progressing, serial: 8, rings: [{name: canary, total: 3, upToDate: 3},
  {name: prod, total: 20, behind: 20, approval: true, window: {schedule: "* * * * *", duration: 1h0m0s},
   waiting: {reason: Approval, message: ring prod needs an approval}}]}`
)

// fleet writes a Fleet with a status.rollout, if that is not empty.
func (w world) fleet(name, rollout string) {
	w.t.Helper()
	if rollout != "" {
		rollout = "rollout: " + rollout
	}
	w.apply(`{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: %s, namespace: slipway}, spec: {source: {url: "https://git.example.com/a.git"}},
  status: {observedGeneration: 1, lastPublishedRevision: %s, conditions: [%s], %s}}`, name, newCommit, condition("Ready", "True"), rollout)
}

func condition(kind, status string) string {
	return fmt.Sprintf(`{type: %s, status: %q, reason: Some, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}`, kind, status)
}

// rollout finds the hub through the environment, which keeps the printed commands short.
func (w world) rollout(args ...string) drive.Output {
	w.t.Helper()
	return drive.RunWith(w.t, []string{"KUBECONFIG=" + w.kubeconfig}, "", append([]string{"rollout"}, args...)...)
}

func (w world) readFleet(name string) *v1alpha1.Fleet {
	w.t.Helper()
	f := new(v1alpha1.Fleet)
	fixture.Must(w.t, w.Client.Get(w.t.Context(), client.ObjectKey{Namespace: "slipway", Name: name}, f))
	return f
}

// takePromotion removes the promotion of the Fleet main, as the controller does.
func (w world) takePromotion() (p rollout.Promotion) {
	w.t.Helper()
	f := w.readFleet("main")
	if value, has := f.Annotations[v1alpha1.AnnotationPromote]; has {
		fixture.Must(w.t, json.Unmarshal([]byte(value), &p))
		patch := client.MergeFrom(f.DeepCopy())
		delete(f.Annotations, v1alpha1.AnnotationPromote)
		fixture.Must(w.t, w.Client.Patch(w.t.Context(), f, patch))
	}
	return p
}

func TestRolloutShowsEachRing(t *testing.T) {
	w := start(t)
	exactly(t, w.rollout(), "No Fleet in the namespace slipway.\n")
	w.rollout("-o", "json").Expect(t, 0, `"rollouts": []`)
	w.rollout("--as", "nobody").Expect(t, 3, "forbidden", "slipway-viewer")
	w.fleet("main", "")
	w.rollout().Expect(t, 0, "Fleet main  reports no rings")
	w.fleet("main", stopped)
	exactly(t, w.rollout(), `
Fleet main  Stopped  source 9f2c41d

RING    UP TO DATE  SOAKING  CHANGING  BEHIND  FAILED  PASSED OVER
canary  0/3         1        -         -       2       -
prod    0/20        -        -         19      -       1

Failed in canary: clusters/a\x1b and 1 more
prod waits: in ring canary, clusters/a failed; it also needs an approval

What you can do
  See why 2 clusters of ring canary failed, and push a fix.
    slipway status --ring canary
  To go on without the failed clusters, add them to hold in slipway.yaml: clusters/a\x1b
  To let the next clusters of ring prod go without waiting:
    slipway rollout promote prod --revision 9f2c41d
  To go back, revert the change and push. If it is the newest commit:
    git revert -m 1 9f2c41d
`)
	w.status().Expect(t, 0, "rollout Stopped: see slipway rollout")

	const soaks = `{phase: Progressing, rings: [{name: all, total: 1, behind: 1, waiting: {reason: Soak, message: it soaks, until: %q}}]}`
	w.fleet("edge", fmt.Sprintf(soaks, time.Now().Add(20*time.Hour+30*time.Minute).Format(time.RFC3339)))
	w.rollout().Expect(t, 0, "all waits: it soaks (in 20h)", "promote all --revision 9f2c41d --fleet edge", "Fleet main  Stopped")
	w.rollout("--fleet", "egde").Expect(t, 2, `no Fleet "egde", but edge and main`)
	var report statusview.RolloutReport
	fixture.Must(t, json.Unmarshal([]byte(w.rollout("--fleet", "edge", "-o", "json").Stdout), &report))
	if r := report.Rollouts; len(r) != 1 || r[0].Revision != newCommit || r[0].Rings[0].Waiting.Until == nil || len(r[0].NextSteps) != 2 {
		t.Fatalf("got %+v", report)
	}
}

func TestRolloutIsWatched(t *testing.T) {
	w := start(t)
	w.fleet("main", stopped)
	text := w.inBackground("rollout", "--kubeconfig", w.kubeconfig, "--watch")
	lines := w.inBackground("rollout", "--kubeconfig", w.kubeconfig, "--watch", "-o", "json")
	text.prints("Stopped")
	lines.prints(`"phase":"Stopped"`)
	w.fleet("main", awaitsApproval)
	text.prints("To approve ring prod")
	lines.prints(`"phase":"Progressing"`)
	for _, r := range []*running{text, lines} {
		r.stop()
		r.ends(0)
	}
	fixture.Same(t, "reports of the first state", 1, strings.Count(text.text(), "Stopped"))
	for line := range strings.Lines(lines.text()) {
		fixture.Must(t, json.Unmarshal([]byte(line), new(statusview.RolloutReport)))
	}
}

func TestPromoteSaysWhatItOverrides(t *testing.T) {
	w := start(t)
	w.fleet("main", stopped)
	w.rollout("promote", "prod", "--dry-run").Expect(t, 0, "It would let 2 of 19")
	fixture.Same(t, "the promotion of a dry run", rollout.Promotion{}, w.takePromotion())
	exactly(t, w.rollout("promote", "prod", "--revision", "9f2c41d"), `
Asked to promote ring prod of Fleet main to 9f2c41d.
It lets 2 of 19 waiting clusters go now.
It approves the other 17, to follow under the usual conditions.
It overrides: in ring canary, 2 clusters failed: clusters/a\x1b and 1 more
It overrides: in ring canary, 1 cluster still soaking
It overrides: the window of ring prod is closed
`)
	w.rollout().Expect(t, 0, "a promotion of ring prod is pending")
	first := w.takePromotion()
	fixture.Same(t, "the promotion", rollout.Promotion{Ring: "prod", ID: first.ID, Serial: 7}, first)

	w.fleet("main", awaitsApproval)
	var plan status.Promotion
	out := w.rollout("promote", "prod", "-o", "json")
	out.Expect(t, 0)
	fixture.Must(t, json.Unmarshal([]byte(out.Stdout), &plan))
	fixture.Same(t, "the plan", status.Promotion{Fleet: "main", Ring: "prod", Revision: newCommit, Serial: 8, Going: 20, Behind: 20, Approves: true}, plan)
	if second := w.takePromotion(); first.ID == "" || second.ID == first.ID || second.Serial != 8 {
		t.Fatalf("got %+v after %+v", second, first)
	}
	drive.Run(t, "__complete", "rollout", "promote", "--kubeconfig", w.kubeconfig, "ca").Expect(t, 0, "canary\n")
}

func TestPromoteRefuses(t *testing.T) {
	w := start(t)
	w.rollout("promote", "prod").Expect(t, 2, "no Fleet")
	w.fleet("main", "")
	w.rollout("promote", "prod").Expect(t, 1, "reports no rings")
	w.fleet("main", "{phase: Stopped, rings: [{name: prod, total: 1, behind: 1}]}")
	w.rollout("promote", "prod").Expect(t, 1, "configuration of Fleet main has errors")
	w.fleet("main", stopped)
	w.rollout("promote", "prd").Expect(t, 2, `no ring "prd": the rings are canary, prod`)
	w.rollout("promote", "canary").Expect(t, 1, "no cluster of ring canary waits")
	w.rollout("promote", "prod", "--revision", oldCommit).Expect(t, 1, "rolls out 9f2c41d, not 5b7e903")
	w.rollout("promote", "prod", "--revision", "").Expect(t, 2, "empty")
	w.fleet("other", stopped)
	w.rollout("promote", "prod").Expect(t, 2, "main and other", "--fleet")
	f := w.readFleet("main")
	f.Spec.Suspend = true
	fixture.Must(t, w.Client.Update(t.Context(), f))
	w.rollout("promote", "prod", "--fleet", "main").Expect(t, 1, "suspended")
	fixture.Same(t, "the promotion", rollout.Promotion{}, w.takePromotion())
}

func TestAPendingPromotionIsNotOverwritten(t *testing.T) {
	w := start(t)
	w.fleet("main", stopped)
	outputs := make([]drive.Output, 6)
	var group sync.WaitGroup
	for i := range outputs {
		group.Go(func() { outputs[i] = w.rollout("promote", "prod") })
	}
	group.Wait()
	promoted := 0
	for _, out := range outputs {
		if strings.Contains(out.Stdout, "Asked to promote") {
			promoted++
		} else {
			out.Expect(t, 1, "a promotion of ring prod is pending")
		}
	}
	fixture.Same(t, "promotions", 1, promoted)
}

func TestStatusSaysWhatEachClusterRuns(t *testing.T) {
	w := start(t)
	w.fleet("main", awaitsApproval)
	put := func(name, applied, source string) {
		w.cluster(name, fmt.Sprintf("phase: Running, source: {%s}, conditions: [%s]", source, condition("Applied", applied)))
	}
	put("a", "True", "ring: canary, applied: "+newCommit+", published: "+newCommit)
	put("b", "False", "ring: canary, applied: "+oldCommit+", published: "+newCommit)
	put("c", "True", "ring: prod, behind: true, applied: "+oldCommit+", published: "+oldCommit)
	put("d", "Unknown", "ring: prod, published: "+oldCommit)
	words := strings.Join(strings.Fields(w.status().Stdout), " ")
	for _, want := range []string{
		"VERSION RING SOURCE POOLS", "canary 9f2c41d -", "canary 5b7e903 (9f2c41d not applied) -", "prod 5b7e903 (behind) -", "prod sync unknown -",
	} {
		if !strings.Contains(words, want) {
			t.Errorf("want %q in %s", want, words)
		}
	}
	w.status("c").Expect(t, 0, "├─ Source  5b7e903 (behind)  in ring prod\n")
	var report statusview.Report
	fixture.Must(t, json.Unmarshal([]byte(w.status("--ring", "prod", "-o", "json").Stdout), &report))
	sources := map[string]status.Source{}
	for _, c := range report.Clusters {
		sources[c.Name] = c.Source
	}
	fixture.Same(t, "the sources in ring prod", map[string]status.Source{
		"c": {Commit: oldCommit, Ring: "prod", Applied: true, Behind: true, Note: "behind"}, "d": {Ring: "prod", Note: "sync unknown"},
	}, sources)
	w.status("--ring", "prod", "-l", "space=a").Expect(t, 0, "No clusters match space=a --ring prod.")
	w.status("--ring", "prd", "--wait").Expect(t, 2, `no ring "prd": the rings are canary, prod`)
	w.status("a", "--ring", "prod").Expect(t, 2, "not both")
}
