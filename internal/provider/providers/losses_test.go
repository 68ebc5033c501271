package providers_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/test/fixture"
)

// The API groups of the tests' objects.
const (
	hive       = "hive.openshift.io"
	hosted     = "hypershift.openshift.io"
	capi       = "cluster.x-k8s.io"
	infra      = "infrastructure." + capi
	plane      = "controlplane." + capi
	managed    = "cluster.open-cluster-management.io"
	work       = "work.open-cluster-management.io"
	metal      = "metal3.io"
	agent      = "agent-install.openshift.io"
	siteconfig = "siteconfig.open-cluster-management.io"
)

const (
	machineSet = "{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, metadata: {name: infra}}"
	configMap  = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}"
)

// maker returns an object named a in the namespace ns. Its argument is the spec's fields, with more of the metadata's before a "|".
type maker func(fields string) object.Object

func kind(t *testing.T, group, name string) maker {
	return func(fields string) object.Object {
		meta, spec, hasMeta := strings.Cut(fields, "|")
		if !hasMeta {
			meta, spec = "", fields
		}
		head := "{apiVersion: " + group + "/v1, kind: " + name + ", metadata: {name: a, namespace: ns, "
		return fixture.Objects(t, head+meta+"}, spec: {"+spec+"}}")[0]
	}
}

// lost returns the parts that an edit destroys, and * for the whole object.
func lost(objects object.Set, old, o object.Object) string {
	var parts []string
	for _, loss := range providers.Destroys(objects.Index(), old, o) {
		if loss.Part == "" {
			loss.Part = "*"
		}
		parts = append(parts, loss.Part)
	}
	return strings.Join(parts, " ")
}

// created stands for the old fields of a new object.
const created = "created"

type edit struct{ name, old, new, want string }

func expectLosses(t *testing.T, group, name string, edits []edit, folder ...object.Object) {
	t.Helper()
	for _, e := range edits {
		t.Run(name+" "+e.name, func(t *testing.T) {
			with := kind(t, group, name)
			var old object.Object
			if e.old != created {
				old = with(e.old)
			}
			fixture.Same(t, "losses", e.want, lost(folder, old, with(e.new)))
			fixture.Same(t, "losses of the next commit", "", lost(folder, with(e.new), with(e.new)))
		})
	}
}

func annotated(key, value string) string { return "annotations: {" + key + ": '" + value + "'}|" }

func TestLifetimesThatDestroy(t *testing.T) {
	after := func(age string) string { return annotated(hive+"/delete-after", age) }
	expectLosses(t, hive, "ClusterDeployment", []edit{
		{"set", "", after("8h"), "*"},
		{"lowered", after("8h"), after("1h"), "*"},
		{"corrected", after("7d"), after("168h"), "*"},
		{"raised", after("8h"), after("9h"), ""},
		{"respelled", after("1h"), after("60m"), ""},
		{"dropped", after("8h"), "", ""},
		{"new", created, after("8h"), ""},
	})
	limits := func(fields string) string { return "claimLifetime: {" + fields + "}" }
	expectLosses(t, hive, "ClusterPool", []edit{
		{"default set", "", limits("default: 8h"), "*"},
		{"maximum set", "", limits("maximum: 8h"), "*"},
		{"maximum above the default", limits("default: 1h"), limits("default: 1h, maximum: 8h"), "*"},
		{"default below the maximum", limits("maximum: 8h"), limits("default: 1h, maximum: 8h"), "*"},
		{"default above the maximum", limits("maximum: 8h"), limits("default: 9h, maximum: 8h"), ""},
		{"default dropped", limits("default: 1h, maximum: 8h"), limits("maximum: 8h"), ""},
		{"smaller, with another inventory", "size: 3, inventory: [{name: x}]", "size: 1, inventory: [{name: z}]", ""},
	})
	const none, short, long = "clusterPoolName: a", "clusterPoolName: a, lifetime: 1h", "clusterPoolName: a, lifetime: 24h"
	pool := kind(t, hive, "ClusterPool")
	expectLosses(t, hive, "ClusterClaim", []edit{
		{"set, pool unknown", none, long, "*"},
		{"dropped, pool unknown", long, none, "*"},
		{"raised, pool unknown", short, long, ""},
	})
	expectLosses(t, hive, "ClusterClaim", []edit{{"dropped, no default", long, none, ""}}, pool(""))
	expectLosses(t, hive, "ClusterClaim", []edit{
		{"dropped for a shorter default", long, none, "*"},
		{"dropped for a longer default", short, none, ""},
		{"set above the default", none, long, ""},
		{"set below the default", none, short, "*"},
	}, pool(limits("default: 8h")))
	expectLosses(t, hive, "ClusterClaim", []edit{{"lowered above the maximum", long, short, ""}}, pool(limits("maximum: 30m")))
}

func TestHiveEditsThatDestroy(t *testing.T) {
	const owner = "ownerReferences: [{kind: Thing, name: t, uid: u}]|"
	expectLosses(t, hive, "ClusterDeployment", []edit{
		{"removed from its pool", "", annotated(hive+"/remove-cluster-from-pool", "true"), "*"},
		{"removed by the older name", created, annotated(hive+"/remove-claimed-cluster-from-pool", "true"), "*"},
		{"kept in its pool", "", annotated(hive+"/remove-cluster-from-pool", "false"), ""},
		{"relocated", "", annotated(hive+"/relocate", "east/complete"), "*"},
		{"hibernated", "", "powerState: Hibernating", ""},
		{"owned", "", owner, "*"},
		{"no longer owned", owner, "", ""},
	})
	expectLosses(t, hive, "ClusterImageSet", []edit{{"owned", "", owner, ""}})
	const selector = "clusterDeploymentSelector: {matchLabels: {move: east}}"
	expectLosses(t, hive, "ClusterRelocate", []edit{
		{"new", created, "", "clusters"},
		{"widened", selector, "", "clusters"},
		{"new kubeconfig", selector, selector + ", kubeconfigSecretRef: {name: k}", ""},
	})
	zones := func(list string) string { return "platform: {aws: {zones: [" + list + "]}}" }
	expectLosses(t, hive, "MachinePool", []edit{
		{"zone removed", zones("a, b, c"), zones("a"), "b c"},
		{"zones first listed", zones(""), zones("a"), "other-zones"},
		{"zone added", zones("a"), zones("b, a"), ""},
		{"all zones", zones("a"), zones(""), ""},
		{"subnet changed", "platform: {aws: {zones: [a], subnets: [s]}}", "platform: {aws: {zones: [a], subnets: [t]}}", ""},
		{"failure domain removed", "platform: {nutanix: {failureDomains: [a, b]}}", "platform: {nutanix: {failureDomains: [a]}}", "b"},
		{"scaled down", "replicas: 3", "replicas: 0", ""},
	})
	const sync, both = "resourceApplyMode: Sync, ", "resources: [" + machineSet + ", " + configMap + "]"
	expectLosses(t, hive, "SyncSet", []edit{
		{"machines dropped", sync + both, sync + "resources: [" + configMap + "]", "infra"},
		{"another resource dropped", sync + both, sync + "resources: [" + machineSet + "]", ""},
		{"upserted", both, "", ""},
		{"upserted from now on", sync + both, "", ""},
		{"cluster dropped", sync + both + ", clusterDeploymentRefs: [{name: x}]", sync + both, "other-clusters"},
		{"cluster added", sync + both, sync + both + ", clusterDeploymentRefs: [{name: x}]", ""},
	})
	expectLosses(t, hive, "SelectorSyncSet", []edit{
		{"selector changed", sync + both, sync + both + ", " + selector, "other-clusters"},
		{"selector changed, no machines", sync, sync + selector, ""},
	})
}

func TestClusterAPIEditsThatDestroy(t *testing.T) {
	const remediate = "metadata: {annotations: {" + capi + "/remediate-machine: ''}}"
	workers := func(list string) string { return "topology: {workers: {machineDeployments: [" + list + "]}}" }
	expectLosses(t, capi, "Cluster", []edit{
		{"group renamed", workers("{name: x}"), workers("{name: z}"), "x"},
		{"pool removed", "topology: {workers: {machinePools: [{name: x}]}}", workers(""), "x"},
		{"group scaled", workers("{name: x, replicas: 2}"), workers("{name: x, replicas: 0}"), ""},
		{"group remediated", workers("{name: x}"), workers("{name: x, " + remediate + "}"), "machines"},
		{"control plane remediated", workers(""), "topology: {controlPlane: {" + remediate + "}}", "machines"},
	})
	expectLosses(t, capi, "Machine", []edit{
		{"remediated", "", annotated(capi+"/remediate-machine", ""), "machines"},
		{"first to go in a scale-down", "", annotated(capi+"/delete-machine", ""), ""},
	})
	expectLosses(t, capi, "MachineDeployment", []edit{{"remediated", "", "template: {" + remediate + "}", "machines"}})
	expectLosses(t, plane, "KubeadmControlPlane", []edit{{"remediated", "", "machineTemplate: {" + remediate + "}", "machines"}})
	resource := func(name, meta string) string {
		return "resources: [{apiVersion: containerservice.azure.com/v1, kind: " + name + ", metadata: {" + meta + "}}]"
	}
	const detached = "name: x, annotations: {serviceoperator.azure.com/reconcile-policy: detach-on-delete}"
	expectLosses(t, infra, "AzureASOManagedControlPlane", []edit{
		{"cluster renamed", resource("ManagedCluster", "name: x"), resource("ManagedCluster", "name: z"), "x"},
		{"cluster detached", resource("ManagedCluster", detached), "", ""},
		{"another resource dropped", resource("FleetsMember", "name: x"), "", ""},
	})
	expectLosses(t, infra, "AzureASOManagedMachinePool", []edit{{"pool dropped", resource("ManagedClustersAgentPool", "name: x"), "", "x"}})
}

func TestRegistrationEditsThatDestroy(t *testing.T) {
	const job = "install: {overrideJob: {spec: {template: {spec: {initContainers: [{command: [./curator, destroy-cluster]}]}}}}}"
	expectLosses(t, managed, "ClusterCurator", []edit{
		{"destroy", "desiredCuration: upgrade", "desiredCuration: destroy", "cluster"},
		{"new", created, "desiredCuration: destroy", "cluster"},
		{"namespace", "", "desiredCuration: delete-cluster-namespace", "namespace"},
		{"own job", job, job + ", desiredCuration: install", "cluster"},
		{"upgrade", "", "desiredCuration: upgrade, destroy: {jobMonitorTimeout: 5}", ""},
	})
	expectLosses(t, managed, "ManagedCluster", []edit{{"not accepted", "hubAcceptsClient: true", "hubAcceptsClient: false", ""}})
	const manifests = "workload: {manifests: [" + machineSet + ", " + configMap + "]}"
	expectLosses(t, work, "ManifestWork", []edit{
		{"emptied", manifests, "", "infra"},
		{"orphaned", manifests + ", deleteOption: {propagationPolicy: Orphan}", "deleteOption: {propagationPolicy: Orphan}", ""},
	})
	expectLosses(t, work, "ManifestWorkReplicaSet", []edit{{"emptied", "manifestWorkTemplate: {" + manifests + "}", "", "infra"}})
}

func TestBareMetalEditsThatDestroy(t *testing.T) {
	const image, external, reference = "image: {url: a}", "externallyProvisioned: true", "bmac." + agent + "/cluster-reference"
	expectLosses(t, metal, "BareMetalHost", []edit{
		{"image dropped", image, "", "image"},
		{"image changed", image, "image: {url: b}", "image"},
		{"custom deploy dropped", "customDeploy: {method: m}", "", "image"},
		{"taken over with no image", external, "", "image"},
		{"taken over with an image", external, image, ""},
		{"external image changed", external + ", " + image, external, ""},
		{"image set", "", image, ""},
		{"checksum changed", image, "image: {url: a, checksum: c}", ""},
		{"powered off", image + ", online: true", image + ", online: false", ""},
		{"reference emptied", annotated(reference, "ns/x"), annotated(reference, ""), "node"},
		{"reference dropped", annotated(reference, "ns/x"), "", ""},
	})
	expectLosses(t, metal, "HostClaim", []edit{{"image dropped", image, "", "image"}})
	expectLosses(t, agent, "Agent", []edit{
		{"unbound", "clusterDeploymentName: {name: x}", "", "node"},
		{"bound", "", "clusterDeploymentName: {name: x}", ""},
	})
	const hosts = "pruneManifests: [{apiVersion: metal3.io/v1alpha1, kind: BareMetalHost}]"
	expectLosses(t, siteconfig, "ClusterInstance", []edit{
		{"reinstalled", "reinstall: {generation: g1}", "reinstall: {generation: g2}", "reinstall-g2"},
		{"reinstall dropped", "reinstall: {generation: g1}", "", ""},
		{"new", created, "reinstall: {generation: g1}, " + hosts, ""},
		{"hosts pruned", "", hosts, "BareMetalHost"},
		{"host pruned", "nodes: [{hostName: x}, {hostName: z}]", "nodes: [{hostName: x}, {hostName: z, " + hosts + "}]", "z"},
		{"network pruned", "", "pruneManifests: [{apiVersion: " + agent + "/v1beta1, kind: NMStateConfig}]", ""},
		{"hosts suppressed", "", "suppressedManifests: [BareMetalHost]", ""},
		{"node unlisted", "nodes: [{hostName: x}]", "", ""},
	})
}

func TestWhatIsVital(t *testing.T) {
	for _, c := range []struct{ group, vital, harmless string }{
		{hive, "ClusterClaim DNSZone HiveConfig Unheard", "SyncSet SelectorSyncSet SyncIdentityProvider ClusterImageSet ClusterRelocate"},
		{hosted, "HostedControlPlane", "HCPEtcdBackup CertificateSigningRequestApproval"},
		{capi, "Machine MachineSet", "ClusterClass MachineHealthCheck MachineDrainRule"},
		{infra, "AWSManagedMachinePool AWSFargateProfile ROSANetwork", "AWSMachineTemplate AzureClusterIdentity Metal3RemediationTemplate"},
		{plane, "AWSManagedControlPlane", "KubeadmControlPlaneTemplate"},
		{"bootstrap." + capi, "", "KubeadmConfig EKSConfigTemplate"},
		{managed, "ManagedCluster", "Placement ManagedClusterSet ClusterCurator BackupSchedule"},
		{work, "", "ManifestWork ManifestWorkReplicaSet"},
		{metal, "BareMetalHost HostClaim", "HostFirmwareSettings HardwareData PreprovisioningImage"},
		{agent, "Agent InfraEnv", "NMStateConfig"},
		{"extensions." + hive, "AgentClusterInstall ImageClusterInstall", ""},
	} {
		for names, want := range map[string]bool{c.vital: true, c.harmless: false} {
			for name := range strings.FieldsSeq(names) {
				o := kind(t, c.group, name)("")
				fixture.Same(t, name+" is vital", want, providers.Vital(object.Set{o})[o.ID()])
			}
		}
	}
	set := kind(t, hive, "SyncSet")("resourceApplyMode: Sync, clusterDeploymentRefs: [{name: x}], resources: [" + machineSet + "]")
	fixture.Same(t, "a SyncSet with machines is vital", true, providers.Vital(object.Set{set})[set.ID()])
	fixture.Same(t, "its owner", "ClusterDeployment/ns/x", providers.DirectOwners(object.Set{set}.Index())[set.ID()].String())
}

func TestWhatATeardownNeeds(t *testing.T) {
	for _, c := range []struct{ group, kind, spec, want string }{
		{hive, "ClusterDeployment", "platform: {vsphere: {credentialsSecretRef: {name: x}, certificatesSecretRef: {name: ca}}}", "Secret/ns/ca Secret/ns/x"},
		{hive, "ClusterDeployment", "clusterMetadata: {metadataJSONSecretRef: {name: x}}", "Secret/ns/x"},
		{hive, "ClusterDeployment", "certificateBundles: [{certificateSecretRef: {name: x}}], pullSecretRef: {name: x}", ""},
		{hosted, "HostedCluster", "platform: {kubevirt: {credentials: {infraKubeConfigSecret: {name: x}}}}", "Secret/ns/x"},
		{hosted, "HostedCluster", "configuration: {oauth: {identityProviders: [{github: {clientSecret: {name: x}}}]}}", ""},
		{infra, "AWSCluster", "identityRef: {kind: AWSClusterRoleIdentity, name: x}", "AWSClusterRoleIdentity/x"},
		{infra, "AWSClusterRoleIdentity", "sourceIdentityRef: {kind: AWSClusterStaticIdentity, name: x}", "AWSClusterStaticIdentity/x"},
		{infra, "AWSClusterStaticIdentity", "secretRef: x", "Secret/capa-system/x"},
		{infra, "AzureCluster", "identityRef: {kind: AzureClusterIdentity, name: x, namespace: z}", "AzureClusterIdentity/z/x"},
		{infra, "AzureClusterIdentity", "clientSecret: {name: x, namespace: z}", "Secret/z/x"},
		{infra, "AzureASOManagedCluster", "resources: [{metadata: {annotations: {serviceoperator.azure.com/credential-from: x}}}]", "Secret/ns/x"},
		{infra, "VSphereClusterIdentity", "secretName: x", "Secret/capv-system/x"},
		{infra, "OpenStackCluster", "identityRef: {name: x}", "Secret/ns/x"},
		{infra, "OpenStackCluster", "identityRef: {type: ClusterIdentity, name: x}", "OpenStackClusterIdentity/x"},
		{infra, "OpenStackClusterIdentity", "secretRef: {name: x, namespace: z}", "Secret/z/x"},
		{plane, "ROSAControlPlane", "credentialsSecretRef: {name: x}", "Secret/ns/x"},
		{plane, "ROSAControlPlane", "rosaRoleConfigRef: {name: x}", "ROSARoleConfig/ns/x"},
		{plane, "KubeadmControlPlane", "kubeadmConfigSpec: {files: [{contentFrom: {secret: {name: x}}}]}", ""},
		{metal, "BareMetalHost", "bmc: {credentialsName: x}", "Secret/ns/x"},
		{siteconfig, "ClusterInstance", "clusterName: z, nodes: [{bmcCredentialsName: {name: x}}, {bmcCredentialsName: {name: x}}]", "Secret/z/x"},
	} {
		var got []string
		for _, id := range providers.Needs(kind(t, c.group, c.kind)(c.spec)) {
			got = append(got, id.String())
		}
		fixture.Same(t, c.kind+" with "+c.spec, c.want, strings.Join(got, " "))
	}
}
