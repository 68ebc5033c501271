package hypershift

import (
	"cmp"
	"strings"

	"k8s.io/utils/ptr"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/capi"
)

func poolsOnHub(s *view.Snapshot, c v1alpha1.DeclaredCluster) (pools []v1alpha1.DeclaredPool) {
	for _, pool := range watchedNodePools.In(s).With(view.Of(c.Namespace, c.Name)) {
		pools = append(pools, provider.PoolOf(c, NodePool, pool.Metadata.Name))
	}
	return pools
}

func collectNodePool(into view.Collector, p v1alpha1.DeclaredPool) {
	if pool := watchedNodePools.Collect(into, view.Key(p.Namespace, p.Name)).Get(p.Namespace, p.Name); pool != nil {
		namespace := controlPlaneNamespace(p.Namespace, pool.Spec.Cluster)
		watchedClusters.Collect(into, view.Key(p.Namespace, pool.Spec.Cluster))
		capi.CollectDeployment(into, namespace, p.Name)
		capi.WatchedSets.Collect(into, view.Key(namespace, p.Name)) // a pool that is upgraded in place has only this
	}
}

// nodePoolProgress checks the machines as well as the NodePool, whose own status can report completion too early.
func nodePoolProgress(s *view.Snapshot, declared v1alpha1.DeclaredPool) provider.PoolProgress {
	pool := watchedNodePools.In(s).Get(declared.Namespace, declared.Name)
	err := cmp.Or(watchedNodePools.In(s).Err, capi.WatchedDeployments.In(s).Err, capi.WatchedSets.In(s).Err)
	if p, gone := provider.PoolGone(pool, err); gone {
		return p
	}
	target := cmp.Or(declared.Version, provider.ReleaseOfImage(pool.Spec.Release.Image))
	p := poolMachines(s, pool, target)
	// Of a release given by digest, only the machines' template has the version.
	target = cmp.Or(target, p.TargetVersion, pool.Status.Version)
	if !provider.SameVersion(target, pool.Status.Version) { // it may report the target early, but an older version is reliable
		p.Version = pool.Status.Version
	}
	p.TargetVersion = target
	if pool.Spec.AutoScaling == nil {
		p.Desired = pool.Spec.Replicas
	}
	stage := provider.Life
	if hc := watchedClusters.In(s).Get(declared.Namespace, pool.Spec.Cluster); hc != nil && !isUpgrading(hc, v1alpha1.DeclaredCluster{}) {
		stage |= provider.Steady
	}
	r := nodePoolTable.Read(s.Now, stage, pool.Metadata, pool.Status.Conditions)
	p = confirmed(p, pool, r.Waits)
	if p.State == v1alpha1.PoolRollingOut && pool.Status.Conditions.Get("ReconciliationActive").False() {
		p = p.With(v1alpha1.PoolPaused, "it is paused, with %d of %d machines up to date", p.Updated, p.Desired)
		p.Lacking = false
	}
	return p.Given(r)
}

// confirmed holds back the progress of a pool's machines until the NodePool agrees that they are complete.
func confirmed(p provider.PoolProgress, pool *nodePoolView, waits provider.Signals) provider.PoolProgress {
	conditions := pool.Status.Conditions
	done := len(waits.Without("Ready")) == 0
	for kind := range strings.FieldsSeq(updating) {
		c := conditions.Get(kind)
		done = done && c.Reason == v1alpha1.ReasonAsExpected && c.ObservedGeneration >= pool.Metadata.Generation
	}
	have, scaled := pool.Status.Replicas, pool.Status.Replicas == pool.Spec.Replicas
	if bounds := pool.Spec.AutoScaling; bounds != nil {
		scaled = have >= bounds.Min && have <= bounds.Max
	}
	p.Lacking = p.Lacking && done
	switch {
	case p.State != v1alpha1.PoolComplete:
		return p
	case !done || !scaled || pool.Status.Version == "" || !provider.SameVersion(p.TargetVersion, pool.Status.Version):
		return p.RollingOut("HyperShift has yet to finish with the change")
	case !conditions.Get("Ready").True():
		p.Lacking = true
		return p.RollingOut("%s", provider.Join(": ", "it is not ready", waits.Text()))
	default:
		return p
	}
}

func poolMachines(s *view.Snapshot, pool *nodePoolView, target string) (p provider.PoolProgress) {
	namespace := controlPlaneNamespace(pool.Metadata.Namespace, pool.Spec.Cluster)
	md := capi.WatchedDeployments.In(s).Get(namespace, pool.Metadata.Name)
	set := capi.WatchedSets.In(s).Get(namespace, pool.Metadata.Name)
	if inPlace := pool.Spec.Management.UpgradeType == "InPlace"; !inPlace && md != nil {
		return capi.RolloutProgress(s, md, v1alpha1.DeclaredPool{Version: target})
	} else if !inPlace || set == nil {
		return p.RollingOut("HyperShift has made no machines for it yet")
	}
	p.Desired = ptr.Deref(set.Spec.Replicas, 0)
	for _, nodes := range pool.Status.NodesInfo.Versions {
		if provider.SameVersion(cmp.Or(target, pool.Status.Version), nodes.Version) {
			p.Updated += nodes.Ready
		} else {
			p.Old += nodes.Ready + nodes.Unready
		}
	}
	switch a := set.Metadata.Annotations; {
	case a.Failure != nil:
		return p.With(v1alpha1.PoolFailed, "the upgrade in place has failed: %.600s", *a.Failure)
	case a.Target != "" && a.Target == a.Current && p.Old == 0:
		p.Updated = pool.Status.Replicas
		return p.With(v1alpha1.PoolComplete, "")
	case a.Paused != nil:
		return p.With(v1alpha1.PoolPaused, "it is paused")
	default:
		return p.RollingOut("its nodes are being upgraded in place")
	}
}
