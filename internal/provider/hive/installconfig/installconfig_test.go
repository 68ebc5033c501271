package installconfig_test

import (
	"crypto/ed25519"
	"maps"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hive/field"
	"slipway.dev/slipway/internal/provider/hive/installconfig"
)

// expect checks a valid install-config with each row's fields. A row gives no fault, or one that holds its text.
func expect(t *testing.T, version string, rows map[string]string) {
	t.Helper()
	for fields, want := range rows {
		config := object.Parse([]byte("{apiVersion: v1, metadata: {name: a}, baseDomain: b.io, platform: {aws: {region: r}}}"))
		edit := object.Parse([]byte("{" + fields + "}"))
		if edit == nil {
			t.Fatalf("%s does not parse", fields)
		}
		maps.Copy(config, edit)
		in := installconfig.Install{Platform: hive.Platform(config.Map("platform")), Release: func() installconfig.Release {
			return installconfig.Release{Version: version}
		}}
		got := field.Faults(config, in.Check)
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0].Message, want)) {
			t.Errorf("%s on %q: got %v, want %q", fields, version, got, want)
		}
	}
}

func TestGeneralFields(t *testing.T) {
	key, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public())
	if err != nil {
		t.Fatal(err)
	}
	sshKey := "sshKey: " + strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
	expect(t, "", map[string]string{
		"":                       "",
		"apiVersion: v2":         "apiVersion",
		"metadata: {name: Prod}": "lower case",
		"metadata: {name: " + strings.Repeat("a", 55) + "}": "limit of 54",
		"metadata: {name: 1a}, platform: {gcp: {}}":         "starts with a letter",
		"metadata: {name: a.b}, platform: {openstack: {}}":  "no dot",
		"baseDomain: b.io.":                              "",
		"baseDomain: b_c.io":                             "baseDomain",
		sshKey:                                           "",
		sshKey + ", fips: true":                          "fips does not allow",
		"sshKey: ssh-rsa AAAA":                           "not an SSH public key",
		"sshKey: '<path:keys#ssh>'":                      "",
		"additionalTrustBundle: text":                    "PEM",
		"publish: Internal, platform: {none: {}}":        "publish",
		"featureGates: [A=true]":                         "CustomNoUpgrade",
		"featureGates: [A], featureSet: CustomNoUpgrade": "NAME=true",
		"imageDigestSources: [{source: quay.io/a/b, mirrors: ['m:5000', 'm:5000/a']}]": "",
		"imageDigestSources: [{source: 'quay.io/a:1'}]":                                "no scheme, tag",
		"proxy: {noProxy: a.io}": "needs httpProxy",
		"proxy: {httpProxy: 'http://p:1', noProxy: '.a.io,10.0.0.0/8'}": "",
		"proxy: {httpProxy: 'http://p:1', noProxy: '*.a.io'}":           "noProxy",
		"proxy: {httpProxy: 'https://p'}":                               "an http URL",
		"proxy: {httpsProxy: 'http://172.30.0.9'}":                      "outside",
		"controlPlane: {replicas: 0}":                                   "positive",
		"controlPlane: {architecture: x86_64}":                          "must be one of",
		"controlPlane: {platform: {gcp: {}}}":                           "cannot be set on aws",
		"compute: [{name: worker, replicas: 0}, {name: edge}]":          "",
		"compute: [{name: infra}]":                                      "compute[0].name",
		"compute: [{name: worker}, {name: worker}]":                     "twice",
		"arbiter: {replicas: 1}":                                        "cannot be set on aws",
		"platform: {none: {}}, controlPlane: {architecture: amd64}, compute: [{name: worker, architecture: arm64}]": "control plane's",
	})
}

func TestNetworks(t *testing.T) {
	const dual = "networking: {machineNetwork: [{cidr: 10.0.0.0/16}, {cidr: 'fd00::/48'}], serviceNetwork: [172.30.0.0/16, 'fd02::/112'], " +
		"clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}, {cidr: 'fd01::/48', hostPrefix: 64}]}"
	const none, openStack = ", platform: {none: {}}", "platform: {openstack: {"
	expect(t, "", map[string]string{
		"networking: {machineCIDR: 10.128.0.0/16}":                                       "overlaps the default clusterNetwork",
		"networking: {machineNetwork: [{cidr: 10.0.0.1/16}]}":                            "first address",
		"networking: {machineNetwork: [{cidr: 10.0.0.0/16}, {cidr: 10.0.1.0/24}]}":       "overlaps",
		"networking: {serviceNetwork: [172.0.0.0/11]}":                                   "larger than a /12",
		"networking: {serviceNetwork: [172.30.0.0/16, 172.31.0.0/16]}":                   "only one",
		"networking: {clusterNetwork: [{cidr: 10.128.0.0/14}]}":                          "hostPrefix",
		"networking: {clusterNetwork: [{cidr: 10.128.0.0/14}], networkType: Cilium}":     "",
		"networking: {ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.70.0.0/24}}}": "too small",
		dual:        "ipFamily",
		dual + none: "",
		dual + ", platform: {aws: {ipFamily: DualStackIPv4Primary}}":                              "",
		strings.Replace(dual, "64}", "56}", 1) + none:                                             "must be 64",
		strings.Replace(dual, ", {cidr: 'fd00::/48'}", "", 1) + none:                              "an IPv4 and an IPv6",
		openStack + "apiVIPs: ['fd00::5', 10.0.0.5]}}, " + dual:                                   "comes first",
		openStack + "apiVIP: 10.0.0.5}}":                                                          "",
		openStack + "apiVIP: 10.1.0.5}}":                                                          "outside the default machineNetwork",
		openStack + "apiVIPs: [10.0.0.5, 10.0.0.6]}}":                                             "only if one is IPv4",
		openStack + "apiVIPs: [10.0.0.5], ingressVIPs: [10.0.0.5]}}":                              "API's VIP too",
		openStack + "apiVIP: 10.1.0.5, ingressVIP: 10.1.0.5, loadBalancer: {type: UserManaged}}}": "",
		"platform: {vsphere: {vCenter: v, apiVIP: 10.1.0.5, ingressVIP: 10.1.0.6}}":               "",
		"platform: {vsphere: {vCenter: v, apiVIP: 10.1.0.5}}":                                     "ingressVIPs is required",
	})
}

func TestPlatforms(t *testing.T) {
	const azure = "platform: {azure: {baseDomainResourceGroupName: g, "
	expect(t, "4.21.0", map[string]string{
		"platform: {aws: {}, gcp: {}}":                                                                         "only one",
		"platform: {aws: {hostedZone: z}}":                                                                     "existing subnets",
		"platform: {aws: {hostedZone: z, vpc: {subnets: [{id: s}]}}}":                                          "",
		"platform: {aws: {vpc: {subnets: [{id: s, roles: [{type: ClusterNode}]}]}}}":                           "no subnet with the role BootstrapNode",
		"platform: {aws: {userTags: {team: a b, cost: 7}}}":                                                    "",
		"platform: {aws: {userTags: {Name: a}}}":                                                               "reserved",
		"platform: {aws: {serviceEndpoints: [{name: s3, url: 'http://s3'}]}}":                                  "https",
		"controlPlane: {platform: {aws: {rootVolume: {type: gp2, iops: 100}}}}":                                "for the type gp2",
		"controlPlane: {platform: {aws: {rootVolume: {type: gp3, throughput: 1000}}}}":                         "to 750",
		"platform: {azure: {}}":                                                                                "baseDomainResourceGroupName",
		"platform: {azure: {}}, publish: Internal":                                                             "",
		azure + "outboundType: UserDefinedRouting}}":                                                           "needs virtualNetwork",
		azure + "defaultMachinePlatform: {osDisk: {diskType: Standard_LRS}}}}":                                 "diskType",
		"platform: {gcp: {network: v, computeSubnet: s}}":                                                      "needs controlPlaneSubnet",
		"platform: {gcp: {defaultMachinePlatform: {osDisk: {DiskSizeGB: 8}}}}":                                 "from 16",
		"platform: {ibmcloud: {computeSubnets: [s]}}":                                                          "needs vpcName",
		"platform: {openstack: {externalDNS: [dns]}}":                                                          "IP address",
		"platform: {vsphere: {vcenters: [{server: v, user: u, password: p}]}}":                                 "failureDomains is required",
		"platform: {vsphere: {vCenter: v}}, controlPlane: {platform: {vsphere: {cpus: 6, coresPerSocket: 4}}}": "multiple",
		"platform: {baremetal: {}}":                                                                            "the pools need 6",
	})
}

func TestChecksByRelease(t *testing.T) {
	for _, c := range []struct{ fields, passes, fails, want string }{
		{"networking: {networkType: OpenShiftSDN}", "4.14.9", "4.15.0-rc.1", "OpenShiftSDN"},
		{"networking: {serviceNetwork: [100.88.0.0/16]}", "4.13.0", "5.0.0", "keeps for itself"},
		{"networking: {clusterNetworkMTU: 9000}", "4.14.0", "4.15.0", "8901"},
		{"controlPlane: {replicas: 2}", "4.18.0", "4.19.0", "arbiter"},
		{"capabilities: {baselineCapabilitySet: v4.15, additionalEnabledCapabilities: [Ingress]}", "4.15.0", "4.16.0", "CloudControllerManager"},
		{"metadata: {name: windows-1}, platform: {azure: {baseDomainResourceGroupName: g}}", "4.21.0", "4.22.0", "Azure reserves"},
	} {
		expect(t, "", map[string]string{c.fields: ""})
		expect(t, c.passes, map[string]string{c.fields: ""})
		expect(t, c.fails, map[string]string{c.fields: c.want})
	}
}
