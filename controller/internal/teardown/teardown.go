// Package teardown ends the Argo CD syncs that a newer commit has overtaken, and removes spent confirmations.
// The policy in kustomize/controller/applications.yaml allows the controller no other change to an Application.
package teardown

import (
	"context"
	"encoding/json"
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
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// change is what one version of an Application needs.
type change struct {
	namespace, name, resourceVersion string
	end, spent                       bool
}

type reconciler struct {
	client  *watch.Client
	changes *watch.Kind[change]
}

// Setup adds the reconciler to a manager, and the Applications to what the hub watches.
func Setup(mgr manager.Manager, h *hub.Hub) error {
	applications := watch.Resource{Group: "argoproj.io", Plural: "applications", Versions: []string{"v1alpha1"}}
	r := reconciler{h.Client, watch.NewDecoded(h.Client, applications, decode)}
	h.Watched = append(h.Watched, r.changes)
	return errors.Join(mgr.Add(r.changes), builder.ControllerManagedBy(mgr).Named("teardown").
		WatchesRawSource(watch.Changes(r.changes)).WithOptions(controller.Options{RateLimiter: watch.Backoff()}).Complete(r))
}

// decode keeps only the Applications that need a change.
func decode(data []byte) (*change, []string) {
	var a application.Application
	_ = json.Unmarshal(data, &a) // the API server has checked the types
	keys := []string{view.Key(a.Namespace, a.Name)}
	if a.Spec.Project != application.Project || !a.MustEnd() && !a.Spent() {
		return nil, keys
	}
	return &change{a.Namespace, a.Name, a.ResourceVersion, a.MustEnd(), a.Spent()}, keys
}

func (r reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	changes, _ := r.changes.All() // the request is repeated once they can be read
	var err error
	for _, c := range changes {
		err = errors.Join(err, r.apply(ctx, c))
	}
	return reconcile.Result{}, err
}

func (r reconciler) apply(ctx context.Context, c *change) error {
	patch := object.Object{}
	patch.Set(c.resourceVersion, "metadata", "resourceVersion")
	if c.end {
		patch.Set("Terminating", "status", "operationState", "phase")
	}
	if c.spent {
		patch.Set(map[string]any{application.Approved: nil}, "metadata", "annotations")
	}
	resource := schema.GroupVersionResource{Group: r.changes.Group, Version: r.changes.Versions[0], Resource: r.changes.Plural}
	_, err := r.client.Resource(resource).Namespace(c.namespace).
		Patch(ctx, c.name, types.MergePatchType, yamltext.ToJSON(patch), metav1.PatchOptions{})
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil // the newer version causes another reconcile
	} else if err != nil {
		return fmt.Errorf("patching the Application %s/%s: %w", c.namespace, c.name, err)
	}
	log.FromContext(ctx).Info("Patched an Application",
		"application", c.namespace+"/"+c.name, "syncEnded", c.end, "confirmationRemoved", c.spent)
	return nil
}
