// Package doctor_test runs `slipway doctor` on a real API server, with a real Git server.
package doctor_test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"slipway.dev/slipway/internal/hub/doctor"
	"slipway.dev/slipway/internal/hub/install"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/hub"
)

const password = "canary-password"

type world struct {
	*hub.Hub

	t               *testing.T
	kubeconfig, url string
}

func (w world) doctor(args ...string) drive.Output {
	w.t.Helper()
	out := drive.Run(w.t, append([]string{"doctor", "--kubeconfig", w.kubeconfig}, args...)...)
	if strings.Contains(out.Stdout+out.Stderr, "canary") || strings.Contains(out.Stdout+out.Stderr, "Y2FuYXJ5") { // in base64
		w.t.Fatalf("a secret was printed:\n%s%s", out.Stdout, out.Stderr)
	}
	return out
}

func (w world) apply(format string, args ...any) {
	w.t.Helper()
	w.Applyf(w.t, format, args...)
}

func (w world) remove(apiVersion, kind, namespace, name string) {
	w.t.Helper()
	o := fixture.Objects(w.t, fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: %q, name: %s}}", apiVersion, kind, namespace, name))[0]
	fixture.Must(w.t, w.Client.Delete(w.t.Context(), &unstructured.Unstructured{Object: o}))
}

func (w world) fleet(name, source, rest string) {
	w.t.Helper()
	w.apply("{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: %s, namespace: slipway}, spec: {source: {url: %q, %s}, %s}}", name, w.url, source, rest)
}

func (w world) secret(name, data string) {
	w.t.Helper()
	w.apply("{apiVersion: v1, kind: Secret, metadata: {name: %s, namespace: slipway}, stringData: {%s}}", name, data)
}

func (w world) install(components ...string) {
	w.t.Helper()
	manifests, err := install.Manifests(install.Options{
		Image: "slipway", Namespace: "slipway", Replicas: 1, Components: components, Argo: install.Argo{Namespace: "gitops", Repo: w.url, Branch: "rendered"},
	})
	fixture.Must(w.t, err)
	for _, o := range fixture.Objects(w.t, string(manifests)) {
		if o.Kind().Name == "Deployment" {
			o["status"] = map[string]any{"observedGeneration": int64(9), "replicas": int64(1), "updatedReplicas": int64(1), "readyReplicas": int64(1), "availableReplicas": int64(1)}
		}
		if o.Kind().Group == "tekton.dev" {
			delete(o, "spec") // it passes the schema only once Tekton's webhook has filled in defaults
		}
		if o.Kind().Name != "CustomResourceDefinition" {
			w.Apply(w.t, o)
		}
	}
}

// healthy starts a hub with nothing wrong.
func healthy(t *testing.T, argoCRDs ...string) world {
	t.Helper()
	bare, work := gittest.NewBare(t), gittest.New(t)
	work.Commit("first", map[string]string{"a": "b"})
	work.Git("push", bare.Dir, "HEAD:refs/heads/main")
	git, err := gitserver.HTTP(bare.Dir, gitserver.HTTPOptions{Password: password})
	fixture.Must(t, err)
	t.Cleanup(git.Close)
	h := server.Use(t, append(argoCRDs, "testdata/ocm.yaml", hub.TektonCRDs(t), fixture.Root(t, "kustomize/crds"))...)
	w := world{h, t, h.Kubeconfig(t), git.URL}
	w.install()
	w.apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: feature-flags, namespace: tekton-pipelines}, data: {set-security-context: "true", running-in-environment-with-injected-sidecars: "false"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: gitops}, data: {resource.customizations.health.slipway.dev_FleetCluster: lua, resource.customizations.health.slipway.dev_Component: lua}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: argocd-application-controller, namespace: gitops}}`)
	w.workload("StatefulSet", "argocd-application-controller", "argoproj/argocd:v3.2.0", 1)
	w.workload("Deployment", "argocd-applicationset-controller", "argoproj/argocd:v3.2.0", 1)
	w.secret("git", "username: bot, password: "+password)
	w.fleet("prod", "secretRef: {name: git}", "")
	w.doctor().Expect(t, 0, "0 warnings, 0 failed, 0 not checked", "Open Cluster Management: served at v1", "Hive: not served", "the first publish will make")
	return w
}

func TestAHealthyHubWithTheRealCRDs(t *testing.T) {
	dir := fixture.Corpus(t, "crds") + "/argoproj.io_"
	healthy(t, dir+"applications.yaml", dir+"applicationsets.yaml", dir+"appprojects.yaml")
}

func TestAnEmptyHubAndNoHub(t *testing.T) {
	h := server.Use(t)
	w := world{Hub: h, t: t, kubeconfig: h.Kubeconfig(t)}
	w.doctor().Expect(t, 1, "does not serve components.v1alpha1.slipway.dev", "fleets.v1alpha1.slipway.dev", "no Deployment slipway/slipway-controller", "install Tekton", "install Argo CD")
	drive.Run(t, "status", "--kubeconfig", w.kubeconfig).Expect(t, 3, "serves no FleetClusters")
	w.doctor("-n", "a/b").Expect(t, 2)
	stopped := httptest.NewTLSServer(nil)
	stopped.Close()
	w.kubeconfig = filepath.Join(fixture.Files{"config": string(h.Env.KubeConfig)}.
		Edit("config", h.Env.ControlPlane.APIServer.HostPort(), stopped.Listener.Addr().String()).Dir(t), "config")
	w.doctor().Expect(t, 3, "reaching the hub")
}

func TestWhatMayNotBeReadIsNoPass(t *testing.T) {
	w := healthy(t, "testdata/argocd.yaml")
	var report doctor.Report
	out := w.doctor("--as", "nobody", "-o", "json")
	out.Expect(t, 0, "you may not")
	fixture.Must(t, json.Unmarshal([]byte(out.Stdout), &report))
	for _, c := range report.Checks {
		if c.Result != doctor.NotChecked && c.Result != doctor.Info && c.Name != "CRDs" {
			t.Errorf("got %+v", c)
		}
	}
	w.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: viewer}, rules: [{apiGroups: [slipway.dev, apps], resources: ["*"], verbs: [get, list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: viewer}, roleRef: {kind: ClusterRole, name: viewer}, subjects: [{kind: User, name: viewer}]}`)
	hub.Eventually(t, func() error {
		if out := w.doctor("--as", "viewer"); strings.Contains(out.Stdout, "may not read the Deployment") {
			return fmt.Errorf("got %s", out.Stdout)
		}
		return nil
	})
	w.doctor("--as", "viewer").Expect(t, 0, "not checked  Permissions: you may not create", "not checked  Source Secret: you may not", "not checked  Source: ")
}

func TestFaultsOfTheHubAreNamed(t *testing.T) {
	w := healthy(t, "testdata/argocd.yaml")
	const rbac = "rbac.authorization.k8s.io/v1"
	w.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: feature-flags, namespace: tekton-pipelines}}")
	w.doctor().Expect(t, 0, "2 warnings", `patch configmap feature-flags -p '{"data":{"set-security-context":"true"}}'`)

	w.install("pull-secret")
	w.apply("{apiVersion: v1, kind: Namespace, metadata: {name: slipway, labels: {pod-security.kubernetes.io/enforce: restricted}}}")
	w.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: gitops}, data: {resource.customizations.health.slipway.dev_Component: lua, application.resourceTrackingMethod: label}}")
	w.remove(rbac, "ClusterRoleBinding", "", "slipway-controller-pull-secret")
	w.remove(rbac, "ClusterRoleBinding", "", "slipway-argocd")
	w.remove("tekton.dev/v1", "Pipeline", "slipway", "slipway-render")
	w.apply(`{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: slipway, namespace: gitops}, spec: {sourceRepos: ["https://git.example.com/*"]}}`)
	w.remove("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "", "slipway-confirmation")
	w.doctor().Expect(t, 1, "7 failed", "slipway-confirmation or its binding is missing",
		"tracks objects by a label", "so no run can start", "lacks Pipeline slipway-render", "list, watch namespaces", "list, watch, update, delete secrets/pull-secret",
		"none for slipway.dev_FleetCluster", " -n gitops patch configmap argocd-cm --patch-file", "AppProject does not allow",
		"may not update managedclusters.register.open-cluster-management.io/accept")
}

func TestFaultsOfAnApplicationSetAreNamed(t *testing.T) {
	w := healthy(t, "testdata/argocd.yaml")
	set := w.Read(t, fixture.Objects(t, "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: slipway, namespace: gitops}}")[0])
	set["metadata"] = map[string]any{"name": "slipway", "namespace": "gitops"}
	set["status"] = map[string]any{"conditions": []any{map[string]any{"type": "ErrorOccurred", "status": "True", "message": "authentication required"}}}
	w.Apply(t, set)
	w.doctor().Expect(t, 1, "1 failed", "Argo CD says: authentication required")
	set["status"] = map[string]any{"conditions": []any{}}
	set.Set(true, "spec", "template", "spec", "syncPolicy", "retry", "refresh")
	w.Apply(t, set)
	w.doctor().Expect(t, 1, "1 failed", "retry.refresh to false")
}

func TestAGitHubAppServesAsAFleetsSecrets(t *testing.T) {
	w, repo := healthy(t, "testdata/argocd.yaml"), drive.NewRepo(t)
	repo.Set(fixture.Hive("a"))
	github := gitserver.StartGitHub(t, repo.Dir)
	keys, err := json.Marshal(github.Secret)
	fixture.Must(t, err)
	w.url = github.URL
	w.secret("app", strings.Trim(string(keys), "{}"))
	w.secret("half", `githubAppID: "12"`)
	w.fleet("a", "secretRef: {name: app}", "forge: {kind: github, secretRef: {name: app}}")
	w.fleet("b", "secretRef: {name: app}", "output: {branch: other}, forge: {kind: github, secretRef: {name: half}}")
	w.doctor().Expect(t, 1, "ok           Source Secret: app has", "main of "+github.URL+" can be read", "app has a GitHub App",
		"half: the Secret's githubAppPrivateKey must give")
}

func TestFaultsOfAFleetAreNamed(t *testing.T) {
	w := healthy(t, "testdata/argocd.yaml")
	w.secret("wrong", "username: bot, password: canary-wrong")
	w.secret("misnamed", "token: canary-token")
	w.fleet("a", "secretRef: {name: wrong}", "output: {branch: other, secretRef: {name: absent}}")
	w.fleet("b", "branch: mian, secretRef: {name: git}", "webhook: {secretRef: {name: misnamed}}, forge: {secretRef: {name: misnamed}}, pullSecretRef: {name: git}")
	w.fleet("c", "secretRef: {name: misnamed}", "")
	out := w.doctor()
	out.Expect(t, 1, "none follows other of "+w.url, "failed       Source: ", "there is no Secret slipway/absent", "not checked  Output: ", "no branch or revision mian of",
		`give it the key "secret"`, "ok           Forge Secret", `".dockerconfigjson"`, "without --copy-pull-secret", "misnamed has token, and so no login")

	const advice = "name a Secret with the keys username and password in secretRef"
	out.Expect(t, 1, advice)
	w.remove("slipway.dev/v1alpha1", "Fleet", "slipway", "a")
	w.remove("slipway.dev/v1alpha1", "Fleet", "slipway", "b")
	adopting := w.doctor("--adopt")
	adopting.Expect(t, 3, advice)
	if all := out.Stdout + adopting.Stderr; strings.Contains(all, "SLIPWAY_") {
		t.Errorf("a Fleet reads no variable, but got:\n%s", all)
	}
}

func TestWhatTheControllerReportsIsShown(t *testing.T) {
	w := healthy(t, "testdata/argocd.yaml")
	const refused = `{type: %s, status: "False", reason: EnvironmentFailed, message: HTTP 401, lastTransitionTime: "2026-01-01T00:00:00Z"}`
	w.apply("{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: prod, namespace: slipway},"+
		" spec: {source: {url: %q, secretRef: {name: git}}, suspend: true, migration: Plan}, status: {conditions: ["+refused+", "+refused+"]}}", w.url, "Ready", "CommitStatusSet")
	w.doctor().Expect(t, 1, "Status: EnvironmentFailed: HTTP 401", "no commit status: HTTP 401", "suspended", "--with migration", "2 warnings, 1 failed")
	w.install("migration")
	w.doctor().Expect(t, 0, "Migration: its ServiceAccount is there")
	drive.Run(t, "doctor", "--kubeconfig", os.DevNull).Expect(t, 3, "no kubeconfig with a context at "+os.DevNull)
}
