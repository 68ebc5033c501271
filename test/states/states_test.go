// Package states_test puts the objects of Hive, HyperShift, Cluster API and Open Cluster Management on a real API server, in the
// states that their controllers leave them in, and checks what slipway's controller, under its shipped RBAC, makes of them.
package states_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// state is a case. NAME, in its objects, stands for a name and a namespace of its own, and SOON for a time just after their creation.
type state struct {
	name string
	// want is as complaints takes it.
	want    string
	objects []item
	eras    []era
	// slow is set where want holds only once some time has passed.
	slow bool
	// next are later states, whose objects replace the statuses of the ones of the same name.
	next []state
}

func given(name, want string, objects ...item) state {
	return state{name: name, want: want, objects: objects, eras: []era{current}}
}

func (s state) on(eras ...era) state {
	s.eras = eras
	return s
}

func (s state) eventually() state {
	s.slow = true
	return s
}

func (s state) then(want string, objects ...item) state {
	s.next = append(slices.Clone(s.next), given("", want, objects...))
	return s
}

func allStates() []state {
	return slices.Concat(clusterDeployments(), clusterPools(), hivePools(), hostedClusters(), controlPlanes(), capiClusters(),
		traces(), machineDeployments(), nodePools(), registrations(), folders())
}

func TestStates(t *testing.T) {
	for name, crds := range map[string]func(*testing.T, era) string{"small": smallCRDs, "real": realCRDs} {
		for _, e := range []era{current, older} {
			t.Run(name+" "+string(e), func(t *testing.T) {
				t.Parallel()
				run(t, e, hub.Start(t, crds(t, e)))
			})
		}
	}
}

func run(t *testing.T, e era, h *hub.Hub) {
	h.Install(t)
	states := slices.DeleteFunc(allStates(), func(s state) bool { return !slices.Contains(s.eras, e) })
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

func nameOf(i int) string { return fmt.Sprintf("case%d", i) }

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

// each returns a case for each of some words.
func each(words string, stateOf func(word string) state) (states []state) {
	for word := range strings.FieldsSeq(words) {
		states = append(states, stateOf(word))
	}
	return states
}
