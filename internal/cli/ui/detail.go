package ui

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
)

// detail is the page of one cluster.
type detail struct {
	// Absent is why there is no cluster to show. A deletion of that name may still be pending.
	Absent    string     `json:"absent,omitempty"`
	Deletions []deletion `json:"deletions,omitempty"`

	Tile       tile                       `json:"tile"`
	Settled    bool                       `json:"settled"`
	Reasons    []string                   `json:"reasons,omitempty"`
	Steps      []status.Step              `json:"steps,omitempty"`
	Declared   []v1alpha1.DeclaredCluster `json:"declared,omitempty"`
	Clusters   []v1alpha1.ClusterStatus   `json:"clusters,omitempty"`
	Conditions []metav1.Condition         `json:"conditions,omitempty"`
	Pools      []v1alpha1.PoolStatus      `json:"pools,omitempty"`
	Graphs     []graph                    `json:"graphs,omitempty"`
	// UsesV1beta1 is nil for a cluster that the condition does not apply to.
	UsesV1beta1 *metav1.Condition `json:"usesV1beta1,omitempty"`
	Migrations  []migration       `json:"migrations,omitempty"`
}

func (s server) detailOf(all status.Snapshot, name string) detail {
	one, err := all.Only(name)
	if err != nil {
		return detail{Absent: err.Error()}
	} else if len(one.Clusters) == 0 {
		return detail{Absent: all.Absent(name), Deletions: s.deletionsOf(one)}
	}
	c := one.Clusters[0]
	d := detail{
		Deletions: s.deletionsOf(one), Tile: tileOf(c), Settled: status.Settled(c), Reasons: status.Explain(c),
		Declared: c.Spec.Clusters, Clusters: c.Status.Clusters, Conditions: c.Status.Conditions, Pools: status.Pools(c), Graphs: graphsOf(c),
		UsesV1beta1: meta.FindStatusCondition(c.Status.Conditions, v1alpha1.ConditionUsesV1beta1),
	}
	// A cluster that is about to be deleted needs no fix.
	if !slices.ContainsFunc(one.Deletions, func(d *status.Deletion) bool { return !d.Reverted }) {
		d.Steps = status.Steps(c, s.Kubectl)
	}
	for _, m := range all.Migrations {
		if slices.Contains(m.Spec.Clusters, c.Name) || len(m.Spec.Clusters) == 0 && d.UsesV1beta1 != nil {
			d.Migrations = append(d.Migrations, migrationOf(m))
		}
	}
	return d
}
