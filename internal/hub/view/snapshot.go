package view

import (
	"encoding/json"
	"strings"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
)

// Resource describes a kind to watch.
type Resource struct {
	Kind   object.Kind
	Plural string
	// Versions are tried in order.
	Versions []string
	// Decode returns the view of an object's JSON.
	Decode func(data []byte) View
}

// Kind is a Resource whose views are of type T.
type Kind[T View] struct{ Resource }

// NewKind returns a Kind with a regular plural.
func NewKind[T View](kind object.Kind, versions ...string) Kind[T] {
	decode := func(data []byte) View { return Decode[T](data) }
	return Kind[T]{Resource{Kind: kind, Plural: strings.ToLower(kind.Name) + "s", Versions: versions, Decode: decode}}
}

// Decode returns the view of an object's JSON. It skips a field of the wrong type, so that one bad object does not hide
// the rest of its kind.
func Decode[T View](data []byte) (v T) {
	_ = json.Unmarshal(data, &v)
	return v
}

// Snapshot is a FleetCluster, with its last status, and the platforms' objects that its status depends on.
type Snapshot struct {
	Now          time.Time
	FleetCluster *FleetCluster
	// found holds a Found[T] for each kind that was collected.
	found map[object.Kind]any
}

// Last returns the last status of a cluster, or the zero value.
func (s *Snapshot) Last(c v1alpha1.DeclaredCluster) v1alpha1.ClusterStatus {
	for _, status := range s.FleetCluster.Status.Clusters {
		if status.Kind == c.Kind && status.Namespace == c.Namespace && status.Name == c.Name {
			return status
		}
	}
	return v1alpha1.ClusterStatus{}
}

// WasInitialized reports whether the API server of the cluster with this UID has ever been seen available.
func (s *Snapshot) WasInitialized(c v1alpha1.DeclaredCluster, m Meta) bool {
	last := s.Last(c)
	return last.UID == m.UID && last.Initialized
}

// Source looks up the objects of a kind that have a key.
type Source func(kind object.Kind, key string) Found[View]

// Collector fills a Snapshot from a Source.
type Collector struct {
	*Snapshot
	source Source
}

// NewCollector returns a Collector with an empty Snapshot.
func NewCollector(source Source, fc *FleetCluster, now time.Time) Collector {
	return Collector{&Snapshot{Now: now, FleetCluster: fc, found: map[object.Kind]any{}}, source}
}

// Collect adds the objects with a key to the snapshot, and returns all that it now has of the kind.
func (k Kind[T]) Collect(c Collector, key string) Found[T] {
	found, more := k.In(c.Snapshot), c.source(k.Kind, key)
	items := make([]*T, len(more.Items))
	for i, item := range more.Items {
		items[i] = new((*item).(T))
	}
	found.Add(items, more.Err)
	c.found[k.Kind] = found
	return found
}

// In returns what a snapshot has of the kind. That is only what was collected.
func (k Kind[T]) In(s *Snapshot) Found[T] {
	found, _ := s.found[k.Kind].(Found[T])
	return found
}

// KindOf returns the group and kind of a reference.
func KindOf(ref v1alpha1.ObjectReference) object.Kind {
	return object.Kind{Group: object.GroupOf(ref.APIVersion), Name: ref.Kind}
}
