package migration

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// NoMigrator is the flag that switches Cluster API's own migrator off.
const NoMigrator = "--skip-crd-migration-phases=StorageVersionMigration,CleanupManagedFields"

// Kinds are those that the objects here are of, or lead to.
func Kinds() []string {
	return []string{"Cluster", "MachineDeployment", "MachineSet", "MachineHealthCheck", "MachineDrainRule"}
}

// CRD reads that of one of those kinds.
func CRD(t testing.TB, h *hub.Hub, kind string) *unstructured.Unstructured {
	t.Helper()
	u := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}}
	fixture.Must(t, h.Client.Get(t.Context(), client.ObjectKey{Name: strings.ToLower(kind) + "s." + capi.Group}, u))
	return u
}

// SetOnly makes a flag, such as storage or served, true for one version of each kind alone.
func SetOnly(t testing.TB, h *hub.Hub, flag, version string) {
	t.Helper()
	for _, kind := range Kinds() {
		crd := CRD(t, h, kind)
		var operations []string
		for i, v := range object.Object(crd.Object).Maps("spec", "versions") {
			operations = append(operations, fmt.Sprintf(`{"op": "add", "path": "/spec/versions/%d/%s", "value": %t}`, i, flag, v.String("name") == version))
		}
		fixture.Must(t, h.Client.Patch(t.Context(), crd, client.RawPatch(types.JSONPatchType, []byte("["+strings.Join(operations, ",")+"]"))))
	}
	time.Sleep(2 * time.Second) // there is no signal that the API server has loaded it
}

// StoredVersions returns those that any of the kinds' CRDs lists.
func StoredVersions(t testing.TB, h *hub.Hub) (versions []string) {
	t.Helper()
	for _, kind := range Kinds() {
		for _, v := range object.Object(CRD(t, h, kind).Object).List("status", "storedVersions") {
			versions = append(versions, fmt.Sprint(v))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(versions)))
}

// InEtcd counts the objects of the group cluster.x-k8s.io by the version that they are stored at, which the API server never shows.
func InEtcd(t testing.TB, url string) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, value := range hub.Stored(t, url, capi.Group) {
		var o struct{ APIVersion string }
		fixture.Must(t, json.Unmarshal(value, &o))
		counts[path.Base(o.APIVersion)]++
	}
	return counts
}

// List reads all objects of a kind at v1beta2.
func List(t testing.TB, h *hub.Hub, kind string) []unstructured.Unstructured {
	t.Helper()
	list := unstructured.UnstructuredList{Object: map[string]any{"apiVersion": capi.Group + "/v1beta2", "kind": kind + "List"}}
	fixture.Must(t, h.Client.List(t.Context(), &list))
	return list.Items
}

// Specs returns the spec of every object of the kinds, by its kind and name.
func Specs(t testing.TB, h *hub.Hub) map[string]any {
	t.Helper()
	specs := map[string]any{}
	for _, kind := range Kinds() {
		for _, u := range List(t, h, kind) {
			specs[object.Object(u.Object).ID().String()] = u.Object["spec"]
		}
	}
	return specs
}

// Sync applies objects as Argo CD does.
func Sync(t testing.TB, h *hub.Hub, manifests string) {
	t.Helper()
	for _, o := range fixture.Objects(t, manifests) {
		hub.Eventually(t, func() error {
			u := (&unstructured.Unstructured{Object: o}).DeepCopy()
			return h.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(u), client.FieldOwner("argocd-controller"), client.ForceOwnership)
		})
	}
}

// AwaitMachineSets waits until Cluster API has made n, and has seen that each MachineDeployment is complete.
func AwaitMachineSets(t testing.TB, h *hub.Hub, n int) {
	t.Helper()
	hub.Eventually(t, func() error {
		time.Sleep(500 * time.Millisecond)
		pools := List(t, h, "MachineDeployment")
		done := slices.DeleteFunc(slices.Clone(pools), func(u unstructured.Unstructured) bool {
			seen, _ := object.Object(u.Object).Int("status", "observedGeneration")
			return seen != u.GetGeneration() || object.Object(u.Object).Get("status", "upToDateReplicas") == nil
		})
		if sets := len(List(t, h, "MachineSet")); sets != n || len(done) != len(pools) {
			return fmt.Errorf("want %d MachineSets, got %d, and %d of %d MachineDeployments complete", n, sets, len(done), len(pools))
		}
		return nil
	})
}
