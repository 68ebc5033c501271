package capi

import (
	"cmp"

	"k8s.io/utils/ptr"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

// poolsOnHub applies the cluster's declared version to the pools that a ClusterClass made.
func poolsOnHub(s *view.Snapshot, c v1alpha1.DeclaredCluster) (pools []v1alpha1.DeclaredPool) {
	for _, watched := range []view.Kind[DeploymentView]{WatchedDeployments, watchedMachinePools} {
		for _, found := range watched.In(s).With(view.Of(c.Namespace, c.Name)) {
			pool := provider.PoolOf(c, watched.Kind, found.Metadata.Name)
			if found.Metadata.Labels.Topology != nil {
				pool.Version = c.Version
			}
			pools = append(pools, pool)
		}
	}
	return pools
}

// CollectDeployment collects a MachineDeployment and its MachineSets.
func CollectDeployment(into view.Collector, namespace, name string) {
	if WatchedDeployments.Collect(into, view.Key(namespace, name)).Get(namespace, name) != nil {
		WatchedSets.Collect(into, view.Of(namespace, name))
	}
}

func deploymentProgress(s *view.Snapshot, declared v1alpha1.DeclaredPool) provider.PoolProgress {
	md := WatchedDeployments.In(s).Get(declared.Namespace, declared.Name)
	if p, gone := provider.PoolGone(md, WatchedDeployments.In(s).Err, WatchedSets.In(s).Err); gone {
		return p
	}
	return RolloutProgress(s, md, declared)
}

// RolloutProgress returns the progress of a MachineDeployment, with what it or its MachineSets wait for.
func RolloutProgress(s *view.Snapshot, md *DeploymentView, declared v1alpha1.DeclaredPool) provider.PoolProgress {
	m := md.Metadata.Meta
	r := deploymentTable.Read(s.Now, provider.Life, m, md.Status.all())
	for _, set := range WatchedSets.In(s).With(view.Of(m.Namespace, m.Name)) {
		if _, owner := set.controller(); owner == m.UID && set.Spec.Template.same(md.Spec.Template) {
			own := setTable.Read(s.Now, provider.Life, set.Metadata.Meta, set.Status.all())
			// A set that scales up says all that its MachineDeployment would, and why it cannot.
			if len(own.Causes.Without("ScalingUp")) < len(own.Causes) {
				r.Causes = r.Causes.Without("ScalingUp")
			}
			r = r.And(own)
		}
	}
	p := countMachines(s, md, declared).Given(r)
	p.Inspect = provider.Kubectl(m.Namespace, "describe", "machines."+Group, "-l", Group+"/deployment-name="+m.Name)
	return p
}

// countMachines does not rely on a MachineDeployment's own counters, which lag its observedGeneration. It is complete
// only when the MachineSets of its current template have all its machines, available, and no other set has any.
func countMachines(s *view.Snapshot, md *DeploymentView, declared v1alpha1.DeclaredPool) provider.PoolProgress {
	var p provider.PoolProgress
	p.TargetVersion, p.Desired = md.Spec.Template.Spec.Version, ptr.Deref(md.Spec.Replicas, 0)
	after := cmp.Or(md.Spec.Rollout.After, md.Spec.RolloutAfter)
	if after != nil {
		p.Until = after.Time
	}
	var wanted, made, oldWanted, current int32
	observed, asDeclared := true, hasDeclaredTemplate(declared, md.Spec.Template)
	for _, set := range WatchedSets.In(s).With(view.Of(md.Metadata.Namespace, md.Metadata.Name)) {
		expired := after != nil && !s.Now.Before(after.Time) && set.Metadata.Created.Before(after)
		switch _, owner := set.controller(); {
		case owner != md.Metadata.UID:
		case asDeclared && !expired && set.Spec.Template.same(md.Spec.Template):
			current, observed = current+1, observed && set.Status.ObservedGeneration >= set.Metadata.Generation
			wanted, made = wanted+ptr.Deref(set.Spec.Replicas, 0), made+ptr.Deref(set.Status.Replicas, 0)
			p.Updated += ptr.Deref(set.Status.Available(), 0)
		default:
			oldWanted, p.Old = oldWanted+ptr.Deref(set.Spec.Replicas, 0), p.Old+ptr.Deref(set.Status.Replicas, 0)
		}
	}
	settled := md.Status.ObservedGeneration >= md.Metadata.Generation && current > 0 && observed &&
		wanted == p.Desired && oldWanted+p.Old == 0
	switch {
	case settled && made == p.Desired && p.Updated == p.Desired && countersAgree(md):
		return p.With(v1alpha1.PoolComplete, "")
	case isPaused(s, md):
		return p.With(v1alpha1.PoolPaused, "it is paused, with %d of %d machines up to date", p.Updated, p.Desired)
	case !asDeclared:
		return p.RollingOut("the hub does not have the declared template yet")
	case p.Old > 0:
		return p.RollingOut("%d of %d machines are up to date and available, and %d of the old are left", p.Updated, p.Desired, p.Old)
	default:
		p.Lacking = settled && p.Updated < p.Desired
		return p.RollingOut("%d of %d machines are up to date and available", p.Updated, p.Desired)
	}
}

func isPaused(s *view.Snapshot, md *DeploymentView) bool {
	cluster := watchedClusters.In(s).Get(md.Metadata.Namespace, md.Spec.Cluster)
	return md.Spec.Paused || md.Metadata.Annotations.Paused != nil || cluster != nil && cluster.Spec.Paused
}

func hasDeclaredTemplate(declared v1alpha1.DeclaredPool, t templateView) bool {
	return provider.SameVersion(declared.Version, t.Spec.Version) &&
		cmp.Or(declared.Infrastructure, t.Spec.Infrastructure.Name) == t.Spec.Infrastructure.Name &&
		(declared.Bootstrap == "" || declared.Bootstrap == cmp.Or(t.Spec.Bootstrap.Config.Name, t.Spec.Bootstrap.DataSecretName))
}

// countersAgree reports whether the object's own counters are reported, and all as desired.
func countersAgree(md *DeploymentView) bool {
	want := md.Spec.Replicas
	return want != nil && md.Metadata.Deleted == nil &&
		ptr.Equal(md.Status.Replicas, want) && ptr.Equal(md.Status.UpToDate(), want) && ptr.Equal(md.Status.Available(), want)
}

// machinePoolProgress relies on the pool's own counters, since it has no MachineSets.
func machinePoolProgress(s *view.Snapshot, declared v1alpha1.DeclaredPool) provider.PoolProgress {
	pool := watchedMachinePools.In(s).Get(declared.Namespace, declared.Name)
	p, gone := provider.PoolGone(pool, watchedMachinePools.In(s).Err)
	if gone {
		return p
	}
	status := pool.Status
	p.TargetVersion, p.Desired = pool.Spec.Template.Spec.Version, ptr.Deref(pool.Spec.Replicas, 0)
	p.Updated = min(ptr.Deref(status.Available(), 0), ptr.Deref(status.UpToDate(), p.Desired))
	switch {
	case hasDeclaredTemplate(declared, pool.Spec.Template) && status.ObservedGeneration >= pool.Metadata.Generation &&
		ptr.Deref(status.Replicas, 0) == p.Desired && p.Updated == p.Desired:
		p = p.With(v1alpha1.PoolComplete, "")
	case isPaused(s, pool):
		p = p.With(v1alpha1.PoolPaused, "it is paused, with %d of %d machines up to date", p.Updated, p.Desired)
	default:
		p = p.RollingOut("%d of %d machines are up to date and available", p.Updated, p.Desired)
	}
	return p.Given(machinePoolTable.Read(s.Now, provider.Life, pool.Metadata.Meta, status.all()))
}
