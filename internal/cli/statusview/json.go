package statusview

import (
	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
)

// Report is a snapshot as JSON.
type Report struct {
	Settled    bool                   `json:"settled"`
	Fleets     []Fleet                `json:"fleets"`
	Migrations []Migration            `json:"migrations"`
	Clusters   []Cluster              `json:"clusters"`
	Phases     map[v1alpha1.Phase]int `json:"phases"`
	Deletions  []Deletion             `json:"deletions"`
	NotChecked []string               `json:"notChecked,omitempty"`
}

// Fleet omits the spec, because its URLs may hold a token as the user name.
type Fleet struct {
	Name   string               `json:"name"`
	Stale  bool                 `json:"stale"`
	Status v1alpha1.FleetStatus `json:"status"`
}

// Migration is a Migration, and whether its status is out of date.
type Migration struct {
	Name   string                   `json:"name"`
	Stale  bool                     `json:"stale"`
	Spec   v1alpha1.MigrationSpec   `json:"spec"`
	Status v1alpha1.MigrationStatus `json:"status"`
}

// Cluster is a FleetCluster and the conclusions drawn from its status.
type Cluster struct {
	Name      string                      `json:"name"`
	Labels    map[string]string           `json:"labels,omitempty"`
	Stale     bool                        `json:"stale"`
	Settled   bool                        `json:"settled"`
	Troubled  bool                        `json:"troubled"`
	Source    status.Source               `json:"source,omitzero"`
	Reasons   []string                    `json:"reasons,omitempty"`
	NextSteps []status.Step               `json:"nextSteps,omitempty"`
	Spec      v1alpha1.FleetClusterSpec   `json:"spec"`
	Status    v1alpha1.FleetClusterStatus `json:"status"`
}

// Deletion adds the command that resolves the deletion.
type Deletion struct {
	status.Deletion

	Command string `json:"command"`
}

// Report returns a snapshot for JSON output, with empty lists rather than null.
func (v View) Report(s status.Snapshot) Report {
	return Report{
		Settled: s.Settled(), Phases: countPhases(s.Clusters), NotChecked: s.NotChecked,
		Fleets: each(s.Fleets, fleetJSON), Migrations: each(s.Migrations, migrationJSON),
		Clusters: each(s.Clusters, v.clusterJSON), Deletions: each(s.Deletions, v.deletionJSON),
	}
}

func fleetJSON(f *v1alpha1.Fleet) Fleet { return Fleet{f.Name, status.FleetStale(f) != "", f.Status} }

func migrationJSON(m *v1alpha1.Migration) Migration {
	return Migration{m.Name, status.MigrationStale(m) != "", m.Spec, m.Status}
}

func (v View) clusterJSON(c *v1alpha1.FleetCluster) Cluster {
	return Cluster{
		Name: c.Name, Labels: c.Labels, Stale: status.Stale(c) != "", Settled: status.Settled(c), Troubled: status.Troubled(c),
		Source: status.SourceOf(c), Reasons: status.Reasons(c), NextSteps: status.Steps(c, v.Kubectl), Spec: c.Spec, Status: c.Status,
	}
}

func (v View) deletionJSON(d *status.Deletion) Deletion { return Deletion{*d, d.Command(v.Kubectl)} }

func each[T, V any](all []T, convert func(T) V) []V {
	out := make([]V, len(all))
	for i, item := range all {
		out[i] = convert(item)
	}
	return out
}
