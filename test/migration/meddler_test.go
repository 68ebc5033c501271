package migration_test

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"net/http/httptest"
	"reflect"
	"sync/atomic"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"slipway.dev/slipway/test/hub"
	"slipway.dev/slipway/test/migration"
)

// meddler installs a webhook that changes the spec of the MachineDrainRule rule-1 on every write, and returns its switch.
func meddler(t *testing.T, h *hub.Hub) func(on bool) {
	var meddling atomic.Bool
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, r admission.Request) admission.Response {
		response := admission.Allowed("")
		if meddling.Load() && r.Name == "rule-1" {
			response.Patch = []byte(`[{"op": "add", "path": "/spec/pods/0/selector/matchLabels/app", "value": "other"}]`)
			response.PatchType = new(admissionv1.PatchTypeJSONPatch)
		}
		return response
	})})
	t.Cleanup(server.Close)
	h.Applyf(t, `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: meddler}, webhooks: [{name: meddler.example.com,
  sideEffects: None, failurePolicy: Ignore, admissionReviewVersions: [v1], clientConfig: {url: %q, caBundle: %q},
  rules: [{apiGroups: [cluster.x-k8s.io], apiVersions: [v1beta2], operations: [UPDATE], resources: [machinedrainrules]}]}]}`,
		server.URL, base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	return func(on bool) {
		meddling.Store(on)
		hub.Eventually(t, func() error {
			rule := migration.List(t, h, "MachineDrainRule")[1]
			after := rule.DeepCopy()
			err := h.Client.Patch(t.Context(), after, client.RawPatch(types.MergePatchType, []byte("{}")), client.DryRunAll)
			if err == nil && reflect.DeepEqual(rule.Object["spec"], after.Object["spec"]) == on {
				err = errors.New("the webhook is not in force yet")
			}
			return err
		})
	}
}
