package capi_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/capi"
	"slipway.dev/slipway/test/hub"
)

func TestTheHarnessConvertsAndDefaultsAfterARestart(t *testing.T) {
	h := server.Use(t)
	installation := capi.Install(t, h)
	stop := installation.Run(t)
	stop()
	installation.Run(t, "--skip-crd-migration-phases=StorageVersionMigration,CleanupManagedFields")
	capi.StartProvider(t, h)
	capi.AddCluster(t, h, "a")
	capi.ApplyPool(t, h, "a", 1, capi.Template{Version: "1.33.0", Infrastructure: "small", DataSecret: "one"})

	hub.Eventually(t, func() error {
		var u unstructured.Unstructured
		u.SetAPIVersion("cluster.x-k8s.io/v1beta1")
		u.SetKind("MachineDeployment")
		if err := h.Client.Get(t.Context(), client.ObjectKey{Namespace: "a", Name: "a"}, &u); err != nil {
			return err
		}
		// Admission adds the v, and conversion moves the counter.
		o := object.Object(u.Object)
		if available, _ := o.Int("status", "v1beta2", "availableReplicas"); available != 1 || o.String("spec", "template", "spec", "version") != "v1.33.0" {
			return fmt.Errorf("want one available Machine of v1.33.0, got\n%s", o.YAML())
		}
		return nil
	})
}
