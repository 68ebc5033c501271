package ocm

import (
	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
)

// requestedByCurator returns the version that a ClusterCurator asks of the cluster that it is named after.
func requestedByCurator(curator, cluster object.Object) provider.Request {
	if curator.String("spec", "desiredCuration") != "upgrade" ||
		cluster != nil && (cluster.Name() != curator.Name() || cluster.Namespace() != curator.Namespace()) {
		return provider.Request{}
	}
	path := []string{"spec", "upgrade", "desiredUpdate"}
	return provider.Request{
		By: curator.ID(), Path: path, Version: provider.ReleaseIn(curator.String(path...)),
		Via: provider.ReleaseIn(curator.String("spec", "upgrade", "intermediateUpdate")),
	}
}

type curatorView struct {
	view.Object `json:",inline"`
	Status      struct {
		Conditions view.Conditions `json:"conditions"`
	} `json:"status"`
}

func curated(c v1alpha1.DeclaredCluster) bool { return c.UpgradedBy == ClusterCurator.Name+" "+c.Name }

func collectCurators(into view.Collector) {
	for _, c := range into.FleetCluster.Spec.Clusters {
		if curated(c) {
			watchedCurators.Collect(into, view.Key(c.Namespace, c.Name))
		}
	}
}

// reportCurators reports a job that has failed while the cluster still lacks the version. The curator does not try again.
func reportCurators(s *view.Snapshot, stateOf provider.StateFunc) (reports []provider.Report) {
	for _, c := range s.FleetCluster.Spec.Clusters {
		curator := watchedCurators.In(s).Get(c.Namespace, c.Name)
		if curator == nil || stateOf(c).Reason != provider.ReasonUpgrading {
			continue
		}
		if faults := curatorTable.Read(s.Now, provider.Upgrade, curator.Metadata, curator.Status.Conditions).Faults; len(faults) > 0 {
			message := "the " + c.UpgradedBy + " failed: " + faults.Text()
			report := provider.ConditionReport(v1alpha1.ConditionDegraded, "True", "CurationFailed", message)
			report.Phase, report.Message, report.Steps = v1alpha1.PhaseDegraded, message, faults.Steps()
			reports = append(reports, report)
		}
	}
	return reports
}
