// Package application reads the state of a sync from an Argo CD Application.
//
// A sync applies one revision, and Argo CD takes a confirmation for all that the sync prunes. The Application lists what
// to prune only for the newest revision. So what a confirmation deletes is known only while the two are the same.
package application

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// Project is the AppProject of slipway's Applications.
	Project = "slipway"
	// Approved is the annotation that confirms a deletion. It holds a time.
	Approved = "argocd.argoproj.io/deletion-approved"
)

// Application has the fields that slipway reads.
type Application struct {
	metav1.ObjectMeta `json:"metadata"`

	Spec struct{ Project string }
	// Operation is set from the request of a sync to its end.
	Operation *struct{}
	Status    struct {
		ReconciledAt   metav1.Time
		Sync           struct{ Status, Revision string }
		Resources      []Resource
		OperationState Sync
	}
}

// Resource is an object that the newest revision has, or that is left over on the hub.
type Resource struct {
	Group, Version, Kind, Namespace, Name               string
	Hook, RequiresPruning, RequiresDeletionConfirmation bool
	Status                                              string
	SyncWave                                            int
}

// Sync is the current or last sync.
type Sync struct {
	Phase, Message        string
	StartedAt, FinishedAt metav1.Time
	SyncResult            struct{ Revision string }
	Operation             struct {
		Retry struct{ Refresh bool }
		// Sync has resources if the sync is limited to them.
		Sync struct{ Resources []Resource }
	}
}

// Running reports whether a sync is under way, or between two attempts.
func (s Sync) Running() bool { return s.Phase == "Running" }

func (s Sync) retrying() bool { return s.Running() && !s.FinishedAt.IsZero() }

// Waits reports whether the sync waits for a confirmation. Argo CD says so only in the message.
func (s Sync) Waits() bool {
	return s.Running() && strings.Contains(s.Message, "waiting for pruning confirmation")
}

func (s Sync) covers(r Resource) bool {
	only := s.Operation.Sync.Resources
	return len(only) == 0 || slices.ContainsFunc(only, func(o Resource) bool {
		return o.Group == r.Group && o.Kind == r.Kind && o.Name == r.Name && (o.Namespace == "" || o.Namespace == r.Namespace)
	})
}

// Confirmed reports whether the running sync may prune guarded objects.
func (a *Application) Confirmed() bool {
	sync := a.Status.OperationState
	approved, err := time.Parse(time.RFC3339, a.Annotations[Approved])
	return sync.Running() && err == nil && !approved.Before(sync.StartedAt.Time)
}

// Compared reports whether Argo CD could read the newest revision. If not, it lists every object as left over.
func (a *Application) Compared() bool { return a.Status.Sync.Status != "Unknown" }

// Outdated reports whether the running sync is for another revision than the newest.
func (a *Application) Outdated() bool {
	sync := a.Status.OperationState
	return sync.Running() && a.Compared() && sync.SyncResult.Revision != "" && sync.SyncResult.Revision != a.Status.Sync.Revision
}

// Pruned returns what the running sync prunes, unless it is outdated. It includes objects that have Prune=false.
func (a *Application) Pruned() []Resource {
	return slices.DeleteFunc(slices.Clone(a.Status.Resources), func(r Resource) bool {
		return !r.RequiresPruning || r.Hook || !a.Status.OperationState.covers(r)
	})
}

// Destroys reports whether the newest revision prunes a guarded object.
func (a *Application) Destroys() bool {
	return slices.ContainsFunc(a.Status.Resources, func(r Resource) bool { return r.RequiresDeletionConfirmation && r.RequiresPruning })
}

// overtaken reports whether a newer revision may want an object that the running sync would delete.
func (a *Application) overtaken() bool {
	sync := a.Status.OperationState
	// Argo CD starts a sync just before it records the comparison that led to it.
	if !a.Outdated() || !a.Status.ReconciledAt.After(sync.StartedAt.Time) {
		return false
	}
	wanted := func(r Resource) bool { return r.RequiresDeletionConfirmation && !r.RequiresPruning }
	// The confirmed teardown of a whole folder goes on while other folders change.
	return !a.Confirmed() || sync.retrying() || slices.ContainsFunc(a.Status.Resources, wanted)
}

// MustEnd reports whether the running sync has to make way for one of the newest revision. That is so if it waits for a
// confirmation, has failed, or holds up a teardown. Any other is left to finish, since it may be running hooks.
func (a *Application) MustEnd() bool {
	sync := a.Status.OperationState
	return a.overtaken() && (sync.Waits() || sync.retrying() || a.Destroys())
}

// Spent reports whether the Application has a confirmation that must not count any longer.
func (a *Application) Spent() bool {
	// While an Application is being deleted, the confirmation is for that and not for a sync.
	if _, has := a.Annotations[Approved]; !has || a.DeletionTimestamp != nil {
		return false
	}
	sync := a.Status.OperationState
	// With refresh, the next attempt takes the newest revision and keeps the confirmation.
	return !a.Confirmed() || a.overtaken() || sync.retrying() && sync.Operation.Retry.Refresh
}
