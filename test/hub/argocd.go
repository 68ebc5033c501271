package hub

import (
	"fmt"
	"testing"
)

// ArgoNamespace is where the tests' Applications are.
const ArgoNamespace = "argocd"

// The states in which Argo CD leaves an Application, as formats of its top-level fields that take the revision.
const (
	Synced     = `status: {sync: {status: Synced, revision: %[1]q}, operationState: {phase: Succeeded, syncResult: {revision: %[1]q}}}`
	Syncing    = `operation: {sync: {}}, status: {sync: {status: Synced, revision: %[1]q}, operationState: {phase: Running, syncResult: {revision: %[1]q}}}`
	SyncFailed = `operation: {sync: {}}, status: {sync: {status: OutOfSync, revision: %[1]q},
  operationState: {phase: Running, finishedAt: "2026-01-01T12:00:00Z", syncResult: {revision: %[1]q}}}`
)

// ApplicationCRD returns a folder with a CRD that stands in for that of Argo CD's Applications.
func ApplicationCRD(t testing.TB) string {
	t.Helper()
	return SmallCRD("argoproj.io/v1alpha1", "Application").Dir(t)
}

// Application returns the YAML of a folder's Application in one of the states, at a commit of the rendered branch.
func Application(name, state, revision string) string {
	return fmt.Sprintf("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %q, namespace: %s}, spec: {project: slipway}, %s}",
		name, ArgoNamespace, fmt.Sprintf(state, revision))
}

// Sync does what Argo CD does for a folder: it starts a sync, applies the objects' YAML, and ends the sync.
func (h *Hub) Sync(t testing.TB, name, revision string, objects ...string) {
	t.Helper()
	h.Applyf(t, "%s", Application(name, Syncing, revision))
	for _, text := range objects {
		h.Applyf(t, "%s", text)
	}
	h.Applyf(t, "%s", Application(name, Synced, revision))
}
