package hub

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/flowcontrol"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
)

// writesPerSecond limits the load on the conversion webhook, and on the controllers that each write wakes.
const writesPerSecond = 25

// guard is the client that upstream's migrator gets.
type guard struct {
	client.Client
	pace flowcontrol.RateLimiter
}

func newGuard(c client.Client) guard {
	return guard{c, flowcontrol.NewTokenBucketRateLimiter(writesPerSecond, 1)}
}

// Get hides the annotation that makes the migrator skip a CRD. A migrator with its storage phase disabled sets it too.
func (g guard) Get(ctx context.Context, key client.ObjectKey, o client.Object, options ...client.GetOption) error {
	err := g.Client.Get(ctx, key, o, options...)
	delete(o.GetAnnotations(), clusterv1.CRDMigrationObservedGenerationAnnotation)
	return err
}

// Patch refuses a write that would change a spec, as even an empty one does where a webhook has new defaults.
func (g guard) Patch(ctx context.Context, o client.Object, patch client.Patch, options ...client.PatchOption) error {
	kind, err := g.GroupVersionKindFor(o)
	if err != nil {
		return err
	}
	if kind.Kind == "CustomResourceDefinition" {
		return nil // only that mark, which would make the hub's own migrator skip the CRD
	}
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(kind)
	if err := g.Client.Get(ctx, client.ObjectKeyFromObject(o), live); err != nil {
		return err
	}
	// The migrator's patches have a resourceVersion, so the real write applies to the object that was checked here.
	after := live.DeepCopy()
	if err := g.Client.Patch(ctx, after, patch, client.DryRunAll); err != nil {
		return err
	}
	if path := firstChange(live.Object["spec"], after.Object["spec"], "spec"); path != nil {
		return fmt.Errorf("a webhook would change %s on any write", object.Pointer(path...))
	}
	if err := g.pace.Wait(ctx); err != nil {
		return err
	}
	return g.Client.Patch(ctx, o, patch, options...)
}

func (g guard) Status() client.SubResourceWriter { return pacedStatus{g.Client.Status(), g.pace} }

type pacedStatus struct {
	client.SubResourceWriter
	pace flowcontrol.RateLimiter
}

func (s pacedStatus) Patch(ctx context.Context, o client.Object, patch client.Patch, options ...client.SubResourcePatchOption) error {
	if err := s.pace.Wait(ctx); err != nil {
		return err
	}
	return s.SubResourceWriter.Patch(ctx, o, patch, options...)
}
