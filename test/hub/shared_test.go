package hub_test

import (
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

var server hub.Shared

func TestMain(m *testing.M) { os.Exit(server.Run(m)) }

func TestASharedHubKeepsNothingOfEarlierTests(t *testing.T) {
	crd := hub.SmallCRD("example.com/v1", "Thing").Dir(t)
	thing := fixture.Objects(t, "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a, namespace: a, finalizers: [example.com/f]}}")[0]
	namespace := fixture.Objects(t, fixture.Namespace("a"))[0]
	for _, crds := range [][]string{{crd}, {crd}, nil, {crd}} {
		t.Run("", func(t *testing.T) {
			h := server.Use(t, crds...)
			if left := h.Read(t, namespace); left != nil {
				t.Fatalf("left over: %v", left)
			}
			if crds != nil {
				fixture.Must(t, h.Create(t, thing))
			} else if err := h.Create(t, thing, client.DryRunAll); !meta.IsNoMatchError(err) {
				t.Fatalf("want the kind to be unknown, got %v", err)
			}
		})
	}
}
