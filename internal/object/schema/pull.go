package schema

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
)

// Pull returns the text of the hub's CRD for a kind, and the name for its file. The text is nil if the hub has no such CRD.
// It holds nothing that differs between two hubs with the same API, so pulling again shows only real changes.
func Pull(ctx context.Context, hub client.Client, kind object.Kind) (name string, text []byte, err error) {
	mapping, err := hub.RESTMapper().RESTMapping(schema.GroupKind{Group: kind.Group, Kind: kind.Name})
	live := &unstructured.Unstructured{Object: object.New(object.ID{Kind: CRD()}, "v1")}
	if err == nil {
		err = hub.Get(ctx, client.ObjectKey{Name: mapping.Resource.Resource + "." + kind.Group}, live)
	}
	if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
		return "", nil, nil
	} else if err != nil {
		return "", nil, fmt.Errorf("reading the CRD of %s from the hub: %w", kind.Name, err)
	}
	crd := object.New(object.ID{Kind: CRD(), Name: live.GetName()}, "v1")
	crd["spec"] = live.Object["spec"]
	delete(crd.Map("spec"), "conversion")
	return kind.Group + "_" + mapping.Resource.Resource + ".yaml", crd.YAML(), nil
}
