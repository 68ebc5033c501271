package hive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
		Pools:   []provider.PoolHealth{{Kind: MachinePool, Collect: collectMachinePool, Progress: machinePoolProgress}},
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
}

// deploymentStatus ignores the declared version, which is only the one that the cluster was installed with.
func deploymentStatus(s *view.Snapshot, c v1alpha1.DeclaredCluster) provider.ClusterState {
	cd := watchedDeployments.In(s).Get(c.Namespace, c.Name)
	if watchedDeployments.In(s).Err != nil {
		return provider.ReadFailed(watchedDeployments.In(s).Err)
	} else if cd == nil {
		return provider.Missing()
	}
	v := deploymentState(cd)
	v.Details.UID = cd.Metadata.UID
	if cd.Spec.Installed {
		v.Details.Initialized, v.Details.Version = true, cmp.Or(cd.Metadata.Labels.Version, cd.Status.InstallVersion)
	}
	return v
}

func deploymentState(cd *deploymentView) provider.ClusterState {
	provisioned := cd.Status.Conditions.Get("Provisioned")
	switch {
	case cd.Metadata.Deleted != nil || strings.HasPrefix(provisioned.Reason, "Deprovision"):
		return removalState(cd)
	case cd.Spec.Installed:
		return powerState(cd)
	default:
		return installState(cd)
	}
}

func removalState(cd *deploymentView) provider.ClusterState {
	failure, failed := cd.Status.Conditions.First("True", "DeprovisionLaunchError")
	if provisioned := cd.Status.Conditions.Get("Provisioned"); provisioned.Reason == "DeprovisionFailed" {
		failure, failed = provisioned, true
	}
	if !failed {
		return provider.InPhase(v1alpha1.PhaseRemoving, "Deprovisioning", "Hive is removing it")
	}
	return provider.ClusterState{Degraded: true}.Because(v1alpha1.PhaseRemoving, failure).
		Advise("Check that its cloud credentials still work, and read the uninstall log: kubectl -n %s logs job/%s-uninstall",
			cd.Metadata.Namespace, cd.Metadata.Name)
}

func installState(cd *deploymentView) provider.ClusterState {
	conditions, m := cd.Status.Conditions, cd.Metadata
	failure, failed := conditions.First("True", "ProvisionFailed", "ClusterInstallFailed")
	log := fmt.Sprintf("kubectl -n %s logs -l hive.openshift.io/cluster-deployment-name=%s -c hive --tail=200", m.Namespace, m.Name)
	if stop := conditions.Get("ProvisionStopped"); stop.True() || conditions.Get("Provisioned").Reason == "ProvisionStopped" {
		reason := cmp.Or(stop.Reason, "ProvisionStopped")
		v := provider.InPhase(v1alpha1.PhaseFailed, reason, "the install has stopped (%s)", reason)
		if failed {
			v.Message += ": " + failure.Reason + ": " + failure.Text()
		}
		return v.Advise("Hive will not try again. Read the log (%s), push the fix, then delete the ClusterDeployment, "+
			"which Argo CD creates anew: kubectl -n %s delete clusterdeployment %s", log, m.Namespace, m.Name)
	}
	block, blocked := conditions.First("False", "RequirementsMet")
	if !blocked {
		block, blocked = conditions.First("True", "AuthenticationFailure", "DNSNotReady",
			"InstallImagesNotResolved", "InstallerImageResolutionFailed", "InstallLaunchError")
	}
	switch {
	case blocked:
		return provider.ClusterState{}.Because(v1alpha1.PhaseBlocked, block)
	case failed:
		return provider.ClusterState{Progressing: true}.
			With(v1alpha1.PhaseFailed, failure.Reason,
				"an attempt failed, and Hive will try again: %s: %s", failure.Reason, failure.Text()).
			Advise("Read the log of the failed attempt: %s", log)
	default:
		return provider.InPhase(v1alpha1.PhaseInstalling, "Provisioning", "Hive is installing it (attempt %d)", cd.Status.InstallRestarts+1)
	}
}

// powerState checks hibernation first, since a hibernating cluster cannot be reached.
func powerState(cd *deploymentView) provider.ClusterState {
	conditions := cd.Status.Conditions
	sleep, ready, unreachable := conditions.Get("Hibernating"), conditions.Get("Ready"), conditions.Get("Unreachable")
	hasReason := func(c view.Condition, reasons ...string) bool {
		return slices.Contains(reasons, c.Reason) || c.Type == "" && slices.Contains(reasons, cd.Status.PowerState)
	}
	switch {
	case sleep.Reason == "FailedToStop":
		return provider.ClusterState{}.Because(v1alpha1.PhaseDegraded, sleep)
	case ready.Reason == "FailedToStartMachines":
		return provider.ClusterState{}.Because(v1alpha1.PhaseDegraded, ready)
	case hasReason(sleep, "Stopping", "WaitingForMachinesToStop"):
		return provider.ClusterState{Progressing: true}.With(v1alpha1.PhaseHibernating, "Stopping", "its machines are stopping")
	case sleep.True() || hasReason(sleep, "Hibernating"):
		return provider.InPhase(v1alpha1.PhaseHibernating, "Hibernating", "it is asleep")
	case hasReason(ready, "StoppingOrHibernating", "StartingMachines", "WaitingForMachines", "WaitingForNodes",
		"PausingForClusterOperatorsToSettle", "WaitingForClusterOperators"):
		return provider.InPhase(v1alpha1.PhaseResuming, cmp.Or(ready.Reason, cd.Status.PowerState),
			"it is waking: %s", cmp.Or(ready.Text(), cd.Status.PowerState))
	case unreachable.True():
		return provider.ClusterState{}.Because(v1alpha1.PhaseUnreachable, unreachable)
	case ready.True() || unreachable.False() || cd.Status.PowerState == "Running":
		return provider.ClusterState{Phase: v1alpha1.PhaseRunning, Available: true}
	default:
		return provider.InPhase(v1alpha1.PhaseInstalling, "Installed", "it is installed, and Hive has yet to reach it")
	}
}
