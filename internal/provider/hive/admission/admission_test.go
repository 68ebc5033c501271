package admission_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive/admission"
	"slipway.dev/slipway/internal/provider/hive/field"
)

// expect checks a valid object with each row's fields in its spec. A row gives no fault, or one that holds its text.
func expect(t *testing.T, check field.Check, valid string, rows map[string]string) {
	t.Helper()
	for fields, want := range rows {
		o, edit := object.Parse([]byte(valid)), object.Parse([]byte("{"+fields+"}"))
		if o == nil || edit == nil {
			t.Fatalf("%s does not parse", fields)
		}
		for key, value := range edit {
			o.Set(value, "spec", key)
		}
		got := field.Faults(o, check)
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0].Message, want)) {
			t.Errorf("%s: got %v, want %q", fields, got, want)
		}
	}
}

func TestClusterDeployment(t *testing.T) {
	const secret, certificates = "credentialsSecretRef: {name: s}", "certificatesSecretRef: {name: c}"
	const vSphere = "platform: {vsphere: {" + secret + ", " + certificates
	expect(t, admission.ClusterDeployment, "spec: {clusterName: a, baseDomain: b.io, provisioning: {}, platform: {none: {}}}", map[string]string{
		"": "",
		"clusterName: " + strings.Repeat("a", 64):    "limit of 63",
		"provisioning: null":                         "needs one of provisioning, clusterInstallRef",
		"provisioning: null, installed: true":        "",
		"clusterInstallRef: {name: a}":               "only one",
		"provisioning: {sshPrivateKeySecretRef: {}}": "name is required",
		"platform: null":                             "spec.platform needs one of",
		"platform: {none: {}, baremetal: {}}":        "only one",
		"platform: {aws: {region: r}}":               "needs one of credentialsSecretRef.name",
		"platform: {aws: {region: r, credentialsAssumeRole: {roleARN: r}, credentialsSecretRef: {name: ''}}}": "",
		"platform: {aws: {region: r, credentialsAssumeRole: {roleARN: r}, " + secret + "}}":                   "only one",
		"platform: {gcp: {" + secret + "}}":       "gcp.region is required",
		"platform: {openstack: {" + secret + "}}": "cloud is required",
		vSphere + "}}":             "vcenters is required",
		vSphere + ", vCenter: v}}": "",
		vSphere + ", infrastructure: {vcenters: [{password: p}]}}}": "vcenters[0].password cannot be set",
		"manageDNS: true": "works only on",
		"manageDNS: true, platform: {azure: {region: r, " + secret + "}}":     "baseDomainResourceGroupName",
		"ingress: [{name: default, domain: apps.A.b.io}]":                     "",
		"ingress: [{name: other, domain: apps.a.b.io}]":                       "named default",
		"ingress: [{name: default, domain: '*.apps.a.b.io'}]":                 "no leading *",
		"ingress: [{name: default, domain: apps.c.b.io}]":                     "ends in .a.b.io",
		"ingress: [{name: default, domain: x.a.b.io, servingCertificate: c}]": "servingCertificate",
		"certificateBundles: [{name: c}]":                                     "certificateSecretRef.name",
	})
}

func TestMachinePool(t *testing.T) {
	const valid = "{metadata: {name: a-worker}, spec: {name: worker, clusterDeploymentRef: {name: a}, platform: {gcp: {type: t}}}}"
	expect(t, admission.MachinePool, valid, map[string]string{
		"replicas: 0":  "",
		"replicas: -1": "negative",
		"name: infra":  "must be a-infra",
		"autoscaling: {minReplicas: 0, maxReplicas: 3}":           "",
		"autoscaling: {minReplicas: 4, maxReplicas: 3}":           "above maxReplicas",
		"autoscaling: {maxReplicas: 3}, replicas: 0":              "together with autoscaling",
		"autoscaling: {maxReplicas: 3}, platform: {ibmcloud: {}}": "minReplicas must be",
		"labels: {node-role.kubernetes.io/infra: ''}":             "",
		"labels: {a: b c}":                        "not a valid label",
		"platform: {}":                            "needs one of",
		"platform: {aws: {type: t}}":              "rootVolume.type is required",
		"platform: {gcp: {type: t, zones: ['']}}": "zones[0] is required",
		"platform: {azure: {type: t}}":            "diskSizeGB",
		"platform: {vsphere: {cpus: 2, coresPerSocket: 1, osDisk: {diskSizeGB: 9}}}": "memoryMB",
	})
	expect(t, admission.MachinePool, strings.ReplaceAll(valid, "worker", "master"), map[string]string{"": "cannot be master"})
}

func TestSyncSets(t *testing.T) {
	const foreign = "secretMappings: [{sourceRef: {name: s, namespace: b}, targetRef: {name: s}}]"
	expect(t, admission.SyncSet, "{kind: SyncSet, metadata: {namespace: a}}", map[string]string{
		"resourceApplyMode: Sync, patches: [{patchType: merge}, {}]":           "",
		"resourceApplyMode: sync":                                              "must be one of",
		"patches: [{patchType: apply}]":                                        "patchType",
		"resources: [{apiVersion: v1}]":                                        "kind is required",
		"resources: [{apiVersion: authorization.openshift.io/v1, kind: Role}]": "Kubernetes group",
		"secretMappings: [{sourceRef: {name: s}}]":                             "targetRef.name",
		foreign: "own namespace",
	})
	expect(t, admission.SyncSet, "{kind: SelectorSyncSet, metadata: {namespace: a}}", map[string]string{foreign: ""})
}

func TestClusterImageSet(t *testing.T) {
	expect(t, admission.ClusterImageSet, "spec: {}", map[string]string{
		"": "required", "releaseImage: 'r/i@sha256:ab'": "", "releaseImage: r/i@ab": "digest",
	})
}
