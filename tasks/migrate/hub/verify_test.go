package hub

import (
	"strings"
	"testing"

	"slipway.dev/slipway/internal/object"
)

func TestOnlyWhatMovesWithItsTemplatesMayChangeInAClusterClass(t *testing.T) {
	const class = `{apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass, spec: {
  controlPlane: {templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlaneTemplate, name: plane}},
  infrastructure: {templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerClusterTemplate, name: docker}},
  patches: [{name: p, definitions: [
    {selector: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlaneTemplate}, jsonPatches: [{path: /ours}]},
    {selector: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerClusterTemplate}, jsonPatches: [{path: /theirs}]}]}]}}`
	for _, c := range []struct{ old, replacement, want string }{
		{"controlplane.cluster.x-k8s.io/v1beta1", "controlplane.cluster.x-k8s.io/v1beta2", ""},
		{"/ours", "/moved", ""},
		{"/theirs", "/moved", "/spec/patches/0/definitions/1/jsonPatches/0/path"},
		{"infrastructure.cluster.x-k8s.io/v1beta1", "infrastructure.cluster.x-k8s.io/v1beta2", "/spec/infrastructure/templateRef/apiVersion"},
		{"name: plane", "name: other", "/spec/controlPlane/templateRef/name"},
	} {
		after := object.Parse([]byte(strings.ReplaceAll(class, c.old, c.replacement)))
		if got := object.Pointer(firstChange(comparableSpec(object.Parse([]byte(class))), comparableSpec(after), "spec")...); got != c.want {
			t.Errorf("with %s: got %q, want %q", c.replacement, got, c.want)
		}
	}
}
