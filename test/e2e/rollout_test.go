//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// followRollout does the part of Argo CD and Hive until a commit's rollout is in a phase, and returns what was published on the way.
func (r *repo) followRollout(h *hub.Hub, commit string, phase v1alpha1.RolloutPhase) (tiers []string) {
	r.t.Helper()
	var synced string
	eventually(r.t, func() error {
		status := get[v1alpha1.Fleet](r.t, "fleet", r.name).Status
		if status.LastPublishedRevision == commit && status.RenderedCommit != synced {
			synced = status.RenderedCommit
			files := r.published()
			tiers = append(tiers, hub.Tiers(files))
			for _, name := range []string{"a", "b", "c"} {
				h.SyncCluster(r.t, files, name)
			}
		}
		if status.RolloutReported.Revision != commit || status.Rollout.Phase != phase {
			return fmt.Errorf("want %s for %s, got %+v of %+v", phase, commit, status.Rollout, status)
		}
		return nil
	})
	return tiers
}

func TestARolloutPassesThreeRingsAndStopsAtAFailedCanary(t *testing.T) {
	install(t, "")
	h := connect(t)
	// Earlier tests have used these names. The pools that they declared would stay, and be missing.
	kubectl(t, "delete", "fleetclusters", "a", "b", "c", "--ignore-not-found")
	crds := hub.RolloutCRDs(t)
	kubectl(t, "create", "--filename", crds) // it fails on a hub with the real ones, which must not be deleted
	t.Cleanup(func() {
		kubectl(t, "delete", "--filename", crds)
		kubectl(t, "delete", "fleetclusters", "a", "b", "c", "--ignore-not-found")
	})
	h.AddCRDs(t, crds)
	r := newRepo(t)
	r.addFleet()
	push := func(tier string) string { return r.push(hub.Ringed(tier, [3]string{"soak: 1s"})) }
	r.followRollout(h, push("v1"), v1alpha1.RolloutComplete)

	bad := push("bad")
	fixture.Same(t, "a bad change", []string{"bad v1 v1"}, r.followRollout(h, bad, v1alpha1.RolloutStopped))
	stopped := meta.FindStatusCondition(get[v1alpha1.Fleet](t, "fleet", r.name).Status.Conditions, v1alpha1.ConditionRolloutStopped)
	expectText(t, "the condition", string(stopped.Status)+" "+stopped.Message, "True", "clusters/a")
	r.awaitRolloutStatus(bad, "failure")

	fix := push("v2")
	r.awaitFleet(fix, v1alpha1.RunSucceeded)
	kubectl(t, "delete", "pods", "--selector", "app.kubernetes.io/name=slipway-controller", "--force", "--grace-period", "0")
	fixture.Same(t, "the fix", []string{"v2 v1 v1", "v2 v2 v1", "v2 v2 v2"}, r.followRollout(h, fix, v1alpha1.RolloutComplete))
	r.awaitRolloutStatus(fix, "success")
	fixture.Same(t, "the runs", 5, len(r.renders()))
}
