package states_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// TestStatesOnAServer runs the cases against the controller, under its shipped RBAC. The real CRDs also show that the
// cases use only fields that exist.
func TestStatesOnAServer(t *testing.T) {
	if testing.Short() {
		t.Skip("-short: the test needs an API server")
	}
	for name, c := range map[string]struct {
		crds func(*testing.T, era) string
		era  era
	}{"real current": {realCRDs, current}, "real older": {realCRDs, older}, "small older": {smallCRDs, older}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := hub.Start(t, c.crds(t, c.era))
			run(t, c.era, h)
			if c.era == current {
				runSteps(t, h)
			}
		})
	}
}

func run(t *testing.T, e era, h *hub.Hub) {
	h.Install(t)
	states := statesOf(e)
	createAll(t, h, e, states)
	// It starts last, so that no case can pass on a status that was meant for half of its objects.
	h.RunController(t)
	hub.Eventually(t, func() error {
		var list v1alpha1.FleetClusterList
		fixture.Must(t, h.Client.List(t.Context(), &list))
		if i := slices.IndexFunc(list.Items, func(fc v1alpha1.FleetCluster) bool { return fc.Status.Phase == "" }); i >= 0 {
			return fmt.Errorf("%s has no status", list.Items[i].Name)
		}
		return nil
	})
	for i, s := range states {
		t.Run(s.name, func(t *testing.T) {
			if s.slow {
				hub.Eventually(t, func() error { return check(t, h, nameOf(i), s.want) })
			}
			fixture.Must(t, check(t, h, nameOf(i), s.want))
			for _, next := range s.next {
				for _, it := range next.objects {
					fixture.Must(t, setStatus(t.Context(), h.Client, it.object(nameOf(i), e)))
				}
				hub.Eventually(t, func() error { return check(t, h, nameOf(i), next.want) })
			}
		})
	}
}

func createAll(t *testing.T, h *hub.Hub, e era, states []state) {
	var group sync.WaitGroup
	errs, turns := make([]error, len(states)), make(chan struct{}, 8)
	for i, s := range states {
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			if err := create(t.Context(), h.Client, nameOf(i), e, s.objects); err != nil {
				errs[i] = fmt.Errorf("%s: %w", s.name, err)
			}
		})
	}
	group.Wait()
	fixture.Must(t, errors.Join(errs...))
}

func check(t *testing.T, h *hub.Hub, name, want string) error {
	t.Helper()
	var fc v1alpha1.FleetCluster
	fixture.Must(t, h.Client.Get(t.Context(), client.ObjectKey{Name: name}, &fc))
	return compare(name, want, fc.Status)
}
