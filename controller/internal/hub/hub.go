// Package hub lists the kinds that the controller watches across the hub.
package hub

import (
	"context"
	"errors"
	"strings"

	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/provider/ocm"
)

// Hub holds the views. Only the leader fills it.
type Hub struct {
	Client dynamic.Interface
	// Watched are all the kinds.
	Watched []watch.Watched

	FleetClusters *watch.Kind[view.FleetCluster]
	Components    *watch.Kind[view.Component]
	Workloads     map[object.Kind]*watch.Kind[view.Workload]

	ClusterDeployments *watch.Kind[view.ClusterDeployment]
	ClusterPools       *watch.Kind[view.ClusterPool]
	Customizations     *watch.Kind[view.Customization]
	HivePools          *watch.Kind[view.HivePool]

	HostedClusters         *watch.Kind[view.HostedCluster]
	HostedControlPlanes    *watch.Kind[view.HostedControlPlane]
	ControlPlaneComponents *watch.Kind[view.ControlPlaneComponent]
	NodePools              *watch.Kind[view.NodePool]

	Clusters             *watch.Kind[view.Cluster]
	KubeadmControlPlanes *watch.Kind[view.KubeadmControlPlane]
	MachineDeployments   *watch.Kind[view.MachineDeployment]
	MachinePools         *watch.Kind[view.MachineDeployment]
	MachineSets          *watch.Kind[view.MachineSet]

	ManagedClusters, Klusterlets *watch.Kind[view.ManagedCluster]

	live      client.Reader
	namespace string
}

// New adds the watches to a manager.
func New(mgr manager.Manager, namespace string) (*Hub, error) {
	access, err := dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	h := &Hub{Client: access, Workloads: map[object.Kind]*watch.Kind[view.Workload]{}, live: mgr.GetAPIReader(), namespace: namespace}
	versions := []string{"v1beta2", "v1beta1"}
	add(h, &h.FleetClusters, v1alpha1.Group, "fleetclusters", v1alpha1.Version)
	add(h, &h.Components, v1alpha1.Group, "components", v1alpha1.Version)
	add(h, &h.ClusterDeployments, hive.Group, "clusterdeployments", "v1")
	add(h, &h.ClusterPools, hive.Group, "clusterpools", "v1")
	add(h, &h.Customizations, hive.Group, "clusterdeploymentcustomizations", "v1")
	add(h, &h.HivePools, hive.Group, "machinepools", "v1")
	add(h, &h.HostedClusters, hypershift.Group, "hostedclusters", "v1beta1")
	add(h, &h.HostedControlPlanes, hypershift.Group, "hostedcontrolplanes", "v1beta1")
	add(h, &h.ControlPlaneComponents, hypershift.Group, "controlplanecomponents", "v1beta1")
	add(h, &h.NodePools, hypershift.Group, "nodepools", "v1beta1")
	add(h, &h.Clusters, capi.Group, "clusters", versions...)
	add(h, &h.KubeadmControlPlanes, capi.GroupControlPlane, "kubeadmcontrolplanes", versions...)
	add(h, &h.MachineDeployments, capi.Group, "machinedeployments", versions...)
	add(h, &h.MachinePools, capi.Group, "machinepools", versions...)
	add(h, &h.MachineSets, capi.Group, "machinesets", versions...)
	add(h, &h.ManagedClusters, ocm.Group, "managedclusters", "v1")
	add(h, &h.Klusterlets, ocm.Klusterlet.Group, "klusterlets", "v1")
	for _, kind := range object.Workloads() {
		h.Workloads[kind] = watch.New[view.Workload](access, watch.Resource{
			Group: kind.Group, Plural: strings.ToLower(kind.Name) + "s", Versions: []string{"v1"}, Labels: v1alpha1.LabelComponent,
		})
		h.Watched = append(h.Watched, h.Workloads[kind])
	}
	for _, kind := range h.Watched {
		err = errors.Join(err, mgr.Add(kind))
	}
	return h, err
}

// Fleets reads past the cache, which lags for a while after the API server's return. A reconciler that does
// not watch its own writes would take a stale condition for the current one, and leave that wrong.
func (h *Hub) Fleets(ctx context.Context) ([]v1alpha1.Fleet, error) {
	var list v1alpha1.FleetList
	err := h.live.List(ctx, &list, client.InNamespace(h.namespace))
	return list.Items, err
}

func add[T view.View](h *Hub, field **watch.Kind[T], group, plural string, versions ...string) {
	*field = watch.New[T](h.Client, watch.Resource{Group: group, Plural: plural, Versions: versions})
	h.Watched = append(h.Watched, *field)
}
