package controller_test

import (
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

const patience = 3 * time.Minute

// watch returns the changes to FleetClusters from now on.
func (f *fleet) watch() watch.Interface {
	c, err := client.NewWithWatch(f.hub.Config, client.Options{Scheme: f.hub.Client.Scheme()})
	fixture.Must(f.b, err)
	var list v1alpha1.FleetClusterList
	fixture.Must(f.b, c.List(f.b.Context(), &list, client.Limit(1)))
	from := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}}
	w, err := c.Watch(f.b.Context(), &list, from)
	fixture.Must(f.b, err)
	return w
}

// await waits until the watch has shown these clusters in their phases, all at once.
func (f *fleet) await(w watch.Interface, clusters ...cluster) {
	want, wrong := map[string]v1alpha1.Phase{}, map[string]v1alpha1.FleetClusterStatus{}
	for _, c := range clusters {
		want[c.Name], wrong[c.Name] = c.Phase, v1alpha1.FleetClusterStatus{}
	}
	for timeout := time.After(patience); len(wrong) > 0; {
		select {
		case event := <-w.ResultChan():
			fc, ok := event.Object.(*v1alpha1.FleetCluster)
			if !ok {
				f.b.Fatalf("the watch ended: %+v", event)
			}
			if phase, awaited := want[fc.Name]; awaited && phase != fc.Status.Phase {
				wrong[fc.Name] = fc.Status
			} else {
				delete(wrong, fc.Name)
			}
		case <-timeout:
			name := slices.Min(slices.Collect(maps.Keys(wrong)))
			f.b.Fatalf("%d clusters have the wrong phase; %s is to be %s: %+v", len(wrong), name, want[name], wrong[name])
		}
	}
}

// changes troubles n clusters one after another, and returns the times, sorted, from the start of each write until it showed.
func (f *fleet) changes(n int) []time.Duration {
	w := f.watch()
	defer w.Stop()
	var times []time.Duration
	for range n {
		c, write := f.nextChange()
		start := time.Now()
		write()
		f.await(w, c)
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times
}

// check makes sure that the controller has read each cluster's pool, registration and control plane too, and has summed them.
func (f *fleet) check() {
	var list v1alpha1.FleetClusterList
	fixture.Must(f.b, f.hub.Client.List(f.b.Context(), &list))
	statuses := map[string]v1alpha1.FleetClusterStatus{}
	for _, fc := range list.Items {
		statuses[fc.Name] = fc.Status
	}
	for _, c := range f.clusters {
		if s := statuses[c.Name]; !c.shownBy(s) {
			f.b.Fatalf("%s is to be %s: %+v", c.Name, c.Phase, s)
		}
	}
	hub.Eventually(f.b, f.checkSum)
}

func (f *fleet) checkSum() error {
	want := map[v1alpha1.Phase]int32{}
	for _, c := range f.clusters {
		want[c.Phase]++
	}
	var got v1alpha1.Fleet
	fixture.Must(f.b, f.hub.Client.Get(f.b.Context(), client.ObjectKey{Namespace: hub.Namespace, Name: fleetName}, &got))
	if got.Status.Clusters == nil || !maps.Equal(want, got.Status.Clusters.Phases) {
		return fmt.Errorf("the Fleet is to count %v: %+v", want, got.Status.Clusters)
	}
	return nil
}

func (c cluster) shownBy(s v1alpha1.FleetClusterStatus) bool {
	if s.Phase != c.Phase || len(s.Clusters) != 1 || len(s.Pools) != 1 {
		return false
	}
	if plane := s.Clusters[0].ControlPlane; c.Shape == "hosted" && (plane == nil || plane.Done != 30) {
		return false
	}
	return c.Phase != v1alpha1.PhaseRunning || s.Pools[0].State == v1alpha1.PoolComplete && s.Clusters[0].Registration == "Available"
}
