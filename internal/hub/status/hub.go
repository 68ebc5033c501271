package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"slipway.dev/slipway/apis/v1alpha1"
)

// Scope says what to read.
type Scope struct {
	// Namespace is slipway's. ArgoNamespace is that of the Applications, or empty for any.
	Namespace, ArgoNamespace string
	// Selector picks FleetClusters, and their Applications, by label.
	Selector string
	// Cluster lets the rest go unread if a FleetCluster has this name. Snapshot.Only still has to be called.
	Cluster string
	// Runs adds the PipelineRuns.
	Runs bool
}

// Hub is a copy of what a hub says. It is safe for concurrent use.
type Hub struct {
	fleets     mirror[v1alpha1.Fleet, v1alpha1.Fleet]
	clusters   mirror[v1alpha1.FleetCluster, v1alpha1.FleetCluster]
	deletions  mirror[application, Deletion]
	runs       mirror[pipelineRun, Run]
	migrations mirror[v1alpha1.Migration, v1alpha1.Migration]
	// wanted are those of the above that the scope asks for.
	wanted []follower
}

type follower interface {
	load(ctx context.Context)
	follow(ctx context.Context, changed func())
	outage() error
}

// Read reads a hub once. Only its FleetClusters have to be readable.
func Read(ctx context.Context, config *rest.Config, scope Scope) (*Hub, error) {
	h, err := newHub(config, scope)
	if err != nil {
		return nil, err
	}
	if len(validation.IsDNS1123Subdomain(scope.Cluster)) == 0 {
		one, found := h.clusters.from, false
		one.name = scope.Cluster
		if _, err := one.list(ctx, func(*v1alpha1.FleetCluster) { found = true }); err != nil {
			return nil, explain(err)
		} else if found {
			h.clusters.from.name, h.deletions.from.name = one.name, one.name
		}
	}
	var group sync.WaitGroup
	for _, m := range h.wanted {
		group.Go(func() { m.load(ctx) })
	}
	group.Wait()
	if _, err := h.clusters.state(); err != nil {
		return nil, explain(err)
	}
	return h, nil
}

func newHub(config *rest.Config, scope Scope) (*Hub, error) {
	timeout := config.Timeout
	config = rest.CopyConfig(config)
	config.Timeout = 0 // it would end every watch
	config.NegotiatedSerializer = scheme.Codecs.WithoutConversion()
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	h := &Hub{}
	h.fleets.from = resource[v1alpha1.Fleet]{client: client, timeout: timeout, apiVersion: v1alpha1.APIVersion, plural: "fleets", namespace: scope.Namespace}
	h.clusters.from = resource[v1alpha1.FleetCluster]{client: client, timeout: timeout, apiVersion: v1alpha1.APIVersion, plural: "fleetclusters", labels: scope.Selector}
	h.deletions.from = resource[application]{
		client: client, timeout: timeout, apiVersion: "argoproj.io/v1alpha1", plural: "applications", namespace: scope.ArgoNamespace, labels: scope.Selector,
	}
	h.migrations.from = resource[v1alpha1.Migration]{client: client, timeout: timeout, apiVersion: v1alpha1.APIVersion, plural: "migrations", namespace: scope.Namespace}
	h.runs.from = resource[pipelineRun]{client: client, timeout: timeout, apiVersion: "tekton.dev/v1", plural: "pipelineruns", namespace: scope.Namespace, labels: ourRuns}
	h.fleets.reduce, h.clusters.reduce, h.migrations.reduce = whole, whole, whole
	h.deletions.reduce, h.runs.reduce = (*application).deletion, (*pipelineRun).run
	h.wanted = []follower{&h.fleets, &h.clusters, &h.deletions}
	if scope.Cluster == "" {
		h.wanted = append(h.wanted, &h.migrations)
	}
	if scope.Runs {
		h.wanted = append(h.wanted, &h.runs)
	}
	return h, nil
}

func whole[T any](item *T) *T { return item }

func explain(err error) error {
	if apierrors.IsNotFound(err) {
		return errors.New("the hub serves no FleetClusters: check the kubeconfig's context, or see `slipway install --help`")
	}
	return fmt.Errorf("reading the FleetClusters: %w", err)
}

// Snapshot returns the copy as it is now.
func (h *Hub) Snapshot() Snapshot {
	var s Snapshot
	var fleets, deletions, runs, migrations error
	s.Clusters, s.Lost = h.clusters.state()
	s.Fleets, fleets = h.fleets.state()
	s.Deletions, deletions = h.deletions.state()
	s.Runs, runs = h.runs.state()
	s.Migrations, migrations = h.migrations.state()
	s.FleetsUnread = fleets != nil
	s.sort()
	for _, m := range h.wanted {
		s.Lost = cmp.Or(s.Lost, m.outage())
	}
	if s.Lost != nil {
		return s
	}
	if fleets != nil {
		s.NotChecked = append(s.NotChecked, "Fleets: "+refusal(fleets, h.fleets.from.namespace))
	}
	// A hub need not have these kinds.
	note := func(what string, err error, namespace string) {
		if err != nil && !apierrors.IsNotFound(err) {
			s.NotChecked = append(s.NotChecked, what+": "+refusal(err, namespace))
		}
	}
	note("deletions that wait in Argo CD's Applications", deletions, h.deletions.from.namespace)
	note("PipelineRuns", runs, h.runs.from.namespace)
	note("Migrations", migrations, h.migrations.from.namespace)
	return s
}

func refusal(err error, namespace string) string {
	if apierrors.IsForbidden(err) {
		return "you may not list them in " + cmp.Or(namespace, "all namespaces; try --argocd-namespace")
	}
	return err.Error()
}

// Watch sends a snapshot at once, and another after changes, at most ten a second. It outlasts any outage of the hub.
// The channel is closed once ctx has ended. Call it once.
func (h *Hub) Watch(ctx context.Context) <-chan Snapshot {
	dirty, snapshots := make(chan struct{}, 1), make(chan Snapshot)
	changed := func() {
		select {
		case dirty <- struct{}{}:
		default:
		}
	}
	changed()
	for _, m := range h.wanted {
		go m.follow(ctx, changed)
	}
	go func() {
		defer close(snapshots)
		for awake := true; awake; awake = sleep(ctx, 100*time.Millisecond) {
			select {
			case <-ctx.Done():
			case <-dirty:
				send(ctx, snapshots, h.Snapshot())
			}
		}
	}()
	return snapshots
}

func send(ctx context.Context, to chan<- Snapshot, s Snapshot) {
	if ctx.Err() != nil {
		return // the snapshot may take the end for an outage
	}
	select {
	case <-ctx.Done():
	case to <- s:
	}
}
