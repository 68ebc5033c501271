package capi

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// Machines returns the template of each Machine of a cluster by a live read, those that are being deleted too.
func Machines(t testing.TB, h *hub.Hub, cluster string) []Template {
	t.Helper()
	machines := list(t, h, APIVersion, "Machine", cluster)
	infrastructure, configs := origins(t, h, "StandInMachine", cluster), origins(t, h, "StandInConfig", cluster)
	var templates []Template
	for _, o := range machines {
		template := Template{Version: o.String("spec", "version"), Infrastructure: infrastructure[o.String("spec", "infrastructureRef", "name")]}
		if config := o.String("spec", "bootstrap", "configRef", "name"); config != "" {
			template.Bootstrap = configs[config]
		} else {
			template.DataSecret = o.String("spec", "bootstrap", "dataSecretName")
		}
		templates = append(templates, template)
	}
	return templates
}

// origins returns the template that each of the provider's objects of a kind was made from.
func origins(t testing.TB, h *hub.Hub, kind, namespace string) map[string]string {
	t.Helper()
	names := map[string]string{}
	for _, o := range list(t, h, ProviderGroup+"/v1", kind, namespace) {
		names[o.Name()], _ = o.Annotation("cluster.x-k8s.io/cloned-from-name")
	}
	return names
}

func list(t testing.TB, h *hub.Hub, apiVersion, kind, namespace string) object.Set {
	t.Helper()
	all := listOf(apiVersion, kind)
	fixture.Must(t, h.Client.List(t.Context(), all, client.InNamespace(namespace)))
	var objects object.Set
	for _, u := range all.Items {
		objects = append(objects, u.Object)
	}
	return objects
}

func listOf(apiVersion, kind string) *unstructured.UnstructuredList {
	return &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": apiVersion, "kind": kind + "List"}}
}
