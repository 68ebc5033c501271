package status_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/fixture"
)

func TestDeletionsThatWait(t *testing.T) { testDeletions(t, "testdata/argocd.yaml") }

func TestDeletionsThatWaitWithTheRealCRD(t *testing.T) {
	testDeletions(t, fixture.Corpus(t, "crds/argoproj.io_applications.yaml"))
}

// application writes one whose sync of the revision a began at noon and waits. Argo CD's CRD has no status subresource.
func (w world) application(name, project, approved, newest string, pruned bool) {
	w.t.Helper()
	w.applyWhole(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: gitops, annotations: {argocd.argoproj.io/deletion-approved: %q}}
spec: {project: %s, destination: {}}
status:
  sync: {status: OutOfSync, revision: %[5]s}
  operationState: {operation: {}, phase: Running, startedAt: "2026-01-01T12:00:00Z", message: waiting for pruning confirmation of a/b/c,
    syncResult: {revision: a}}
  resources:
  - {kind: ClusterDeployment, namespace: %[1]s, name: %[1]s, requiresPruning: %[4]t, requiresDeletionConfirmation: true}
  - {kind: Secret, name: stays, requiresDeletionConfirmation: true}
  - {version: v1, kind: Namespace, name: shared, requiresPruning: true}
  - {version: v1, kind: ConfigMap, namespace: gitops, name: kept, requiresPruning: true}
  - {version: v1, kind: ConfigMap, namespace: gitops, name: unguarded, requiresPruning: true}`, name, approved, project, pruned, newest)
}

func testDeletions(t *testing.T, crd string) {
	w := start(t, crd)
	w.cluster("old", "phase: Running")
	w.apply("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: gitops, name: kept, annotations: {argocd.argoproj.io/sync-options: Prune=false}}}")
	watch := w.background("--watch")
	watch.prints("FleetCluster old")
	w.application("old", "slipway", "", "a", true)
	w.application("gone", "slipway", "2026-01-01T11:00:00Z", "a", true)
	w.application("reverted", "slipway", "", "b", false)
	w.application("in-part", "slipway", "", "b", true)
	w.application("confirmed", "slipway", "2026-01-01T12:00:00Z", "a", true)
	w.application("foreign", "default", "", "a", true)

	kubectl := "kubectl --kubeconfig " + w.kubeconfig + " -n gitops "
	confirm := kubectl + `annotate --overwrite applications.argoproj.io old argocd.argoproj.io/deletion-approved=2026-01-01T12:00:00Z`
	all := w.status()
	all.Expect(t, 0, "old: a deletion waits for confirmation. To delete ClusterDeployment old/old, ConfigMap gitops/unguarded:\n    "+confirm,
		"gone: a deletion waits", kubectl+"patch applications.argoproj.io reverted", kubectl+"patch applications.argoproj.io in-part")
	one, elsewhere := w.status("old"), w.status("--argocd-namespace", "argocd")
	one.Expect(t, 0, confirm)
	if strings.Contains(all.Stdout, "confirmed") || strings.Contains(all.Stdout, "foreign") || strings.Contains(one.Stdout, "gone:") || strings.Contains(elsewhere.Stdout, "To do") {
		t.Fatalf("too much in\n%s%s%s", all.Stdout, one.Stdout, elsewhere.Stdout)
	}
	w.status("gone").Expect(t, 0, "no FleetCluster on the hub", "applications.argoproj.io gone")
	w.status("gone", "-o", "json").Expect(t, 0, `"command": "kubectl`)
	watch.prints(confirm)
	w.application("old", "slipway", "2026-01-01T12:30:00Z", "a", true)
	watch.prints("Deletion gitops/old  gone")

	w.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: viewer}, rules: [{apiGroups: [slipway.dev], resources: [fleetclusters], verbs: [list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: viewer}, roleRef: {kind: ClusterRole, name: viewer}, subjects: [{kind: User, name: viewer}]}`)
	w.status("--as", "viewer").Expect(t, 0, "1 Running", "Not checked: Fleets: you may not", "Not checked: deletions", "--argocd-namespace", "Not checked: Migrations")
	if out := w.status("old", "--as", "viewer"); !strings.Contains(out.Stdout, "Not checked") || strings.Contains(out.Stdout, "Migrations") {
		t.Errorf("want no word of Migrations, which one cluster's status does not show:\n%s%s", out.Stdout, out.Stderr)
	}
}
