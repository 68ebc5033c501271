package hub

import (
	"context"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/text/english"
)

// reportUnused prints the providers' machine templates that nothing refers to. It reads every served version, because a
// reference field may exist in only one.
func (h *Hub) reportUnused(ctx context.Context, all []crd) (string, error) {
	templates, used := map[string]bool{}, map[string]bool{}
	for _, c := range all {
		var visit func(object.Object)
		switch kind := c.kind(); {
		case strings.HasSuffix(kind.Name, "MachineTemplate"):
			visit = func(o object.Object) { templates[kind.Name+"/"+o.Namespace()+"/"+o.Name()] = true }
		case usesTemplates(kind):
			visit = func(o object.Object) { noteReferences(o["spec"], o.Namespace(), used) }
		default:
			continue
		}
		for _, version := range c.served() {
			if err := h.each(ctx, c.kind(), version, visit); apierrors.IsForbidden(err) {
				return "not checked, as it may not list " + c.Name, nil
			} else if err != nil {
				return "", err
			}
		}
	}
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(templates)), func(name string) bool { return used[name] })
	for _, name := range unused {
		h.logf("Nothing uses %s", name)
	}
	if len(unused) == 0 {
		return "none", nil
	}
	return english.List(unused), nil
}

func usesTemplates(kind object.Kind) bool {
	return kind.Group == capi.GroupControlPlane ||
		kind.Group == capi.Group && slices.Contains([]string{"ClusterClass", "MachineDeployment", "MachinePool", "MachineSet"}, kind.Name)
}

// noteReferences finds references by their shape, so that it works for any control plane provider. It ignores the
// group, and so errs towards "used".
func noteReferences(value any, namespace string, used map[string]bool) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			noteReferences(item, namespace, used)
		}
	case map[string]any:
		if ref := object.Object(v); ref.String("kind") != "" {
			used[ref.String("kind")+"/"+namespace+"/"+ref.String("name")] = true
			used[ref.String("kind")+"/"+ref.String("namespace")+"/"+ref.String("name")] = true
		}
		for _, item := range v {
			noteReferences(item, namespace, used)
		}
	}
}
