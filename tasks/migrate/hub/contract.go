package hub

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

const hyperShiftVersion = "v1beta1"

// A gap is a missing initialization field of an object.
type gap struct {
	in    object.Object
	field string
	// due is set if the field should be true by now.
	due bool
}

// Contract sets the initialization fields that hosted clusters' objects lack, each once it is true.
// only holds NAMESPACE/NAME of the HostedClusters to look at, or nothing for all.
func (h *Hub) Contract(ctx context.Context, only []string, apply bool) (step.Outcome, error) {
	gaps, err := h.gaps(ctx, only)
	if err != nil {
		return step.Outcome{}, err
	}
	var early []string
	for _, g := range gaps {
		if !g.due {
			early = append(early, fmt.Sprintf("%s of %s", g.field, g.in.ID()))
			continue
		}
		h.logf("%s lacks %s, which is true", g.in.ID(), g.field)
		if apply {
			if err := h.fill(ctx, g); err != nil {
				return step.Outcome{}, fmt.Errorf("setting %s of %s: %w", g.field, g.in.ID(), err)
			}
		}
	}
	switch due := english.Count(len(gaps)-len(early), "field"); {
	case !apply:
		return step.Planned("would set %s now, and %d once true", due, len(early)), nil
	case len(early) > 0:
		return step.Waiting("set %s; not true yet: %s", due, english.List(early)), nil
	default:
		return step.Done("set %s, and none is left", due), nil
	}
}

// fill sets a missing field. The write is conditional, so it cannot overwrite a value that was set since the read.
func (h *Hub) fill(ctx context.Context, g gap) error {
	if g.in.Get("status", "initialization", g.field) != nil {
		return nil // a default, which came with the object's other field
	}
	patch := object.Object{}
	patch.Set(g.in.String("metadata", "resourceVersion"), "metadata", "resourceVersion")
	patch.Set(true, "status", "initialization", g.field)
	u := &unstructured.Unstructured{Object: object.New(g.in.ID(), g.in.Version())}
	if err := h.client.Status().Patch(ctx, u, client.RawPatch(types.MergePatchType, yamltext.ToJSON(patch))); err != nil {
		return client.IgnoreNotFound(err)
	}
	g.in["metadata"], g.in["status"] = u.Object["metadata"], u.Object["status"]
	return nil
}

func (h *Hub) gaps(ctx context.Context, only []string) (gaps []gap, err error) {
	hyperShift, err := h.crds(ctx, "hostedcontrolplanes."+hypershift.Group)
	if err != nil || len(hyperShift) == 0 {
		return nil, err
	}
	hosted := map[string]object.Object{} // by the namespace and name of the control plane
	if err := h.each(ctx, hypershift.HostedCluster, hyperShiftVersion, func(o object.Object) {
		if (len(only) == 0 || slices.Contains(only, o.Namespace()+"/"+o.Name())) && o.Get("metadata", "deletionTimestamp") == nil {
			hosted[o.Namespace()+"-"+strings.ReplaceAll(o.Name(), ".", "-")+"/"+o.Name()] = object.Object{"status": o["status"]}
		}
	}); err != nil {
		return nil, err
	}
	clusters, err := h.crds(ctx, "clusters."+capi.Group)
	if err != nil {
		return nil, err
	}
	for _, c := range slices.Concat(hyperShift, clusters) {
		version := hyperShiftVersion
		if c.kind() == capi.Cluster {
			version = capi.Version
		}
		if fields := c.initialization(version); len(fields) > 0 {
			if err := h.each(ctx, c.kind(), version, func(o object.Object) {
				gaps = append(gaps, gapsIn(o, fields, hosted[o.Namespace()+"/"+controlPlaneOf(o)])...)
			}); err != nil {
				return nil, err
			}
		}
	}
	return gaps, nil
}

func (c crd) initialization(version string) map[string]apiextensions.JSONSchemaProps {
	for _, v := range c.Spec.Versions {
		if v.Name == version && v.Served && v.Schema != nil {
			return v.Schema.OpenAPIV3Schema.Properties["status"].Properties["initialization"].Properties
		}
	}
	return nil
}

// controlPlaneOf returns the HostedControlPlane that an object is or refers to.
func controlPlaneOf(o object.Object) string {
	if o.Kind() != capi.Cluster {
		return o.Name()
	} else if ref := o.Map("spec", "controlPlaneRef"); ref.String("kind") == "HostedControlPlane" {
		return ref.String("name")
	}
	return ""
}

// gapsIn returns an object's gaps. It uses the HostedCluster's conditions, because HyperShift sets its own
// "initialized" unconditionally.
func gapsIn(o object.Object, schema map[string]apiextensions.JSONSchemaProps, hosted object.Object) (gaps []gap) {
	for _, f := range []struct{ field, evidence string }{{"infrastructureProvisioned", "InfrastructureReady"},
		{"controlPlaneInitialized", "KubeAPIServerAvailable"}} {
		if _, known := schema[f.field]; known && hosted != nil && o.Get("status", "initialization", f.field) == nil {
			gaps = append(gaps, gap{o, f.field, slices.ContainsFunc(hosted.Maps("status", "conditions"), func(c object.Object) bool {
				return c.String("type") == f.evidence && c.String("status") == "True"
			})})
		}
	}
	return gaps
}
