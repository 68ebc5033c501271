package hypershift

import (
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/provider"
)

const (
	fixSpec     = "Push a fix for what the message names."
	checkPods   = "Find the control plane's pods that are not ready."
	checkCloud  = "Check the cloud's roles, keys and identity provider."
	performance = "performance.operator.openshift.io/"
	updating    = "UpdatingVersion UpdatingConfig UpdatingPlatformMachineTemplate"
)

// What HyperShift's conditions mean. Nothing assigns to these.
var (
	// A cluster is steady once it has completed a version, if it has a worker that is up.
	clusterTable = provider.NewTable(HostedCluster,
		provider.Faults(provider.Always, "False", `ValidConfiguration ValidReleaseImage SupportedHostedCluster
			ValidHostedControlPlaneConfiguration PlatformCredentialsFound`, fixSpec),
		// It is also Blocked while a registry is down or the cluster is paused, which does a running cluster no harm.
		provider.Faults(provider.Install|provider.Upgrade, "False", "Progressing",
			"HyperShift will not start on the release. Clear what the message names, or revert the release.").For("Blocked"),
		provider.Faults(provider.Always, "False", "ValidReleaseInfo IgnitionServerValidReleaseInfo ValidProxyConfiguration", fixSpec).
			After(provider.Grace),
		provider.Faults(provider.Always, "False", `ValidOIDCConfiguration ValidAWSIdentityProvider ValidAWSKMSConfig ValidAzureKMSConfig
			ValidGCPCredentials ValidGCPWorkloadIdentity`, checkCloud).After(provider.Grace),
		provider.Waits(provider.Install, "False Unknown", "Available"),
		provider.Faults(provider.Life, "False Unknown", "Available", checkPods).Run(listPods),
		// A single pod that is not ready sets this, as one is throughout a rolling update.
		provider.Faults(provider.Rollout, "True", "Degraded", checkPods).For("UnavailableReplicas").After(provider.Grace).Run(listPods),
		provider.Faults(provider.Life, "True", "Degraded", checkPods).Run(listPods),
		provider.Faults(provider.Life, "False", "ReconciliationSucceeded", "Read HyperShift's error.").After(provider.Grace),
		provider.Faults(provider.Life, "False", "ExternalDNSReachable", "Check the API server's DNS record.").After(provider.Grace),
		provider.Faults(provider.Life, "False", "EtcdDataEncryptionUpToDate", "Check the encryption keys.").For("ReEncryptionFailed"),
		provider.Faults(provider.Steady, "False", "ClusterVersionSucceeding", "Check the cluster operators that the message names."),
		provider.Faults(provider.Steady, "False", "ClusterVersionReleaseAccepted ValidIDPConfiguration", fixSpec).After(provider.Grace),
		provider.Faults(provider.Steady, "False", "DataPlaneConnectionAvailable ControlPlaneConnectionAvailable",
			"Check the network between the control plane and the workers.").After(provider.Grace),
		provider.Faults(provider.Steady, "False", "ConfigOperatorReconciliationSucceeded", "Read HyperShift's error.").
			After(provider.Grace),

		provider.Causes(provider.Upgrade, "False", "ClusterVersionUpgradeable"),
		provider.Causes(provider.Always|provider.Removal, "False", "ReconciliationActive"),
		provider.Causes(provider.Always, "True", "EtcdRecoveryActive"),
		provider.Causes(provider.Always, "False", `InfrastructureReady AWSEndpointServiceAvailable AWSEndpointAvailable
			GCPPrivateServiceConnectAvailable GCPServiceAttachmentAvailable GCPEndpointAvailable GCPDNSAvailable
			AzurePrivateLinkServiceAvailable AzureInternalLoadBalancerAvailable AzurePLSCreated AzurePrivateEndpointAvailable
			AzurePrivateDNSAvailable UnmanagedEtcdAvailable EtcdAvailable KubeAPIServerAvailable IgnitionEndpointAvailable
			AWSDefaultSecurityGroupCreated`),
		provider.Causes(provider.Install, "False", "ReconciliationSucceeded ExternalDNSReachable HostedClusterRestoredFromBackup"),
		provider.Causes(provider.Always, "True", "ClusterVersionProgressing"),

		provider.Faults(provider.Removal, "False", "CloudResourcesDestroyed AWSDefaultSecurityGroupDeleted",
			"Find the cloud resources that are left, and check that the cloud credentials still work.").After(time.Hour),
		provider.Causes(provider.Removal, "True", "HostedClusterDestroyed"),

		// The first two repeat ClusterVersionSucceeding. The rest are advice, or are about optional features.
		provider.Ignored(`ClusterVersionFailing ClusterVersionAvailable ClusterVersionRetrievedUpdates ValidKubeVirtInfraNetworkMTU
			ValidKubeVirtInfraNetworkPolicyRBAC KubeVirtNodesLiveMigratable EtcdBackupSucceeded AutoNodeEnabled PublicEndpointExposed
			ClusterSizeComputed ClusterSizeTransitionPending ClusterSizeTransitionRequired`),
	)
	// HyperShift copies the conditions that matter to the HostedCluster.
	controlPlaneTable = provider.NewTable(watchedControlPlanes.Kind,
		provider.Ignored("Available Degraded EtcdSnapshotRestored CVOScaledDown"))
	// The older Progressing is true of a healthy Deployment, so only its reasons tell anything.
	componentTable = provider.NewTable(watchedComponents.Kind,
		provider.Faults(provider.Life, "", "RolloutComplete Progressing", "Read why the control plane component cannot be applied.").
			For(v1alpha1.ReasonReconciliationError),
		provider.Waits(provider.Life, "", "RolloutComplete Progressing").For(v1alpha1.ReasonWaitingForDependencies),
		provider.Waits(provider.Life, "False Unknown", "Available RolloutComplete"),
	)
	// A pool is steady unless its cluster is upgrading.
	nodePoolTable = provider.NewTable(NodePool,
		provider.Faults(provider.Life, "False", `ValidReleaseImage ValidMachineConfig ValidTuningConfig ValidPlatformImage ValidArchPlatform
			ValidPlatformConfig ValidMachineTemplate UpdateManagementEnabled`, fixSpec),
		provider.Faults(provider.Life, "False", "AutoscalingEnabled", fixSpec).For("ValidationFailed"),
		// HyperShift compares with the last completed version, so a pool that is upgraded with its cluster is ahead for a while.
		provider.Faults(provider.Steady, "False", "SupportedVersionSkew", "Give the pool a release that its control plane supports."),
		provider.Faults(provider.Life, "False", "ValidGeneratedPayload", "Check the pool's configuration.").After(provider.Grace),
		provider.Faults(provider.Life, "True", performance+"Degraded", "Check the pool's PerformanceProfile.").After(provider.Grace),
		provider.Faults(provider.Life, "False", updating, "Find the node whose upgrade in place has failed.").For("InplaceUpgradeFailed"),
		provider.Faults(provider.Life, "False", "Ready", "Too many machines are unhealthy for auto-repair. Find what they have in common.").
			For("TooManyUnhealthy"),
		provider.Waits(provider.Life, "True Unknown", updating),
		provider.Waits(provider.Life, "False Unknown", "Ready"),
		provider.Causes(provider.Life, "False", `ReconciliationActive AWSSecurityGroupAvailable AllMachinesReady AllNodesHealthy
			ReachedIgnitionEndpoint SupportedVersionSkew`),
		provider.Causes(provider.Life, "True", "ClusterNetworkCIDRConflict "+performance+"Progressing"),
		provider.Ignored("AutorepairEnabled KubeVirtNodesLiveMigratable AWSResourceTagConflict "+
			performance+"Available "+performance+"Upgradeable"),
	)
)

func listPods(namespace, name string) []string {
	return provider.Kubectl(controlPlaneNamespace(namespace, name), "get", "pods")
}
