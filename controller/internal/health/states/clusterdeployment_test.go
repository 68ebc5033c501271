package states_test

import "slices"

const hive = "hive.openshift.io/v1"

var (
	newCD = base(hive, "ClusterDeployment", "spec: {clusterName: NAME, baseDomain: example.com, platform: {none: {}}}").
		is("Ready=Unknown/Initialized", "Hibernating=Unknown/Initialized", "Unreachable=Unknown/Initialized", "Provisioned=Unknown/Initialized",
			"RequirementsMet=Unknown/Initialized", "ProvisionFailed=Unknown/Initialized", "ProvisionStopped=Unknown/Initialized")
	installingCD = newCD.is("RequirementsMet=True/AllRequirementsMet", "Provisioned=False/Provisioning", "ProvisionStopped=False/ProvisionNotStopped")
	installedCD  = installingCD.with("metadata: {labels: {hive.openshift.io/version: 4.19.3}}, spec: {installed: true}, status: {installVersion: 4.18.1}").
			is("Provisioned=True/Provisioned")
	runningCD = installedCD.with("status: {powerState: Running}").
			is("Ready=True/Running", "Hibernating=False/ResumingOrRunning", "Unreachable=False/ClusterReachable")
	sleepingCD = stoppingCD("Hibernating").is("Hibernating=True/Hibernating")
	stoppedCD  = installingCD.is("Provisioned=False/ProvisionStopped", "ProvisionFailed=True/VcpuLimitExceeded: too few vCPUs",
		"ProvisionStopped=True/InstallAttemptsLimitReached")
)

const unreachable = "Unreachable=True/ErrorConnectingToCluster: dial tcp: i/o timeout"

func stoppingCD(reason string) item {
	return runningCD.with("spec: {powerState: Hibernating}, status: {powerState: %s}", reason).
		is("Hibernating=False/"+reason, "Ready=False/StoppingOrHibernating", unreachable)
}

func resumingCD(reason string) item {
	return runningCD.with("spec: {powerState: Running}, status: {powerState: %s}", reason).is("Ready=False/"+reason, unreachable)
}

func clusterDeployments() []state {
	return slices.Concat(hiveInstalls(), hivePowerStates(), hiveRemovals(), hiveUpgrades())
}

func hiveInstalls() []state {
	return slices.Concat(
		each("ClusterImageSetNotFound InstallConfigRefNotSet InstallConfigValidationFailed CustomizationRefNotAvailable", func(reason string) state {
			return given("Hive blocked by "+reason, blocked+"cluster.reason="+reason+" | message~about "+reason, newCD.is("RequirementsMet=False/"+reason))
		}),
		each("DNSNotReady AuthenticationFailure InstallImagesNotResolved InstallerImageResolutionFailed InstallLaunchError", func(kind string) state {
			return given("Hive blocked by "+kind, blocked+"message~it is so", installingCD.is(kind+"=True/Why: it is so"))
		}),
		each("InstallAttemptsLimitReached InstallOnlyOnceSet FailureReasonNotRetryable", func(reason string) state {
			return given("Hive stopped by "+reason, failed+"Progressing=False | cluster.reason="+reason+" | message~too few vCPUs | actions~delete",
				stoppedCD.is("ProvisionStopped=True/"+reason))
		}),
		each("VcpuLimitExceeded UnknownError", func(reason string) state {
			return given("Hive attempt failed with "+reason, failed+"cluster.reason="+reason+" | message~about "+reason, installingCD.is("ProvisionFailed=True/"+reason))
		}),
		[]state{
			given("Hive waits for its zone", installing+"message~not yet available", newCD.is("DNSNotReady=True/DNSNotReady: DNS Zone not yet available")),
			given("Hive gave up on its zone", failed+"message~timed out", newCD.is("DNSNotReady=True/DNSNotReadyTimedOut: timed out", "ProvisionStopped=True/DNSNotReadyTimedOut")),
			given("Hive's log is the installer's", "nextSteps.0.command=[kubectl -n NAME logs -l hive.openshift.io/cluster-deployment-name=NAME,"+
				"hive.openshift.io/install=true -c installer --tail=200]", installingCD.is("ProvisionFailed=True/UnknownError")),
			given("Hive agents are too few", blocked+"message~needs 3", installingCD.is("ClusterInstallRequirementsMet=False/InsufficientAgents: needs 3")),
			given("Hive agents failed, with no installer's log", failed+"nextSteps!~logs",
				installingCD.is("ClusterInstallFailed=True/InstallationFailed", "ProvisionFailed=True/InstallationFailed")),
			given("Hive with no status", installing, newCD.with("status: null")),
			given("Hive with placeholders", installing, newCD),
			given("Hive installing", installing+"cluster.initialized= | version=", installingCD.with("status: {installVersion: 4.18.1}").is("DNSNotReady=False/DNSReady")).
				then(failed, installingCD.is("ProvisionFailed=True/UnknownError")),
			given("Hive stopped, by Provisioned alone", failed+"Progressing=False", installingCD.is("Provisioned=False/ProvisionStopped")),
			given("Hive stopped comes before blocked", failed, stoppedCD.is("RequirementsMet=False/ClusterImageSetNotFound")),
			given("Hive blocked after a failed attempt", "Degraded=True | message~ClusterImageSetNotFound",
				installingCD.is("ProvisionFailed=True/UnknownError", "RequirementsMet=False/ClusterImageSetNotFound")),
			given("Hive provisioned, and not yet reached", installing+"cluster.reason=Installed", installedCD),
			given("Hive running", running+"version=4.19.3 | cluster.initialized=true | message= | actions= | Upgradeable=True | Registered=", runningCD),
			given("Hive running after a failed attempt", running, runningCD.is("ProvisionFailed=True/UnknownError")),
			given("Hive upgraded past its declared version", running+"version=4.19.3", runningCD.declaring("version: 4.18.1")),
			given("Hive behind its declared version", running+"version=4.19.3", runningCD.declaring("version: 4.20.0")),
			given("Hive unreachable", "phase=Unreachable | Available=False | Degraded=True | message~i/o timeout", runningCD.is(unreachable)).
				then(running, runningCD),
		})
}

func hivePowerStates() []state {
	paused := runningCD.with("status: {powerState: Unknown}").is("Hibernating=Unknown/PowerStatePaused", "Ready=Unknown/PowerStatePaused")
	return slices.Concat(
		each("Stopping WaitingForMachinesToStop", func(reason string) state {
			return given("Hive going to sleep, "+reason, hibernating, stoppingCD(reason))
		}),
		each("Unsupported SyncSetsNotApplied SyncSetsApplied", func(reason string) state {
			return given("Hive still awake, "+reason, running, runningCD.with("spec: {powerState: Hibernating}").is("Hibernating=False/"+reason))
		}),
		each("StartingMachines WaitingForMachines WaitingForNodes PausingForClusterOperatorsToSettle WaitingForClusterOperators", func(reason string) state {
			return given("Hive resuming, "+reason, "phase=Resuming | Available=False | Progressing=True | Degraded=False | cluster.reason="+reason, resumingCD(reason))
		}),
		[]state{
			given("Hive asleep", hibernating+"Progressing=False | actions= | version=4.19.3", sleepingCD),
			given("Hive failed to stop", degraded+"cluster.reason=FailedToStop", stoppingCD("FailedToStop")),
			given("Hive failed to start", degraded+"Available=False | cluster.reason=FailedToStartMachines", resumingCD("FailedToStartMachines")),
			given("Hive told to resume, not yet begun", "phase=Resuming | Degraded=False",
				resumingCD("Hibernating").is("Ready=False/StoppingOrHibernating", "Hibernating=False/ResumingOrRunning")),
			given("Hive power state paused", running, paused),
			given("Hive power state paused and unreachable", "phase=Unreachable", paused.is(unreachable)),
		})
}

func hiveRemovals() []state {
	return []state{
		given("Hive just deleted", removing+"Degraded=False", runningCD.beingDeleted()),
		given("Hive deleted asleep", removing+"Degraded=False", sleepingCD.is("Hibernating=Unknown/ClusterDeploymentDeleted").beingDeleted()),
		given("Hive deleted after a failed install", removing+"Degraded=False", stoppedCD.beingDeleted()),
		given("Hive deprovisioning", removing+"Available=False | Degraded=False", runningCD.is("Provisioned=False/Deprovisioning", unreachable).beingDeleted()),
		given("Hive deprovisioned", removing+"Available=False | Degraded=False", runningCD.is("Provisioned=False/Deprovisioned").beingDeleted()),
		given("Hive failed to deprovision", "phase=Removing | Degraded=True | message~DeprovisionFailed | actions~logs",
			runningCD.is("Provisioned=False/DeprovisionFailed").beingDeleted()),
		given("Hive cannot start to deprovision", "phase=Removing | Degraded=True | message=its removal is stuck: bad credentials",
			runningCD.is("Provisioned=False/Deprovisioning", "DeprovisionLaunchError=True/AuthenticationFailed: bad credentials").beingDeleted()),
	}
}
