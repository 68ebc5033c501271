package fleetcluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/run/rollout"
)

// sources knows what the Fleets have published. It is a reconciler of its own, so that no cluster's status waits for Git.
type sources struct {
	members *runs.Members
	// changed is called when an answer of lookUp may have changed.
	changed func()

	mutex sync.Mutex
	// fleets is by the Fleet's name. It is nil until they have been listed.
	fleets map[string]branch
}

// branch is a Fleet's rendered branch as last read.
type branch struct {
	commit   string
	clusters map[string]*runs.PublishedCluster
	// err is why the newest commit is not read.
	err error
}

var errNotRead = errors.New("the rendered branch has not been read yet")

func sourceOf(c *runs.PublishedCluster) v1alpha1.ClusterSource {
	return v1alpha1.ClusterSource{Published: c.Source, Digest: c.Digest, Behind: c.Standing == rollout.Behind, Ring: c.Ring}
}

// lookUp returns what is published for a FleetCluster. If no Fleet is known to publish it, the error says that one may.
func (s *sources) lookUp(name string) (*v1alpha1.ClusterSource, error) {
	fleets := s.branches()
	if fleets == nil {
		return nil, errNotRead
	}
	var err error
	for _, fleet := range slices.Sorted(maps.Keys(fleets)) {
		if c := fleets[fleet].clusters[name]; c != nil {
			return new(sourceOf(c)), nil
		} else if err == nil {
			err = fleets[fleet].err
		}
	}
	return nil, err
}

func (s *sources) branches() map[string]branch {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.fleets
}

// update changes a copy of the map, since readers keep theirs.
func (s *sources) update(change func(map[string]branch)) {
	s.mutex.Lock()
	next := map[string]branch{}
	maps.Copy(next, s.fleets)
	change(next)
	same := reflect.DeepEqual(next, s.fleets)
	s.fleets = next
	s.mutex.Unlock()
	if !same {
		s.changed()
	}
}

// Reconcile notes which Fleets there are, and then reads the branch of the requested one.
func (s *sources) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	var all v1alpha1.FleetList
	if err := s.members.List(ctx, &all); err != nil {
		return reconcile.Result{}, err
	}
	i := slices.IndexFunc(all.Items, func(f v1alpha1.Fleet) bool { return f.Name == req.Name })
	s.update(func(fleets map[string]branch) {
		if len(fleets) == 0 {
			for _, f := range all.Items {
				if f.Status.RenderedCommit != "" {
					fleets[f.Name] = branch{err: errNotRead}
				}
			}
		}
		if i < 0 {
			delete(fleets, req.Name)
		}
	})
	if i < 0 {
		return reconcile.Result{}, nil
	}
	return reconcile.Result{}, s.read(ctx, &all.Items[i])
}

func (s *sources) read(ctx context.Context, f *v1alpha1.Fleet) error {
	b, known := s.branches()[f.Name]
	if known && b.err == nil && b.commit == f.Status.RenderedCommit {
		return nil
	}
	published, err := s.members.Published(ctx, f)
	if err != nil {
		// The cause goes to the log. It may differ with each attempt, and would then rewrite every status.
		b.err = fmt.Errorf("the rendered branch of the Fleet %s cannot be read: see that Fleet's status", f.Name)
	} else {
		b = branch{commit: f.Status.RenderedCommit, clusters: map[string]*runs.PublishedCluster{}}
		for i := range published.Running {
			b.clusters[published.Running[i].App] = &published.Running[i]
		}
	}
	s.update(func(fleets map[string]branch) { fleets[f.Name] = b })
	return err
}
