package hive

import (
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/provider"
)

const (
	fixAndRetry = "Fix what the message names. Hive then tries again."
	stopped     = "Hive will not try again. Find the cause, and push the fix."
	resuming    = "StoppingOrHibernating StartingMachines WaitingForMachines WaitingForNodes PausingForClusterOperatorsToSettle " +
		"WaitingForClusterOperators"
)

// What Hive's conditions mean. Nothing assigns to these.
var (
	deploymentTable = provider.NewTable(ClusterDeployment,
		// An agent-based install also stops when it succeeds.
		provider.Waits(provider.Install, "True", "ProvisionStopped").For("InstallationCompleted"),
		provider.Faults(provider.Install, "True", "ProvisionStopped", stopped).As(v1alpha1.PhaseFailed),
		provider.Faults(provider.Install, "False", "Provisioned", stopped).For("ProvisionStopped").As(v1alpha1.PhaseFailed),
		provider.Faults(provider.Install, "False", "RequirementsMet", fixAndRetry),
		// Hosts take a while to boot, register and pass their validations.
		provider.Faults(provider.Install, "False", "ClusterInstallRequirementsMet", "Check that the hosts have booted, and are valid.").
			For("ClusterNotReady InsufficientAgents UnsyncedAgents").After(30*time.Minute).Run(listAgents),
		provider.Faults(provider.Install, "False", "ClusterInstallRequirementsMet", "Give the install what the message asks for."),
		// Hive gives this wait another reason when it times out.
		provider.Waits(provider.Install, "True", "DNSNotReady").For("DNSNotReady"),
		provider.Faults(provider.Install, "True", "DNSNotReady", "Check the DNS zone, its delegation and its credentials.").
			Run(describeZones),
		provider.Faults(provider.Install, "True", "AuthenticationFailure", "Fix the cloud credentials. Hive then tries again."),
		provider.Faults(provider.Install, "True", "ClusterImageSetNotFound InstallImagesNotResolved InstallerImageResolutionFailed",
			"Check the release image and the pull Secret."),
		provider.Faults(provider.Install, "True", "InstallLaunchError", "Find why the install's pod does not start.").
			For("PodInPendingPhase").After(provider.Grace).Run(describeInstallPods),
		provider.Faults(provider.Install, "True", "InstallLaunchError", fixAndRetry),
		provider.Faults(provider.Install, "True", "ClusterInstallFailed", "Read why the install failed.").As(v1alpha1.PhaseFailed),
		provider.Faults(provider.Install, "True", "ProvisionFailed", "Read the log of the failed attempt.").
			As(v1alpha1.PhaseFailed).Run(installLog),
		provider.Causes(provider.Install, "False", "AWSPrivateLinkReady PrivateLinkReady ClusterInstallCompleted"),

		provider.Faults(provider.Life, "", "Hibernating", "Check the cloud credentials, and the machines in the cloud.").
			For("FailedToStop"),
		provider.Faults(provider.Life, "", "Ready", "Check the cloud credentials, quota and capacity.").For("FailedToStartMachines"),
		provider.Waits(provider.Life, "", "Hibernating").For("Stopping WaitingForMachinesToStop").
			As(v1alpha1.PhaseHibernating).Called("Stopping"),
		provider.Waits(provider.Life, "True", "Hibernating").As(v1alpha1.PhaseHibernating).Called("Hibernating"),
		provider.Waits(provider.Life, "", "Ready").For(resuming).As(v1alpha1.PhaseResuming),
		provider.Faults(provider.Steady, "True", "Unreachable", "Check that the cluster is up, and that the hub can reach its API server.").
			As(v1alpha1.PhaseUnreachable),
		provider.Faults(provider.Steady, "True", "SyncSetFailed", "Find the SyncSet that fails, and push a fix.").
			For("SyncSetApplyFailure").After(provider.Grace).Run(describeSync),
		provider.Faults(provider.Steady, "True", "ControlPlaneCertificateNotFound IngressCertificateNotFound",
			"Create the Secret of the certificate bundle.").After(provider.Grace),
		provider.Faults(provider.Always, "True", "AWSPrivateLinkFailed PrivateLinkFailed", fixAndRetry).After(provider.Grace),
		provider.Faults(provider.Life, "True", "RelocationFailed", "Check the ClusterRelocate, and the hub that it names."),

		provider.Faults(provider.Removal, "True", "DeprovisionLaunchError", "Restore the cloud credentials. Hive then tries again."),
		provider.Faults(provider.Removal, "False", "Provisioned",
			"Check that the cloud credentials still work, and read the uninstall log.").
			For("DeprovisionFailed").Run(uninstallLog),

		// Hive copies the first to ProvisionStopped. The second only says which of two URLs it uses.
		provider.Ignored("ClusterInstallStopped ActiveAPIURLOverride"),
	)
	// These are of the ClusterVersion. Each also shows for a while in an upgrade that ends well.
	versionTable = provider.NewTable(ClusterDeployment,
		provider.Faults(provider.Upgrade, "True", "Invalid", "Ask for a version that the cluster's channel offers, or give its image.").
			After(provider.Grace),
		provider.Faults(provider.Upgrade, "False", "ReleaseAccepted", "Clear what the message names, or ask for another release.").
			After(provider.Grace),
		provider.Faults(provider.Upgrade, "True", "Failing", "Check the cluster operators that the message names.").After(provider.Grace),
	)
	clusterPoolTable = provider.NewTable(ClusterPool,
		provider.Faults(provider.Life, "True", "MissingDependencies", "Create the image set or Secret that the message names.").
			As(v1alpha1.PhaseBlocked),
		provider.Faults(provider.Life, "False", "InventoryValid", "Fix or remove the broken entries of the inventory.").
			Called("InventoryInvalid"),
		provider.Waits(provider.Life, "False", "AllClustersCurrent").Called("ReplacingStale"),
		provider.Causes(provider.Life, "False", "CapacityAvailable"),
		provider.Causes(provider.Removal, "False", "DeletionPossible"),
	)
	customizationTable = provider.NewTable(CustomizationKind,
		provider.Faults(provider.Life, "", "ApplySucceeded", "Fix the customization's patches.").For("BrokenBySyntax BrokenByCloud"),
		provider.Waits(provider.Life, "False", "Available"), // a cluster has reserved it
	)
	machinePoolTable = provider.NewTable(MachinePool,
		provider.Faults(provider.Life, "True", "NotEnoughReplicas InvalidSubnets UnsupportedConfiguration NoMachinePoolNameLeasesAvailable",
			"Push a fix for the pool."),
		provider.Faults(provider.Life, "False", "MachineSetsGenerated Synced", fixAndRetry).After(provider.Grace),
	)
)

// podsOf returns the selector of a cluster's install or uninstall pods.
func podsOf(name, job string) string {
	return Group + "/cluster-deployment-name=" + name + "," + Group + "/" + job + "=true"
}

func installLog(namespace, name string) []string {
	return provider.Kubectl(namespace, "logs", "-l", podsOf(name, "install"), "-c", "installer", "--tail=200")
}

func uninstallLog(namespace, name string) []string {
	return provider.Kubectl(namespace, "logs", "-l", podsOf(name, "uninstall"), "-c", "deprovision", "--tail=200")
}

// deleteUninstalled spares a cluster that Hive has labelled with its version, so that the command does no harm if it is run
// again once the install has succeeded.
func deleteUninstalled(namespace, name string) []string {
	return provider.Kubectl(namespace, "delete", "clusterdeployments."+Group,
		"-l", "!"+Group+"/version", "--field-selector", "metadata.name="+name)
}

func describeInstallPods(namespace, name string) []string {
	return provider.Kubectl(namespace, "describe", "pods", "-l", podsOf(name, "install"))
}

func describeZones(namespace, _ string) []string {
	return provider.Kubectl(namespace, "describe", "dnszones."+Group)
}

func describeSync(namespace, name string) []string {
	return provider.Kubectl(namespace, "describe", "clustersync.hiveinternal.openshift.io/"+name)
}

func listAgents(namespace, _ string) []string {
	return provider.Kubectl(namespace, "get", "agents.agent-install.openshift.io")
}
