package states_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/yaml/yamltext"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// era is the age of a hub's APIs.
type era string

const (
	current era = "current"
	// older serves Cluster API at v1beta1 alone, and has the ControlPlaneComponent of October 2024.
	older era = "older"
)

func smallCRDs(t *testing.T, e era) string {
	files := fixture.Read(t, hub.SmallCRDs(t))
	if e == older {
		for kind := range strings.FieldsSeq("Cluster MachineDeployment MachineSet MachinePool") {
			files = files.With(hub.SmallCRD(capi.Group+"/v1beta1", kind))
		}
		files = files.With(hub.SmallCRD(capi.GroupControlPlane+"/v1beta1", "KubeadmControlPlane"))
	}
	return files.Dir(t)
}

func realCRDs(t *testing.T, e era) string {
	corpus := fixture.Corpus(t, "crds")
	capiDir, ocmDir := hub.Module(t, "sigs.k8s.io/cluster-api", ""), hub.Module(t, "open-cluster-management.io/api", "")
	files, optional := fixture.Files{}, corpus+"/siteconfig.*"
	// The corpus has no CRDs of these kinds.
	files = files.With(hub.SmallCRD(hive, "SyncSet"), hub.SmallCRD(hive, "SelectorSyncSet"),
		hub.SmallCRD("hiveinternal.openshift.io/v1alpha1", "ClusterSync"), hub.SmallCRD("cluster.open-cluster-management.io/v1beta1", "ClusterCurator"))
	for _, pattern := range []string{
		optional, corpus + "/hive.*", corpus + "/hypershift.*",
		capiDir + "/core/config/crd/bases/*_clusters.yaml", capiDir + "/core/config/crd/bases/*_machinesets.yaml", capiDir + "/core/config/crd/bases/*_machinepools.yaml",
		capiDir + "/core/config/crd/bases/*_machinedeployments.yaml", capiDir + "/controlplane/kubeadm/config/crd/bases/*planes.yaml",
		ocmDir + "/cluster/v1/*_managedclusters.crd.yaml", ocmDir + "/operator/v1/*_klusterlets.crd.yaml",
	} {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 && pattern == optional {
			t.Log("the corpus has no CRD of SiteConfig, so one that takes any fields stands in")
			files = files.With(hub.SmallCRD(siteConfig, "ClusterInstance"))
		} else if len(paths) == 0 {
			t.Fatalf("there is no %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			fixture.Must(t, err)
			var crd object.Object
			fixture.Must(t, yaml.Unmarshal(text, &crd))
			dropDescriptions(map[string]any(crd))
			if e == older {
				age(crd)
			}
			files[crd.Name()+".json"] = string(yamltext.ToJSON(crd))
		}
	}
	return files.Dir(t)
}

// dropDescriptions spares the API server most of a CRD's bulk.
func dropDescriptions(value any) {
	switch v := value.(type) {
	case map[string]any:
		if _, is := v["description"].(string); is {
			delete(v, "description")
		}
		for _, child := range v {
			dropDescriptions(child)
		}
	case []any:
		for _, child := range v {
			dropDescriptions(child)
		}
	}
}

func age(crd object.Object) {
	switch {
	case strings.HasSuffix(crd.Name(), capi.Group):
		versions := crd.Maps("spec", "versions")
		v1beta1 := versions[slices.IndexFunc(versions, func(v object.Object) bool { return v["name"] == "v1beta1" })]
		v1beta1["storage"], v1beta1["deprecated"] = true, false
		crd.Set([]any{map[string]any(v1beta1)}, "spec", "versions")
	case crd.String("spec", "names", "kind") == "ControlPlaneComponent":
		status := crd.Maps("spec", "versions")[0].Map("schema", "openAPIV3Schema", "properties", "status")
		status["required"] = []any{"version"}
		delete(status.Map("properties"), "observedGeneration")
	}
}

// toV1beta1 converts as much of a Cluster API object as the cases have, unless it is written at v1beta1.
func toV1beta1(o object.Object) {
	group, is := strings.CutSuffix(o.APIVersion(), "/v1beta2")
	if !is {
		return
	}
	o["apiVersion"] = group + "/v1beta1"
	spec, status := o.Map("spec"), o.Map("status")
	if machine := spec.Map("machineTemplate", "spec"); machine != nil {
		spec["machineTemplate"], spec["kubeadmConfigSpec"] = map[string]any(machine), map[string]any{}
	}
	for _, ref := range []object.Object{
		spec.Map("controlPlaneRef"), spec.Map("machineTemplate", "infrastructureRef"),
		spec.Map("template", "spec", "infrastructureRef"), spec.Map("template", "spec", "bootstrap", "configRef"),
	} {
		if ref != nil {
			ref["apiVersion"] = ref.String("apiGroup") + "/v1beta1"
			delete(ref, "apiGroup")
		}
	}
	if after := spec.Get("rollout", "after"); after != nil {
		spec["rolloutAfter"] = after
		delete(spec, "rollout")
	}
	for _, key := range []string{"conditions", "upToDateReplicas", "availableReplicas"} {
		// Only the older conditions have a severity.
		if slices.ContainsFunc(status.Maps(key), func(c object.Object) bool { return c["severity"] != nil }) {
			continue
		}
		if value, has := status[key]; has {
			status.Set(value, "v1beta2", key)
			delete(status, key)
		}
	}
}
