package status

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/hub/watch"
)

// DefaultNamespace is where slipway is installed, unless the user says otherwise.
const DefaultNamespace = "slipway"

// Scope selects what to read.
type Scope struct {
	// Namespace is slipway's. ArgoNamespace is that of the Applications, or empty for any.
	Namespace, ArgoNamespace string
	// Selector selects FleetClusters, and their Applications, by label.
	Selector string
	// Cluster skips the other FleetClusters if one has this name. The caller must still call Snapshot.Only.
	Cluster string
	// Runs adds the PipelineRuns.
	Runs bool
}

// Hub is a cache of the objects that status shows. It is safe for concurrent use.
type Hub struct {
	fleets     *watch.Kind[v1alpha1.Fleet]
	clusters   *watch.Kind[v1alpha1.FleetCluster]
	deletions  *watch.Kind[Deletion]
	runs       *watch.Kind[Run]
	migrations *watch.Kind[v1alpha1.Migration]
	// inScope are the kinds above that are read.
	inScope  []watch.Watched
	watching atomic.Bool
	client   *watch.Client
	// silence is the error of the last ping, if that failed.
	silence atomic.Pointer[error]
}

// Read reads a hub once. Only its FleetClusters have to be readable.
func Read(ctx context.Context, config *rest.Config, scope Scope) (*Hub, error) {
	client, err := watch.NewClient(config)
	if err != nil {
		return nil, err
	}
	fields := ""
	if len(validation.IsDNS1123Subdomain(scope.Cluster)) == 0 {
		byName := "metadata.name=" + scope.Cluster
		found, err := newHub(ctx, client, scope, byName).listClusters(ctx)
		if err != nil {
			return nil, explain("FleetClusters", err)
		}
		if len(found) > 0 {
			fields = byName
		}
	}
	h := newHub(ctx, client, scope, fields)
	var group sync.WaitGroup
	for _, kind := range h.inScope {
		group.Go(func() { kind.Load(ctx) })
	}
	group.Wait()
	if _, err := h.clusters.LastSeen(); err != nil {
		return nil, explain("FleetClusters", err)
	}
	return h, nil
}

// ReadFleets reads only the Fleets of a namespace, once.
func ReadFleets(ctx context.Context, config *rest.Config, namespace string) (*Hub, error) {
	client, err := watch.NewClient(config)
	if err != nil {
		return nil, err
	}
	h := newHub(ctx, client, Scope{Namespace: namespace}, "")
	h.inScope = []watch.Watched{h.fleets}
	h.fleets.Load(ctx)
	if _, err := h.fleets.LastSeen(); err != nil {
		return nil, explain("Fleets", err)
	}
	return h, nil
}

// Annotate sets an annotation of a Fleet. It returns a conflict if the Fleet has changed since it was read.
func (h *Hub) Annotate(ctx context.Context, f *v1alpha1.Fleet, key, value string) error {
	metadata := map[string]any{"resourceVersion": f.ResourceVersion, "annotations": map[string]string{key: value}}
	patch, _ := json.Marshal(map[string]any{"metadata": metadata}) // it always encodes
	fleets := schema.GroupVersionResource{Group: v1alpha1.Group, Version: v1alpha1.Version, Resource: "fleets"}
	_, err := h.client.Resource(fleets).Namespace(f.Namespace).Patch(ctx, f.Name, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

// Names returns the names of the FleetClusters that have a prefix, for shell completion. It returns nil on any error.
func Names(ctx context.Context, config *rest.Config, prefix string) []string {
	client, err := watch.NewClient(config)
	if err != nil {
		return nil
	}
	var names []string
	clusters, _ := newHub(ctx, client, Scope{}, "").listClusters(ctx)
	for _, c := range clusters {
		if strings.HasPrefix(c.Name, prefix) {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (h *Hub) listClusters(ctx context.Context) ([]*v1alpha1.FleetCluster, error) {
	h.clusters.Load(ctx)
	return h.clusters.LastSeen()
}

// newHub applies a field selector to the FleetClusters and the Applications.
func newHub(ctx context.Context, client *watch.Client, scope Scope, fields string) *Hub {
	resource := func(plural, group, version, namespace string) watch.Resource {
		return watch.Resource{Plural: plural, Group: group, Versions: []string{version}, Namespace: namespace}
	}
	fleets := resource("fleets", v1alpha1.Group, v1alpha1.Version, scope.Namespace)
	migrations := resource("migrations", v1alpha1.Group, v1alpha1.Version, scope.Namespace)
	clusters := resource("fleetclusters", v1alpha1.Group, v1alpha1.Version, "")
	applications := resource("applications", "argoproj.io", "v1alpha1", scope.ArgoNamespace)
	runs := resource("pipelineruns", "tekton.dev", "v1", scope.Namespace)
	clusters.Labels, applications.Labels, runs.Labels = scope.Selector, scope.Selector, ourRuns
	clusters.Fields, applications.Fields = fields, fields
	h := &Hub{
		client:     client,
		fleets:     newKind(client, fleets, whole[v1alpha1.Fleet]),
		migrations: newKind(client, migrations, whole[v1alpha1.Migration]),
		clusters:   newKind(client, clusters, whole[v1alpha1.FleetCluster]),
		deletions:  newKind(client, applications, func(a *application.Application) *Deletion { return deletionOf(ctx, client, a) }),
		runs:       newKind(client, runs, (*pipelineRun).run),
	}
	h.inScope = []watch.Watched{h.fleets, h.clusters, h.deletions}
	if scope.Cluster == "" {
		h.inScope = append(h.inScope, h.migrations)
	}
	if scope.Runs {
		h.inScope = append(h.inScope, h.runs)
	}
	return h
}

// newKind decodes each object as a T, which must embed ObjectMeta, and keeps what reduce returns for it.
func newKind[T, V any](client *watch.Client, r watch.Resource, reduce func(*T) *V) *watch.Kind[V] {
	return watch.NewDecoded(client, r, func(data []byte) (*V, []string) {
		item := new(T)
		_ = json.Unmarshal(data, item) // the API server has checked the types
		o := any(item).(metav1.Object)
		o.SetManagedFields(nil)
		return reduce(item), []string{o.GetNamespace() + "/" + o.GetName()}
	})
}

func whole[T any](item *T) *T { return item }

func explain(kinds string, err error) error {
	switch {
	case apierrors.IsNotFound(err):
		return fmt.Errorf("the hub serves no %s: check the kubeconfig's context, or see `slipway install --help`", kinds)
	case apierrors.IsForbidden(err):
		return fmt.Errorf("reading the %s: %w\nThe ClusterRole slipway-viewer allows it", kinds, err)
	default:
		return fmt.Errorf("reading the %s: %w", kinds, err)
	}
}

// Snapshot returns the current content of the cache.
func (h *Hub) Snapshot() Snapshot {
	var s Snapshot
	var fleets, deletions, runs, migrations error
	s.Clusters, s.Lost = h.clusters.LastSeen()
	s.Fleets, fleets = h.fleets.LastSeen()
	s.Deletions, deletions = h.deletions.LastSeen()
	s.Runs, runs = h.runs.LastSeen()
	s.Migrations, migrations = h.migrations.LastSeen()
	if err := h.silence.Load(); err != nil {
		s.Lost = *err
	}
	s.FleetsUnread = fleets != nil
	s.sort()
	for _, err := range []error{fleets, deletions, migrations, runs} {
		if h.watching.Load() && watch.Transient(err) {
			s.Lost = cmp.Or(s.Lost, err)
		}
	}
	if s.Lost != nil {
		return s
	}
	if fleets != nil {
		s.NotChecked = append(s.NotChecked, "Fleets: "+describeListError(fleets, h.fleets.Namespace))
	}
	// A hub need not have these kinds.
	note := func(what string, err error, namespace string) {
		if err != nil && !apierrors.IsNotFound(err) {
			s.NotChecked = append(s.NotChecked, what+": "+describeListError(err, namespace))
		}
	}
	note("deletions that wait in Argo CD's Applications", deletions, h.deletions.Namespace)
	note("PipelineRuns", runs, h.runs.Namespace)
	note("Migrations", migrations, h.migrations.Namespace)
	return s
}

func describeListError(err error, namespace string) string {
	if apierrors.IsForbidden(err) {
		return "you may not list them in " + cmp.Or(namespace, "all namespaces; try --argocd-namespace")
	}
	return err.Error()
}

// Watch sends a snapshot at once, and another after changes, at most ten a second. It survives any outage of the hub.
// The channel is closed when ctx ends. Call Watch only once.
func (h *Hub) Watch(ctx context.Context) <-chan Snapshot {
	var changed atomic.Bool
	changed.Store(true)
	h.watching.Store(true)
	for _, kind := range h.inScope {
		kind.Listen(func([]string) { changed.Store(true) })
		go func() { _ = kind.Start(ctx) }() // it never fails
	}
	// A watch cannot tell a quiet hub from one that hangs, and retries a broken connection for a long time in silence.
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		var silence *error
		if err := h.client.Ping(ctx); err != nil {
			silence = &err
		}
		if h.silence.Swap(silence) != silence {
			changed.Store(true)
		}
	}, time.Second)
	snapshots := make(chan Snapshot)
	go func() {
		defer close(snapshots)
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			if changed.Swap(false) {
				send(ctx, snapshots, h.Snapshot())
			}
		}, 100*time.Millisecond)
	}()
	return snapshots
}

func send(ctx context.Context, to chan<- Snapshot, s Snapshot) {
	if ctx.Err() != nil {
		return // the snapshot may report the cancellation as an outage
	}
	select {
	case <-ctx.Done():
	case to <- s:
	}
}
