package hive

import (
	"cmp"
	"encoding/json"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

// versionView is what matters of the status of a cluster's ClusterVersion.
type versionView struct {
	// Latest is the newest entry of the history, and Completed is the version of the newest one that has ended.
	Latest    update
	Completed string
	Faults    view.Conditions
}

type update struct {
	State   string `json:"state"`
	Version string `json:"version"`
	Image   string `json:"image"`
}

// UnmarshalJSON drops the rest of the history, which has up to 100 entries, and the conditions that are no faults.
func (v *versionView) UnmarshalJSON(data []byte) error {
	var status struct {
		History    []update        `json:"history"`
		Conditions view.Conditions `json:"conditions"`
	}
	_ = json.Unmarshal(data, &status) // an error would hide the rest of the ClusterDeployment
	if len(status.History) > 0 {
		v.Latest = status.History[0]
	}
	if i := slices.IndexFunc(status.History, update.completed); i >= 0 {
		v.Completed = status.History[i].Version
	}
	for _, row := range versionTable.Rows {
		if c := status.Conditions.Get(row.Type); slices.Contains(row.Statuses, c.Status) {
			v.Faults = append(v.Faults, c)
		}
	}
	return nil
}

func (u update) completed() bool { return u.State == "Completed" }

func (u update) is(c v1alpha1.DeclaredCluster) bool {
	if c.Version == "" {
		return u.Image == c.Image
	}
	return u.Version != "" && provider.SameVersion(c.Version, u.Version)
}

// upgradeState returns the state of a running cluster, given the upgrade that is asked for or under way.
// The version label is no evidence: it moves when an upgrade starts.
func upgradeState(s *view.Snapshot, c v1alpha1.DeclaredCluster, cd *deploymentView, v provider.ClusterState) provider.ClusterState {
	status, asked, target := cd.Status.Version, c.UpgradedBy != "", cmp.Or(c.Version, c.Image)
	upgrading := func(format string, args ...any) provider.ClusterState {
		return v.With(v1alpha1.PhaseUpdating, provider.ReasonUpgrading, format, args...)
	}
	switch {
	case status == nil && asked:
		return upgrading("Hive has not reported whether it runs %s, which takes the annotation %s", target, versionStatusAnnotation)
	case status == nil, !asked && status.Completed == "", status.Latest.completed() && (!asked || status.Latest.is(c)):
		return v
	case !asked || status.Latest.is(c):
		v = upgrading("upgrading to %s", cmp.Or(status.Latest.Version, status.Latest.Image))
	case provider.Older(c.Version, status.Latest.Version):
		return v.With(v1alpha1.PhaseDegraded, "VersionAhead",
			"the %s asks for %s, and it is already at %s", c.UpgradedBy, target, status.Latest.Version).
			Next(provider.Step("Ask for the version that the cluster runs, or a later one.",
				provider.Describe(ClusterDeployment, c.Namespace, c.Name)))
	default:
		v = upgrading("its upgrade to %s has yet to start", target)
	}
	r := versionTable.Read(s.Now, provider.Upgrade, cd.Metadata.Meta, status.Faults)
	if len(r.Faults) > 0 {
		return v.Failing(v1alpha1.PhaseDegraded, r)
	}
	return v.Explained(r)
}
