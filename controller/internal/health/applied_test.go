package health

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/hub/settled"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/rollout"
)

// scene is a cluster whose published output is synced, until a case changes it.
type scene struct {
	*Snapshot
	app       *application.View
	phase     v1alpha1.Phase
	component string
}

func newScene() *scene {
	fc, app := &view.FleetCluster{}, &application.View{Synced: true}
	fc.Metadata.Generation, fc.Spec.Digest = 1, "new"
	s := &Snapshot{Snapshot: &view.Snapshot{Now: time.Unix(1000, 0), FleetCluster: fc}}
	s.Delivery = Delivery{Source: &v1alpha1.ClusterSource{Published: "commit", Digest: "new"}, ArgoCD: true, Confirmed: true}
	s.Applications.Items = []*application.View{app}
	return &scene{Snapshot: s, app: app, phase: v1alpha1.PhaseRunning}
}

// observe writes the status a minute later, and returns what a rollout sees.
func (s *scene) observe() rollout.Observation {
	s.Now = s.Now.Add(time.Minute)
	s.FleetCluster.Status, _ = Status(s.Snapshot, []Handler{func(*Snapshot) []provider.Report {
		return []provider.Report{{Phase: s.phase, Record: func(status *v1alpha1.FleetClusterStatus) {
			if s.component != "" {
				status.Components = []v1alpha1.ComponentSummary{{Reason: s.component, DependsOn: []string{v1alpha1.DependencyCluster}}}
			}
		}}}
	}})
	return settled.Observe(s.FleetCluster, s.Source.Digest, s.Source.Published, s.Now)
}

func (s *scene) sleep(unappliedWave int) {
	s.phase, s.component = v1alpha1.PhaseHibernating, v1alpha1.ReasonWaitingForDependencies
	*s.app = application.View{Failed: true, Unapplied: []application.Resource{{SyncWave: unappliedWave}}}
}

func TestWhatARolloutSees(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*scene)
		want    rollout.Health
		settled bool
	}{
		"synced":                   {func(*scene) {}, rollout.Settled, true},
		"synced in the cache only": {func(s *scene) { s.Confirmed = false }, rollout.Changing, false},
		"another output":           {func(s *scene) { s.FleetCluster.Spec.Digest = "old" }, rollout.Changing, false},
		"syncing":                  {func(s *scene) { s.app.Synced = false }, rollout.Changing, false},
		"a failed sync":            {func(s *scene) { *s.app = application.View{Failed: true} }, rollout.Failed, false},
		"a failed sync, tried again": {func(s *scene) {
			*s.app = application.View{Failed: true}
			s.observe()
			s.app.Failed = false
		}, rollout.Failed, false},
		"a fix for a failed sync": {func(s *scene) {
			*s.app = application.View{Failed: true}
			s.observe()
			s.app.Failed, s.Source.Digest = false, "fix"
		}, rollout.Changing, false},
		"not compared":   {func(s *scene) { *s.app = application.View{Uncompared: true} }, rollout.Unknown, false},
		"forbidden":      {func(s *scene) { s.Applications.Err = errors.New("forbidden") }, rollout.Unknown, false},
		"no Application": {func(s *scene) { s.Applications.Items = nil }, rollout.Unknown, false},
		"no Argo CD":     {func(s *scene) { s.Applications.Items, s.ArgoCD = nil, false }, rollout.Unknown, true},
		"no Argo CD, and another output": {func(s *scene) {
			s.Applications.Items, s.ArgoCD, s.Source.Digest = nil, false, "newer"
		}, rollout.Changing, false},
		"no digest": {func(s *scene) { s.FleetCluster.Spec.Digest, s.Source.Digest = "", "" }, rollout.Settled, true},
		"no digest and no Application": {func(s *scene) {
			s.FleetCluster.Spec.Digest, s.Source.Digest, s.Applications.Items = "", "", nil
		}, rollout.Unknown, true},
		"degraded before the sync": {func(s *scene) { s.phase, s.Source.Digest = v1alpha1.PhaseDegraded, "newer" }, rollout.Failed, false},
		"missing in the sync":      {func(s *scene) { s.phase, s.app.Synced = v1alpha1.PhaseMissing, false }, rollout.Changing, false},
		"missing after the sync":   {func(s *scene) { s.phase = v1alpha1.PhaseMissing }, rollout.Failed, false},
		"a failed component": {func(s *scene) {
			s.component, s.app.Synced = v1alpha1.ReasonReconciliationError, false
		}, rollout.Failed, false},
		"asleep":                 {func(s *scene) { s.phase = v1alpha1.PhaseHibernating }, rollout.Asleep, true},
		"asleep before the sync": {func(s *scene) { s.phase, s.Source.Digest = v1alpha1.PhaseHibernating, "wakes" }, rollout.Changing, false},
		"a component waits":      {func(s *scene) { s.sleep(2) }, rollout.Asleep, false},
		"a component waits, in the cache only": {func(s *scene) {
			s.sleep(2)
			s.Confirmed = false
		}, rollout.Changing, false},
		"a component waits, and the cluster's wave is refused": {func(s *scene) { s.sleep(0) }, rollout.Failed, false},
		"a component waits, and the next output may wake it": {func(s *scene) {
			s.sleep(2)
			s.observe()
			*s.app = application.View{Unapplied: []application.Resource{{}}}
			s.Source.Digest, s.FleetCluster.Spec.Digest, s.FleetCluster.Metadata.Generation = "wakes", "wakes", 2
		}, rollout.Changing, false},
		"a component waits, and the cluster resumes": {func(s *scene) {
			s.sleep(2)
			s.observe()
			s.phase = v1alpha1.PhaseResuming
		}, rollout.Changing, false},
	} {
		s := newScene()
		c.change(s)
		got, fc := s.observe().Health, s.FleetCluster
		if is := settled.Cluster(fc.Metadata.Generation, fc.Status); got != c.want || is != c.settled {
			t.Errorf("%s: health %d and settled %t, want %d and %t", name, got, is, c.want, c.settled)
		}
	}
}

func TestTheSoakStartsAgainWithEachChange(t *testing.T) {
	s := newScene()
	var got []time.Duration
	for _, change := range []func(){
		func() {},
		func() { s.Confirmed, s.Source.Behind = false, true },
		func() { s.Confirmed, s.Source.Published = true, "revert" },
		func() {},
		func() { s.phase = v1alpha1.PhaseUpdating },
		func() { s.phase = v1alpha1.PhaseRunning },
	} {
		change()
		seen := s.observe()
		if got = append(got, seen.For); !seen.Arrived {
			t.Errorf("it has not arrived after %d changes", len(got))
		}
	}
	if want := "[0s 1m0s 0s 1m0s 0s 0s]"; fmt.Sprint(got) != want {
		t.Errorf("settled for %v, want %s", got, want)
	}
}
