// Package metrics serves the state of the fleet to Prometheus. No label names a cluster, so the series do not grow with it.
package metrics

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/internal/hub/watch"
)

// Setup serves /metrics at an address, unless that is "0". Only the leader has slipway's own, so that sums count nothing twice.
func Setup(mgr manager.Manager, h *hub.Hub, address string) error {
	if address == "0" {
		return nil
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		now := prometheus.NewRegistry()
		select {
		case <-mgr.Elected():
			measureClusters(now, h)
			measureFleets(r.Context(), now, mgr)
		default:
		}
		promhttp.HandlerFor(prometheus.Gatherers{metrics.Registry, now}, promhttp.HandlerOpts{}).ServeHTTP(w, r)
	})
	server := &http.Server{Addr: address, Handler: routes, ReadHeaderTimeout: 5 * time.Second}
	return mgr.Add(&manager.Server{Name: "metrics", Server: server})
}

func gauge(in *prometheus.Registry, name, help string, labels ...string) *prometheus.GaugeVec {
	g := prometheus.NewGaugeVec(prometheus.GaugeOpts{Namespace: "slipway", Name: name, Help: help}, labels)
	in.MustRegister(g)
	return g
}

func measureClusters(in *prometheus.Registry, h *hub.Hub) {
	phases := gauge(in, "clusters", "FleetClusters by phase.", "phase")
	conditions := gauge(in, "cluster_conditions", "FleetClusters by the status of each condition.", "condition", "status")
	pools := gauge(in, "pools", "Node pools by the state of their rollout.", "state")
	unreadable := gauge(in, "kind_unreadable", "1 for a kind that the hub refuses to list or watch.", "resource")
	for _, phase := range v1alpha1.Phases() {
		phases.WithLabelValues(string(phase))
	}
	clusters, _ := h.FleetClusters.All() // kind_unreadable reports the error
	for _, fc := range clusters {
		phases.WithLabelValues(string(cmp.Or(fc.Status.Phase, v1alpha1.PhaseUnknown))).Inc()
		for _, c := range fc.Status.Conditions {
			conditions.WithLabelValues(c.Type, string(c.Status)).Inc()
		}
		for _, pool := range fc.Status.Pools {
			pools.WithLabelValues(string(pool.State)).Inc()
		}
	}
	for _, kind := range h.Watched {
		g := unreadable.WithLabelValues(kind.String())
		if _, err := kind.State(); err != nil && !errors.Is(err, watch.ErrPending) {
			g.Set(1)
		}
	}
}

func measureFleets(ctx context.Context, in *prometheus.Registry, mgr manager.Manager) {
	conditions := gauge(in, "fleet_condition", "1 where a condition of a Fleet is true.", "fleet", "condition")
	failed := gauge(in, "fleet_folders_failed", "Folders that keep their last output because of an error.", "fleet")
	var fleets v1alpha1.FleetList
	_ = mgr.GetClient().List(ctx, &fleets) // their series are then absent
	for _, f := range fleets.Items {
		for _, c := range f.Status.Conditions {
			if g := conditions.WithLabelValues(f.Name, c.Type); c.Status == metav1.ConditionTrue {
				g.Set(1)
			}
		}
		if f.Status.Counts != nil {
			failed.WithLabelValues(f.Name).Set(float64(f.Status.Counts.Failed))
		}
	}
	measureRollouts(in, fleets.Items)
}

func measureRollouts(in *prometheus.Registry, fleets []v1alpha1.Fleet) {
	phases := gauge(in, "rollout_phase", "1 for the phase of a Fleet's rollout.", "fleet", "phase")
	clusters := gauge(in, "rollout_clusters", "A ring's clusters by their state in the rollout.", "fleet", "ring", "state")
	waiting := gauge(in, "rollout_waiting", "1 for what a ring waits for.", "fleet", "ring", "reason")
	for _, f := range fleets {
		status := f.Status.Rollout
		if status == nil {
			continue
		}
		for _, phase := range []v1alpha1.RolloutPhase{v1alpha1.RolloutComplete, v1alpha1.RolloutProgressing, v1alpha1.RolloutStopped} {
			phases.WithLabelValues(f.Name, string(phase))
		}
		phases.WithLabelValues(f.Name, string(status.Phase)).Set(1)
		for _, ring := range status.Rings {
			for state, n := range map[string]int32{
				"Behind": ring.Behind, "Changing": ring.Changing, "Soaking": ring.Soaking,
				"Failed": ring.Failed, "PassedOver": ring.PassedOver, "UpToDate": ring.UpToDate,
			} {
				clusters.WithLabelValues(f.Name, ring.Name, state).Set(float64(n))
			}
			if ring.Waiting != nil {
				waiting.WithLabelValues(f.Name, ring.Name, string(ring.Waiting.Reason)).Set(1)
			}
		}
	}
}
