package health

import (
	"cmp"

	"k8s.io/utils/ptr"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

func deploymentMeta(md *view.MachineDeployment) view.Meta { return md.Metadata.Meta }

func machineDeployment(s *Snapshot, declared v1alpha1.DeclaredPool) progress {
	md := s.MachineDeployments.Get(declared.Namespace, declared.Name)
	if p, ok := unjudged(metaOf(md, deploymentMeta), s.MachineDeployments.Err, s.MachineSets.Err); ok {
		return p
	}
	return rollout(s, md, declared)
}

// rollout does not trust a MachineDeployment's counters, which lag its observedGeneration. It is complete only when
// its MachineSets of the current template have all its machines, available, and no other set has any.
func rollout(s *Snapshot, md *view.MachineDeployment, declared v1alpha1.DeclaredPool) progress {
	var p progress
	p.TargetVersion, p.Desired = md.Spec.Template.Spec.Version, ptr.Deref(md.Spec.Replicas, 0)
	after := cmp.Or(md.Spec.Rollout.After, md.Spec.RolloutAfter)
	if after != nil {
		p.until = after.Time
	}
	var wanted, made, oldWanted, current int32
	observed, asDeclared := true, declares(declared, md.Spec.Template)
	for _, set := range s.MachineSets.With(view.Of(md.Metadata.Namespace, md.Metadata.Name)) {
		expired := after != nil && !s.Now.Before(after.Time) && set.Metadata.Created.Before(after)
		switch _, owner := set.Controller(); {
		case owner != md.Metadata.UID:
		case asDeclared && !expired && set.Spec.Template.Same(md.Spec.Template):
			current, observed = current+1, observed && set.Status.ObservedGeneration >= set.Metadata.Generation
			wanted, made = wanted+ptr.Deref(set.Spec.Replicas, 0), made+ptr.Deref(set.Status.Replicas, 0)
			p.Updated += ptr.Deref(set.Status.Available(), 0)
		default:
			oldWanted, p.Old = oldWanted+ptr.Deref(set.Spec.Replicas, 0), p.Old+ptr.Deref(set.Status.Replicas, 0)
		}
	}
	settled := md.Status.ObservedGeneration >= md.Metadata.Generation && current > 0 && observed && wanted == p.Desired && oldWanted+p.Old == 0
	switch {
	case settled && made == p.Desired && p.Updated == p.Desired && counted(md):
		return p.is(v1alpha1.PoolComplete, "")
	case paused(s, md):
		return p.is(v1alpha1.PoolPaused, "it is paused, with %d of %d machines up to date", p.Updated, p.Desired)
	case !asDeclared:
		return p.rolling("the hub does not have the declared template yet")
	case p.Old > 0:
		return p.rolling("%d of %d machines are up to date and available, and %d of the old are left", p.Updated, p.Desired, p.Old)
	default:
		p.lacking = settled && p.Updated < p.Desired
		return p.rolling("%d of %d machines are up to date and available", p.Updated, p.Desired)
	}
}

func paused(s *Snapshot, md *view.MachineDeployment) bool {
	cluster := s.Clusters.Get(md.Metadata.Namespace, md.Spec.Cluster)
	return md.Spec.Paused || md.Metadata.Annotations.Paused != nil || cluster != nil && cluster.Spec.Paused
}

func declares(declared v1alpha1.DeclaredPool, t view.Template) bool {
	return sameVersion(declared.Version, t.Spec.Version) && cmp.Or(declared.Infrastructure, t.Spec.Infrastructure.Name) == t.Spec.Infrastructure.Name &&
		(declared.Bootstrap == "" || declared.Bootstrap == cmp.Or(t.Spec.Bootstrap.Config.Name, t.Spec.Bootstrap.DataSecretName))
}

// counted says that the object's own counters are reported, and all as desired.
func counted(md *view.MachineDeployment) bool {
	want := md.Spec.Replicas
	return want != nil && md.Metadata.Deleted == nil &&
		ptr.Equal(md.Status.Replicas, want) && ptr.Equal(md.Status.UpToDate(), want) && ptr.Equal(md.Status.Available(), want)
}

// machinePool has only the provider's counters to go by.
func machinePool(s *Snapshot, declared v1alpha1.DeclaredPool) progress {
	pool := s.MachinePools.Get(declared.Namespace, declared.Name)
	p, ok := unjudged(metaOf(pool, deploymentMeta), s.MachinePools.Err)
	if ok {
		return p
	}
	status := pool.Status
	p.TargetVersion, p.Desired = pool.Spec.Template.Spec.Version, ptr.Deref(pool.Spec.Replicas, 0)
	p.Updated = min(ptr.Deref(status.Available(), 0), ptr.Deref(status.UpToDate(), p.Desired))
	if declares(declared, pool.Spec.Template) && status.ObservedGeneration >= pool.Metadata.Generation && ptr.Deref(status.Replicas, 0) == p.Desired && p.Updated == p.Desired {
		return p.is(v1alpha1.PoolComplete, "")
	}
	return p.rolling("%d of %d machines are up to date and available", p.Updated, p.Desired)
}

// nodePool needs both the NodePool's word and its machines': its own status can latch early.
func nodePool(s *Snapshot, declared v1alpha1.DeclaredPool) progress {
	pool := s.NodePools.Get(declared.Namespace, declared.Name)
	if p, ok := unjudged(metaOf(pool, func(p *view.NodePool) view.Meta { return p.Metadata }), s.NodePools.Err, s.MachineDeployments.Err, s.MachineSets.Err); ok {
		return p
	}
	target := cmp.Or(declared.Version, provider.ReleaseOfImage(pool.Spec.Release.Image))
	p := poolMachines(s, pool, target)
	// Of a release given by digest, only the machines' template tells the version.
	target = cmp.Or(target, p.TargetVersion, pool.Status.Version)
	if !sameVersion(target, pool.Status.Version) { // its word on the target may be early, but not that on the version before
		p.Version = pool.Status.Version
	}
	if p.TargetVersion = target; pool.Spec.AutoScaling == nil {
		p.Desired = pool.Spec.Replicas
	}
	conditions := pool.Status.Conditions
	if invalid, ok := conditions.First("False", "ValidReleaseImage", "ValidMachineConfig", "ValidTuningConfig", "ValidPlatformImage", "ValidArchPlatform"); ok {
		return p.is(v1alpha1.PoolFailed, "%s", invalid.Text())
	}
	done := true
	for _, kind := range []string{"UpdatingVersion", "UpdatingConfig", "UpdatingPlatformMachineTemplate"} {
		c := conditions.Get(kind)
		if c.Reason == "InplaceUpgradeFailed" { // though its status is False
			return p.is(v1alpha1.PoolFailed, "the upgrade in place has failed: %s", c.Text())
		}
		done = done && c.False() && c.Reason == v1alpha1.ReasonAsExpected && c.ObservedGeneration >= pool.Metadata.Generation
	}
	have, scaled := pool.Status.Replicas, pool.Status.Replicas == pool.Spec.Replicas
	if bounds := pool.Spec.AutoScaling; bounds != nil {
		scaled = have >= bounds.Min && have <= bounds.Max
	}
	switch p.lacking = p.lacking && done; {
	case p.State != v1alpha1.PoolComplete:
		return p
	case !done || !scaled || pool.Status.Version == "" || !sameVersion(target, pool.Status.Version):
		return p.rolling("HyperShift has yet to finish with the change")
	case !conditions.Get("Ready").True():
		p.lacking = true
		return p.rolling("it is not ready: %s", conditions.Get("Ready").Text())
	default:
		return p
	}
}

func poolMachines(s *Snapshot, pool *view.NodePool, target string) (p progress) {
	namespace := view.ControlPlaneNamespace(pool.Metadata.Namespace, pool.Spec.Cluster)
	md, set := s.MachineDeployments.Get(namespace, pool.Metadata.Name), s.MachineSets.Get(namespace, pool.Metadata.Name)
	if inPlace := pool.Spec.Management.UpgradeType == "InPlace"; !inPlace && md != nil {
		return rollout(s, md, v1alpha1.DeclaredPool{Version: target})
	} else if !inPlace || set == nil {
		return p.rolling("HyperShift has made no machines for it yet")
	}
	p.Desired = ptr.Deref(set.Spec.Replicas, 0)
	for _, nodes := range pool.Status.NodesInfo.Versions {
		if sameVersion(cmp.Or(target, pool.Status.Version), nodes.Version) {
			p.Updated += nodes.Ready
		} else {
			p.Old += nodes.Ready + nodes.Unready
		}
	}
	switch a := set.Metadata.Annotations; {
	case a.Failure != nil:
		return p.is(v1alpha1.PoolFailed, "the upgrade in place has failed: %.600s", *a.Failure)
	case a.Target != "" && a.Target == a.Current && p.Old == 0:
		p.Updated = pool.Status.Replicas
		return p.is(v1alpha1.PoolComplete, "")
	case a.Paused != nil:
		return p.is(v1alpha1.PoolPaused, "it is paused")
	default:
		return p.rolling("its nodes are being upgraded in place")
	}
}
