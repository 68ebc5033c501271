package health

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
)

func poolHealth(pool v1alpha1.DeclaredPool) (provider.PoolHealth, bool) {
	for _, kind := range providers.PoolHealth() {
		if kind.Kind == view.KindOf(pool.ObjectReference) {
			return kind, true
		}
	}
	return provider.PoolHealth{}, false
}

func pools(s *Snapshot) (reports []provider.Report) {
	for _, pool := range s.pools() {
		if kind, known := poolHealth(pool); known {
			reports = append(reports, s.reportPool(pool, kind.Progress(s.Snapshot, pool)))
		}
	}
	return reports
}

// pools returns the declared pools, and then the other pools on the hub that name a declared cluster.
func (s *Snapshot) pools() []v1alpha1.DeclaredPool {
	all := slices.Clone(s.FleetCluster.Spec.Pools)
	for _, c := range s.FleetCluster.Spec.Clusters {
		kind, _ := clusterHealth(c)
		if kind.Pools == nil {
			continue
		}
		for _, found := range kind.Pools(s.Snapshot, c) {
			if !slices.ContainsFunc(all, func(p v1alpha1.DeclaredPool) bool {
				return view.KindOf(p.ObjectReference) == view.KindOf(found.ObjectReference) &&
					p.Namespace == found.Namespace && p.Name == found.Name
			}) {
				all = append(all, found)
			}
		}
	}
	return all
}

func (s *Snapshot) reportPool(declared v1alpha1.DeclaredPool, p provider.PoolProgress) provider.Report {
	p.Kind, p.Namespace, p.Name, p.Cluster = declared.Kind, declared.Namespace, declared.Name, declared.Cluster
	p.TargetVersion = cmp.Or(declared.Version, p.TargetVersion)
	var last v1alpha1.PoolStatus
	for _, status := range s.FleetCluster.Status.Pools {
		if status.Kind == p.Kind && status.Namespace == p.Namespace && status.Name == p.Name {
			last = status
		}
	}
	if p.State != v1alpha1.PoolMissing && p.State != v1alpha1.PoolUnknown && s.goesWithItsCluster(declared) {
		p = p.With(v1alpha1.PoolWaiting, "its cluster is being removed")
		p.Lacking, p.Steps = false, nil
	}
	// A complete pool that loses machines has failed. It is not rolling out.
	wasComplete := last.State == v1alpha1.PoolComplete || last.Reason == v1alpha1.ReasonMachinesLost
	if p.Lacking && wasComplete && last.Desired == p.Desired && last.TargetVersion == p.TargetVersion {
		p = p.With(v1alpha1.PoolFailed, "it has lost machines: %s", p.Message)
		p.Reason = v1alpha1.ReasonMachinesLost
	}
	p.Version = cmp.Or(last.Version, p.Version)
	if p.State == v1alpha1.PoolComplete {
		p.Version = p.TargetVersion
	}
	p = s.timed(p, last)
	p.Message = provider.Join(": ", p.Message, p.Cause)
	r := provider.Report{Message: p.Kind + " " + p.Name + ": " + p.Message, Steps: s.poolSteps(declared, p), Until: p.Until}
	r.Record = func(status *v1alpha1.FleetClusterStatus) { status.Pools = append(status.Pools, p.PoolStatus) }
	set := func(phase v1alpha1.Phase, kind string, status metav1.ConditionStatus, reason string) {
		r.Phase, r.Conditions = phase, append(r.Conditions, condition(kind, status, reason, r.Message))
	}
	switch p.State {
	case v1alpha1.PoolRollingOut:
		set(v1alpha1.PhaseUpdating, v1alpha1.ConditionProgressing, metav1.ConditionTrue, v1alpha1.ReasonRollingOut)
	case v1alpha1.PoolPaused:
		set(v1alpha1.PhaseUpdating, v1alpha1.ConditionProgressing, metav1.ConditionFalse, "Paused")
	case v1alpha1.PoolFailed:
		set(v1alpha1.PhaseDegraded, v1alpha1.ConditionDegraded, metav1.ConditionTrue, "PoolFailed")
	case v1alpha1.PoolMissing:
		if !s.anyClusterIs(v1alpha1.PhaseRemoving) { // a cluster that is being deleted takes its pools with it
			set(v1alpha1.PhaseMissing, v1alpha1.ConditionDegraded, metav1.ConditionTrue, "Missing")
		}
	case v1alpha1.PoolUnknown:
		set(v1alpha1.PhaseUnknown, v1alpha1.ConditionProgressing, metav1.ConditionUnknown, v1alpha1.ReasonReadFailed)
		set(v1alpha1.PhaseUnknown, v1alpha1.ConditionDegraded, metav1.ConditionUnknown, v1alpha1.ReasonReadFailed)
	}
	return r
}

// goesWithItsCluster reports whether a pool's cluster is being removed. The pool then needs no fix, whatever it reports.
func (s *Snapshot) goesWithItsCluster(pool v1alpha1.DeclaredPool) bool {
	return slices.ContainsFunc(s.FleetCluster.Spec.Clusters, func(c v1alpha1.DeclaredCluster) bool {
		return c.Namespace == pool.Namespace && c.Name == pool.Cluster && s.stateOf(c).Phase == v1alpha1.PhaseRemoving
	})
}

// timed marks a rollout whose counts have not changed for an hour. The platforms set no limit, and a drain can wait for ever.
func (s *Snapshot) timed(p provider.PoolProgress, last v1alpha1.PoolStatus) provider.PoolProgress {
	// A pool may wait for as long as its cluster is not up.
	if p.State != v1alpha1.PoolRollingOut ||
		slices.ContainsFunc(s.FleetCluster.Spec.Clusters, func(c v1alpha1.DeclaredCluster) bool { return !s.stateOf(c).Available }) {
		return p
	}
	p.ProgressedAt = last.ProgressedAt
	moved := last.Desired != p.Desired || last.Updated != p.Updated || last.Old != p.Old || last.TargetVersion != p.TargetVersion
	if p.ProgressedAt == nil || moved {
		p.ProgressedAt = new(metav1.NewTime(s.Now.Truncate(time.Second)))
	}
	due := p.ProgressedAt.Add(time.Hour)
	if p.Until = earlier(s.Now, p.Until, due); !s.Now.Before(due) {
		p.Reason, p.Message = v1alpha1.ReasonNoProgress, "no progress for an hour: "+p.Message
	}
	return p
}

func (s *Snapshot) poolSteps(declared v1alpha1.DeclaredPool, p provider.PoolProgress) []v1alpha1.NextStep {
	describe := provider.Describe(view.KindOf(declared.ObjectReference), p.Namespace, p.Name)
	if p.Inspect == nil {
		p.Inspect = describe
	}
	var step v1alpha1.NextStep
	switch {
	case len(p.Steps) > 0:
		return p.Steps
	case p.State == v1alpha1.PoolFailed:
		step = provider.Step("Find the pool's machines that have failed.", p.Inspect)
	case p.Reason == v1alpha1.ReasonNoProgress:
		step = provider.Step("Find the machine that holds up the pool's rollout.", p.Inspect)
	case p.State == v1alpha1.PoolPaused:
		step = provider.Step("To finish the rollout, lift the pause of the pool or of its cluster.", describe)
	case p.State == v1alpha1.PoolUnknown:
		step = provider.DoctorStep()
	case p.State == v1alpha1.PoolMissing && !s.anyClusterIs(v1alpha1.PhaseRemoving):
		step = provider.SyncStep(s.FleetCluster.Metadata.Name)
	default:
		return nil
	}
	return []v1alpha1.NextStep{step}
}
