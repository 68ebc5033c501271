package install

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

func TestApplicationSetIgnoresTheProvidersFields(t *testing.T) {
	objects, err := Objects(Options{
		Image: "slipway", Namespace: "slipway",
		Argo: Argo{Namespace: "argocd", Repo: "https://git.example.com/fleet.git", Branch: "rendered"},
	})
	if err != nil {
		t.Fatal(err)
	}
	var got, want []provider.IgnoredFields
	for _, set := range objects.OfKind(object.Kind{Group: "argoproj.io", Name: "ApplicationSet"}) {
		entries := yamltext.ToJSON(set.Get("spec", "template", "spec", "ignoreDifferences"))
		if err := yaml.UnmarshalStrict(entries, &got); err != nil {
			t.Fatal(err)
		}
	}
	for _, p := range providers.All() {
		want = append(want, p.IgnoredFields()...)
	}
	byKind := cmpopts.SortSlices(func(a, b provider.IgnoredFields) bool { return a.Group+a.Kind < b.Group+b.Kind })
	if diff := cmp.Diff(want, got, byKind); diff != "" {
		t.Errorf("ignoreDifferences (-providers +ApplicationSet):\n%s", diff)
	}
}

func TestControllerMayWatchEveryClusterAndPoolKind(t *testing.T) {
	granted, err := ControllerPermissions("slipway")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range providers.All() {
		for _, kind := range p.Kinds() {
			if kind.Role != provider.Cluster && kind.Role != provider.Pool {
				continue
			}
			for _, verb := range []string{"list", "watch"} {
				needed := Permission{Verb: verb, Group: kind.Group, Resource: strings.ToLower(kind.Name) + "s"}
				if !slices.Contains(granted, needed) {
					t.Errorf("the controller may not %s", needed)
				}
			}
		}
	}
}
