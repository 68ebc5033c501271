package capi_test

import (
	"math"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/capi"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

const (
	replicas = 2
	patience = 4 * time.Minute
)

// pool drives one MachineDeployment, and checks every status that its FleetCluster ever has.
type pool struct {
	t      *testing.T
	hub    *hub.Hub
	name   string
	events <-chan watch.Event

	from, to capi.Template
	// declared is the generation of the FleetCluster that declares to.
	declared int64
	status   v1alpha1.FleetClusterStatus
}

func newPool(t *testing.T, h *hub.Hub, name string, first capi.Template) *pool {
	c, err := client.NewWithWatch(h.Config, client.Options{Scheme: h.Client.Scheme()})
	fixture.Must(t, err)
	// From the server's cache as it is: with an older etcd, a watch that asks for the newest state can time out.
	w, err := c.Watch(t.Context(), &v1alpha1.FleetClusterList{}, client.MatchingFields{"metadata.name": name}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
	fixture.Must(t, err)
	t.Cleanup(w.Stop)
	capi.AddCluster(t, h, name)
	p := &pool{t: t, hub: h, name: name, events: w.ResultChan()}
	p.roll(step{to: first}, order{declareFirst: true})
	return p
}

func (p *pool) roll(s step, o order) {
	p.t.Logf("to %v (%s)", s.to, o)
	p.from, p.to, p.declared = p.to, s.to, math.MaxInt64
	writes := []func(){func() { capi.ApplyPool(p.t, p.hub, p.name, replicas, p.to) }, p.declare}
	if o.declareFirst {
		slices.Reverse(writes)
	}
	writes[0]()
	p.follow(o.gap, func() bool { return false })
	writes[1]()
	done := p.complete
	if s.halfway {
		done = p.begun
	}
	if !p.follow(patience, done) {
		p.t.Fatalf("the rollout did not end: the Machines are %v, and the status is %+v", p.machines(), p.status)
	}
}

func (p *pool) declare() {
	reference := func(kind string) v1alpha1.ObjectReference {
		return v1alpha1.ObjectReference{APIVersion: capi.APIVersion, Kind: kind, Namespace: p.name, Name: p.name}
	}
	var fc v1alpha1.FleetCluster
	fc.Name = p.name
	_, err := controllerutil.CreateOrPatch(p.t.Context(), p.hub.Client, &fc, func() error {
		fc.Spec.Clusters = []v1alpha1.DeclaredCluster{{ObjectReference: reference("Cluster")}}
		fc.Spec.Pools = []v1alpha1.DeclaredPool{{
			ObjectReference: reference("MachineDeployment"), Cluster: p.name,
			Version: p.to.Version, Infrastructure: p.to.Infrastructure, Bootstrap: p.to.Bootstrap,
		}}
		return nil
	})
	fixture.Must(p.t, err)
	p.declared = fc.Generation
}

// follow checks each status until done, or until the time is up.
func (p *pool) follow(limit time.Duration, done func() bool) bool {
	for timeout := time.After(limit); !done(); {
		select {
		case event := <-p.events:
			fc, ok := event.Object.(*v1alpha1.FleetCluster)
			if !ok {
				p.t.Fatalf("the watch ended: %+v", event)
			}
			p.status = fc.Status
			p.checkStatus()
		case <-time.After(200 * time.Millisecond): // done may depend on the Machines
		case <-timeout:
			return false
		}
	}
	return true
}

func (p *pool) checkStatus() {
	if !p.claimsComplete() {
		return
	}
	if machines := p.machines(); !slices.Equal(machines, slices.Repeat([]capi.Template{p.to}, replicas)) {
		p.t.Fatalf("complete at %v while the Machines are %v: %+v", p.to, machines, p.status)
	}
}

// claimsComplete reports whether a reader would take the rollout to have ended. A status from before it may still say Complete.
func (p *pool) claimsComplete() bool {
	if len(p.status.Pools) == 0 || p.status.Pools[0].State != v1alpha1.PoolComplete {
		return false
	}
	got := p.status.Pools[0]
	atNewVersion := p.to.Version != p.from.Version && (got.Version == p.to.Version || got.TargetVersion == p.to.Version)
	return atNewVersion || p.observed()
}

func (p *pool) observed() bool { return p.status.ObservedGeneration >= p.declared }

func (p *pool) begun() bool { return p.observed() && slices.Contains(p.machines(), p.to) }

func (p *pool) complete() bool {
	if !p.observed() || !p.claimsComplete() {
		return false
	}
	got := p.status.Pools[0]
	return got.Version == p.to.Version && got.Desired == replicas && got.Updated == replicas && got.Old == 0
}

func (p *pool) machines() []capi.Template { return capi.Machines(p.t, p.hub, p.name) }
