package hub

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// WriteStatus replaces the status of one of our objects, and reports whether it did. It does not if the
// view was stale, in which case the newer view causes another reconcile.
func WriteStatus[T any](ctx context.Context, h *Hub, plural string, o view.Ours, status T) (bool, error) {
	patch := []map[string]any{
		{"op": "replace", "path": "/metadata/resourceVersion", "value": o.ResourceVersion},
		{"op": "add", "path": "/status", "value": status},
	}
	_, err := h.Client.Resource(schema.GroupVersionResource{Group: v1alpha1.Group, Version: v1alpha1.Version, Resource: plural}).
		Namespace(o.Namespace).Patch(ctx, o.Name, types.JSONPatchType, yamltext.ToJSON(patch), metav1.PatchOptions{}, "status")
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}
