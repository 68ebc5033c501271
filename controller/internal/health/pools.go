package health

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
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
)

// progress is how far a pool has come.
type progress struct {
	v1alpha1.PoolStatus
	// lacking says that nothing is amiss but that machines of the current template are not available.
	lacking bool
	until   time.Time
}

func (p progress) is(state v1alpha1.PoolState, format string, args ...any) progress {
	p.State, p.Message = state, fmt.Sprintf(format, args...)
	return p
}

func (p progress) rolling(format string, args ...any) progress {
	return p.is(v1alpha1.PoolRollingOut, format, args...)
}

// unjudged returns the progress of a pool whose object could not be read, is absent or is going, if that is so.
func unjudged(m *view.Meta, errs ...error) (progress, bool) {
	switch err := cmp.Or(errs...); {
	case err != nil:
		return progress{}.is(v1alpha1.PoolUnknown, "%v", err), true
	case m == nil:
		return progress{}.is(v1alpha1.PoolMissing, "it is not on the hub"), true
	default:
		return progress{}.rolling("it is being deleted"), m.Deleted != nil
	}
}

func pools(s *Snapshot) (reports []Report) {
	for _, declared := range s.pools() {
		var p progress
		switch KindOf(declared.ObjectReference) {
		case hive.MachinePool:
			p = hivePool(s, declared)
		case hypershift.NodePool:
			p = nodePool(s, declared)
		case capi.MachineDeployment:
			p = machineDeployment(s, declared)
		case capi.MachinePool:
			p = machinePool(s, declared)
		default:
			continue
		}
		reports = append(reports, s.reportPool(declared, p))
	}
	return reports
}

// pools returns the declared pools, and then the others that name a declared cluster: a ClusterClass's, say.
func (s *Snapshot) pools() []v1alpha1.DeclaredPool {
	all := slices.Clone(s.FleetCluster.Spec.Pools)
	for _, c := range s.FleetCluster.Spec.Clusters {
		add := func(kind object.Kind, m view.Meta, version string) {
			ref := v1alpha1.ObjectReference{APIVersion: c.APIVersion, Kind: kind.Name, Namespace: m.Namespace, Name: m.Name}
			if kind.Group == KindOf(c.ObjectReference).Group && !slices.ContainsFunc(all, func(p v1alpha1.DeclaredPool) bool {
				return KindOf(p.ObjectReference) == kind && p.Namespace == m.Namespace && p.Name == m.Name
			}) {
				all = append(all, v1alpha1.DeclaredPool{ObjectReference: ref, Cluster: c.Name, Version: version})
			}
		}
		key := view.Of(c.Namespace, c.Name)
		for _, p := range s.HivePools.With(key) {
			add(hive.MachinePool, p.Metadata, "")
		}
		for _, p := range s.NodePools.With(key) {
			add(hypershift.NodePool, p.Metadata, "")
		}
		for i, found := range []view.Found[view.MachineDeployment]{s.MachineDeployments, s.MachinePools} {
			for _, p := range found.With(key) {
				version := ""
				if p.Metadata.Labels.Topology != nil {
					version = c.Version
				}
				add([]object.Kind{capi.MachineDeployment, capi.MachinePool}[i], p.Metadata.Meta, version)
			}
		}
	}
	return all
}

func (s *Snapshot) reportPool(declared v1alpha1.DeclaredPool, p progress) Report {
	p.Kind, p.Namespace, p.Name, p.Cluster = declared.Kind, declared.Namespace, declared.Name, declared.Cluster
	p.TargetVersion = cmp.Or(declared.Version, p.TargetVersion)
	var last v1alpha1.PoolStatus
	for _, status := range s.FleetCluster.Status.Pools {
		if status.Kind == p.Kind && status.Namespace == p.Namespace && status.Name == p.Name {
			last = status
		}
	}
	// Machines that a complete pool loses are no rollout.
	if p.lacking && last.Desired == p.Desired && last.TargetVersion == p.TargetVersion && (last.State == v1alpha1.PoolComplete || strings.HasPrefix(last.Message, lost)) {
		p = p.is(v1alpha1.PoolFailed, "%s%s", lost, p.Message)
	}
	if p.Version = cmp.Or(last.Version, p.Version); p.State == v1alpha1.PoolComplete {
		p.Version = p.TargetVersion
	}
	r := Report{Message: p.Kind + " " + p.Name + ": " + p.Message, Until: p.until}
	r.Record = func(status *v1alpha1.FleetClusterStatus) { status.Pools = append(status.Pools, p.PoolStatus) }
	say := func(phase v1alpha1.Phase, kind string, status metav1.ConditionStatus, reason string) {
		r.Phase, r.Conditions = phase, append(r.Conditions, condition(kind, status, reason, r.Message))
	}
	switch p.State {
	case v1alpha1.PoolRollingOut:
		say(v1alpha1.PhaseUpdating, v1alpha1.ConditionProgressing, metav1.ConditionTrue, v1alpha1.ReasonRollingOut)
	case v1alpha1.PoolPaused:
		say("", v1alpha1.ConditionProgressing, metav1.ConditionFalse, "Paused")
	case v1alpha1.PoolFailed:
		say(v1alpha1.PhaseDegraded, v1alpha1.ConditionDegraded, metav1.ConditionTrue, "PoolFailed")
	case v1alpha1.PoolMissing:
		if !s.removing() {
			say(v1alpha1.PhaseMissing, v1alpha1.ConditionDegraded, metav1.ConditionTrue, "Missing")
		}
	case v1alpha1.PoolUnknown:
		say(v1alpha1.PhaseUnknown, v1alpha1.ConditionProgressing, metav1.ConditionUnknown, v1alpha1.ReasonReadFailed)
		say(v1alpha1.PhaseUnknown, v1alpha1.ConditionDegraded, metav1.ConditionUnknown, v1alpha1.ReasonReadFailed)
	}
	return r
}

const lost = "it has lost machines: "

// removing says that a cluster is being deleted, and its pools with it.
func (s *Snapshot) removing() bool {
	return slices.ContainsFunc(s.FleetCluster.Spec.Clusters, func(c v1alpha1.DeclaredCluster) bool { return s.verdictOn(c).phase == v1alpha1.PhaseRemoving })
}

func hivePool(s *Snapshot, declared v1alpha1.DeclaredPool) progress {
	pool := s.HivePools.Get(declared.Namespace, declared.Name)
	if p, ok := unjudged(metaOf(pool, func(p *view.HivePool) view.Meta { return p.Metadata }), s.HivePools.Err); ok {
		return p
	}
	var p progress
	p.Desired = *cmp.Or(pool.Spec.Replicas, new(max(pool.Status.Replicas, pool.Spec.Autoscaling.Min)))
	if cd := s.ClusterDeployments.Get(declared.Namespace, pool.Spec.Cluster.Name); cd == nil || !hiveState(cd).available {
		return p.is(v1alpha1.PoolWaiting, "its cluster is not running")
	}
	var fault string
	for _, set := range pool.Status.MachineSets {
		p.Updated, fault = p.Updated+set.ReadyReplicas, cmp.Or(fault, set.ErrorMessage)
	}
	invalid, _ := pool.Status.Conditions.First("True", "NotEnoughReplicas", "InvalidSubnets", "UnsupportedConfiguration", "NoMachinePoolNameLeasesAvailable")
	switch fault = cmp.Or(invalid.Text(), fault); {
	case fault != "":
		return p.is(v1alpha1.PoolFailed, "%.600s", fault)
	case p.Updated == p.Desired && pool.Status.Replicas <= p.Desired:
		return p.is(v1alpha1.PoolComplete, "")
	default:
		p.lacking = p.Updated < p.Desired
		return p.rolling("%d of %d machines are ready", p.Updated, p.Desired)
	}
}

func metaOf[T any](o *T, of func(*T) view.Meta) *view.Meta {
	if o == nil {
		return nil
	}
	return new(of(o))
}
