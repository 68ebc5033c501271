package check_test

import (
	"path"
	"slices"
	"testing"

	ocmv1 "open-cluster-management.io/api/cluster/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/provider/ocm"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// expectAccepted sends the example's objects of some groups to a real API server, and checks that it has met these kinds.
func expectAccepted(t *testing.T, h *hub.Hub, groups []string, kinds ...string) {
	t.Helper()
	example := fixture.Read(t, fixture.Root(t, "examples/fleet"))
	var met []string
	for _, repo := range []files{example, example.Edit("slipway.yaml", "  syncLabels:", "  import: hosted\n  syncLabels:")} {
		rendered := drive.Render(t, repo)
		for _, name := range rendered.Names() {
			if o := object.Parse([]byte(rendered[name])); path.Ext(name) == ".yaml" && hasCRD(o, groups) {
				if err := h.Create(t, o, client.DryRunAll); err != nil {
					t.Errorf("%s: %v", name, err)
				}
				met = append(met, o.Kind().Name)
			}
		}
	}
	slices.Sort(met)
	fixture.Same(t, "the kinds", kinds, slices.Compact(met))
}

// hasCRD reports whether an object is of one of the groups. The corpus has no CRD for SyncSets.
func hasCRD(o object.Object, groups []string) bool {
	return slices.Contains(groups, o.Kind().Group) && o.Kind().Name != "SyncSet"
}

func TestGeneratedObjectsPassTheirCRDs(t *testing.T) {
	const module = "open-cluster-management.io/api"
	h := server.Use(t, fixture.Root(t, "kustomize/crds"),
		hub.Module(t, module, "cluster/v1/0000_00_clusters.open-cluster-management.io_managedclusters.crd.yaml"),
		hub.Module(t, module, "operator/v1/0000_00_operator.open-cluster-management.io_klusterlets.crd.yaml"))
	expectAccepted(t, h, []string{"slipway.dev", ocmv1.GroupName, ocm.Klusterlet.Group}, "FleetCluster", "Klusterlet", "ManagedCluster")
}

func TestCustomizedObjectsPassHivesCRDs(t *testing.T) {
	crds := fixture.Corpus(t, "crds")
	expectAccepted(t, server.Use(t, crds), []string{hive.Group, hypershift.Group},
		"ClusterDeployment", "ClusterDeploymentCustomization", "ClusterImageSet", "ClusterPool", "HostedCluster", "MachinePool", "NodePool")
}
