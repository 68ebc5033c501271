package check_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// onPlatform returns a valid cluster with a mode, and component Secrets from a vault.
func onPlatform(platform, fields, mode string) files {
	const prism, failureDomain = "address: pc, port: 9440", "{name: f, region: r, zone: z, server: vc, topology: " +
		"{datacenter: d, datastore: /d/datastore/s, computeCluster: /d/host/c, networks: [net]}}"
	config := map[string]string{
		"azure":     "baseDomainResourceGroupName: dns",
		"baremetal": "hosts: [{name: h, bootMACAddress: '52:54:00:00:00:01'}]",
		"nutanix":   "prismCentral: {endpoint: {" + prism + "}}\n    prismElements: [{uuid: e}]\n    subnetUUIDs: [s]",
		"vsphere":   "vcenters: [{server: vc, user: u, password: '{{ .password }}', datacenters: [d]}]\n    failureDomains: [" + failureDomain + "]",
	}[platform]
	repo := with(provisioning(fixture.Hive("a"), "manifestsSecretRef: {name: m}"), fixture.ExternalSecret("m")).
		Edit(configFile, "  aws:\n", "  "+platform+":\n    "+config+"\n"+fields)
	if platform == "baremetal" {
		repo = repo.Edit(configFile, "replicas: 3 #", "replicas: 0 #").Edit(configFile, "replicas: 3", "replicas: 1")
	}
	spec := cmp.Or(map[string]string{
		"aws": "aws:", "gcp": "gcp:", "azure": "azure:", "ibmcloud": "ibmcloud:", "baremetal": "baremetal:",
		"openstack": "openstack:\n      cloud: c",
		"nutanix":   "nutanix:\n      prismCentral: {" + prism + "}",
		"vsphere":   "vsphere:\n      vCenter: vc\n      certificatesSecretRef: {name: aws-creds}",
	}[platform], "none:")
	return withMode(repo.Edit(clusterFile, "aws:", spec), mode)
}

func withMode(repo files, mode string) files {
	if mode == "" {
		return repo
	}
	return repo.Append(configFile, "credentialsMode: "+mode+"\n")
}

func overridden(repo files, mode string) files {
	return repo.Edit(clusterFile, "metadata:\n", "metadata:\n  annotations: {hive.openshift.io/override-in-cluster-credentials-mode: '"+mode+"'}\n")
}

func legacy(data string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: cloud-credential-operator-config, namespace: openshift-cloud-credential-operator}\ndata: {" + data + "}\n"
}

func cloudCredential(mode string) string {
	return "apiVersion: operator.openshift.io/v1\nkind: CloudCredential\nmetadata: {name: cluster}\nspec: {credentialsMode: '" + mode + "'}\n"
}

const (
	tokenSecret = "apiVersion: v1\nkind: Secret\nmetadata: {name: aws-cloud-credentials, namespace: openshift-machine-api}\n" +
		"stringData: {credentials: \"role_arn = x\\nweb_identity_token_file = /token\"}\n"
	issuer    = "apiVersion: config.openshift.io/v1\nkind: Authentication\nmetadata: {name: cluster}\nspec: {serviceAccountIssuer: 'https://oidc.example.com'}\n"
	issuerKey = "cluster-authentication-02-config.yaml"
)

func TestModesByPlatform(t *testing.T) {
	rows := table{}
	for name, c := range map[string]struct{ platform, fields, allowed string }{
		"aws":           {"aws", "", "empty Mint Passthrough Manual"},
		"gcp":           {"gcp", "", "empty Mint Passthrough Manual"},
		"azure":         {"azure", "", "empty Passthrough Manual"},
		"azure stack":   {"azure", "    cloudName: AzureStackCloud\n    armEndpoint: https://arm\n", "empty Manual"},
		"openstack":     {"openstack", "", "empty Passthrough"},
		"powervc":       {"powervc", "", "empty Passthrough"},
		"ibmcloud":      {"ibmcloud", "", "Manual"},
		"nutanix":       {"nutanix", "", "empty Manual"},
		"powervs":       {"powervs", "", "empty Manual"},
		"vsphere":       {"vsphere", "", "empty"},
		"ovirt":         {"ovirt", "", "empty"},
		"baremetal":     {"baremetal", "", "empty"},
		"none":          {"none", "", "empty"},
		"external":      {"external", "", "empty"},
		"shared zone":   {"aws", "    hostedZoneRole: r\n    hostedZone: z\n    subnets: [s]\n", "Passthrough Manual"},
		"shared in gcp": {"gcp", "    networkProjectID: p\n    network: net\n    computeSubnet: a\n    controlPlaneSubnet: b\n", "Passthrough Manual"},
	} {
		for _, mode := range []string{"empty", "Mint", "Passthrough", "Manual", "manual"} {
			r := gives(onPlatform(c.platform, c.fields, strings.TrimPrefix(mode, "empty")))
			if !slices.Contains(strings.Fields(c.allowed), mode) {
				r.want = []string{"error credentials-mode clusters/a clusters/a/install-config.yaml"}
			}
			rows[name+" "+mode] = r
		}
	}
	rows.run(t)
}

func TestInstallersOtherRules(t *testing.T) {
	capabilities := func(platform, text string) files {
		// Later releases need more capabilities.
		return onPlatform(platform, "", "").Append(configFile, "capabilities: "+text+"\n").Edit(clusterFile, "4.19.3", "4.15.3")
	}
	role := func(mode string) files {
		return onPlatform("aws", "", mode).Edit(clusterFile, "credentialsSecretRef:\n        name: aws-creds", "credentialsAssumeRole: {roleARN: r}")
	}
	const lacks = "error credentials-mode...lacks the CloudCredential capability"
	table{
		"baseline None":      gives(capabilities("aws", "{baselineCapabilitySet: None}"), lacks),
		"even in Manual":     gives(withMode(capabilities("aws", "{baselineCapabilitySet: v4.14}"), "Manual"), lacks),
		"added":              gives(capabilities("aws", "{baselineCapabilitySet: None, additionalEnabledCapabilities: [CloudCredential]}")),
		"baseline v4.15":     gives(capabilities("aws", "{baselineCapabilitySet: v4.15}")),
		"empty baseline":     gives(capabilities("aws", "{}"), "error install-config-invalid...baselineCapabilitySet is required"),
		"bare metal":         gives(capabilities("baremetal", "{baselineCapabilitySet: None, additionalEnabledCapabilities: [baremetal]}")),
		"before 4.15":        gives(capabilities("aws", "{baselineCapabilitySet: None}").Edit(clusterFile, "4.15.3", "4.14.3")),
		"assumed role":       gives(role(""), "warning credentials-mode...assumed role"),
		"role in Manual":     gives(role("Manual")),
		"bad override":       gives(overridden(fixture.Hive("a"), "manual"), `error credentials-mode clusters/a bases/hive/cluster.yaml:4 ...did you mean "Manual"`),
		"Mint for Azure":     gives(overridden(onPlatform("azure", "", ""), "Mint"), "error credentials-mode...cannot mint"),
		"vSphere on day two": gives(overridden(onPlatform("vsphere", "", ""), "Passthrough")),
	}.run(t)
}

func TestEffectiveMode(t *testing.T) {
	const deprecated, conflict, unparsable = "warning credentials-legacy", "error credentials-conflict...the bootstrap would fail", "error credentials-conflict...stops the operator"
	type outcome struct{ mode, source, finding string }
	check := func(t *testing.T, repo files, want outcome) {
		t.Helper()
		drive.Check(t, repo).ExpectFindings(t, slices.DeleteFunc([]string{want.finding}, func(s string) bool { return s == "" })...)
		cluster := drive.Object(t, drive.Render(t, repo, "--skip-checks"), "clusters/a/fleetcluster-a.yaml").Maps("spec", "clusters")[0]
		fixture.Same(t, "the FleetCluster", want.mode+" "+want.source, cluster.String("credentialsMode")+" "+cluster.String("credentialsSource"))
	}
	repoOf := func(mode, manifest string) files {
		return provisioning(withMode(fixture.Hive("a"), mode), "manifestsSecretRef: {name: m}").
			Edit(overlayFile, "secretGenerator:\n", "secretGenerator:\n- {name: m, options: {disableNameSuffixHash: true}, files: [secret.yaml, more.yaml]}\n").
			With(files{"clusters/a/secret.yaml": strings.Split(tokenSecret, "stringData")[0], "clusters/a/more.yaml": manifest})
	}
	for mode, columns := range map[string][3]outcome{
		"":            {{"", "Default", deprecated}, {"Manual", "LegacyConfigMap", deprecated}, {"", "Default", unparsable}},
		"Manual":      {{"Manual", "InstallConfig", deprecated}, {"Manual", "InstallConfig", deprecated}, {"Manual", "InstallConfig", unparsable}},
		"Mint":        {{"Mint", "InstallConfig", deprecated}, {"Mint", "InstallConfig", conflict}, {"Mint", "InstallConfig", unparsable}},
		"Passthrough": {{"Passthrough", "InstallConfig", deprecated}, {"Passthrough", "InstallConfig", conflict}, {"Passthrough", "InstallConfig", unparsable}},
		"Other":       {{"Other", "InstallConfig", "credentials-mode"}, {"Other", "InstallConfig", "credentials-mode"}, {"Other", "InstallConfig", "credentials-mode"}},
	} {
		t.Run("mode "+mode, func(t *testing.T) {
			t.Parallel()
			absent := columns[0]
			absent.finding = strings.TrimPrefix(absent.finding, deprecated)
			check(t, repoOf(mode, ""), absent)
			for column, values := range [3][]string{
				{"", "disabled: 'false'", "disabled: '0'", "disabled: F"},
				{"disabled: 'true'", "disabled: '1'", "disabled: t", "disabled: 'TRUE'"},
				{"disabled: 'yes'", "disabled: ''", `disabled: "true\n"`, "disabled: true"},
			} {
				for _, data := range values {
					check(t, repoOf(mode, legacy(data)), columns[column])
				}
			}
		})
	}
	check(t, overridden(repoOf("Mint", ""), "Manual"), outcome{"Manual", "OverrideAnnotation", ""})
	check(t, overridden(repoOf("Manual", ""), ""), outcome{"", "OverrideAnnotation", ""})
	check(t, overridden(repoOf("Manual", legacy("disabled: 'true'")), "Mint"), outcome{"Mint", "OverrideAnnotation", conflict})
	check(t, repoOf("Manual", cloudCredential("Manual")), outcome{"Manual", "InstallConfig", ""})
	check(t, repoOf("Mint", cloudCredential("Manual")), outcome{"Mint", "InstallConfig", "error credentials-conflict clusters/a clusters/a/more.yaml:4"})
	check(t, repoOf("", cloudCredential("Manual")), outcome{"Manual", "CloudCredential", "warning credentials-conflict"})
	check(t, onPlatform("nutanix", "", ""), outcome{"Manual", "Default", ""})
	check(t, onPlatform("openstack", "", ""), outcome{"Passthrough", "Default", ""})
}

func TestManualNeeds(t *testing.T) {
	const incomplete = "error credentials-incomplete..."
	signed := func(repo files, key string) files {
		return with(repo.Append(clusterFile, "  boundServiceAccountSigningKeySecretRef: {name: key}\n"),
			"apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {name: key}\nspec: {data: [{secretKey: "+key+"}]}\n")
	}
	const key = "bound-service-account-signing-key.key"
	manual := func(content files) files { return manifests(withMode(fixture.Hive("a"), "Manual"), content) }
	whole := files{"secret.yaml": tokenSecret, issuerKey: issuer}
	table{
		"no manifests":         gives(withMode(fixture.Hive("a"), "Manual"), incomplete+"install-config.yaml:21 ...no manifestsSecretRef"),
		"Manual by override":   gives(overridden(fixture.Hive("a"), "Manual"), incomplete+"no manifestsSecretRef"),
		"a pool":               gives(withMode(poolOf(""), "Manual"), incomplete+"a ClusterPool cannot supply"),
		"long-lived keys":      gives(onPlatform("aws", "", "Manual")),
		"keys in a ConfigMap":  gives(manual(files{"secret.yaml": strings.Split(tokenSecret, "stringData")[0]}), "warning credentials-incomplete...inside a ConfigMap"),
		"no machine Secret":    gives(manual(files{"other.yaml": fixture.Namespace("x")}), "warning credentials-incomplete...aws-cloud-credentials"),
		"tokens":               gives(signed(manual(whole), key)),
		"tokens from a vault":  gives(signed(onPlatform("aws", "", "Manual"), key)),
		"no signing key":       gives(manual(whole), incomplete+"need spec.boundServiceAccountSigningKeySecretRef"),
		"signing key misnamed": gives(signed(manual(whole), "key.pem"), incomplete+"must be under the key "+key),
		"no issuer":            gives(signed(manual(whole.Without(issuerKey)), key), incomplete+"need a manifest "+issuerKey),
		"issuer misnamed": gives(signed(manual(files{"secret.yaml": tokenSecret, "authentication.yaml": issuer}), key),
			incomplete+"must be under the key "+issuerKey+", not authentication.yaml"),
		"tokens without Manual": gives(signed(manifests(fixture.Hive("a"), whole), key), incomplete+"need credentialsMode: Manual"),
		"Azure's group":         gives(signed(onPlatform("azure", "", "Manual"), key), "warning credentials-incomplete...resourceGroupName"),
	}.run(t)
}
