package manifests_test

import (
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"slipway.dev/slipway/internal/provider/capi"
)

func TestTheMigrationMayTrimTheCRDsOfClusterAPIAndNoOthers(t *testing.T) {
	var want, got []string
	for _, kind := range capi.Kinds() {
		plural := strings.ToLower(kind.Name) + "s"
		if strings.HasSuffix(kind.Name, "s") {
			plural = strings.ToLower(kind.Name) + "es"
		}
		want = append(want, plural+"."+kind.Group)
	}
	for _, rule := range installed[rbacv1.ClusterRole](t, "ClusterRole", "--with", "migration")["slipway-migration"].Rules {
		if slices.Contains(rule.Resources, "customresourcedefinitions/status") {
			got = append(got, rule.ResourceNames...)
		}
	}
	if slices.Sort(want); !slices.Equal(want, slices.Sorted(slices.Values(got))) {
		t.Errorf("got %v, want %v", got, want)
	}
}
