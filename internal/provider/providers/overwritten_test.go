package providers_test

import (
	"strings"
	"testing"

	"github.com/itchyny/gojq"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/test/fixture"
)

const clusterTag = "{key: kubernetes.io/cluster/x, value: owned}"

func tagged(tags string) string { return "platform: {aws: {resourceTags: [" + tags + "]}}" }

func TestTheOutputHasHyperShiftsTag(t *testing.T) {
	const id, team = "infraID: x, ", "{key: team, value: blue}"
	for source, want := range map[string]string{
		id + tagged(team):                 id + tagged(team+", "+clusterTag),
		id + tagged(""):                   id + tagged(clusterTag),
		id + tagged(clusterTag+", "+team): id + tagged(clusterTag+", "+team),
		id + "platform: {aws: {}}":        id + "platform: {aws: {}}",
		tagged(team):                      tagged(team),
	} {
		with := kind(t, hosted, "HostedCluster")
		cluster := with(source)
		providers.Complete(object.Set{cluster})
		fixture.Same(t, source, with(want), cluster)
	}
}

func TestFieldsThatAControllerWouldOverwrite(t *testing.T) {
	const tags, kubevirt = "/spec/platform/aws/resourceTags", "platform: {type: KubeVirt}, services: [{service: APIServer}"
	pool := func(infraKind string) string {
		return "template: {spec: {infrastructureRef: {apiGroup: " + infra + ", kind: " + infraKind + ", name: a}}}"
	}
	folder := &provider.Folder{Objects: object.Set{
		kind(t, infra, "ROSAMachinePool")("autoscaling: {minReplicas: 1}"),
		kind(t, infra, "AzureManagedMachinePool")("scaling: {minSize: 1}"),
		kind(t, infra, "AzureASOManagedMachinePool")("resources: [{spec: {enableAutoScaling: true}}]"),
		kind(t, infra, "AWSManagedMachinePool")("scaling: {minSize: 1}"),
	}.Index()}
	for _, c := range []struct{ group, kind, spec, want string }{
		{hive, "ClusterDeployment", "hibernateAfter: 8h, powerState: Running", "/spec/powerState"},
		{hive, "ClusterDeployment", "hibernateAfter: 8h, powerState: Hibernating", ""},
		{hive, "ClusterDeployment", "hibernateAfter: 8h", ""},
		{hive, "ClusterDeployment", "powerState: Running", ""},
		{hosted, "HostedCluster", tagged("{key: k, value: v}"), tags},
		{hosted, "HostedCluster", "infraID: x, " + tagged("{key: kubernetes.io/cluster/x, value: shared}"), tags},
		{hosted, "HostedCluster", "infraID: x, " + tagged(clusterTag), ""},
		{hosted, "HostedCluster", "platform: {aws: {}}", ""},
		{hosted, "HostedCluster", kubevirt + "]", "/spec/services"},
		{hosted, "HostedCluster", kubevirt + ", {service: Ignition}, {service: Konnectivity}, {service: OAuthServer}]", ""},
		{capi, "Cluster", "topology: {version: 1.33.2}", "/spec/topology/version"},
		{capi, "Cluster", "topology: {version: v1.33.2}", ""},
		{capi, "MachineDeployment", "template: {spec: {version: 1.33.2}}", "/spec/template/spec/version"},
		{plane, "KubeadmControlPlane", "version: 1.33.2", "/spec/version"},
		{plane, "ROSAControlPlane", "version: 4.19.3, versionGate: Acknowledge", "/spec/versionGate"},
		{plane, "ROSAControlPlane", "version: 4.19.3, versionGate: AlwaysAcknowledge", ""},
		{capi, "MachinePool", "replicas: 2, " + pool("ROSAMachinePool"), "/spec/replicas"},
		{capi, "MachinePool", "replicas: 2, " + pool("AzureManagedMachinePool"), "/spec/replicas"},
		{capi, "MachinePool", "replicas: 2, " + pool("AzureASOManagedMachinePool"), "/spec/replicas"},
		{capi, "MachinePool", "replicas: 2, " + pool("AWSManagedMachinePool"), ""},
		{capi, "MachinePool", pool("ROSAMachinePool"), ""},
		{capi, "MachinePool", annotated(capi+"/replicas-managed-by", "rosa") + "replicas: 2, " + pool("ROSAMachinePool"), ""},
		{managed, "ClusterCurator", "desiredCuration: install", "/spec/desiredCuration"},
		{managed, "ClusterCurator", "desiredCuration: upgrade", ""},
	} {
		o := kind(t, c.group, c.kind)(c.spec)
		var fields []string
		for _, f := range providers.Lookup(o.Kind()).Validate(folder, o) {
			if f.Rule == finding.AdmissionRefused { // the objects are fragments
				continue
			}
			fixture.Same(t, "severity", finding.Warning, f.Severity)
			fields = append(fields, f.Field)
		}
		fixture.Same(t, c.kind+" with "+c.spec, c.want, strings.Join(fields, " "))
	}
}

// withoutIgnored deletes the fields that the providers' expressions for exactly this kind select, as Argo CD does.
func withoutIgnored(t *testing.T, o object.Object) object.Object {
	for _, p := range providers.All() {
		for _, ignored := range p.IgnoredFields() {
			if (object.Kind{Group: ignored.Group, Name: ignored.Kind}) != o.Kind() {
				continue
			}
			for _, expression := range ignored.JQPathExpressions {
				query, err := gojq.Parse("del(" + expression + ")")
				fixture.Must(t, err)
				result, _ := query.Run(map[string]any(o)).Next()
				o, _ = result.(map[string]any)
			}
		}
	}
	return o
}

func TestFieldsThatAreIgnoredOnACondition(t *testing.T) {
	managedBy := func(value string) string { return annotated(capi+"/replicas-managed-by", value) }
	for _, c := range []struct{ group, kind, fields, want string }{
		{capi, "MachinePool", managedBy("aks") + "replicas: x", managedBy("aks")},
		{capi, "MachinePool", managedBy("") + "replicas: x", managedBy("")},
		{capi, "MachinePool", managedBy("false") + "replicas: x", managedBy("false") + "replicas: x"},
		{capi, "MachinePool", "replicas: x", "replicas: x"},
		{hosted, "HostedCluster", "platform: {type: KubeVirt}, dns: {baseDomain: ''}", "platform: {type: KubeVirt}, dns: {}"},
		{hosted, "HostedCluster", "platform: {type: AWS}, dns: {baseDomain: x}", "platform: {type: AWS}, dns: {baseDomain: x}"},
	} {
		with := kind(t, c.group, c.kind)
		fixture.Same(t, c.kind+" with "+c.fields, with(c.want), withoutIgnored(t, with(c.fields)))
	}
}
