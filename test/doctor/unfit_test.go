package doctor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// workload applies a part of Argo CD that has one replica.
func (w world) workload(kind, name, image string, ready int) {
	w.t.Helper()
	w.apply(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: gitops}, status: {replicas: 1, readyReplicas: %d},
  spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: %q}]}}}}`,
		kind, name, ready, image)
}

// editSchema changes a CRD's schema at a path until the test ends, since the shared server would keep the change.
// An empty value removes what is there.
func (w world) editSchema(name, path, value string) {
	w.t.Helper()
	crd := &unstructured.Unstructured{}
	crd.SetAPIVersion("apiextensions.k8s.io/v1")
	crd.SetKind("CustomResourceDefinition")
	fixture.Must(w.t, w.Client.Get(w.t.Context(), client.ObjectKey{Name: name}, crd))
	restore, err := json.Marshal(map[string]any{"spec": crd.Object["spec"]})
	fixture.Must(w.t, err)
	w.t.Cleanup(func() {
		fixture.Must(w.t, w.Client.Patch(context.WithoutCancel(w.t.Context()), crd, client.RawPatch(types.MergePatchType, restore)))
	})
	operation := `"op": "remove"`
	if value != "" {
		operation = `"op": "add", "value": ` + value
	}
	path = "/spec/versions/0/schema/openAPIV3Schema" + strings.ReplaceAll(path, ".", "/properties/")
	patch := fmt.Appendf(nil, `[{%s, "path": %q}]`, operation, path)
	fixture.Must(w.t, w.Client.Patch(w.t.Context(), crd, client.RawPatch(types.JSONPatchType, patch)))
}

func TestArgoCDMustRun(t *testing.T) {
	w := healthy(t, "testdata/argocd.yaml")
	w.workload("StatefulSet", "argocd-application-controller", "argoproj/argocd:v3.10.0", 0)
	w.workload("Deployment", "argocd-repo-server", "argoproj/argocd:v3.10.0", 0)
	w.remove("apps/v1", "Deployment", "gitops", "argocd-applicationset-controller")
	w.doctor().Expect(t, 1, "3 failed", "0 of 1 replicas of argocd-application-controller are ready, so nothing is synced",
		"kubectl --kubeconfig "+w.kubeconfig+" -n gitops describe statefulset argocd-application-controller",
		"ApplicationSet controller: there is none in gitops", "Repo server: 0 of 1")
	drive.Run(t, "status", "--kubeconfig", w.kubeconfig).
		Expect(t, 0, "once Argo CD has synced", "slipway doctor -n slipway --kubeconfig "+w.kubeconfig)
	drive.Run(t, "status", "--kubeconfig", w.kubeconfig, "-l", "a=b").Expect(t, 0, "No clusters match a=b.")

	// Another build has its own names and tags.
	w.workload("Deployment", "gitops-application-controller", "vendor/argocd:v1.19.0", 1)
	w.workload("Deployment", "gitops-applicationset-controller", "vendor/argocd:v1.19.0", 1)
	w.remove("apps/v1", "Deployment", "gitops", "argocd-repo-server")
	w.doctor().Expect(t, 0, "0 warnings")
}

func TestArgoCDMustBeNewEnough(t *testing.T) {
	w := healthy(t, "testdata/argocd.yaml")
	w.workload("StatefulSet", "argocd-application-controller", "mirror.example.com/argoproj/argocd:v3.1.9", 1)
	w.doctor().Expect(t, 1, "1 failed", "runs v3.1.9", "to 3.2 or later")

	w.workload("StatefulSet", "argocd-application-controller", "vendor/argocd", 1)
	schema := `{"type": "object", "properties": {"limit": {"type": "integer"}}}`
	for _, name := range []string{"retry", "syncPolicy", "spec", "template", "spec"} {
		schema = fmt.Sprintf(`{"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {%q: %s}}`, name, schema)
	}
	w.editSchema("applicationsets.argoproj.io", "", schema)
	w.doctor().Expect(t, 1, "1 failed", "has no retry.refresh, so it is older than 3.2")
}

func TestOurCRDsMustBeCurrent(t *testing.T) {
	w := healthy(t, "testdata/argocd.yaml")
	w.editSchema("fleetclusters.slipway.dev", ".status.ofALaterRelease", `{"type": "string"}`)
	w.doctor().Expect(t, 0, "0 warnings")
	w.editSchema("fleetclusters.slipway.dev", ".status.message/maxLength", "10")
	w.doctor().Expect(t, 0, "1 warning", "other rules for FleetCluster.status.message")
	w.editSchema("fleetclusters.slipway.dev", ".status.version", "")
	w.editSchema("migrations.slipway.dev", ".spec.mode/enum", `["Plan", "Other"]`)
	w.doctor().Expect(t, 1, "1 failed", "older than this release", "FleetCluster.status.version", "Migration.spec.mode=Apply", "slipway install")
}

func TestEveryCRDOfOursMustBeServed(t *testing.T) {
	dir := fixture.Root(t, "kustomize/crds") + "/slipway.dev_"
	h := server.Use(t, dir+"fleets.yaml", dir+"fleetclusters.yaml", dir+"components.yaml")
	world{Hub: h, t: t, kubeconfig: h.Kubeconfig(t)}.doctor().Expect(t, 1, "does not serve migrations.v1alpha1.slipway.dev\n")
}

func TestClustersWhoseApplicationIsGoneAreNamed(t *testing.T) {
	w := healthy(t, "testdata/argocd.yaml")
	w.AddCRDs(t, hub.SmallCRD("hive.openshift.io/v1", "ClusterDeployment").Dir(t))
	for name, tracking := range map[string]string{
		"lost": "gone:%s/lost", "kept": "kept:%s/kept", "prefixed": "gitops_kept:%s/prefixed",
		"copy": "gone:%s/lost", "labelled": "%.0s", "by-hand": "%.0s",
	} {
		w.apply(`{apiVersion: hive.openshift.io/v1, kind: ClusterDeployment,
  metadata: {name: %s, namespace: a, annotations: {argocd.argoproj.io/tracking-id: %q}}}`,
			name, fmt.Sprintf(tracking, "hive.openshift.io/ClusterDeployment:a"))
	}
	w.apply(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: kept, namespace: gitops}}
---
{apiVersion: slipway.dev/v1alpha1, kind: FleetCluster, metadata: {name: a.labelled},
  spec: {clusters: [{apiVersion: hive.openshift.io/v1, kind: ClusterDeployment, namespace: a, name: labelled}]}}`)
	w.doctor().Expect(t, 0, "2 warnings", "ClusterDeployment/a/lost is on the hub, but its Application gone is gone",
		"ClusterDeployment/a/labelled is on the hub, but its Application a.labelled is gone")
}

func TestEveryCommandIsForTheHubThatWasChecked(t *testing.T) {
	w := healthy(t, "testdata/argocd.yaml")
	w.workload("StatefulSet", "argocd-application-controller", "argoproj/argocd:v3.2.0", 0)
	w.remove("apps/v1", "Deployment", "slipway", "slipway-controller")
	for namespace, name := range map[string]string{"gitops": "argocd-cm", "tekton-pipelines": "feature-flags"} {
		w.remove("v1", "ConfigMap", namespace, name)
		w.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: %s}}", name, namespace)
	}
	out, kubectl := w.doctor(), "kubectl --kubeconfig "+w.kubeconfig
	out.Expect(t, 1, kubectl+" apply", kubectl+" -n gitops patch", kubectl+" -n gitops describe", kubectl+" -n tekton-pipelines patch")
	fixture.Same(t, "the commands that name the hub", strings.Count(out.Stdout, "kubectl "), strings.Count(out.Stdout, kubectl))
}
