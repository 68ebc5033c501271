package states_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// listedTypes are the condition types of the APIs that have no module to link: openshift/hive at c02e51732cbc,
// openshift/hypershift at 3ee9615567ac, and stolostron/siteconfig at ecff291f.
var listedTypes = map[string]string{
	"siteconfig.open-cluster-management.io/ClusterInstance": `ClusterInstanceValidated RenderedTemplates RenderedTemplatesValidated
		RenderedTemplatesApplied RenderedTemplatesDeleted Provisioned ReinstallRequestValidated ReinstallRequestProcessed
		ReinstallPreservationDataBackedup ReinstallPreservationDataRestored ReinstallClusterIdentityDataDetected
		ReinstallRenderedManifestsDeleted ReinstallClusterReimported ClusterInstallRequirementsMet ClusterInstallCompleted
		ClusterInstallFailed ClusterInstallStopped`,
	"hive.openshift.io/ClusterDeployment": `InstallerImageResolutionFailed ControlPlaneCertificateNotFound IngressCertificateNotFound Unreachable
		ActiveAPIURLOverride DNSNotReady InstallImagesNotResolved ProvisionFailed SyncSetFailed RelocationFailed
		Hibernating Ready InstallLaunchError DeprovisionLaunchError ProvisionStopped Provisioned RequirementsMet
		AuthenticationFailure AWSPrivateLinkReady AWSPrivateLinkFailed PrivateLinkReady PrivateLinkFailed
		ClusterInstallFailed ClusterInstallCompleted ClusterInstallStopped ClusterInstallRequirementsMet
		ClusterImageSetNotFound`,
	"hiveinternal.openshift.io/ClusterSync": `Failed`,
	// Each step of the job also has a condition, of the step's name.
	"cluster.open-cluster-management.io/ClusterCurator": `clustercurator-job`,
	"hive.openshift.io/ClusterPool":                     `MissingDependencies CapacityAvailable AllClustersCurrent InventoryValid DeletionPossible`,
	"hive.openshift.io/MachinePool": `NotEnoughReplicas NoMachinePoolNameLeasesAvailable InvalidSubnets UnsupportedConfiguration
		MachineSetsGenerated Synced`,
	"hive.openshift.io/ClusterDeploymentCustomization": `ApplySucceeded Available`,
	"hypershift.openshift.io/HostedCluster": `Available Progressing Degraded InfrastructureReady KubeAPIServerAvailable EtcdAvailable
		ValidHostedControlPlaneConfiguration CloudResourcesDestroyed HostedClusterDestroyed ExternalDNSReachable
		ValidReleaseInfo ClusterVersionSucceeding ClusterVersionUpgradeable ClusterVersionFailing
		ClusterVersionProgressing ClusterVersionAvailable ClusterVersionReleaseAccepted ClusterVersionRetrievedUpdates
		UnmanagedEtcdAvailable IgnitionEndpointAvailable IgnitionServerValidReleaseInfo ValidConfiguration
		SupportedHostedCluster ValidOIDCConfiguration ValidProxyConfiguration ValidIDPConfiguration ValidReleaseImage
		ValidKubeVirtInfraNetworkMTU ValidKubeVirtInfraNetworkPolicyRBAC KubeVirtNodesLiveMigratable
		ValidAWSIdentityProvider ValidAWSKMSConfig ValidAzureKMSConfig ValidGCPCredentials ValidGCPWorkloadIdentity
		AWSDefaultSecurityGroupCreated AWSDefaultSecurityGroupDeleted PlatformCredentialsFound ReconciliationActive
		ReconciliationSucceeded ConfigOperatorReconciliationSucceeded EtcdRecoveryActive EtcdBackupSucceeded
		HostedClusterRestoredFromBackup DataPlaneConnectionAvailable ControlPlaneConnectionAvailable AutoNodeEnabled
		PublicEndpointExposed EtcdDataEncryptionUpToDate AWSEndpointServiceAvailable AWSEndpointAvailable
		GCPPrivateServiceConnectAvailable GCPServiceAttachmentAvailable GCPEndpointAvailable GCPDNSAvailable
		AzurePrivateLinkServiceAvailable AzureInternalLoadBalancerAvailable AzurePLSCreated
		AzurePrivateEndpointAvailable AzurePrivateDNSAvailable ClusterSizeComputed ClusterSizeTransitionPending
		ClusterSizeTransitionRequired`,
	"hypershift.openshift.io/HostedControlPlane":    `Available Degraded EtcdSnapshotRestored CVOScaledDown`,
	"hypershift.openshift.io/ControlPlaneComponent": `Available RolloutComplete Progressing`,
	"hypershift.openshift.io/NodePool": `ValidGeneratedPayload ValidReleaseImage ValidMachineConfig ValidTuningConfig SupportedVersionSkew
		ValidPlatformConfig UpdateManagementEnabled AutoscalingEnabled AutorepairEnabled UpdatingVersion
		UpdatingConfig UpdatingPlatformMachineTemplate Ready AllMachinesReady AllNodesHealthy ReconciliationActive
		AWSSecurityGroupAvailable ValidMachineTemplate AWSResourceTagConflict ValidPlatformImage
		ReachedIgnitionEndpoint ClusterNetworkCIDRConflict KubeVirtNodesLiveMigratable ValidArchPlatform
		performance.operator.openshift.io/Available performance.operator.openshift.io/Progressing
		performance.operator.openshift.io/Upgradeable performance.operator.openshift.io/Degraded`,
}

// constants returns the values of a package's string constants whose names match. One may stand for a shared constant.
func constants(t *testing.T, dir, names string, shared map[string]string) map[string]string {
	files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	form, found := regexp.MustCompile(`(?m)^\s*(?:const )?(`+names+`)(?: +[\w.]+)? += (?:"(\w+)"|(?:clusterv1\.)?(\w+))$`), map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		fixture.Must(t, err)
		for _, m := range form.FindAllStringSubmatch(string(text), -1) {
			found[m[1]] = m[2] + shared[m[3]]
		}
	}
	if len(found) == 0 {
		t.Fatalf("%s has no constant %s", dir, names)
	}
	return found
}

// upstreamTypes returns the condition types of each kind. Those of the modules that are linked come from their constants.
func upstreamTypes(t *testing.T) map[string][]string {
	all := map[string][]string{}
	for kind, types := range listedTypes {
		all[kind] = strings.Fields(types)
	}
	capiDir, ocmDir := hub.Module(t, "sigs.k8s.io/cluster-api/api", ""), hub.Module(t, "open-cluster-management.io/api", "")
	core, kubeadm := capiDir+"/core/v1beta2", capiDir+"/controlplane/kubeadm/v1beta2"
	shared := constants(t, core, `\w+Condition`, nil)
	add := func(kind, dir, names, others string) {
		found := constants(t, dir, names, shared)
		maps.DeleteFunc(found, func(name, _ string) bool { return regexp.MustCompile("^(" + others + ")").MatchString(name) })
		all[kind] = slices.AppendSeq(all[kind], maps.Values(found))
	}
	for _, kind := range []string{"Cluster", "MachineDeployment", "MachineSet", "MachinePool"} {
		add("cluster.x-k8s.io/"+kind, core, kind+`\w+Condition|PausedCondition`, "ClusterClass|MachineSetReadyV1Beta1")
	}
	// At v1beta1, most names do not say which kind they are for.
	add("cluster.x-k8s.io/Cluster", core, `(?:Ready|InfrastructureReady|ControlPlane\w+|Topology\w+)V1Beta1Condition`, "$")
	add("cluster.x-k8s.io/MachineDeployment", core, `(?:Ready|MachineSetReady)V1Beta1Condition`, "$")
	add("cluster.x-k8s.io/MachineSet", core, `(?:Ready|Machines\w+|Resized)V1Beta1Condition`, "$")
	add("cluster.x-k8s.io/MachinePool", core, `(?:Ready|ReplicasReady|BootstrapReady|InfrastructureReady)V1Beta1Condition`, "$")
	add("controlplane.cluster.x-k8s.io/KubeadmControlPlane", kubeadm, `\w+Condition`, "(KubeadmControlPlane)?Machine[A-Z]")
	add("cluster.open-cluster-management.io/ManagedCluster", ocmDir+"/cluster/v1", `ManagedClusterCondition\w+`, "$")
	add("operator.open-cluster-management.io/Klusterlet", ocmDir+"/operator/v1", `Condition\w+`,
		"Condition(ClusterManager|HubRegistration|HubPlacement|Progressing|Migration)") // which are a ClusterManager's
	return all
}

func tables() (all []provider.Table) {
	for _, p := range providers.All() {
		all = append(all, p.Health().Tables...)
	}
	return all
}

func TestTheTablesAccountForEveryConditionType(t *testing.T) {
	upstream, all := upstreamTypes(t), tables()
	for _, r := range providers.Watches() {
		kind := r.Kind.Group + "/" + r.Kind.Name
		if strings.HasSuffix(kind, "SyncSet") { // its status is empty
			continue
		}
		i := slices.IndexFunc(all, func(table provider.Table) bool { return table.Kind == r.Kind })
		if i < 0 || len(upstream[kind]) == 0 {
			t.Errorf("%s is watched, and lacks a table or a list of upstream's types", kind)
			continue
		}
		for _, name := range upstream[kind] {
			if !slices.ContainsFunc(all[i].Rows, func(row provider.Row) bool { return row.Type == name }) {
				t.Errorf("the table of %s lacks %q", kind, name)
			}
		}
		for _, row := range all[i].Rows {
			if listedTypes[kind] != "" && !slices.Contains(upstream[kind], row.Type) {
				t.Errorf("%s has no condition %s", kind, row.Type)
			}
		}
	}
}
