// Package argocd_test checks the manifests that make Argo CD sync the rendered branch.
package argocd_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"text/template"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// build returns the objects of kustomize/argocd by kind, under an overlay with these fields.
func build(t *testing.T, overlay string) map[string]object.Object {
	t.Helper()
	dir := fixture.Files{"kustomization.yaml": "resources: [argocd]\n" + overlay}.Dir(t)
	fixture.Must(t, os.CopyFS(filepath.Join(dir, "argocd"), os.DirFS(fixture.Root(t, "kustomize/argocd"))))
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), dir)
	fixture.Must(t, err)
	objects := map[string]object.Object{}
	for _, resource := range built.Resources() {
		data, err := resource.MarshalJSON()
		fixture.Must(t, err)
		objects[resource.GetKind()] = object.Parse(data)
	}
	return objects
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func contains(t *testing.T, list []any, want ...any) {
	t.Helper()
	for _, item := range want {
		if !slices.Contains(list, item) {
			t.Errorf("%v lacks %v", list, item)
		}
	}
}

func TestUninstallingDeletesNothingElse(t *testing.T) {
	objects := build(t, "")
	// Argo CD's own Namespace or ServiceAccount would be deleted along with these.
	expect(t, "kinds", slices.Sorted(maps.Keys(objects)), []string{"AppProject", "ApplicationSet", "ClusterRole", "ClusterRoleBinding"})
	set := objects["ApplicationSet"].Map("spec")
	expect(t, "preserveResourcesOnDeletion", set.Get("syncPolicy", "preserveResourcesOnDeletion"), true)
	expect(t, "the Applications' finalizers", set.Get("template", "metadata", "finalizers"), nil)
}

func TestTeardownCanFinish(t *testing.T) {
	set := build(t, "")["ApplicationSet"].Map("spec")
	contains(t, set.List("preservedFields", "annotations"), "argocd.argoproj.io/deletion-approved")
	policy := set.Map("template", "spec", "syncPolicy")
	expect(t, "automated", policy.Get("automated"), map[string]any{"prune": true, "selfHeal": true, "allowEmpty": true})
	// Or a confirmation would cover the commits that a later attempt takes up.
	expect(t, "retry.refresh", policy.Get("retry", "refresh"), false)
	// All of them, since Replace or Force would recreate a cluster, and FailOnSharedResource would block a move.
	expect(t, "syncOptions", policy.List("syncOptions"),
		[]any{"ServerSideApply=true", "RespectIgnoreDifferences=true", "PrunePropagationPolicy=background"})
}

func TestFieldsThatOthersWriteAreIgnored(t *testing.T) {
	ignored := map[string][]any{}
	for _, rule := range build(t, "")["ApplicationSet"].Maps("spec", "template", "spec", "ignoreDifferences") {
		ignored[rule.String("kind")] = rule.List("jsonPointers")
	}
	contains(t, ignored["ClusterDeployment"], "/spec/provisioning", "/spec/installed", "/spec/clusterMetadata")
	contains(t, ignored["ManagedCluster"], "/spec/taints", "/spec/managedClusterClientConfigs", "/metadata/labels/cloud", "/metadata/labels/vendor")
	contains(t, ignored["HostedCluster"], "/spec/clusterID", "/spec/infraID")
	if slices.Contains(ignored["ClusterDeployment"], "/spec/powerState") {
		t.Error("powerState is ignored, so a commit could not hibernate a cluster")
	}
}

func TestOneApplicationPerMarker(t *testing.T) {
	objects := build(t, "")
	set := objects["ApplicationSet"].Map("spec")
	git, source := set.Maps("generators")[0].Map("git"), set.Map("template", "spec", "source")
	expect(t, "glob", git.Maps("files")[0].String("path"), "**/"+argocd.MarkerFile)
	expect(t, "repoURL", source.Get("repoURL"), git.Get("repoURL"))
	expect(t, "targetRevision", source.Get("targetRevision"), git.Get("revision"))
	expect(t, "sourceRepos", objects["AppProject"].List("spec", "sourceRepos"), []any{git.Get("repoURL")})
	expect(t, "project", set.String("template", "spec", "project"), objects["AppProject"].Name())

	for _, labels := range []map[string]string{{}, {"fips": "true", "example.com/version": "4.20", "y": ""}} {
		marker := object.Parse(argocd.Marker("y", labels))
		fill := func(text string) string {
			toJSON := func(value any) string { return string(yamltext.ToJSON(value)) }
			parsed, err := template.New("").Option("missingkey=error").Funcs(template.FuncMap{"toJson": toJSON}).Parse(text)
			fixture.Must(t, err)
			var out strings.Builder
			fixture.Must(t, parsed.Execute(&out, marker))
			return out.String()
		}
		expect(t, "name", fill(set.String("template", "metadata", "name")), "y")
		expect(t, "labels", object.Parse([]byte(fill(set.String("templatePatch")))).Map("metadata", "labels"), marker.Map("labels"))
	}
}

func TestAnOverlaysNamespaceReachesTheSubjects(t *testing.T) {
	for overlay, want := range map[string]string{"": "argocd", "namespace: openshift-gitops\n": "openshift-gitops"} {
		objects := build(t, overlay)
		expect(t, "the ApplicationSet's namespace", objects["ApplicationSet"].Namespace(), want)
		expect(t, "the AppProject's namespace", objects["AppProject"].Namespace(), want)
		var subjects []any
		for _, subject := range objects["ClusterRoleBinding"].Maps("subjects") {
			expect(t, "a subject's namespace", subject.String("namespace"), want)
			subjects = append(subjects, subject.String("name"))
		}
		contains(t, subjects, "argocd-application-controller", "openshift-gitops-argocd-application-controller")
	}
}

func TestAnAPIServerAcceptsThem(t *testing.T) {
	h := hub.Start(t, fixture.Corpus(t, "crds/argoproj.io_applicationsets.yaml"), fixture.Corpus(t, "crds/argoproj.io_appprojects.yaml"))
	for kind, o := range build(t, "") {
		if err := h.Create(t, o); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestTheOperatorGetsTheSameHealthChecks(t *testing.T) {
	patch := func(flags ...string) object.Object {
		return object.Parse([]byte(drive.Run(t, append([]string{"install", "argocd-health"}, flags...)...).Stdout))
	}
	checks := map[string]string{}
	for _, check := range patch("--openshift").Maps("spec", "resourceHealthChecks") {
		checks["resource.customizations.health."+check.String("group")+"_"+check.String("kind")] = check.String("check")
	}
	expect(t, "checks", checks, patch().Strings("data"))
	expect(t, "kinds", len(checks), 3)
}
