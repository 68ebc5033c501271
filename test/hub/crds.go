package hub

import (
	"fmt"
	"strings"
	"testing"

	"slipway.dev/slipway/test/fixture"
)

// SmallCRDs returns a folder with a CRD that takes any fields for each kind that the controller watches, in files named
// GROUP_PLURAL.yaml. They have no status subresource, so an object is created with its status.
func SmallCRDs(t testing.TB) string {
	t.Helper()
	files := fixture.Files{}
	for api, kinds := range map[string]string{
		"hive.openshift.io/v1":                       "ClusterDeployment ClusterPool ClusterDeploymentCustomization MachinePool SyncSet SelectorSyncSet",
		"hiveinternal.openshift.io/v1alpha1":         "ClusterSync",
		"cluster.open-cluster-management.io/v1beta1": "ClusterCurator",
		"hypershift.openshift.io/v1beta1":            "HostedCluster HostedControlPlane ControlPlaneComponent NodePool",
		"cluster.x-k8s.io/v1beta2":                   "Cluster MachineDeployment MachineSet MachinePool",
		"controlplane.cluster.x-k8s.io/v1beta2":      "KubeadmControlPlane",
		"cluster.open-cluster-management.io/v1":      "ManagedCluster",
		"operator.open-cluster-management.io/v1":     "Klusterlet",
	} {
		for kind := range strings.FieldsSeq(kinds) {
			files = files.With(SmallCRD(api, kind))
		}
	}
	return files.Dir(t)
}

// SmallCRD returns one such file.
func SmallCRD(apiVersion, kind string) fixture.Files {
	group, version, _ := strings.Cut(apiVersion, "/")
	plural, scope := strings.ToLower(kind)+"s", "Namespaced"
	if strings.HasSuffix(group, "open-cluster-management.io") && kind != "ClusterInstance" && kind != "ClusterCurator" || kind == "SelectorSyncSet" {
		scope = "Cluster"
	}
	return fixture.Files{group + "_" + plural + ".yaml": fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.%[2]s, annotations: {api-approved.kubernetes.io: "unapproved, for tests"}}
spec:
  group: %[2]s
  scope: %[3]s
  names: {kind: %[4]s, plural: %[1]s}
  versions:
  - {name: %[5]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`, plural, group, scope, kind, version)}
}
