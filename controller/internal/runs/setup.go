package runs

import (
	"context"

	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/served"
	"slipway.dev/slipway/internal/hub/watch"
)

// Workers is large, because each Fleet whose server hangs occupies a worker for a minute at a time.
const Workers = 32

// Watch calls a reconciler when a Fleet's spec, request annotation or hint annotation changes, when one of its runs
// of a pipeline ends, and when another source asks.
func Watch(
	mgr manager.Manager, kinds *served.Kinds, pipeline, hint string, r reconcile.ObjectReconciler[*v1alpha1.Fleet], also ...source.Source,
) error {
	requested := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		was, is := e.ObjectOld.GetAnnotations(), e.ObjectNew.GetAnnotations()
		return e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() || e.ObjectOld.GetUID() != e.ObjectNew.GetUID() ||
			was[hint] != is[hint] || was[v1alpha1.AnnotationRequestedAt] != is[v1alpha1.AnnotationRequestedAt]
	}}
	c, err := builder.ControllerManagedBy(mgr).Named(pipeline).For(&v1alpha1.Fleet{}, builder.WithPredicates(requested)).
		WithOptions(controller.Options{MaxConcurrentReconciles: Workers, RateLimiter: watch.Backoff()}).
		Build(reconcile.Func(func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
			// The status is the record of what was started, so a stale one will not do.
			var f v1alpha1.Fleet
			if err := mgr.GetAPIReader().Get(ctx, req.NamespacedName, &f); err != nil || f.DeletionTimestamp != nil {
				return reconcile.Result{}, client.IgnoreNotFound(err)
			}
			return r.Reconcile(ctx, &f)
		}))
	if err != nil {
		return err
	}
	for _, s := range also {
		if err := c.Watch(s); err != nil {
			return err
		}
	}
	ours := func(run *tekton.PipelineRun) bool { return run.Labels[labelPipeline] == pipeline }
	ended := predicate.TypedFuncs[*tekton.PipelineRun]{
		CreateFunc: func(e event.TypedCreateEvent[*tekton.PipelineRun]) bool { return ours(e.Object) },
		UpdateFunc: func(e event.TypedUpdateEvent[*tekton.PipelineRun]) bool {
			return ours(e.ObjectNew) && e.ObjectNew.IsDone() != e.ObjectOld.IsDone()
		},
		DeleteFunc: func(e event.TypedDeleteEvent[*tekton.PipelineRun]) bool { return ours(e.Object) && !e.Object.IsDone() },
	}
	return kinds.When(tekton.SchemeGroupVersion.WithKind("PipelineRun"), func() error {
		owner := handler.TypedEnqueueRequestForOwner[*tekton.PipelineRun](mgr.GetScheme(), mgr.GetRESTMapper(), &v1alpha1.Fleet{})
		return c.Watch(source.Kind(mgr.GetCache(), &tekton.PipelineRun{}, owner, ended))
	})
}
