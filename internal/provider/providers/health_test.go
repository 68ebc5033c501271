package providers_test

import (
	"slices"
	"testing"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/install"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
)

func TestTheControllerMayReadExactlyTheWatchedKinds(t *testing.T) {
	var want, got []string
	for _, r := range providers.Watches() {
		for _, verb := range []string{"list", "watch"} {
			want = append(want, install.Permission{Verb: verb, Group: r.Kind.Group, Resource: r.Plural}.String())
		}
	}
	granted, err := install.ControllerPermissions("slipway")
	if err != nil {
		t.Fatal(err)
	}
	own := []string{v1alpha1.Group, "apps", "batch", "events.k8s.io", "argoproj.io", object.CRD.Group}
	for _, p := range granted {
		if p.Namespace == "" && !slices.Contains(own, p.Group) {
			got = append(got, p.String())
		}
	}
	slices.Sort(want)
	slices.Sort(got)
	if !slices.Equal(want, got) {
		t.Errorf("kustomize/controller/rbac-status.yaml should grant\n%q\nbut grants\n%q", want, got)
	}
}

func TestEveryClusterAndPoolKindHasHealth(t *testing.T) {
	for _, p := range providers.All() {
		health, roles := p.Health(), map[object.Kind]provider.Role{}
		for _, c := range health.Clusters {
			roles[c.Kind] = provider.Cluster
		}
		for _, pool := range health.Pools {
			roles[pool.Kind] = provider.Pool
		}
		for _, kind := range p.Kinds() {
			if kind.Imports {
				kind.Role = provider.Cluster
			}
			if kind.Role != provider.Cluster && kind.Role != provider.Pool {
				continue
			}
			if roles[kind.Kind] != kind.Role {
				t.Errorf("%v has no health for its role", kind.Kind)
			}
			if !slices.ContainsFunc(health.Watches, func(r view.Resource) bool { return r.Kind == kind.Kind }) {
				t.Errorf("%v is not watched", kind.Kind)
			}
		}
	}
}
