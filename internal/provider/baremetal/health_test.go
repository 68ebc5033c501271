package baremetal_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/baremetal"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/yaml/yamltext"
	"slipway.dev/slipway/test/fixture"
)

func phaseOf(readErr error, objects ...string) v1alpha1.Phase {
	source := func(kind object.Kind, key string) view.Found[view.View] {
		found, watches := view.Found[view.View]{Err: readErr}, providers.Watches()
		decode := watches[slices.IndexFunc(watches, func(r view.Resource) bool { return r.Kind == kind })].Decode
		for _, text := range objects {
			o := object.Parse([]byte(text))
			if v := decode(yamltext.ToJSON(map[string]any(o))); o.Kind() == kind && slices.Contains(v.Keys(), key) {
				found.Items = append(found.Items, &v)
			}
		}
		return found
	}
	declared := v1alpha1.DeclaredCluster{ObjectReference: object.Parse([]byte(instance)).Reference()}
	collector, own := view.NewCollector(source, &view.FleetCluster{}, time.Now()), baremetal.Provider{}.Health().Clusters[0]
	own.Collect(collector, declared)
	return own.State(collector.Snapshot, declared).Phase
}

func TestPhases(t *testing.T) {
	const installed = "conditions: [{type: Provisioned, status: 'True', reason: Completed}"
	const notApplied = "{type: RenderedTemplatesApplied, status: 'False', reason: Failed}"
	deployment := func(unreachable string) string {
		return "{apiVersion: hive.openshift.io/v1, kind: ClusterDeployment, metadata: {name: a, namespace: a}, spec: {installed: true}, " +
			"status: {conditions: [{type: Unreachable, status: '" + unreachable + "'}]}}"
	}
	for patch, want := range map[string]v1alpha1.Phase{
		"": v1alpha1.PhaseInstalling,
		"status: {conditions: [{type: RenderedTemplates, status: 'False', reason: InProgress}]}": v1alpha1.PhaseInstalling,
		"status: {conditions: [{type: Provisioned, status: 'False', reason: Failed}]}":           v1alpha1.PhaseFailed,
		"status: {conditions: [" + notApplied + "]}":                                             v1alpha1.PhaseBlocked,
		"status: {paused: {reason: why}}":                                                        v1alpha1.PhaseBlocked,
		"status: {" + installed + "]}":                                                           v1alpha1.PhaseRunning,
		"status: {" + installed + ", " + notApplied + "]}":                                       v1alpha1.PhaseDegraded,
		"status: {" + installed + "], reinstall: {inProgressGeneration: b}}":                     v1alpha1.PhaseInstalling,
		"status: {" + installed + "], observedGeneration: 1}, metadata: {generation: 2}":         v1alpha1.PhaseUpdating,
		"metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}":                                  v1alpha1.PhaseRemoving,
	} {
		fixture.Same(t, "the phase with "+patch, want, phaseOf(nil, fixture.Merged(t, instance, patch), deployment("False")))
	}
	running := fixture.Merged(t, instance, "status: {"+installed+"]}")
	fixture.Same(t, "an unreachable cluster", v1alpha1.PhaseUnreachable, phaseOf(nil, running, deployment("True")))
	fixture.Same(t, "a lost deployment", v1alpha1.PhaseMissing, phaseOf(nil, running))
	fixture.Same(t, "no instance", v1alpha1.PhaseMissing, phaseOf(nil))
	fixture.Same(t, "a failed read", v1alpha1.PhaseUnknown, phaseOf(errors.New("forbidden")))
}
