package hive

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/text/english"
)

// syncSetView is a SyncSet or SelectorSyncSet, without what it applies.
type syncSetView struct {
	view.Object `json:",inline"`
	Spec        struct {
		Clusters []view.Named `json:"clusterDeploymentRefs"`
	} `json:"spec"`
}

// Keys implements view.View.
func (v syncSetView) Keys() []string {
	keys := []string{v.Metadata.Key()}
	for _, cluster := range v.Spec.Clusters {
		keys = append(keys, view.Of(v.Metadata.Namespace, cluster.Name))
	}
	return keys
}

// clusterSyncView leaves out the messages of failures, which can quote a Secret.
type clusterSyncView struct {
	view.Object `json:",inline"`
	Status      struct {
		SyncSets         []syncResult `json:"syncSets"`
		SelectorSyncSets []syncResult `json:"selectorSyncSets"`
	} `json:"status"`
}

type syncResult struct {
	Name       string `json:"name"`
	Generation int64  `json:"observedGeneration"`
	Result     string `json:"result"`
}

func collectSyncs(into view.Collector, c v1alpha1.DeclaredCluster) {
	watchedSyncSets.Collect(into, view.Of(c.Namespace, c.Name))
	if sync := watchedSyncs.Collect(into, view.Key(c.Namespace, c.Name)).Get(c.Namespace, c.Name); sync != nil {
		for _, result := range sync.Status.SelectorSyncSets {
			watchedSelectorSyncSets.Collect(into, view.Key("", result.Name))
		}
	}
}

// syncState returns the state of a running cluster, given the sets that Hive has yet to apply to it.
func syncState(s *view.Snapshot, c v1alpha1.DeclaredCluster, cd *deploymentView, v provider.ClusterState) provider.ClusterState {
	sets, selectorSets, syncs := watchedSyncSets.In(s), watchedSelectorSyncSets.In(s), watchedSyncs.In(s)
	if err := cmp.Or(sets.Err, selectorSets.Err, syncs.Err); err != nil {
		return provider.ReadFailed(err)
	}
	results := cmp.Or(syncs.Get(c.Namespace, c.Name), &clusterSyncView{}).Status
	var pending []string
	note := func(kind string, set *syncSetView, results []syncResult) {
		applied := func(r syncResult) bool {
			return r.Name == set.Metadata.Name && r.Generation == set.Metadata.Generation && r.Result == "Success"
		}
		if set != nil && !set.Deleting() && !slices.ContainsFunc(results, applied) {
			pending = append(pending, "the "+kind+" "+set.Metadata.Name)
		}
	}
	for _, set := range sets.With(view.Of(c.Namespace, c.Name)) {
		note(SyncSet.Name, set, results.SyncSets)
	}
	for _, result := range results.SelectorSyncSets {
		note(SelectorSyncSet.Name, selectorSets.Get("", result.Name), results.SelectorSyncSets)
	}
	slices.Sort(pending)
	if failed := cd.Status.Conditions.Get("SyncSetFailed"); len(pending) == 0 && failed.True() && failed.Reason == "SyncSetApplyFailure" {
		pending = []string{"a SyncSet that failed"} // it is a fault once it has lasted
	}
	if len(pending) == 0 {
		return v
	}
	return v.With(v1alpha1.PhaseUpdating, "Syncing", "Hive has yet to apply %s", english.List(pending))
}
