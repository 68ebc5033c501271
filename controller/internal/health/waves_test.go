package health

import (
	"errors"
	"strings"
	"testing"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

func TestAComponentThatWaitsForAHibernatingClusterAsksToWakeIt(t *testing.T) {
	for _, c := range []struct {
		powerState, dependency, message string
		actions                         int
	}{
		{"Hibernating", v1alpha1.DependencyCluster, "any words", 1},
		{"Hibernating", "db", "any words", 0},
		{"WaitingForNodes", v1alpha1.DependencyCluster, "Hibernating", 0},
	} {
		source := func(kind object.Kind, _ string) (found view.Found[view.View]) {
			for _, r := range providers.Watches() {
				if r.Kind == kind && kind == hive.ClusterDeployment {
					found.Items = append(found.Items, new(r.Decode(toJSON(
						"{metadata: {namespace: ns, name: c}, spec: {installed: true}, status: {powerState: "+c.powerState+"}}"))))
				}
			}
			return found
		}
		fc := view.Decode[view.FleetCluster](toJSON(`{metadata: {name: c}, spec: {
  clusters: [{apiVersion: hive.openshift.io/v1, kind: ClusterDeployment, namespace: ns, name: c}],
  components: [{name: agent, version: new, dependsOn: [` + c.dependency + `]}]}}`))
		agent := view.Decode[view.Component](toJSON(`{metadata: {namespace: ns, name: c.agent}, spec: {version: new},
  status: {conditions: [{type: Available}, {type: Progressing, reason: WaitingForDependencies, message: ` + c.message + `}]}}`))
		s := Collect(source, &fc, time.Unix(0, 0))
		s.Components.Items = []*view.Component{&agent}
		if status, _ := Status(s, Handlers()); len(status.Actions) != c.actions {
			t.Errorf("%+v: got the actions %q", c, status.Actions)
		}
	}
}

func toJSON(text string) []byte { return yamltext.ToJSON(object.Parse([]byte(text))) }

func TestAComponentThatNeedsAPersonHasANextStep(t *testing.T) {
	fc := view.Decode[view.FleetCluster](toJSON(`{metadata: {name: c}, spec: {clusters: [{namespace: ns}], components: [{name: agent, version: new}]}}`))
	const describe = "kubectl -n ns describe component.slipway.dev/c.agent"
	for _, c := range []struct {
		reason, want string
		err          error
	}{
		{reason: v1alpha1.ReasonRollingOut}, {reason: v1alpha1.ReasonWaitingForDependencies},
		{reason: v1alpha1.ReasonReconciliationError, want: describe},
		{reason: v1alpha1.ReasonReadFailed, want: "slipway doctor"},
		{err: errors.New("refused"), want: "slipway doctor"},
	} {
		agent := view.Decode[view.Component](toJSON(`{metadata: {namespace: ns, name: c.agent}, spec: {version: new},
  status: {conditions: [{type: Available}, {type: Progressing, reason: "` + c.reason + `"}]}}`))
		s := &Snapshot{Snapshot: &view.Snapshot{FleetCluster: &fc}, Components: view.Found[view.Component]{Items: []*view.Component{&agent}, Err: c.err}}
		got, _ := Status(s, []Handler{says(v1alpha1.ConditionAvailable, yes, "A", ""), components})
		var command []string
		for _, step := range got.NextSteps {
			command = append(command, step.Command...)
		}
		if strings.Join(command, " ") != c.want {
			t.Errorf("%+v: got %+v", c, got.NextSteps)
		}
	}
}
