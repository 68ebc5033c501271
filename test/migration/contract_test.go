package migration_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

const controlPlaneCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: hostedcontrolplanes.hypershift.openshift.io},
 spec: {group: hypershift.openshift.io, scope: Namespaced, names: {kind: HostedControlPlane, plural: hostedcontrolplanes}, versions: [{name: v1beta1, served: true,
  storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, properties: {%s}}}}}}]}}`

func TestContractSetsWhatIsTrueAndOverwritesNothing(t *testing.T) {
	h := server.Use(t, hub.SmallCRD("hypershift.openshift.io/v1beta1", "HostedCluster").With(hub.SmallCRD("hypershift.openshift.io/v1beta1", "HostedControlPlane")).Dir(t),
		hub.Module(t, "sigs.k8s.io/cluster-api", "core/config/crd/bases/cluster.x-k8s.io_clusters.yaml"))
	h.Install(t, "migration")
	h.Applyf(t, controlPlaneCRD, "ready: {type: boolean}")
	const hosted = `{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, metadata: {name: %s, namespace: c},
 status: {conditions: [{type: InfrastructureReady, status: %q}, {type: KubeAPIServerAvailable, status: %q}]}}`
	const cluster = `{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: infra-id, namespace: c-%[1]s},
 spec: {controlPlaneRef: {apiGroup: hypershift.openshift.io, kind: HostedControlPlane, name: %[1]s}}, %[2]s}
---
{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedControlPlane, metadata: {name: %[1]s, namespace: c-%[1]s}}`
	for name, state := range map[string][3]string{
		"up": {"True", "True"}, "early": {"True", "False"}, "said": {"True", "True", "status: {initialization: {controlPlaneInitialized: false}}"},
	} {
		h.Applyf(t, hosted, name, state[0], state[1])
		h.Applyf(t, cluster, name, state[2])
	}
	fields := func(kind object.Kind, version, namespace, name string) object.Object {
		u := &unstructured.Unstructured{Object: object.New(object.ID{Kind: kind, Namespace: namespace, Name: name}, version)}
		fixture.Must(t, h.Client.Get(t.Context(), client.ObjectKeyFromObject(u), u))
		return object.Object(u.Object).Map("status", "initialization")
	}
	of := func(name string) object.Object { return fields(capi.Cluster, "v1beta2", "c-"+name, "infra-id") }

	p := pod{hub: h}
	p.run(t, "Contract", "Plan").Expect(t, 0, "would set 4 fields now, and 1 once true")
	pod{hub: h, hubParams: []string{"--hosted-clusters", "c/said"}}.run(t, "Contract", "Apply").Expect(t, 0, "Done: set 1 field")
	fixture.Same(t, "after a plan, and a run for another", 0, len(of("up")))
	p.run(t, "Contract", "Apply").Expect(t, 0, "Waiting: set 3 fields", "controlPlaneInitialized of")
	fixture.Same(t, "up", object.Object{"infrastructureProvisioned": true, "controlPlaneInitialized": true}, of("up"))
	fixture.Same(t, "early", object.Object{"infrastructureProvisioned": true}, of("early"))
	fixture.Same(t, "said", object.Object{"infrastructureProvisioned": true, "controlPlaneInitialized": false}, of("said"))

	h.Applyf(t, controlPlaneCRD, "initialization: {type: object, properties: {controlPlaneInitialized: {type: boolean, default: false}}}")
	h.Applyf(t, hosted, "early", "True", "True")
	hub.Eventually(t, func() error {
		p.run(t, "Contract", "Apply").Expect(t, 0, "Done")
		if got := fields(object.Kind{Group: hypershift.Group, Name: "HostedControlPlane"}, "v1beta1", "c-early", "early"); got["controlPlaneInitialized"] != true {
			return fmt.Errorf("the control plane has %v", got)
		}
		return nil
	})
	fixture.Same(t, "early, at last", object.Object{"infrastructureProvisioned": true, "controlPlaneInitialized": true}, of("early"))
}
