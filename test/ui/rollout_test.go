package ui_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	authorization "k8s.io/api/authorization/v1"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

const earlierCommit = "5b7e903be0a53c68e1f4b9a07d35c2e81b6f0a44"

func (w world) rollout(status string) {
	w.t.Helper()
	w.fleet(fmt.Sprintf("lastPublishedRevision: %s, conditions: [%s], rollout: %s", commit, condition("Ready", "True", "Succeeded", ""), status))
}

func inRing(name, ring, phase, runs string) cluster {
	return cluster{name: name, status: fmt.Sprintf("phase: %s, version: 4.20.1, source: {ring: %s, applied: %s, published: %[3]s, behind: %t}, conditions: [%s]",
		phase, ring, runs, runs != commit, condition("Applied", "True", "Applied", ""))}
}

func testRollout(w world, b browser, _ string) {
	w.put(inRing("lab", "canary", "Degraded", commit), inRing("test", "canary", "Running", commit),
		inRing("east", "prod", "Running", earlierCommit), inRing("west", "prod", "Running", earlierCommit))
	w.rollout(`{phase: Stopped, rings: [{name: canary, total: 2, soaking: 1, failed: 1, failedClusters: ["clusters/<b>lab"], stopped: true},
  {name: prod, total: 2, behind: 2, approval: true, waiting: {reason: ClustersFailed, message: "in ring canary, clusters/lab failed"}}]}`)
	b.says("#rollouts", "Rollout of Fleet prod 9f2c41d", "Stopped", "1 soaking · 1 failed", "Failed: clusters/<b>lab", "2 behind",
		"Waits: in ring canary, clusters/lab failed; it also needs an approval", "slipway rollout promote prod --revision 9f2c41d", "git revert")
	b.has(".tile .source", "e.innerText", "9f2c41d 5b7e903 (behind) 9f2c41d 5b7e903 (behind)")
	b.shoot("rollout")

	b.click(".ring[data-key=canary] button")
	b.hasTiles("lab test")
	b.has("#ring", "e.value", "canary")
	b.click("#clear")
	b.write("#ring", "prod")
	b.hasTiles("east west")

	w.rollout(fmt.Sprintf(`{phase: Progressing, rings: [{name: prod, total: 2, behind: 2, waiting: {reason: Soak, message: it soaks, until: %q}}]}`,
		time.Now().Add(5*time.Hour+30*time.Minute).Format(time.RFC3339)))
	b.says("#rollouts", "Progressing", "it soaks (in 5 h)")
	b.eval("Date.now = () => Date.parse(document.querySelector('.due').dateTime) + 1, ''")
	b.says("#rollouts", "it soaks (due now)")
	b.click(".tile:not([hidden])")
	b.says("#source", "Source: 5b7e903 (behind) in ring prod")
	w.fleet("")
}

func TestTheViewerRoleSufficesAndChangesNothing(t *testing.T) {
	w := start(t)
	w.Install(t)
	w.put(inRing("east", "prod", "Running", earlierCommit))
	w.rollout("{phase: Progressing, rings: [{name: prod, total: 1, behind: 1}]}")
	w.Applyf(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: viewers},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: slipway-viewer}, subjects: [{kind: User, name: viewer}]}`)
	allowed := func(verb, group, resource string) bool {
		review := &authorization.SubjectAccessReview{Spec: authorization.SubjectAccessReviewSpec{
			User: "viewer", ResourceAttributes: &authorization.ResourceAttributes{Namespace: "slipway", Verb: verb, Group: group, Resource: resource},
		}}
		fixture.Must(t, w.Client.Create(t.Context(), review))
		return review.Status.Allowed
	}
	hub.Eventually(t, func() error {
		if !allowed("watch", "slipway.dev", "fleets") {
			return errors.New("the binding is not in effect")
		}
		return nil
	})
	for _, resource := range []string{"secrets", "configmaps", "pods"} {
		fixture.Same(t, "access to "+resource, false, allowed("get", "", resource) || allowed("list", "", resource))
	}
	kubeconfig := w.Kubeconfig(t)
	run := func(args ...string) drive.Output {
		return drive.Run(t, append(args, "--kubeconfig", kubeconfig, "--as", "viewer")...)
	}
	out := run("status")
	out.Expect(t, 0, "Fleet prod", "east")
	fixture.Same(t, "something that status could not read", false, strings.Contains(out.Stdout, "Not checked"))
	run("rollout").Expect(t, 0, "Progressing")
	run("rollout", "promote", "prod").Expect(t, 3, `cannot patch resource "fleets"`)

	url, _ := serve(t, w.Hub, "--as", "viewer")
	b := newTab(startChromium(t), t)
	b.open(url)
	b.says("#rollouts", "1 behind")
	w.run("prod-1", "slipway-render", commit, "True", "Succeeded", "")
	b.says("#runs", "prod-1")
	b.has("#notices p", "e.innerText", "")
}
