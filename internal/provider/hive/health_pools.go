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
	counts, broken, steps := countInventory(s, pool)
	have, conditions := counts.Ready+counts.Standby, pool.Status.Conditions
	v := provider.ClusterState{Available: have > 0 || counts.Size == 0}
	v.Details = v1alpha1.ClusterStatus{UID: pool.Metadata.UID, ClusterPool: &counts}
	tally := fmt.Sprintf("%d of %d ready", have, counts.Size)
	stalled := have < counts.Size && pool.Status.Size <= have // short, with nothing installing
	r := clusterPoolTable.Read(s.Now, provider.Life, pool.Metadata, conditions)
	if len(broken) > 0 { // this says more than the pool's own condition, and says it sooner
		invalid := provider.Signal{Step: steps[0]}
		invalid.Reason, invalid.Message = "InventoryInvalid", "broken in the inventory: "+strings.Join(broken[:min(len(broken), 10)], ", ")
		r.Faults = append(r.Faults.Without("InventoryValid"), invalid)
	}
	switch {
	case pool.Deleting():
		r = clusterPoolTable.Read(s.Now, provider.Removal, pool.Metadata, conditions)
		return v.With(v1alpha1.PhaseRemoving, "Deleting", "Hive is removing its unclaimed clusters").Explained(r)
	case len(r.Faults) > 0:
		v = v.Failing(v1alpha1.PhaseDegraded, r)
		v.Message = tally + "; " + v.Message
		return v
	case stalled && conditions.Get("CapacityAvailable").False():
		return v.With(v1alpha1.PhaseRunning, "AtCapacity", "%s; claims hold the rest of its capacity", tally)
	case stalled && len(pool.Spec.Inventory) > 0 && counts.Free == 0: // Hive sets no condition for this
		return v.With(v1alpha1.PhaseRunning, "AtCapacity", "%s; its inventory has no free entry", tally)
	case have == 0 && counts.Size > 0:
		return v.With(v1alpha1.PhaseInstalling, "Filling", "%s", tally).Explained(r)
	case have < counts.Size:
		return v.With(v1alpha1.PhaseUpdating, "Filling", "%s", tally).Explained(r)
	case len(r.Waits) > 0:
		return v.With(v1alpha1.PhaseUpdating, r.Waits[0].Reason, "%s; stale clusters are being replaced", tally)
	default:
		return v.With(v1alpha1.PhaseRunning, "", "%s", tally)
	}
}

// countInventory also returns each broken entry, and the next step for it.
func countInventory(s *view.Snapshot, pool *clusterPoolView) (v1alpha1.ClusterPoolStatus, []string, []v1alpha1.NextStep) {
	var broken []string
	var steps []v1alpha1.NextStep
	counts := v1alpha1.ClusterPoolStatus{Size: pool.Spec.Size, Ready: pool.Status.Ready, Standby: pool.Status.Standby}
	for _, name := range pool.Spec.Inventory {
		entry := watchedCustomizations.In(s).Get(pool.Metadata.Namespace, name.Name)
		if entry == nil {
			list := provider.Kubectl(pool.Metadata.Namespace, "get", watchedCustomizations.Plural+"."+Group)
			broken, steps = append(broken, name.Name+" (Missing)"), append(steps, provider.Step("Add the missing customization.", list))
			continue
		}
		var conditions view.Conditions
		for _, c := range entry.Status.Conditions {
			conditions = append(conditions, view.Condition{Type: c.Type, Status: c.Status, Reason: c.Reason})
		}
		switch r := customizationTable.Read(s.Now, provider.Life, entry.Metadata, conditions); {
		case len(r.Faults) > 0:
			broken, steps = append(broken, name.Name+" ("+r.Faults[0].Reason+")"), append(steps, r.Faults[0].Step)
		case len(r.Waits) > 0:
			counts.Reserved++
		default:
			counts.Free++
		}
	}
	counts.Broken = int32(len(broken))
	return counts, broken, steps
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
	if cd := watchedDeployments.In(s).Get(declared.Namespace, pool.Spec.Cluster.Name); cd == nil || !deploymentState(cd, s.Now).Available {
		return p.With(v1alpha1.PoolWaiting, "its cluster is not running")
	}
	var fault string
	for _, set := range pool.Status.MachineSets {
		p.Updated, fault = p.Updated+set.ReadyReplicas, cmp.Or(fault, set.ErrorMessage)
	}
	switch {
	case fault != "":
		p = p.With(v1alpha1.PoolFailed, "%.600s", fault)
	case p.Updated == p.Desired && pool.Status.Replicas <= p.Desired:
		p = p.With(v1alpha1.PoolComplete, "")
	default:
		p.Lacking = p.Updated < p.Desired
		p = p.RollingOut("%d of %d machines are ready", p.Updated, p.Desired)
	}
	return p.Given(machinePoolTable.Read(s.Now, provider.Life, pool.Metadata, pool.Status.Conditions))
}
