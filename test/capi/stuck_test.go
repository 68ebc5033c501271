package capi_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller"
	"slipway.dev/slipway/test/capi"
)

func TestAStuckRolloutShowsItsCause(t *testing.T) {
	h := server.Use(t)
	h.Install(t)
	capi.Start(t, h)
	capi.StartProvider(t, h)
	h.RunController(t, func(o *controller.Options) { o.LeaderElection = false })
	p := newPool(t, h, "stuck", capi.Template{Version: "v1.33.0", Infrastructure: "small", DataSecret: "one"})

	p.from = p.to
	p.to.Infrastructure = capi.SoldOut
	capi.ApplyPool(t, h, p.name, replicas, p.to)
	p.declare()
	if !p.follow(patience, func() bool { return strings.Contains(p.status.Message, capi.NoCapacity) }) {
		t.Fatalf("the status does not have the cause: %+v", p.status)
	}
	t.Log(p.status.Message)
	if got := p.status.Pools[0]; got.State != v1alpha1.PoolRollingOut || got.Old != replicas || !strings.Contains(got.Cause, capi.NoCapacity) {
		t.Errorf("the pool is %+v", got)
	}
}
