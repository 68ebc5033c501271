package health

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/hub/settled"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
)

// Delivery is what is known of the way from the rendered branch to the hub.
type Delivery struct {
	// Source is what a Fleet's lock says of the cluster, or nil. If it is nil and Unread is set, a lock may yet say something.
	Source *v1alpha1.ClusterSource
	Unread error
	// ArgoCD is set unless the hub is known not to serve Applications.
	ArgoCD       bool
	Applications view.Found[application.View]
	// Confirmed is set if the API server has confirmed the snapshot's objects, the Application first, after the
	// FleetCluster was read. Until then, a synced Application and a healthy cluster may be from before the sync.
	Confirmed bool
}

// Unconfirmed reports whether a status would differ with Delivery.Confirmed set.
func Unconfirmed(status v1alpha1.FleetClusterStatus) bool {
	return appliedReason(status) == reasonUnconfirmed
}

const reasonUnconfirmed = "Confirming"

func appliedReason(status v1alpha1.FleetClusterStatus) string {
	return ptr.Deref(meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionApplied), metav1.Condition{}).Reason
}

// source returns a copy of what is published. The last status stands in for a lock that is not read, so that neither a
// restart nor an outage of Git restarts a soak.
func (s *Snapshot) source() *v1alpha1.ClusterSource {
	last := s.FleetCluster.Status.Source
	if s.Source == nil && s.Unread != nil {
		return last.DeepCopy()
	}
	source := s.Source.DeepCopy()
	if source != nil && last != nil {
		source.Applied = last.Applied
	}
	return source
}

// sameOutput reports whether two statuses are about the same spec and the same published output.
func sameOutput(a, b v1alpha1.FleetClusterStatus) bool {
	x, y := ptr.Deref(a.Source, v1alpha1.ClusterSource{}), ptr.Deref(b.Source, v1alpha1.ClusterSource{})
	return a.ObservedGeneration == b.ObservedGeneration && x.Digest == y.Digest && x.Published == y.Published
}

// reportApplied sets the source and the next step, and returns the condition Applied. It leaves the phase alone: Argo CD's
// health check reads that, and a sync that waited for its own end would never end.
func reportApplied(s *Snapshot, status *v1alpha1.FleetClusterStatus) metav1.Condition {
	status.Source = s.source()
	c, name := applied(s, *status), s.FleetCluster.Metadata.Name
	paced := status.Source != nil && status.Source.Ring != ""
	switch c.Reason {
	case v1alpha1.ReasonSyncFailed, v1alpha1.ReasonNotCompared:
		addStep(status, provider.SyncStep(name))
	case v1alpha1.ReasonReadFailed:
		addStep(status, provider.DoctorStep())
	case v1alpha1.ReasonNoApplication:
		addStep(status, provider.Step("Find why the ApplicationSet has made no Application for it.", []string{"slipway", "doctor"}))
	case v1alpha1.ReasonNotTracked:
		if paced { // otherwise nothing waits for it
			addStep(status, provider.Step("A rollout needs the cluster's Application. Check Argo CD.", []string{"slipway", "doctor"}))
		}
	}
	if c.Status == metav1.ConditionTrue && status.Source != nil {
		status.Source.Applied = status.Source.Published
	}
	return c
}

func applied(s *Snapshot, status v1alpha1.FleetClusterStatus) metav1.Condition {
	const kind = v1alpha1.ConditionApplied
	fc, apps := s.FleetCluster, s.Applications.Items
	given := status.Source == nil || status.Source.Digest == fc.Spec.Digest
	if s.Source == nil && s.Unread != nil && (!given || status.Source == nil && fc.Spec.Digest != "") {
		return condition(kind, metav1.ConditionUnknown, v1alpha1.ReasonBranchUnread, s.Unread.Error())
	}
	if s.Applications.Err != nil || len(apps) == 0 {
		return withoutApplication(s, given)
	}
	var last string
	if sameOutput(status, fc.Status) {
		last = appliedReason(fc.Status)
	}
	app := apps[max(0, slices.IndexFunc(apps, func(a *application.View) bool { return !a.Synced }))]
	done, asleep := given && app.Synced, given && sleepsThroughSync(s, status, app)
	switch {
	case done && (s.Confirmed || last == v1alpha1.ReasonAsExpected):
		return condition(kind, metav1.ConditionTrue, v1alpha1.ReasonAsExpected, "")
	// This reason and SyncFailed last through Argo CD's further attempts at the same output.
	case !done && (asleep && s.Confirmed || last == v1alpha1.ReasonClusterAsleep):
		return condition(kind, metav1.ConditionFalse, v1alpha1.ReasonClusterAsleep,
			"the rest of the sync is for after the cluster has woken")
	case done || asleep:
		return condition(kind, metav1.ConditionFalse, reasonUnconfirmed, "the controller has yet to see all that the sync has changed")
	case app.Uncompared:
		return condition(kind, metav1.ConditionUnknown, v1alpha1.ReasonNotCompared, "Argo CD cannot compare the branch with the hub")
	case app.Failed || last == v1alpha1.ReasonSyncFailed && !app.Synced:
		return condition(kind, metav1.ConditionFalse, v1alpha1.ReasonSyncFailed, "Argo CD's sync has failed")
	case !given:
		return notGiven()
	default:
		return condition(kind, metav1.ConditionFalse, v1alpha1.ReasonSyncing, "Argo CD has not finished the sync")
	}
}

func notGiven() metav1.Condition {
	return condition(v1alpha1.ConditionApplied, metav1.ConditionFalse, v1alpha1.ReasonSyncing,
		"the hub does not have the published output yet")
}

// withoutApplication returns Applied where there is no Application to read. given says that the spec is the published one.
func withoutApplication(s *Snapshot, given bool) metav1.Condition {
	fc := s.FleetCluster
	reason, why := v1alpha1.ReasonNoApplication, "the project "+application.Project+" has no Application "+fc.Metadata.Name
	switch err := s.Applications.Err; {
	case err != nil:
		reason, why = v1alpha1.ReasonReadFailed, err.Error()
	case !s.ArgoCD && !given:
		return notGiven()
	case !s.ArgoCD:
		reason, why = v1alpha1.ReasonNotTracked, "the hub has no Argo CD"
	}
	if given && fc.Spec.Digest == "" {
		reason = v1alpha1.ReasonNotTracked
	}
	return condition(v1alpha1.ConditionApplied, metav1.ConditionUnknown, reason, "nothing shows whether its output is applied: "+why)
}

// sleepsThroughSync reports whether the sync has applied the cluster's own wave, has left the cluster asleep, and cannot
// end because a component waits for it.
func sleepsThroughSync(s *Snapshot, status v1alpha1.FleetClusterStatus, app *application.View) bool {
	waits := func(c v1alpha1.ComponentSummary) bool {
		return c.Reason == v1alpha1.ReasonWaitingForDependencies && slices.Contains(c.DependsOn, v1alpha1.DependencyCluster)
	}
	early := func(r application.Resource) bool {
		isCluster := func(c v1alpha1.DeclaredCluster) bool { return view.KindOf(c.ObjectReference) == r.ObjectKind() }
		return r.SyncWave <= 0 || r.ObjectKind() == object.FleetCluster || slices.ContainsFunc(s.FleetCluster.Spec.Clusters, isCluster)
	}
	return status.Phase == v1alpha1.PhaseHibernating && slices.ContainsFunc(status.Components, waits) &&
		!app.Outdated && !app.Uncompared && !slices.ContainsFunc(app.Unapplied, early)
}

// recordSettled sets since when, and on which output, the cluster is settled. A rollout goes by these, so they need Applied.
func recordSettled(s *Snapshot, status *v1alpha1.FleetClusterStatus) {
	fc := s.FleetCluster
	if sameOutput(*status, fc.Status) { // an output that a revert brings back has to settle anew
		status.SettledDigest = fc.Status.SettledDigest
	}
	if !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionApplied) || !settled.Cluster(fc.Metadata.Generation, *status) {
		return
	}
	status.SettledDigest, status.SettledSince = fc.Spec.Digest, fc.Status.SettledSince
	if status.SettledSince == nil || !sameOutput(*status, fc.Status) {
		status.SettledSince = new(metav1.NewTime(s.Now.Truncate(time.Second)))
	}
}
