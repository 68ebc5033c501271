// Package teardown ends the Argo CD syncs that a newer commit has overtaken, and removes spent confirmations.
// The policy in kustomize/controller/applications.yaml allows the controller no other change to an Application.
package teardown

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

type reconciler struct {
	client       *watch.Client
	applications *watch.Kind[application.View]
}

// Setup adds the reconciler to a manager.
func Setup(mgr manager.Manager, h *hub.Hub) error {
	return builder.ControllerManagedBy(mgr).Named("teardown").WatchesRawSource(watch.Changes(h.Applications)).
		WithOptions(controller.Options{RateLimiter: watch.Backoff()}).Complete(reconciler{h.Client, h.Applications})
}

func (r reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	all, _ := r.applications.All() // the request is repeated once they can be read
	var err error
	for _, a := range all {
		if a.End || a.Spent {
			err = errors.Join(err, r.apply(ctx, a))
		}
	}
	return reconcile.Result{}, err
}

func (r reconciler) apply(ctx context.Context, a *application.View) error {
	patch := object.Object{}
	patch.Set(a.ResourceVersion, "metadata", "resourceVersion")
	if a.End {
		patch.Set("Terminating", "status", "operationState", "phase")
	}
	if a.Spent {
		patch.Set(map[string]any{application.Approved: nil}, "metadata", "annotations")
	}
	resource := schema.GroupVersionResource{Group: r.applications.Group, Version: r.applications.Versions[0], Resource: r.applications.Plural}
	_, err := r.client.Resource(resource).Namespace(a.Namespace).
		Patch(ctx, a.Name, types.MergePatchType, yamltext.ToJSON(patch), metav1.PatchOptions{})
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil // the newer version causes another reconcile
	} else if err != nil {
		return fmt.Errorf("patching the Application %s/%s: %w", a.Namespace, a.Name, err)
	}
	log.FromContext(ctx).Info("Patched an Application",
		"application", a.Namespace+"/"+a.Name, "syncEnded", a.End, "confirmationRemoved", a.Spent)
	return nil
}
