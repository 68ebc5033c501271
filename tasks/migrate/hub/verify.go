package hub

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/english"
)

// Verify applies migrated objects in a dry run, as the field manager that syncs them will, and fails unless each live spec stays as it is.
func (h *Hub) Verify(ctx context.Context, migrated object.Set, manager string) (step.Outcome, error) {
	var problems []string
	absent := 0
	for _, o := range migrated {
		var problem string
		err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
			live, err := h.get(ctx, o.ID(), capi.Version)
			if apierrors.IsNotFound(err) {
				absent++
				h.logf("%s is not on the hub", o.ID())
				return nil
			} else if err == nil {
				problem, err = h.tryApply(ctx, o, live, manager)
			}
			return err
		})
		if err != nil {
			return step.Outcome{}, fmt.Errorf("trying %s: %w", o.ID(), err)
		} else if problem != "" {
			problems = append(problems, o.ID().String()+": "+problem)
			h.logf("%s", problems[len(problems)-1])
		}
	}
	if len(problems) > 0 {
		return step.Outcome{}, exit.Inputf("%d of %s would not stay as they are; %s",
			len(problems), english.Count(len(migrated), "object"), problems[0])
	}
	return step.Done("a dry run of %s changes no spec; %d more are not on the hub",
		english.Count(len(migrated)-absent, "object"), absent), nil
}

// tryApply describes what is wrong with an object, or returns "". It names fields but no values, which may be secret.
func (h *Hub) tryApply(ctx context.Context, o object.Object, live *unstructured.Unstructured, manager string) (string, error) {
	after := &unstructured.Unstructured{Object: object.Clone(map[string]any(o)).(map[string]any)}
	after.SetResourceVersion(live.GetResourceVersion()) // so that the two are of one state
	err := h.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(after),
		client.DryRunAll, client.ForceOwnership, client.FieldOwner(manager))
	if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsInvalid(err) {
		var fields []string
		if details := refusal.ErrStatus.Details; details != nil {
			for _, cause := range details.Causes {
				fields = append(fields, fmt.Sprintf("%s (%s)", cause.Field, cause.Type))
			}
		}
		return fmt.Sprintf("the hub refuses it as invalid, at %v", fields), nil
	} else if err != nil {
		return "", err
	}
	if path := firstChange(comparableSpec(live.Object), comparableSpec(after.Object), "spec"); path != nil {
		return object.Pointer(path...) + " would change", nil
	}
	return "", nil
}

// comparableSpec returns a spec without the ClusterClass fields that move with its templates. The migration has already
// verified those.
func comparableSpec(o object.Object) any {
	if o.Kind() == (object.Kind{Group: capi.Group, Name: "ClusterClass"}) {
		o = object.Clone(map[string]any(o)).(map[string]any)
		dropTemplateVersions(o["spec"])
		for _, patch := range o.Maps("spec", "patches") {
			for _, definition := range patch.Maps("definitions") {
				if selector := definition.Map("selector"); slices.Contains(capi.Kinds(), selector.Kind()) {
					delete(definition, "jsonPatches")
				}
			}
		}
	}
	return o["spec"]
}

func dropTemplateVersions(value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			dropTemplateVersions(item)
		}
	case map[string]any:
		if kind := object.Object(v).Kind(); slices.Contains(capi.Kinds(), kind) {
			v["apiVersion"] = kind.Group + "/" + capi.Version
		}
		for _, item := range v {
			dropTemplateVersions(item)
		}
	}
}

// firstChange returns the path of the first difference, or nil.
func firstChange(was, is any, at ...string) []string {
	if reflect.DeepEqual(was, is) {
		return nil
	}
	wasMap, _ := was.(map[string]any)
	isMap, _ := is.(map[string]any)
	for _, key := range object.KeysOf(wasMap, isMap) {
		if path := firstChange(wasMap[key], isMap[key], append(slices.Clone(at), key)...); path != nil {
			return path
		}
	}
	wasList, _ := was.([]any)
	isList, _ := is.([]any)
	for i := range min(len(wasList), len(isList)) {
		if path := firstChange(wasList[i], isList[i], append(slices.Clone(at), strconv.Itoa(i))...); path != nil {
			return path
		}
	}
	return at
}
