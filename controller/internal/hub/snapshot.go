package hub

import (
	"cmp"
	"strings"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/health"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/provider/ocm"
)

// Snapshot looks up all that bears on a FleetCluster: what it declares, and the pools that name its clusters.
func (h *Hub) Snapshot(r *watch.Reads, fc *view.FleetCluster, now time.Time) *health.Snapshot {
	s := &health.Snapshot{Now: now, FleetCluster: fc}
	for _, c := range fc.Spec.Clusters {
		h.readCluster(r, s, c.ObjectReference)
		if name := health.RegisteredAs(c); name != "" {
			watch.Read(r, h.ManagedClusters, &s.ManagedClusters, view.Key("", name))
			watch.Read(r, h.Klusterlets, &s.Klusterlets, view.Key("", ocm.HostedPrefix+name))
		}
	}
	for _, p := range fc.Spec.Pools {
		h.readPool(r, s, p)
	}
	for _, pool := range s.NodePools.Items {
		key := view.Key(view.ControlPlaneNamespace(pool.Metadata.Namespace, pool.Spec.Cluster), pool.Metadata.Name)
		watch.Read(r, h.MachineDeployments, &s.MachineDeployments, key)
		watch.Read(r, h.MachineSets, &s.MachineSets, key)
	}
	for _, md := range s.MachineDeployments.Items {
		watch.Read(r, h.MachineSets, &s.MachineSets, view.Of(md.Metadata.Namespace, md.Metadata.Name))
	}
	for _, c := range fc.Spec.Components {
		watch.Read(r, h.Components, &s.Components, view.Key(fc.Spec.Clusters[0].Namespace, v1alpha1.ComponentName(fc.Metadata.Name, c.Name)))
	}
	return s
}

func (h *Hub) readCluster(r *watch.Reads, s *health.Snapshot, c v1alpha1.ObjectReference) {
	key, parts := view.Key(c.Namespace, c.Name), view.Of(c.Namespace, c.Name)
	switch health.KindOf(c) {
	case hive.ClusterDeployment:
		watch.Read(r, h.ClusterDeployments, &s.ClusterDeployments, key)
		watch.Read(r, h.HivePools, &s.HivePools, parts)
	case hive.ClusterPool:
		watch.Read(r, h.ClusterPools, &s.ClusterPools, key)
		if pool := s.ClusterPools.Get(c.Namespace, c.Name); pool != nil {
			for _, entry := range pool.Spec.Inventory {
				watch.Read(r, h.Customizations, &s.Customizations, view.Key(c.Namespace, entry.Name))
			}
		}
	case hypershift.HostedCluster:
		namespace := view.ControlPlaneNamespace(c.Namespace, c.Name)
		watch.Read(r, h.HostedClusters, &s.HostedClusters, key)
		watch.Read(r, h.HostedControlPlanes, &s.HostedControlPlanes, view.Key(namespace, c.Name))
		watch.Read(r, h.ControlPlaneComponents, &s.ControlPlaneComponents, view.Of(namespace, ""))
		watch.Read(r, h.NodePools, &s.NodePools, parts)
	case capi.Cluster:
		watch.Read(r, h.Clusters, &s.Clusters, key)
		watch.Read(r, h.MachineDeployments, &s.MachineDeployments, parts)
		watch.Read(r, h.MachinePools, &s.MachinePools, parts)
		if cluster := s.Clusters.Get(c.Namespace, c.Name); cluster != nil && cluster.Spec.ControlPlane.Kind == "KubeadmControlPlane" {
			watch.Read(r, h.KubeadmControlPlanes, &s.KubeadmControlPlanes, view.Key(c.Namespace, cluster.Spec.ControlPlane.Name))
		}
	}
}

func (h *Hub) readPool(r *watch.Reads, s *health.Snapshot, p v1alpha1.DeclaredPool) {
	switch key := view.Key(p.Namespace, p.Name); health.KindOf(p.ObjectReference) {
	case hive.MachinePool:
		watch.Read(r, h.HivePools, &s.HivePools, key)
		watch.Read(r, h.ClusterDeployments, &s.ClusterDeployments, view.Key(p.Namespace, p.Cluster))
	case hypershift.NodePool:
		watch.Read(r, h.NodePools, &s.NodePools, key)
	case capi.MachineDeployment:
		watch.Read(r, h.MachineDeployments, &s.MachineDeployments, key)
	case capi.MachinePool:
		watch.Read(r, h.MachinePools, &s.MachinePools, key)
	}
}

// ComponentSnapshot looks up all that bears on a Component.
func (h *Hub) ComponentSnapshot(r *watch.Reads, c *view.Component, now time.Time) *health.ComponentSnapshot {
	s := &health.ComponentSnapshot{Now: now, Component: c, Workloads: map[object.Kind]*view.Found[view.Workload]{}}
	for _, o := range c.Spec.Objects {
		if kind := health.KindOf(o); h.Workloads[kind] != nil {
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
