package provider

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
)

// Health says what to watch for a platform, and how to work out the state of its clusters. Objects are collected into
// a snapshot first, and every other function is a pure function of that snapshot.
type Health struct {
	// Watches are the kinds that the controller watches. Its ClusterRole must grant list and watch on each.
	Watches  []view.Resource
	Clusters []ClusterHealth
	Pools    []PoolHealth
	// Tables say what the conditions of each watched kind mean.
	Tables []Table
	// Collect and Reports, which may be nil, are for what concerns a FleetCluster as a whole or any platform's clusters.
	Collect func(view.Collector)
	Reports func(s *view.Snapshot, stateOf StateFunc) []Report
}

// StateFunc returns the state of a declared cluster of any platform.
type StateFunc func(v1alpha1.DeclaredCluster) ClusterState

// ClusterHealth is about one kind of cluster. The functions after State may be nil.
type ClusterHealth struct {
	Kind object.Kind
	// Collect collects the objects that the other functions read.
	Collect func(view.Collector, v1alpha1.DeclaredCluster)
	State   func(*view.Snapshot, v1alpha1.DeclaredCluster) ClusterState
	// Pools returns the pools on the hub that name the cluster, whether or not its folder declares them.
	Pools func(*view.Snapshot, v1alpha1.DeclaredCluster) []v1alpha1.DeclaredPool
	// WaitForControlPlane returns why a part of the cluster's control plane is not ready, or "" if it is.
	WaitForControlPlane func(s *view.Snapshot, c v1alpha1.DeclaredCluster, part string) string
	// PullSecret returns the name of a cluster's pull Secret. The view must have the key view.Of(namespace, "").
	PullSecret func(cluster view.View) string
}

// PoolHealth is about one kind of pool.
type PoolHealth struct {
	Kind object.Kind
	// Collect collects the objects that Progress reads.
	Collect  func(view.Collector, v1alpha1.DeclaredPool)
	Progress func(*view.Snapshot, v1alpha1.DeclaredPool) PoolProgress
}

// Report is one contribution to a FleetCluster's status.
type Report struct {
	// Phase is empty if the report does not affect the phase. Message explains the phase.
	Phase   v1alpha1.Phase
	Message string
	// Steps are set if a person has to act.
	Steps      []v1alpha1.NextStep
	Conditions []metav1.Condition
	// Record, if set, writes details to the status.
	Record func(*v1alpha1.FleetClusterStatus)
	// Until is when the report may change even if no object does.
	Until time.Time
}

// ConditionReport returns a report of one condition and nothing else.
func ConditionReport(kind string, status metav1.ConditionStatus, reason, message string) Report {
	return Report{Conditions: []metav1.Condition{{Type: kind, Status: status, Reason: reason, Message: message}}}
}

// The reasons of a ClusterState that are read as well as shown.
const (
	ReasonUpgrading      = "Upgrading"
	ReasonInstallOverdue = "InstallOverdue"
)

// ClusterState is the state of one cluster object.
type ClusterState struct {
	Phase           v1alpha1.Phase
	Reason, Message string
	// Steps must be set for a fault. The controller adds the one for a missing object.
	Steps     []v1alpha1.NextStep
	Available bool
	// Progressing and Degraded set those conditions in a phase that does not imply them.
	Progressing, Degraded bool
	// Until is when the state may change even if no object does.
	Until time.Time
	// Details are the other fields of the cluster's status.
	Details v1alpha1.ClusterStatus
}

// InPhase returns a state with only a phase, a reason and a message.
func InPhase(phase v1alpha1.Phase, reason, format string, args ...any) ClusterState {
	return ClusterState{}.With(phase, reason, format, args...)
}

// ReadFailed returns the state of a cluster whose objects could not be read.
func ReadFailed(err error) ClusterState {
	return InPhase(v1alpha1.PhaseUnknown, v1alpha1.ReasonReadFailed, "%v", err).Next(DoctorStep())
}

// Missing returns the state of a cluster that is not on the hub.
func Missing() ClusterState { return InPhase(v1alpha1.PhaseMissing, "Missing", "it is not on the hub") }

// With returns the state with a phase, a reason and a message.
func (s ClusterState) With(phase v1alpha1.Phase, reason, format string, args ...any) ClusterState {
	s.Phase, s.Reason, s.Message = phase, reason, fmt.Sprintf(format, args...)
	return s
}

// Because returns the state with a phase, and the reason and message of a condition.
func (s ClusterState) Because(phase v1alpha1.Phase, c view.Condition) ClusterState {
	return s.With(phase, cmp.Or(c.Reason, c.Type), "%s", cmp.Or(c.Text(), c.Type+" is "+c.Status))
}

// Next returns the state with more next steps.
func (s ClusterState) Next(steps ...v1alpha1.NextStep) ClusterState {
	s.Steps = slices.Concat(s.Steps, steps)
	return s
}

// Failing returns the state with all the faults of a reading, which must have one. The first gives the reason, and may
// replace the phase.
func (s ClusterState) Failing(phase v1alpha1.Phase, r Reading) ClusterState {
	first := r.Faults[0]
	s.Degraded = true
	return s.With(cmp.Or(first.Phase, phase), first.Reason, "%s", r.Faults.Text()).Next(r.Faults.Steps()...).Explained(r)
}

// Explained returns the state with the causes of a reading after its message.
func (s ClusterState) Explained(r Reading) ClusterState {
	s.Message, s.Until = Join("; ", s.Message, r.Why()), sooner(s.Until, r.Until)
	return s
}

// Removing returns the state of a cluster that is being deleted, given the reading for that stage.
func (s ClusterState) Removing(r Reading, reason, message string) ClusterState {
	s.Available = false
	if len(r.Faults) > 0 {
		s = s.Failing(v1alpha1.PhaseRemoving, r)
		s.Message = "its removal is stuck: " + s.Message
		return s
	}
	return s.With(v1alpha1.PhaseRemoving, reason, "%s", message).Explained(r)
}

// OrOverdue returns the state of a stage of an install, or Degraded once that stage has taken an hour. It is for platforms
// with no time limit of their own, for which Argo CD would wait for ever and apply no fix. began stands in where the last
// status does not tell when the stage began.
func (s ClusterState) OrOverdue(last v1alpha1.ClusterStatus, began, now time.Time, inspect []string) ClusterState {
	switch {
	case last.UID != s.Details.UID:
	case last.InstallingSince != nil && slices.Contains([]string{s.Reason, ReasonInstallOverdue, v1alpha1.ReasonReadFailed}, last.Reason):
		began = last.InstallingSince.Time
	case last.Reason != s.Reason && last.Reason != ReasonInstallOverdue:
		began = now
	}
	s.Details.InstallingSince = new(metav1.NewTime(began.Truncate(time.Second)))
	if due := s.Details.InstallingSince.Add(time.Hour); now.Before(due) {
		s.Until = sooner(s.Until, due)
		return s
	}
	s.Progressing = true
	return s.With(v1alpha1.PhaseDegraded, ReasonInstallOverdue, "it is not up after an hour: %s", s.Message).
		Next(Step("Find what the install waits for.", inspect))
}

// PoolProgress is how far a pool's rollout has come.
type PoolProgress struct {
	v1alpha1.PoolStatus
	// Lacking is set if the only thing wrong is that some machines of the current template are not available.
	Lacking bool
	// Steps are for the faults that the platform reports.
	Steps []v1alpha1.NextStep
	// Inspect is the command that shows the pool's machines, if there is a better one than to describe the pool.
	Inspect []string
	// Until is when the progress may change even if no object does.
	Until time.Time
}

// With returns the progress with a state and a message.
func (p PoolProgress) With(state v1alpha1.PoolState, format string, args ...any) PoolProgress {
	p.State, p.Message = state, fmt.Sprintf(format, args...)
	return p
}

// Given returns the progress as the reading of a pool's conditions changes it. A fault fails the pool, and the causes
// explain one that is not complete.
func (p PoolProgress) Given(r Reading) PoolProgress {
	p.Until = sooner(p.Until, r.Until)
	if len(r.Faults) > 0 {
		p = p.With(v1alpha1.PoolFailed, "%s", r.Faults.Text())
		p.Lacking, p.Steps = false, r.Faults.Steps()
	}
	if p.State != v1alpha1.PoolComplete {
		p.Cause = cmp.Or(r.Why(), p.Cause)
	}
	return p
}

// RollingOut returns the progress with that state and a message.
func (p PoolProgress) RollingOut(format string, args ...any) PoolProgress {
	return p.With(v1alpha1.PoolRollingOut, format, args...)
}

// PoolGone reports whether a pool could not be read, is missing or is being deleted, and if so returns its progress.
func PoolGone[T interface{ Deleting() bool }](pool *T, errs ...error) (PoolProgress, bool) {
	switch err := cmp.Or(errs...); {
	case err != nil:
		return PoolProgress{}.With(v1alpha1.PoolUnknown, "%v", err), true
	case pool == nil:
		return PoolProgress{}.With(v1alpha1.PoolMissing, "it is not on the hub"), true
	default:
		return PoolProgress{}.RollingOut("it is being deleted"), (*pool).Deleting()
	}
}

// PoolOf returns the declaration of a pool that was found on the hub. Its kind must be in the cluster's API group.
func PoolOf(c v1alpha1.DeclaredCluster, kind object.Kind, name string) v1alpha1.DeclaredPool {
	ref := v1alpha1.ObjectReference{APIVersion: c.APIVersion, Kind: kind.Name, Namespace: c.Namespace, Name: name}
	return v1alpha1.DeclaredPool{ObjectReference: ref, Cluster: c.Name}
}

// SameVersion reports whether a running version is the declared one, apart from a build suffix, or either is unknown.
func SameVersion(declared, running string) bool {
	declared, running = strings.TrimPrefix(declared, "v"), strings.TrimPrefix(running, "v")
	return declared == "" || running == "" || declared == running ||
		strings.HasPrefix(running, declared+"-0.") || strings.HasPrefix(running, declared+"+")
}
