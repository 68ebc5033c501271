package hive

import (
	"cmp"
	"fmt"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

func collectClusterPool(into view.Collector, c v1alpha1.DeclaredCluster) {
	if pool := watchedClusterPools.Collect(into, view.Key(c.Namespace, c.Name)).Get(c.Namespace, c.Name); pool != nil {
		for _, entry := range pool.Spec.Inventory {
			watchedCustomizations.Collect(into, view.Key(c.Namespace, entry.Name))
		}
	}
}

func clusterPoolState(s *view.Snapshot, c v1alpha1.DeclaredCluster) provider.ClusterState {
	pool := watchedClusterPools.In(s).Get(c.Namespace, c.Name)
	if err := cmp.Or(watchedClusterPools.In(s).Err, watchedCustomizations.In(s).Err); err != nil {
		return provider.ReadFailed(err)
	} else if pool == nil {
		return provider.Missing()
	}
	counts, broken := countInventory(s, pool)
	have, conditions := counts.Ready+counts.Standby, pool.Status.Conditions
	v := provider.ClusterState{Available: have > 0 || counts.Size == 0}
	v.Details = v1alpha1.ClusterStatus{UID: pool.Metadata.UID, ClusterPool: &counts}
	tally := fmt.Sprintf("%d of %d ready", have, counts.Size)
	stalled := have < counts.Size && pool.Status.Size <= have // short, with nothing installing
	switch {
	case pool.Metadata.Deleted != nil:
		return v.With(v1alpha1.PhaseRemoving, "Deleting", "Hive is removing its unclaimed clusters")
	case conditions.Get("MissingDependencies").True():
		return v.With(v1alpha1.PhaseBlocked, "MissingDependencies", "%s; %s", tally, conditions.Get("MissingDependencies").Text())
	case len(broken) > 0:
		return v.With(v1alpha1.PhaseDegraded, "InventoryInvalid", "%s; broken in the inventory: %s",
			tally, strings.Join(broken[:min(len(broken), 10)], ", "))
	case conditions.Get("InventoryValid").False():
		return v.With(v1alpha1.PhaseDegraded, "InventoryInvalid", "%s; Hive finds the inventory invalid", tally)
	case stalled && conditions.Get("CapacityAvailable").False():
		return v.With(v1alpha1.PhaseRunning, "AtCapacity", "%s; claims hold the rest of its capacity", tally)
	case stalled && len(pool.Spec.Inventory) > 0 && counts.Free == 0: // Hive sets no condition for this
		return v.With(v1alpha1.PhaseRunning, "AtCapacity", "%s; its inventory has no free entry", tally)
	case have == 0 && counts.Size > 0:
		return v.With(v1alpha1.PhaseInstalling, "Filling", "%s", tally)
	case have < counts.Size:
		return v.With(v1alpha1.PhaseUpdating, "Filling", "%s", tally)
	case conditions.Get("AllClustersCurrent").False():
		return v.With(v1alpha1.PhaseUpdating, "ReplacingStale", "%s; stale clusters are being replaced", tally)
	default:
		return v.With(v1alpha1.PhaseRunning, "", "%s", tally)
	}
}

func countInventory(s *view.Snapshot, pool *clusterPoolView) (counts v1alpha1.ClusterPoolStatus, broken []string) {
	counts = v1alpha1.ClusterPoolStatus{Size: pool.Spec.Size, Ready: pool.Status.Ready, Standby: pool.Status.Standby}
	for _, name := range pool.Spec.Inventory {
		fault, reserved := "Missing", false
		if entry := watchedCustomizations.In(s).Get(pool.Metadata.Namespace, name.Name); entry != nil {
			fault = ""
			for _, c := range entry.Status.Conditions {
				reserved = reserved || c.Type == "Available" && c.Status == "False"
				if strings.HasPrefix(c.Reason, "Broken") {
					fault = c.Reason
				}
			}
		}
		switch {
		case fault != "":
			counts.Broken, broken = counts.Broken+1, append(broken, name.Name+" ("+fault+")")
		case reserved:
			counts.Reserved++
		default:
			counts.Free++
		}
	}
	return counts, broken
}

func machinePoolsOnHub(s *view.Snapshot, c v1alpha1.DeclaredCluster) (pools []v1alpha1.DeclaredPool) {
	for _, pool := range watchedMachinePools.In(s).With(view.Of(c.Namespace, c.Name)) {
		pools = append(pools, provider.PoolOf(c, MachinePool, pool.Metadata.Name))
	}
	return pools
}

func collectMachinePool(into view.Collector, p v1alpha1.DeclaredPool) {
	watchedMachinePools.Collect(into, view.Key(p.Namespace, p.Name))
	watchedDeployments.Collect(into, view.Key(p.Namespace, p.Cluster))
}

func machinePoolProgress(s *view.Snapshot, declared v1alpha1.DeclaredPool) provider.PoolProgress {
	pool := watchedMachinePools.In(s).Get(declared.Namespace, declared.Name)
	if p, gone := provider.PoolGone(pool, watchedMachinePools.In(s).Err); gone {
		return p
	}
	var p provider.PoolProgress
	p.Desired = *cmp.Or(pool.Spec.Replicas, new(max(pool.Status.Replicas, pool.Spec.Autoscaling.Min)))
	if cd := watchedDeployments.In(s).Get(declared.Namespace, pool.Spec.Cluster.Name); cd == nil || !deploymentState(cd).Available {
		return p.With(v1alpha1.PoolWaiting, "its cluster is not running")
	}
	var fault string
	for _, set := range pool.Status.MachineSets {
		p.Updated, fault = p.Updated+set.ReadyReplicas, cmp.Or(fault, set.ErrorMessage)
	}
	invalid, _ := pool.Status.Conditions.First("True",
		"NotEnoughReplicas", "InvalidSubnets", "UnsupportedConfiguration", "NoMachinePoolNameLeasesAvailable")
	fault = cmp.Or(invalid.Text(), fault)
	switch {
	case fault != "":
		return p.With(v1alpha1.PoolFailed, "%.600s", fault)
	case p.Updated == p.Desired && pool.Status.Replicas <= p.Desired:
		return p.With(v1alpha1.PoolComplete, "")
	default:
		p.Lacking = p.Updated < p.Desired
		return p.RollingOut("%d of %d machines are ready", p.Updated, p.Desired)
	}
}
