package capi_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"slipway.dev/slipway/controller"
	"slipway.dev/slipway/test/capi"
)

// Six pools side by side make 24 rollouts, and two more that are given up halfway.
func TestAPoolIsCompleteOnlyOnceItsOldMachinesAreGone(t *testing.T) {
	var (
		first     = capi.Template{Version: "v1.33.0", Infrastructure: "small", Bootstrap: "one"}
		patch     = capi.Template{Version: "v1.33.1", Infrastructure: "small", Bootstrap: "one"}
		minor     = capi.Template{Version: "v1.34.0", Infrastructure: "small", Bootstrap: "one"}
		large     = capi.Template{Version: "v1.33.0", Infrastructure: "large", Bootstrap: "one"}
		bootstrap = capi.Template{Version: "v1.33.0", Infrastructure: "small", Bootstrap: "two"}
		all       = capi.Template{Version: "v1.34.1", Infrastructure: "huge", Bootstrap: "three"}
		secret    = capi.Template{Version: "v1.33.1", Infrastructure: "small", DataSecret: "one"}
		newSecret = capi.Template{Version: "v1.34.0", Infrastructure: "small", DataSecret: "two"}
	)
	plans := map[string][]step{
		"versions":         {{to: patch}, {to: minor}, {to: patch}, {to: first}},
		"infrastructure":   {{to: large}, {to: first}, {to: large}, {to: all}},
		"bootstrap":        {{to: bootstrap}, {to: first}, {to: bootstrap}, {to: large}},
		"mixed":            {{to: secret}, {to: newSecret}, {to: all}, {to: first}},
		"version-aborted":  {{to: patch, halfway: true}, {to: first}, {to: minor}, {to: patch}, {to: first}},
		"template-aborted": {{to: large, halfway: true}, {to: first}, {to: bootstrap}, {to: first}, {to: patch}},
	}
	orders := []order{{declareFirst: true}, {}, {declareFirst: true, gap: time.Second}, {gap: time.Second}}

	h := server.Use(t)
	h.Install(t)
	capi.Start(t, h)
	capi.StartProvider(t, h)
	// On a busy machine a lease can run out during these minutes, which would end the controller.
	h.RunController(t, func(o *controller.Options) { o.LeaderElection = false })

	// With t.Parallel only as many would roll as there are cores, and they mostly wait.
	var pools sync.WaitGroup
	for name, steps := range plans {
		pools.Go(func() {
			t.Run(name, func(t *testing.T) {
				p := newPool(t, h, name, first)
				for i, s := range steps {
					// The name's length starts the pools at different orders.
					p.roll(s, orders[(len(name)+i)%len(orders)])
				}
			})
		})
	}
	pools.Wait()
}

type step struct {
	to capi.Template
	// halfway goes on to the next step as soon as there is a new Machine.
	halfway bool
}

// order is how the two writes of a sync reach the hub.
type order struct {
	declareFirst bool
	gap          time.Duration
}

func (o order) String() string {
	return fmt.Sprintf("FleetCluster first: %t, %s apart", o.declareFirst, o.gap)
}
