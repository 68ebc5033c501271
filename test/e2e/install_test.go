//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/fixture"
)

// install applies kustomize/ under an overlay with these fields, as a user would, in a namespace that admits only restricted pods.
func install(t testing.TB, overlay string) {
	t.Helper()
	dir := t.TempDir()
	base, err := filepath.Rel(dir, fixture.Root(t, "kustomize"))
	fixture.Must(t, err)
	fixture.Must(t, os.WriteFile(filepath.Join(dir, "kustomization.yaml"), fmt.Appendf(nil,
		"resources: [%q]\nimages: [{name: slipway, newName: %q}]\nreplicas: [{name: slipway-controller, count: 2}]\n%s", base, setting(t, "E2E_IMAGE"), overlay), 0o644))
	kubectl(t, "apply", "--server-side", "--kustomize", dir)
	kubectl(t, "label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
	kubectl(t, "rollout", "status", "deployment/slipway-controller", "--timeout", patience.String())
}

// addSecret returns the repo a Secret of its name with all that a run needs.
func (r *repo) addSecret() {
	create(r.t, fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {username: slipway, password: %q, token: %[2]q, secret: %[1]s}}",
		r.name, setting(r.t, "E2E_GITEA_TOKEN")))
}

// addFleet makes a Fleet that polls too seldom for any test, so that only the webhook can start a run.
func (r *repo) addFleet() {
	r.t.Helper()
	r.addSecret()
	create(r.t, fmt.Sprintf(`apiVersion: slipway.dev/v1alpha1
kind: Fleet
metadata: {name: %s}
spec:
  interval: 1h
  source: {url: %q, secretRef: {name: %[1]s}}
  webhook: {secretRef: {name: %[1]s}}
  forge: {kind: gitea, secretRef: {name: %[1]s}}
`, r.name, r.url))
	r.addWebhook(setting(r.t, "E2E_WEBHOOK_URL")+"/hooks/"+r.name, r.name)
}

// awaitFleet waits until the Fleet has tried a commit with this result, and returns its status and the message of Ready.
func (r *repo) awaitFleet(commit string, result v1alpha1.RunResult) (status v1alpha1.FleetStatus, message string) {
	r.t.Helper()
	eventually(r.t, func() error {
		status = get[v1alpha1.Fleet](r.t, "fleet", r.name).Status
		ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
		if ready == nil || status.LastAttemptedRevision != commit || ready.Reason != string(result) {
			return fmt.Errorf("want %s for %s, got %+v", result, commit, status)
		}
		message = ready.Message
		return nil
	})
	return status, message
}
