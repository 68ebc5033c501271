// Package health works out what became of a folder's objects. Everything in it is a pure function of a snapshot.
package health

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
)

// Snapshot is a FleetCluster, with its last status, and the objects that bear on it.
type Snapshot struct {
	Now          time.Time
	FleetCluster *view.FleetCluster

	ClusterDeployments view.Found[view.ClusterDeployment]
	ClusterPools       view.Found[view.ClusterPool]
	Customizations     view.Found[view.Customization]
	HivePools          view.Found[view.HivePool]

	HostedClusters         view.Found[view.HostedCluster]
	HostedControlPlanes    view.Found[view.HostedControlPlane]
	ControlPlaneComponents view.Found[view.ControlPlaneComponent]
	NodePools              view.Found[view.NodePool]

	Clusters                         view.Found[view.Cluster]
	KubeadmControlPlanes             view.Found[view.KubeadmControlPlane]
	MachineDeployments, MachinePools view.Found[view.MachineDeployment]
	MachineSets                      view.Found[view.MachineSet]

	ManagedClusters, Klusterlets view.Found[view.ManagedCluster]
	Components                   view.Found[view.Component]
}

// KindOf returns the group and kind of a reference.
func KindOf(ref v1alpha1.ObjectReference) object.Kind {
	return object.Kind{Group: object.GroupOf(ref.APIVersion), Name: ref.Kind}
}

// Handler reports on one aspect. It knows nothing of the other handlers, and may say nothing.
type Handler func(*Snapshot) []Report

// Report is one thing that a handler has to say.
type Report struct {
	// Phase is empty where the aspect has no bearing on it. Message explains it.
	Phase      v1alpha1.Phase
	Message    string
	Action     string
	Conditions []metav1.Condition
	// Record puts the details in the status.
	Record func(*v1alpha1.FleetClusterStatus)
	// Until is when the report may change though no object does.
	Until time.Time
}

// Handlers returns those that slipway has.
func Handlers() []Handler {
	return []Handler{
		eachCluster(hive.ClusterDeployment), eachCluster(hive.ClusterPool), eachCluster(hypershift.HostedCluster), eachCluster(capi.Cluster),
		pools, credentials, registration, components, deprecated,
	}
}

// Status merges the handlers' reports. It also returns the time at which to look again, if there is one.
func Status(s *Snapshot, handlers []Handler) (status v1alpha1.FleetClusterStatus, until time.Time) {
	var reports []Report
	for _, handler := range handlers {
		reports = append(reports, handler(s)...)
	}
	fc := s.FleetCluster
	status.ObservedGeneration = fc.Metadata.Generation
	conditions := []metav1.Condition{}
	for _, r := range reports {
		if r.Phase != "" && (status.Phase == "" || r.Phase.Rank() < status.Phase.Rank()) {
			status.Phase, status.Message = r.Phase, r.Message
		}
		if r.Action != "" && !slices.Contains(status.Actions, r.Action) {
			status.Actions = append(status.Actions, r.Action)
		}
		if r.Record != nil {
			r.Record(&status)
		}
		conditions, until = append(conditions, r.Conditions...), earlier(s.Now, until, r.Until)
	}
	if status.Phase == "" {
		status.Phase, status.Message = v1alpha1.PhaseUnknown, "it declares no kind of cluster that slipway knows"
		conditions = append(conditions, condition(v1alpha1.ConditionAvailable, metav1.ConditionUnknown, "UnknownKind", status.Message))
	}
	if len(status.Clusters) > 0 {
		status.Version = status.Clusters[0].Version
	}
	status.Conditions = stamp(merge(conditions), fc.Status.Conditions, fc.Metadata.Generation, s.Now)
	return status, earlier(s.Now, until, letSyncThrough(s, &status))
}

// earlier returns the sooner of two times that are still to come, or zero.
func earlier(now, a, b time.Time) time.Time {
	if !b.After(now) || a.After(now) && a.Before(b) {
		return a
	}
	return b
}

// verdict is what became of one cluster object.
type verdict struct {
	phase                   v1alpha1.Phase
	reason, message, action string
	available               bool
	// busy and faulty are for a phase that does not say so itself.
	busy, faulty bool
	until        time.Time
	// details are the rest of the object's status.
	details v1alpha1.ClusterStatus
}

func (v verdict) is(phase v1alpha1.Phase, reason, format string, args ...any) verdict {
	v.phase, v.reason, v.message = phase, reason, fmt.Sprintf(format, args...)
	return v
}

func (v verdict) because(phase v1alpha1.Phase, c view.Condition) verdict {
	return v.is(phase, cmp.Or(c.Reason, c.Type), "%s", cmp.Or(c.Text(), c.Type+" is "+c.Status))
}

func (v verdict) advise(format string, args ...any) verdict {
	v.action = fmt.Sprintf(format, args...)
	return v
}

func unread(err error) verdict {
	return verdict{}.is(v1alpha1.PhaseUnknown, v1alpha1.ReasonReadFailed, "%v", err).advise("Run `slipway doctor`: the controller cannot read a kind.")
}

func missing() verdict { return verdict{}.is(v1alpha1.PhaseMissing, "Missing", "it is not on the hub") }

// installPatience is when an install that has no time limit of its own counts as stuck. Argo CD would wait on it for ever, and apply no fix.
const installPatience = time.Hour

func (v verdict) overdue(created metav1.Time, now time.Time) verdict {
	if v.until = created.Add(installPatience); now.Before(v.until) {
		return v
	}
	v.busy = true
	return v.is(v1alpha1.PhaseDegraded, "InstallOverdue", "it is not up an hour after its creation: %s", v.message)
}

// verdictOn judges one cluster object, for its own report and for the handlers of what depends on it.
func (s *Snapshot) verdictOn(c v1alpha1.DeclaredCluster) verdict {
	switch KindOf(c.ObjectReference) {
	case hive.ClusterDeployment:
		return clusterDeployment(s, c)
	case hive.ClusterPool:
		return clusterPool(s, c)
	case hypershift.HostedCluster:
		return hostedCluster(s, c)
	default:
		return capiCluster(s, c)
	}
}

// eachCluster makes the handler of the cluster objects of a kind.
func eachCluster(kind object.Kind) Handler {
	return func(s *Snapshot) (reports []Report) {
		for _, c := range s.FleetCluster.Spec.Clusters {
			if KindOf(c.ObjectReference) == kind {
				reports = append(reports, s.report(c, s.verdictOn(c)))
			}
		}
		return reports
	}
}

func (s *Snapshot) report(c v1alpha1.DeclaredCluster, v verdict) Report {
	details := v.details
	if v.phase == v1alpha1.PhaseUnknown { // what only the status remembers has to outlast a failed read
		details.UID, details.Initialized = s.last(c).UID, s.last(c).Initialized
	}
	details.Kind, details.Namespace, details.Name = c.Kind, c.Namespace, c.Name
	details.Phase, details.Reason, details.Message = v.phase, v.reason, v.message
	r := Report{Phase: v.phase, Message: v.message, Action: v.action, Until: v.until}
	if v.message != "" && (len(s.FleetCluster.Spec.Clusters) > 1 || v.phase == v1alpha1.PhaseMissing) {
		r.Message = c.Kind + " " + c.Name + ": " + v.message
	}
	r.Record = func(status *v1alpha1.FleetClusterStatus) { status.Clusters = append(status.Clusters, details) }
	busy := slices.Contains([]v1alpha1.Phase{v1alpha1.PhaseInstalling, v1alpha1.PhaseUpdating, v1alpha1.PhaseResuming, v1alpha1.PhaseRemoving}, v.phase)
	for kind, is := range map[string]bool{
		v1alpha1.ConditionAvailable: v.available, v1alpha1.ConditionProgressing: v.busy || busy, v1alpha1.ConditionDegraded: v.faulty || v.phase.Troubled(),
	} {
		if v.phase == v1alpha1.PhaseUnknown {
			r.Conditions = append(r.Conditions, condition(kind, metav1.ConditionUnknown, v.reason, r.Message))
		} else if statusOf(is) != healthy(kind) {
			r.Conditions = append(r.Conditions, condition(kind, statusOf(is), v.reason, r.Message))
		}
	}
	return r
}

// last returns what the last status said of a cluster.
func (s *Snapshot) last(c v1alpha1.DeclaredCluster) v1alpha1.ClusterStatus {
	for _, status := range s.FleetCluster.Status.Clusters {
		if status.Kind == c.Kind && status.Namespace == c.Namespace && status.Name == c.Name {
			return status
		}
	}
	return v1alpha1.ClusterStatus{}
}

// wasInitialized reports whether this very object's API server has been seen available.
func (s *Snapshot) wasInitialized(c v1alpha1.DeclaredCluster, m view.Meta) bool {
	return s.last(c).UID == m.UID && s.last(c).Initialized
}
