package application

import (
	"encoding/json"
	"slices"

	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
)

// View is what the controller keeps of an Application. A commit to another folder leaves that of a synced cluster equal.
type View struct {
	Namespace, Name string
	// Synced is set if the hub matches the revision that Argo CD last compared, and no sync is asked for or under way.
	Synced bool
	// Revision is that revision. It is kept only for a folder with no FleetCluster, which has no digest to go by.
	Revision string
	// Uncompared is set if Argo CD could not read the revision, and Outdated if it syncs an earlier one.
	Uncompared, Outdated bool
	// Failed is set if the last attempt to sync the revision has failed.
	Failed bool
	// Unapplied are the revision's objects that differ from the hub's.
	Unapplied []Resource
	// End and Spent are as MustEnd and Spent report. ResourceVersion is kept only if one of them is set.
	End, Spent      bool
	ResourceVersion string
}

// Named returns the key of the Applications that have a name, in any namespace.
func Named(name string) string { return view.Of("", name) }

// Keys implements view.View.
func (v View) Keys() []string { return []string{view.Key(v.Namespace, v.Name), Named(v.Name)} }

// Decode returns the view of an Application's JSON and its keys. The view is nil for one of another project.
func Decode(data []byte) (*View, []string) {
	var a Application
	_ = json.Unmarshal(data, &a) // the API server has checked the types
	v := &View{
		Namespace: a.Namespace, Name: a.Name, Synced: a.synced(), Uncompared: !a.Compared(), Outdated: a.Outdated(),
		Failed: a.failed(), End: a.MustEnd(), Spent: a.Spent(),
	}
	if a.Spec.Project != Project {
		return nil, v.Keys()
	}
	if v.End || v.Spent {
		v.ResourceVersion = a.ResourceVersion
	}
	if !slices.ContainsFunc(a.Status.Resources, func(r Resource) bool { return r.ObjectKind() == object.FleetCluster }) {
		v.Revision = a.Status.Sync.Revision
	}
	for _, r := range a.Status.Resources {
		if r.Status == "OutOfSync" && !r.RequiresPruning && !r.Hook {
			v.Unapplied = append(v.Unapplied, r)
		}
	}
	return v, v.Keys()
}

// ObjectKind returns the resource's group and kind.
func (r Resource) ObjectKind() object.Kind { return object.Kind{Group: r.Group, Name: r.Kind} }

func (a *Application) synced() bool {
	return a.Status.Sync.Status == "Synced" && a.Operation == nil && !a.Status.OperationState.Running()
}

// failed ignores a sync of an earlier revision, which the controller may have ended itself.
func (a *Application) failed() bool {
	sync := a.Status.OperationState
	return !a.synced() && (sync.retrying() || a.Operation == nil && (sync.Phase == "Failed" || sync.Phase == "Error")) &&
		(sync.SyncResult.Revision == "" || sync.SyncResult.Revision == a.Status.Sync.Revision)
}
