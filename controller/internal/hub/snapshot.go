package hub

import (
	"cmp"
	"strings"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/health"
	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/internal/object"
)

// Snapshot looks up the objects that a FleetCluster's status depends on.
func (h *Hub) Snapshot(r *watch.Reads, fc *view.FleetCluster, now time.Time) *health.Snapshot {
	s := health.Collect(func(kind object.Kind, key string) (found view.Found[view.View]) {
		watch.Read(r, h.Platforms[kind], &found, key)
		return found
	}, fc, now)
	for _, c := range fc.Spec.Components {
		name := v1alpha1.ComponentName(fc.Metadata.Name, c.Name)
		watch.Read(r, h.Components, &s.Components, view.Key(fc.Spec.Clusters[0].Namespace, name))
	}
	return s
}

// Delivery looks up the Application of a folder.
func (h *Hub) Delivery(r *watch.Reads, name string) (d health.Delivery) {
	watch.Read(r, h.Applications, &d.Applications, application.Named(name))
	d.ArgoCD = h.HasArgoCD()
	return d
}

// HasArgoCD reports whether the hub serves Applications, or may.
func (h *Hub) HasArgoCD() bool {
	version, err := h.Applications.State()
	return version != "" || err != nil
}

// ComponentSnapshot looks up the objects that a Component's status depends on.
func (h *Hub) ComponentSnapshot(r *watch.Reads, c *view.Component, now time.Time) *health.ComponentSnapshot {
	s := &health.ComponentSnapshot{Now: now, Component: c, Workloads: map[object.Kind]*view.Found[view.Workload]{}}
	for _, o := range c.Spec.Objects {
		if kind := view.KindOf(o); h.Workloads[kind] != nil {
			s.Workloads[kind] = cmp.Or(s.Workloads[kind], &view.Found[view.Workload]{})
			watch.Read(r, h.Workloads[kind], s.Workloads[kind], view.Key(o.Namespace, o.Name))
		}
	}
	for _, name := range c.Spec.DependsOn {
		if name == v1alpha1.DependencyCluster || strings.HasPrefix(name, v1alpha1.DependencyControlPlane) {
			watch.Read(r, h.FleetClusters, &s.FleetClusters, view.Key("", c.Spec.Application))
		} else {
			watch.Read(r, h.Components, &s.Components, view.Key(c.Metadata.Namespace, v1alpha1.ComponentName(c.Spec.Application, name)))
		}
	}
	for _, fc := range s.FleetClusters.Items {
		s.Cluster = h.Snapshot(r, fc, now)
	}
	return s
}
