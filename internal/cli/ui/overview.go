package ui

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
)

const shownRuns = 8

// hubState is the state of the connection to the hub.
type hubState struct {
	Server     string   `json:"server"`
	Lost       string   `json:"lost,omitempty"`
	NotChecked []string `json:"notChecked,omitempty"`
}

func (s server) hubOf(snapshot status.Snapshot) hubState {
	h := hubState{Server: s.Hub, NotChecked: snapshot.NotChecked}
	if snapshot.Lost != nil {
		h.Lost = snapshot.Lost.Error()
	}
	return h
}

// overview is everything on the main page but the grid.
type overview struct {
	Clusters   int              `json:"clusters"`
	Fleets     []fleet          `json:"fleets,omitempty"`
	Rollouts   []status.Rollout `json:"rollouts,omitempty"`
	Runs       []status.Run     `json:"runs,omitempty"`
	Migrations []migration      `json:"migrations,omitempty"`
	Deletions  []deletion       `json:"deletions,omitempty"`
}

// fleet omits the spec, because its URLs may hold a token as the user name.
type fleet struct {
	Name      string            `json:"name"`
	Ready     *metav1.Condition `json:"ready,omitempty"`
	Published string            `json:"published,omitempty"`
	Stale     string            `json:"stale,omitempty"`
	Faults    []string          `json:"faults,omitempty"`
}

type deletion struct {
	Application string `json:"application"`
	Text        string `json:"text"`
	Command     string `json:"command"`
}

func (s server) overviewOf(snapshot status.Snapshot) overview {
	o := overview{Clusters: len(snapshot.Clusters), Runs: snapshot.LastRuns(shownRuns), Deletions: s.deletionsOf(snapshot)}
	o.Rollouts = slices.DeleteFunc(snapshot.Rollouts(s.Kubectl), func(r status.Rollout) bool { return len(r.Rings) == 0 })
	for _, f := range snapshot.Fleets {
		ready := meta.FindStatusCondition(f.Status.Conditions, v1alpha1.ConditionReady)
		o.Fleets = append(o.Fleets, fleet{f.Name, ready, f.Status.LastPublishedRevision, status.FleetStale(f), status.FleetProblems(f)})
	}
	for _, m := range snapshot.Migrations {
		o.Migrations = append(o.Migrations, migrationOf(m))
	}
	return o
}

func (s server) deletionsOf(snapshot status.Snapshot) []deletion {
	var all []deletion
	for _, d := range snapshot.Deletions {
		all = append(all, deletion{d.Application, d.Describe(), d.Command(s.Kubectl)})
	}
	return all
}

type migration struct {
	Name  string                 `json:"name"`
	Fleet string                 `json:"fleet"`
	Mode  v1alpha1.MigrationMode `json:"mode"`
	Ready *metav1.Condition      `json:"ready,omitempty"`
	Steps []migrationStep        `json:"steps"`
}

type migrationStep struct {
	Name    v1alpha1.MigrationStep `json:"name"`
	Done    bool                   `json:"done"`
	Current bool                   `json:"current"`
	Reason  string                 `json:"reason,omitempty"`
	Message string                 `json:"message,omitempty"`
}

func migrationOf(m *v1alpha1.Migration) migration {
	ready := meta.FindStatusCondition(m.Status.Conditions, v1alpha1.ConditionReady)
	out := migration{Name: m.Name, Fleet: m.Spec.Fleet, Mode: m.Spec.Mode, Ready: ready}
	for _, name := range v1alpha1.MigrationSteps() {
		step := migrationStep{Name: name, Current: name == m.Status.Step}
		if c := meta.FindStatusCondition(m.Status.Conditions, string(name)); c != nil {
			step.Done, step.Reason, step.Message = c.Status == metav1.ConditionTrue, c.Reason, c.Message
		}
		out.Steps = append(out.Steps, step)
	}
	return out
}
