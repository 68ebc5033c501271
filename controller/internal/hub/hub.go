// Package hub lists the kinds that the controller watches across the hub.
package hub

import (
	"context"
	"errors"
	"strings"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
)

// Hub holds the views. Only the leader fills it.
type Hub struct {
	Client *watch.Client
	// Watched are all the kinds.
	Watched []watch.Watched

	FleetClusters *watch.Kind[view.FleetCluster]
	Components    *watch.Kind[view.Component]
	// Applications are those of slipway's project.
	Applications *watch.Kind[application.View]
	Workloads    map[object.Kind]*watch.Kind[view.Workload]
	// Platforms are the kinds that the providers ask for.
	Platforms map[object.Kind]*watch.Kind[view.View]
	// Confirmed has as its keys the names of the FleetClusters whose status this leader has found to be right.
	Confirmed sync.Map

	live      client.Reader
	namespace string
}

// New adds the watches to a manager.
func New(mgr manager.Manager, namespace string) (*Hub, error) {
	access, err := watch.NewClient(mgr.GetConfig())
	if err != nil {
		return nil, err
	}
	h := &Hub{
		Client: access, live: mgr.GetAPIReader(), namespace: namespace,
		Workloads: map[object.Kind]*watch.Kind[view.Workload]{}, Platforms: map[object.Kind]*watch.Kind[view.View]{},
	}
	h.FleetClusters = add[view.FleetCluster](h, v1alpha1.Group, "fleetclusters", v1alpha1.Version)
	h.Components = add[view.Component](h, v1alpha1.Group, "components", v1alpha1.Version)
	applications := watch.Resource{Group: "argoproj.io", Plural: "applications", Versions: []string{"v1alpha1"}}
	h.Applications = watch.NewDecoded(access, applications, application.Decode)
	h.Watched = append(h.Watched, h.Applications)
	for _, r := range providers.Watches() {
		resource := watch.Resource{Group: r.Kind.Group, Plural: r.Plural, Versions: r.Versions}
		h.Platforms[r.Kind] = watch.NewDecoded(access, resource, watch.Views(r.Decode))
		h.Watched = append(h.Watched, h.Platforms[r.Kind])
	}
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

func add[T view.View](h *Hub, group, plural string, versions ...string) *watch.Kind[T] {
	kind := watch.New[T](h.Client, watch.Resource{Group: group, Plural: plural, Versions: versions})
	h.Watched = append(h.Watched, kind)
	return kind
}
