package hive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

// Health implements provider.Provider.
func (Provider) Health() provider.Health {
	return provider.Health{
		Watches: []view.Resource{
			watchedDeployments.Resource, watchedClusterPools.Resource, watchedCustomizations.Resource, watchedMachinePools.Resource,
			watchedSyncSets.Resource, watchedSelectorSyncSets.Resource, watchedSyncs.Resource,
		},
		Clusters: []provider.ClusterHealth{
			{
				Kind: ClusterDeployment, Collect: collectDeployment, State: deploymentStatus, Pools: machinePoolsOnHub,
				PullSecret: func(v view.View) string { return v.(deploymentView).Spec.PullSecret.Name },
			},
			{
				Kind: ClusterPool, Collect: collectClusterPool, State: clusterPoolState,
				PullSecret: func(v view.View) string { return v.(clusterPoolView).Spec.PullSecret.Name },
			},
		},
		Pools: []provider.PoolHealth{{Kind: MachinePool, Collect: collectMachinePool, Progress: machinePoolProgress}},
		Tables: []provider.Table{
			deploymentTable, clusterPoolTable, customizationTable, machinePoolTable,
			provider.NewTable(watchedSyncs.Kind, provider.Ignored("Failed")), // Hive copies it to SyncSetFailed
		},
		Reports: reportManualCredentials,
	}
}

// reportManualCredentials uses the declared mode, since the hub does not see a change made in the cluster.
func reportManualCredentials(s *view.Snapshot, _ provider.StateFunc) (reports []provider.Report) {
	const message = "its declared credentials mode is Manual, which holds a minor upgrade back until the credentials are renewed " +
		"and the CloudCredential is annotated cloudcredential.openshift.io/upgradeable-to"
	for _, c := range s.FleetCluster.Spec.Clusters {
		if c.CredentialsMode == "Manual" {
			reports = append(reports,
				provider.ConditionReport(v1alpha1.ConditionUpgradeable, metav1.ConditionFalse, "ManualCredentials", message))
		}
	}
	return reports
}

func collectDeployment(into view.Collector, c v1alpha1.DeclaredCluster) {
	watchedDeployments.Collect(into, view.Key(c.Namespace, c.Name))
	watchedMachinePools.Collect(into, view.Of(c.Namespace, c.Name))
	collectSyncs(into, c)
}

func deploymentStatus(s *view.Snapshot, c v1alpha1.DeclaredCluster) provider.ClusterState {
	cd := watchedDeployments.In(s).Get(c.Namespace, c.Name)
	if watchedDeployments.In(s).Err != nil {
		return provider.ReadFailed(watchedDeployments.In(s).Err)
	} else if cd == nil {
		return provider.Missing()
	}
	v := deploymentState(cd, s.Now)
	if v.Phase == v1alpha1.PhaseRunning {
		v = upgradeState(s, c, cd, v)
	}
	if v.Phase == v1alpha1.PhaseRunning {
		v = syncState(s, c, cd, v)
	}
	v.Details.UID = cd.Metadata.UID
	if cd.Spec.Installed {
		completed := cmp.Or(cd.Status.Version, &versionView{}).Completed
		v.Details.Initialized, v.Details.Version = true, cmp.Or(completed, cd.Metadata.Labels.Version, cd.Status.InstallVersion)
	}
	return v
}

func deploymentState(cd *deploymentView, now time.Time) provider.ClusterState {
	provisioned := cd.Status.Conditions.Get("Provisioned")
	switch {
	case cd.Metadata.Deleted != nil || strings.HasPrefix(provisioned.Reason, "Deprovision"):
		r := deploymentTable.Read(now, provider.Removal, cd.Metadata.Meta, cd.Status.Conditions)
		return provider.ClusterState{}.Removing(r, "Deprovisioning", "Hive is removing it")
	case cd.Spec.Installed:
		return powerState(cd, now)
	default:
		return installState(cd, now)
	}
}

func installState(cd *deploymentView, now time.Time) provider.ClusterState {
	m := cd.Metadata.Meta
	r := deploymentTable.Read(now, provider.Install, m, cd.Status.Conditions)
	if len(r.Faults) == 0 {
		message := fmt.Sprintf("Hive is installing it (attempt %d)", cd.Status.InstallRestarts+1)
		return provider.InPhase(v1alpha1.PhaseInstalling, "Provisioning", "%s", provider.Join(": ", message, r.Waits.Text())).Explained(r)
	}
	if cd.Status.Conditions.Get("ClusterInstallFailed").True() { // ProvisionFailed is a copy, and there is no installer's log
		r.Faults = r.Faults.Without("ProvisionFailed")
	}
	for i, fault := range r.Faults {
		if fault.Type == "ProvisionFailed" || fault.Type == "ClusterInstallFailed" {
			r.Faults[i].Message = provider.Join(": ", fault.Reason, fault.Message)
		}
	}
	r.Causes = nil // each fault of an install says its own cause
	v := provider.ClusterState{Until: r.Until}.Failing(v1alpha1.PhaseBlocked, r)
	if causes := r.Faults.Without("ProvisionStopped", "Provisioned"); len(causes) < len(r.Faults) {
		v.Message = provider.Join(": ", "the install has stopped ("+v.Reason+")", cmp.Or(causes.Text(), r.Faults[0].Message))
		return v.Next(v1alpha1.NextStep{
			Text:    "Once the fix is on the hub, delete the ClusterDeployment and what it has in the cloud. Argo CD creates it again.",
			Command: deleteUninstalled(m.Namespace, m.Name), Deletes: true,
		})
	}
	if v.Phase == v1alpha1.PhaseFailed {
		v.Progressing, v.Message = true, "an attempt failed, and Hive will try again: "+v.Message
	}
	return v
}

// powerState does not count a cluster as steady while it sleeps or wakes, since it cannot be reached then.
func powerState(cd *deploymentView, now time.Time) provider.ClusterState {
	// The power state stands in for a condition that is absent.
	power, asleep := cd.Status.PowerState, "False"
	if power == "Hibernating" {
		asleep = "True"
	}
	conditions := slices.Concat(cd.Status.Conditions,
		view.Conditions{{Type: "Hibernating", Status: asleep, Reason: power}, {Type: "Ready", Reason: power}})
	r := deploymentTable.Read(now, provider.Life, cd.Metadata.Meta, conditions)
	if len(r.Waits) == 0 {
		r = deploymentTable.Read(now, provider.Life|provider.Steady, cd.Metadata.Meta, conditions)
	}
	ready, unreachable := conditions.Get("Ready"), conditions.Get("Unreachable")
	v := provider.ClusterState{Until: r.Until}
	v.Available = len(r.Waits) == 0 && !unreachable.True() && ready.Reason != "FailedToStartMachines" &&
		(ready.True() || unreachable.False() || power == "Running")
	switch {
	case len(r.Faults) > 0:
		return v.Failing(v1alpha1.PhaseDegraded, r)
	case v.Available:
		return v.With(v1alpha1.PhaseRunning, "", "")
	case len(r.Waits) == 0:
		return v.With(v1alpha1.PhaseInstalling, "Installed", "it is installed, and Hive has yet to reach it")
	}
	wait := r.Waits[0]
	v.Progressing = wait.Reason == "Stopping"
	messages := map[string]string{"Stopping": "its machines are stopping", "Hibernating": "it is asleep"}
	return v.With(wait.Phase, wait.Reason, "%s", cmp.Or(messages[wait.Reason], "it is waking: "+wait.Message))
}
