package capi

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// ProviderGroup has the stand-in's kinds for infrastructure, control plane and bootstrap, at v1.
const ProviderGroup = "standin.cluster.x-k8s.io"

// SoldOut is the infrastructure whose machines never come up, and NoCapacity is what the provider says of them.
const (
	SoldOut    = "sold-out"
	NoCapacity = "the zone has no capacity"
)

// A machine takes this long to go, so that a test can catch a claim that was made while it was there.
const teardown = 2 * time.Second

// InstallProvider installs the stand-in's CRDs.
func InstallProvider(t testing.TB, h *hub.Hub) {
	t.Helper()
	_, err := envtest.InstallCRDs(h.Config, envtest.CRDInstallOptions{CRDs: []*apiextensions.CustomResourceDefinition{
		providerCRD("StandInCluster"), providerCRD("StandInControlPlane"), providerCRD("StandInMachine"), providerCRD("StandInMachineTemplate"),
		providerCRD("StandInConfig"), providerCRD("StandInConfigTemplate"), providerCRD("StandInClusterTemplate"), providerCRD("StandInControlPlaneTemplate"),
	}})
	fixture.Must(t, err)
}

// StartProvider installs the stand-in's CRDs, and returns each of its machines a ready Node on the hub until the test ends.
func StartProvider(t testing.TB, h *hub.Hub) {
	t.Helper()
	InstallProvider(t, h)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		wait.UntilWithContext(t.Context(), func(ctx context.Context) {
			if err := errors.Join(tendConfigs(ctx, h.Client), tendMachines(ctx, h.Client)); err != nil && ctx.Err() == nil {
				t.Logf("the stand-in provider will try again: %v", err)
			}
		}, 200*time.Millisecond)
	})
}

// providerCRD has no status subresource, so an object can be made with its status.
func providerCRD(kind string) *apiextensions.CustomResourceDefinition {
	plural := strings.ToLower(kind) + "s"
	return &apiextensions.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + ProviderGroup, Labels: map[string]string{"cluster.x-k8s.io/v1beta2": "v1"}},
		Spec: apiextensions.CustomResourceDefinitionSpec{
			Group: ProviderGroup, Scope: apiextensions.NamespaceScoped,
			Names: apiextensions.CustomResourceDefinitionNames{Kind: kind, Plural: plural},
			Versions: []apiextensions.CustomResourceDefinitionVersion{{
				Name: "v1", Served: true, Storage: true,
				Schema: &apiextensions.CustomResourceValidation{
					OpenAPIV3Schema: &apiextensions.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
				},
			}},
		},
	}
}

func tendConfigs(ctx context.Context, c client.Client) error {
	list := listOf(ProviderGroup+"/v1", "StandInConfig")
	errs := []error{c.List(ctx, list)}
	for _, config := range list.Items {
		if config.Object["status"] == nil {
			errs = append(errs, merge(ctx, c, &config, `{"status": {"dataSecretName": "user-data", "initialization": {"dataSecretCreated": true}}}`))
		}
	}
	return errors.Join(errs...)
}

func tendMachines(ctx context.Context, c client.Client) error {
	list := listOf(ProviderGroup+"/v1", "StandInMachine")
	errs := []error{c.List(ctx, list)}
	for _, machine := range list.Items {
		switch deleted := machine.GetDeletionTimestamp(); {
		case deleted == nil && machine.Object["status"] == nil:
			errs = append(errs, provision(ctx, c, &machine))
		case deleted != nil && time.Since(deleted.Time) > teardown:
			errs = append(errs, merge(ctx, c, &machine, `{"metadata": {"finalizers": null}}`))
		}
	}
	return errors.Join(errs...)
}

func provision(ctx context.Context, c client.Client, machine *unstructured.Unstructured) error {
	if flavor, _, _ := unstructured.NestedString(machine.Object, "spec", "flavor"); flavor == SoldOut {
		return merge(ctx, c, machine, `{"status": {"conditions": [{"type": "Ready", "status": "False", "reason": "NoCapacity",
			"message": "`+NoCapacity+`", "lastTransitionTime": "2024-01-01T00:00:00Z"}]}}`)
	}
	id := "standin://" + string(machine.GetUID())
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: machine.GetName()},
		Spec:       corev1.NodeSpec{ProviderID: id},
		Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{
			{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady"},
			{Type: corev1.NodeMemoryPressure, Status: corev1.ConditionFalse},
			{Type: corev1.NodeDiskPressure, Status: corev1.ConditionFalse},
			{Type: corev1.NodePIDPressure, Status: corev1.ConditionFalse},
		}},
	}
	if err := client.IgnoreAlreadyExists(c.Create(ctx, node)); err != nil {
		return err
	}
	return merge(ctx, c, machine, `{"metadata": {"finalizers": ["`+ProviderGroup+`/machine"]},
		"spec": {"providerID": "`+id+`"}, "status": {"initialization": {"provisioned": true}}}`)
}

func merge(ctx context.Context, c client.Client, o client.Object, patch string) error {
	return client.IgnoreNotFound(c.Patch(ctx, o, client.RawPatch(types.MergePatchType, []byte(patch))))
}
