// Package states_test has a table of the states that the platforms' controllers leave their objects in, with the status
// that slipway should report for each. The table runs in memory, and again on a real API server.
package states_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"slipway.dev/slipway/test/fixture"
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
		traces(), machineDeployments(), nodePools(), registrations(), importedClusters(), folders(), clusterInstances(), rowStates())
}

func nameOf(i int) string { return fmt.Sprintf("case%d", i) }

// each returns a case for each of some words.
func each(words string, stateOf func(word string) state) (states []state) {
	for word := range strings.FieldsSeq(words) {
		states = append(states, stateOf(word))
	}
	return states
}

func statesOf(e era) []state {
	return slices.DeleteFunc(allStates(), func(s state) bool { return !slices.Contains(s.eras, e) })
}

func TestStates(t *testing.T) {
	for _, e := range []era{current, older} {
		for _, s := range statesOf(e) {
			t.Run(string(e)+"/"+s.name, func(t *testing.T) {
				h := newMemoryHub(e, s.objects)
				if s.slow {
					h.now = h.now.Add(time.Minute)
				}
				fixture.Must(t, compare(memoryName, s.want, h.reconcile(t)))
				for _, next := range s.next {
					h.setStatuses(next.objects)
					fixture.Must(t, compare(memoryName, next.want, h.reconcile(t)))
				}
			})
		}
	}
}
