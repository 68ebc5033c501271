package rollouts

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// promotionOf returns the promotion that a Fleet asks for, while it is pending. Once it is over, it returns how it ended.
func promotionOf(f *v1alpha1.Fleet, state rollout.State) (pending rollout.Promotion, ended *event) {
	text, asked := f.Annotations[v1alpha1.AnnotationPromote]
	if !asked {
		return pending, nil
	}
	failed := func(format string, args ...any) *event {
		return &event{corev1.EventTypeWarning, "PromotionFailed", fmt.Sprintf(format, args...)}
	}
	var p rollout.Promotion
	last := f.Status.Run
	switch err := json.Unmarshal([]byte(text), &p); {
	case err != nil || p.ID == "" || len(p.ID) > maxPromotionID:
		return pending, failed("the annotation %s cannot be read: use slipway rollout promote", v1alpha1.AnnotationPromote)
	case p.ID == state.Promoted:
		return pending, &event{corev1.EventTypeNormal, "Promoted", fmt.Sprintf("ring %s is promoted", p.Ring)}
	case !slices.ContainsFunc(state.Rings, func(r rollout.Ring) bool { return r.Name == p.Ring }):
		return pending, failed("there is no ring %q", p.Ring)
	case last != nil && last.Promotion == p.ID && last.Result != "" && last.Result != v1alpha1.RunEnvironmentFailed:
		return pending, failed("PipelineRun %s did not promote ring %s: %s", last.Name, p.Ring, last.Message)
	default:
		return p, nil
	}
}

// maxPromotionID bounds what is copied to the status and the lock.
const maxPromotionID = 253

// endPromotion removes the annotation of a promotion that is over, unless it has been replaced since.
func (r *reconciler) endPromotion(ctx context.Context, f *v1alpha1.Fleet, v *View) error {
	_, ended := promotionOf(f, v.input.State)
	if ended == nil {
		return nil
	}
	path := "/metadata/annotations/" + strings.ReplaceAll(v1alpha1.AnnotationPromote, "/", "~1")
	patch := []map[string]any{
		{"op": "test", "path": path, "value": f.Annotations[v1alpha1.AnnotationPromote]},
		{"op": "remove", "path": path},
	}
	if err := r.runner.Patch(ctx, f.DeepCopy(), client.RawPatch(types.JSONPatchType, yamltext.ToJSON(patch))); err != nil {
		return client.IgnoreNotFound(err)
	}
	r.record(f, *ended)
	return nil
}
