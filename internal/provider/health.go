package provider

import (
	"cmp"
	"fmt"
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
	Phase      v1alpha1.Phase
	Message    string
	Action     string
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
	Phase                   v1alpha1.Phase
	Reason, Message, Action string
	Available               bool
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
	return InPhase(v1alpha1.PhaseUnknown, v1alpha1.ReasonReadFailed, "%v", err).
		Advise("Run `slipway doctor`: the controller cannot read a kind.")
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

// Advise returns the state with what a person should do.
func (s ClusterState) Advise(format string, args ...any) ClusterState {
	s.Action = fmt.Sprintf(format, args...)
	return s
}

// OrOverdue returns the state of an install, or Degraded once it has taken an hour. It is for platforms with no time
// limit of their own, for which Argo CD would wait for ever and apply no fix.
func (s ClusterState) OrOverdue(created metav1.Time, now time.Time) ClusterState {
	s.Until = created.Add(time.Hour)
	if now.Before(s.Until) {
		return s
	}
	s.Progressing = true
	return s.With(v1alpha1.PhaseDegraded, ReasonInstallOverdue, "it is not up an hour after its creation: %s", s.Message)
}

// PoolProgress is how far a pool's rollout has come.
type PoolProgress struct {
	v1alpha1.PoolStatus
	// Lacking is set if the only thing wrong is that some machines of the current template are not available.
	Lacking bool
	// Until is when the progress may change even if no object does.
	Until time.Time
}

// With returns the progress with a state and a message.
func (p PoolProgress) With(state v1alpha1.PoolState, format string, args ...any) PoolProgress {
	p.State, p.Message = state, fmt.Sprintf(format, args...)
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
