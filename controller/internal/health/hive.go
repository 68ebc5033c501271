package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
)

// clusterDeployment leaves the declared version out: it is only the one that the cluster was installed with.
func clusterDeployment(s *Snapshot, c v1alpha1.DeclaredCluster) verdict {
	cd := s.ClusterDeployments.Get(c.Namespace, c.Name)
	if s.ClusterDeployments.Err != nil {
		return unread(s.ClusterDeployments.Err)
	} else if cd == nil {
		return missing()
	}
	v := hiveState(cd)
	if v.details.UID = cd.Metadata.UID; cd.Spec.Installed {
		v.details.Initialized, v.details.Version = true, cmp.Or(cd.Metadata.Labels.Version, cd.Status.InstallVersion)
	}
	return v
}

func hiveState(cd *view.ClusterDeployment) verdict {
	provisioned := cd.Status.Conditions.Get("Provisioned")
	switch {
	case cd.Metadata.Deleted != nil || strings.HasPrefix(provisioned.Reason, "Deprovision"):
		return hiveRemoval(cd)
	case cd.Spec.Installed:
		return hivePower(cd)
	default:
		return hiveInstall(cd)
	}
}

func hiveRemoval(cd *view.ClusterDeployment) verdict {
	failure, failed := cd.Status.Conditions.First("True", "DeprovisionLaunchError")
	if provisioned := cd.Status.Conditions.Get("Provisioned"); provisioned.Reason == "DeprovisionFailed" {
		failure, failed = provisioned, true
	}
	if !failed {
		return verdict{}.is(v1alpha1.PhaseRemoving, "Deprovisioning", "Hive is removing it")
	}
	return verdict{faulty: true}.because(v1alpha1.PhaseRemoving, failure).
		advise("Check that its cloud credentials still work, and read the uninstall log: kubectl -n %s logs job/%s-uninstall", cd.Metadata.Namespace, cd.Metadata.Name)
}

func hiveInstall(cd *view.ClusterDeployment) verdict {
	conditions, m := cd.Status.Conditions, cd.Metadata
	failure, failed := conditions.First("True", "ProvisionFailed", "ClusterInstallFailed")
	log := fmt.Sprintf("kubectl -n %s logs -l hive.openshift.io/cluster-deployment-name=%s -c hive --tail=200", m.Namespace, m.Name)
	if stop := conditions.Get("ProvisionStopped"); stop.True() || conditions.Get("Provisioned").Reason == "ProvisionStopped" {
		reason := cmp.Or(stop.Reason, "ProvisionStopped")
		v := verdict{}.is(v1alpha1.PhaseFailed, reason, "the install has stopped (%s)", reason)
		if failed {
			v.message += ": " + failure.Reason + ": " + failure.Text()
		}
		return v.advise("Hive will not try again. Read the log (%s), push the fix, then delete the ClusterDeployment, which Argo CD creates anew: kubectl -n %s delete clusterdeployment %s", log, m.Namespace, m.Name)
	}
	block, blocked := conditions.First("False", "RequirementsMet")
	if !blocked {
		block, blocked = conditions.First("True", "AuthenticationFailure", "DNSNotReady", "InstallImagesNotResolved", "InstallerImageResolutionFailed", "InstallLaunchError")
	}
	switch {
	case blocked:
		return verdict{}.because(v1alpha1.PhaseBlocked, block)
	case failed:
		return verdict{busy: true}.is(v1alpha1.PhaseFailed, failure.Reason, "an attempt failed, and Hive will try again: %s: %s", failure.Reason, failure.Text()).
			advise("Read the log of the failed attempt: %s", log)
	default:
		return verdict{}.is(v1alpha1.PhaseInstalling, "Provisioning", "Hive is installing it (attempt %d)", cd.Status.InstallRestarts+1)
	}
}

// hivePower looks at sleep first, as a sleeping cluster cannot be reached.
func hivePower(cd *view.ClusterDeployment) verdict {
	conditions := cd.Status.Conditions
	sleep, ready, unreachable := conditions.Get("Hibernating"), conditions.Get("Ready"), conditions.Get("Unreachable")
	says := func(c view.Condition, reasons ...string) bool {
		return slices.Contains(reasons, c.Reason) || c.Type == "" && slices.Contains(reasons, cd.Status.PowerState)
	}
	switch {
	case sleep.Reason == "FailedToStop":
		return verdict{}.because(v1alpha1.PhaseDegraded, sleep)
	case ready.Reason == "FailedToStartMachines":
		return verdict{}.because(v1alpha1.PhaseDegraded, ready)
	case says(sleep, "Stopping", "WaitingForMachinesToStop"):
		return verdict{busy: true}.is(v1alpha1.PhaseHibernating, "Stopping", "its machines are stopping")
	case sleep.True() || says(sleep, "Hibernating"):
		return verdict{}.is(v1alpha1.PhaseHibernating, "Hibernating", "it is asleep")
	case says(ready, "StoppingOrHibernating", "StartingMachines", "WaitingForMachines", "WaitingForNodes", "PausingForClusterOperatorsToSettle", "WaitingForClusterOperators"):
		return verdict{}.is(v1alpha1.PhaseResuming, cmp.Or(ready.Reason, cd.Status.PowerState), "it is waking: %s", cmp.Or(ready.Text(), cd.Status.PowerState))
	case unreachable.True():
		return verdict{}.because(v1alpha1.PhaseUnreachable, unreachable)
	case ready.True() || unreachable.False() || cd.Status.PowerState == "Running":
		return verdict{phase: v1alpha1.PhaseRunning, available: true}
	default:
		return verdict{}.is(v1alpha1.PhaseInstalling, "Installed", "it is installed, and Hive has yet to reach it")
	}
}

func clusterPool(s *Snapshot, c v1alpha1.DeclaredCluster) verdict {
	pool := s.ClusterPools.Get(c.Namespace, c.Name)
	if err := cmp.Or(s.ClusterPools.Err, s.Customizations.Err); err != nil {
		return unread(err)
	} else if pool == nil {
		return missing()
	}
	counts, broken := inventory(s, pool)
	have, conditions := counts.Ready+counts.Standby, pool.Status.Conditions
	v := verdict{available: have > 0 || counts.Size == 0, details: v1alpha1.ClusterStatus{UID: pool.Metadata.UID, ClusterPool: &counts}}
	tally := fmt.Sprintf("%d of %d ready", have, counts.Size)
	stalled := have < counts.Size && pool.Status.Size <= have // short, with nothing installing
	switch {
	case pool.Metadata.Deleted != nil:
		return v.is(v1alpha1.PhaseRemoving, "Deleting", "Hive is removing its unclaimed clusters")
	case conditions.Get("MissingDependencies").True():
		return v.is(v1alpha1.PhaseBlocked, "MissingDependencies", "%s; %s", tally, conditions.Get("MissingDependencies").Text())
	case len(broken) > 0:
		return v.is(v1alpha1.PhaseDegraded, "InventoryInvalid", "%s; broken in the inventory: %s", tally, strings.Join(broken[:min(len(broken), 10)], ", "))
	case conditions.Get("InventoryValid").False():
		return v.is(v1alpha1.PhaseDegraded, "InventoryInvalid", "%s; Hive finds the inventory invalid", tally)
	case stalled && conditions.Get("CapacityAvailable").False():
		return v.is(v1alpha1.PhaseRunning, "AtCapacity", "%s; claims hold the rest of its capacity", tally)
	case stalled && len(pool.Spec.Inventory) > 0 && counts.Free == 0: // Hive sets no condition for this
		return v.is(v1alpha1.PhaseRunning, "AtCapacity", "%s; its inventory has no free entry", tally)
	case have == 0 && counts.Size > 0:
		return v.is(v1alpha1.PhaseInstalling, "Filling", "%s", tally)
	case have < counts.Size:
		return v.is(v1alpha1.PhaseUpdating, "Filling", "%s", tally)
	case conditions.Get("AllClustersCurrent").False():
		return v.is(v1alpha1.PhaseUpdating, "ReplacingStale", "%s; stale clusters are being replaced", tally)
	default:
		return v.is(v1alpha1.PhaseRunning, "", "%s", tally)
	}
}

func inventory(s *Snapshot, pool *view.ClusterPool) (counts v1alpha1.ClusterPoolStatus, broken []string) {
	counts = v1alpha1.ClusterPoolStatus{Size: pool.Spec.Size, Ready: pool.Status.Ready, Standby: pool.Status.Standby}
	for _, name := range pool.Spec.Inventory {
		fault, reserved := "Missing", false
		if entry := s.Customizations.Get(pool.Metadata.Namespace, name.Name); entry != nil {
			fault = ""
			for _, c := range entry.Status.Conditions {
				if reserved = reserved || c.Type == "Available" && c.Status == "False"; strings.HasPrefix(c.Reason, "Broken") {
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

// credentials goes by what is declared: the hub does not see a change made in the cluster.
func credentials(s *Snapshot) (reports []Report) {
	for _, c := range s.FleetCluster.Spec.Clusters {
		if c.CredentialsMode == "Manual" {
			reports = append(reports, Report{Conditions: []metav1.Condition{condition(v1alpha1.ConditionUpgradeable, metav1.ConditionFalse, "ManualCredentials",
				"its declared credentials mode is Manual, which holds a minor upgrade back until the credentials are renewed and the CloudCredential is annotated cloudcredential.openshift.io/upgradeable-to")}})
		}
	}
	return reports
}
