package check_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

const clusterPool = `apiVersion: hive.openshift.io/v1
kind: ClusterPool
metadata: {name: a}
spec:
  size: 1
  baseDomain: example.com
  imageSetRef: {name: ocp-4.19.3}
  installConfigSecretTemplateRef: {name: install-config}
  platform:
    aws: {region: us-east-1, credentialsSecretRef: {name: install-config}}
`

// poolOf returns clusters/a with a pool, whose spec goes on with more from line 11.
func poolOf(more string, objects ...string) files {
	repo := fixture.Hive("a").Without("bases")
	overlay, _, _ := strings.Cut(strings.Replace(repo[overlayFile], "../../bases/hive", "pool.yaml", 1), "patches:")
	return with(repo.With(files{overlayFile: overlay, "clusters/a/pool.yaml": clusterPool + more}), objects...)
}

func configPatch(name, op string) string { return cdc(name, "  installConfigPatches:\n  - "+op) }

func inHub(objects ...string) files {
	return fixture.Folder("hub/x", objects...).Append("hub/x/kustomization.yaml", "namespace: a\n").With(fixture.Config("hub: [hub/*]"))
}

// secondPool returns clusters/b with a pool in the same namespace.
func secondPool(more string) files {
	return poolOf(more).Edit("clusters/a/pool.yaml", "{name: a}", "{name: b}").Edit("clusters/a/pool.yaml", "{name: install-config}", "{name: b}").
		Edit(overlayFile, "name: install-config", "name: b").Move("clusters/a", "clusters/b")
}

func TestPools(t *testing.T) {
	const one, two = "  inventory: [{name: e1}]\n", "  inventory: [{name: e1}, {name: e2}]\n"
	const region, invalid = "{op: replace, path: /platform/aws/region, value: us-east-1}", "error inventory-invalid clusters/a "
	named := configPatch("e1", "{op: replace, path: /metadata/name, value: first}")
	table{
		"no inventory":        gives(poolOf("")),
		"sound":               gives(poolOf(one, named)),
		"entry in a hub":      gives(poolOf(one).With(inHub(named))),
		"missing":             gives(poolOf(two, named), invalid+"clusters/a/pool.yaml:11 ...ClusterDeploymentCustomization e2"),
		"twice":               gives(poolOf("  inventory: [{name: e1}, {name: e1}]\n", named), invalid+"...lists e1 twice"),
		"empty":               gives(poolOf("  inventory: []\n"), invalid+"...leave the field out"),
		"other kind":          gives(poolOf("  inventory: [{kind: Secret, name: e1}]\n"), invalid+"...must name a"),
		"also the ref":        gives(poolOf(one+"  customizationRef: {name: e1}\n", cdc("e1", "  {}")), invalid+"...both the customizationRef"),
		"shared entry":        gives(poolOf(one, named).With(secondPool(one)), invalid+"...another pool", "error inventory-invalid clusters/b ...another pool"),
		"shared ref":          gives(poolOf("  customizationRef: {name: e1}\n", cdc("e1", "  {}")).With(secondPool("  customizationRef: {name: e1}\n"))),
		"missing ref":         gives(poolOf("  customizationRef: {name: e1}\n"), "error reference-missing clusters/a clusters/a/pool.yaml:11"),
		"ref ignores patches": gives(poolOf("  customizationRef: {name: e1}\n").With(inHub(named)), "warning customization-ignored clusters/a ...behind a customizationRef"),
		"too small":           gives(poolOf(one, named).Edit("clusters/a/pool.yaml", "size: 1", "size: 2"), "warning inventory-invalid...can serve only 1"),
		"fails on template":   gives(poolOf(one, configPatch("e1", "{op: remove, path: /fips}")), invalid+"clusters/a/extra.yaml:6 ...the pool's template"),
		"no leading slash":    gives(poolOf(one, configPatch("e1", "{op: replace, path: metadata/name, value: x}")), "error customization-invalid...write /metadata/name"),
		"number to string":    gives(poolOf(one, configPatch("e1", `{op: replace, path: /compute/0/replicas, value: "3"}`)), "error customization-invalid...a number into a string"),
		"Hive sets the domain": gives(poolOf(one, configPatch("e1", "{op: test, path: /baseDomain, value: example.com}")).
			Edit(configFile, "baseDomain: example.com\n", "")),
		"one entry's region": gives(poolOf(two, named, configPatch("e2", strings.Replace(region, "us-east-1", "eu-west-1", 1))),
			"error install-config-invalid clusters/a clusters/a/extra.yaml:13 with the inventory entry e2, the install-config's region"),
		"every entry fixes the template": gives(poolOf(one, configPatch("e1", region)).Edit(configFile, "us-east-1", "placeholder")),
		"pool-wide patches come first": gives(poolOf(one+"  customizationRef: {name: all}\n", cdc("all", entry("openshift/m.yaml", "{op: add, path: /x, value: v}")),
			cdc("e1", entry("openshift/m.yaml", "{op: remove, path: /x}"))).With(sample())),
		"entries do not see each other": gives(poolOf(two, cdc("e1", entry("openshift/m.yaml", "{op: add, path: /x, value: v}")),
			cdc("e2", entry("openshift/m.yaml", "{op: remove, path: /x}"))).With(sample()), "error customization-invalid clusters/a clusters/a/extra.yaml:17"),
		"five workers":         gives(poolOf("").Edit(configFile, "3 # a", "5 # a"), "warning customization-ignored clusters/a clusters/a/install-config.yaml:10 ...skipMachinePools"),
		"five workers, wanted": gives(poolOf("  skipMachinePools: true\n").Edit(configFile, "3 # a", "5 # a")),
		"extra manifests":      gives(poolOf("  manifestsConfigMapRef: {name: m}\n"), "warning customization-ignored...cannot add manifests"),
		"cannot hibernate": gives(poolOf("").Edit("clusters/a/pool.yaml", "aws: {region: us-east-1", "openstack: {cloud: c").Edit(configFile, "aws:", "openstack:"),
			invalid+"...runningCount must equal size"),
	}.run(t)
}

func TestInstallConfig(t *testing.T) {
	const invalid = "error install-config-invalid clusters/a clusters/a/install-config.yaml:"
	edit := func(old, replacement string) files { return fixture.Hive("a").Edit(configFile, old, replacement) }
	zones := func(platform, region, list string) files {
		return edit("  replicas: 3\nc", "  platform: {"+platform+": {zones: "+list+"}}\nc").Edit(configFile, "aws:\n    region: us-east-1", platform+":\n    region: "+region).
			Edit(clusterFile, "aws:\n      region: us-east-1", platform+":\n      region: "+region)
	}
	table{
		"name is not compared":  gives(edit("name: a", "name: other")),
		"saved on Windows":      gives(edit("\n", "\r\n")),
		"from a vault":          gives(with(fixture.Hive("a").Edit(overlayFile, "- name: install-config", "- name: other"), fixture.ExternalSecret("install-config"))),
		"does not parse":        gives(edit("baseDomain: ", "baseDomain: a: "), invalid+"4 the install-config does not parse"),
		"not blamed on a patch": gives(edit("baseDomain: ", "baseDomain: a: ").With(fixture.Customization("c", "  installConfigPatches: [{op: remove, path: /compute}]")), invalid+"4"),
		"empty":                 gives(fixture.Hive("a").With(files{configFile: ""}), invalid+"...empty"),
		"wrong key":             gives(fixture.Hive("a").Edit(overlayFile, "- install-config.yaml", "- config=install-config.yaml"), "install-config-invalid...no key install-config.yaml"),
		"no reference":          gives(fixture.Hive("a").Edit(clusterFile, "    installConfigSecretRef:\n      name: install-config\n", ""), "install-config-invalid...no installConfigSecretRef"),
		"platform":              gives(edit("aws:", "gcp:"), invalid+`18 the install-config's platform is "gcp"`),
		"region":                gives(edit("us-east-1", "us-east-2"), invalid+`20 the install-config's region is "us-east-2"`),
		"region by a Customization": gives(fixture.Hive("a").With(fixture.Customization("c", "  installConfigPatches:\n  - {op: replace, path: /platform/aws/region, value: x}")),
			"error install-config-invalid clusters/a customizations/c.yaml:6"),
		"vSphere login":     gives(edit("aws:", "vsphere:").Edit(clusterFile, "aws:\n      region: us-east-1", "vsphere:\n      vCenter: vc\n      certificatesSecretRef: {name: aws-creds}"), invalid+"19 ...credentials inside"),
		"AWS zones":         gives(zones("aws", "us-west-2", "[us-west-2a, us-west-2-lax-1a]")),
		"region as a zone":  gives(zones("aws", "us-west-2", "[us-west-2]"), invalid+`7 "us-west-2" is not a zone`),
		"another region's":  gives(zones("aws", "us-west-2", "[us-east-1a]"), invalid+"7"),
		"GCP zones":         gives(zones("gcp", "europe-west1", "[europe-west1-b, europe-west10-b]"), invalid+`7 "europe-west10-b"`),
		"Azure zones":       gives(zones("azure", "westus2", "['1', '2']").Append(configFile, "    baseDomainResourceGroupName: dns\n")),
		"overlap":           gives(edit("10.0.0.0/16", "10.0.0.0/8"), invalid+"13 machineNetwork 10.0.0.0/8 overlaps clusterNetwork 10.128.0.0/14"),
		"default overlaps":  gives(edit("  serviceNetwork:\n  - 172.30.0.0/16\n", "").Edit(configFile, "10.0.0.0/16", "172.16.0.0/12"), invalid+"15 ...the default serviceNetwork"),
		"dual stack":        gives(edit("  - 172.30.0.0/16\n", "  - 172.30.0.0/16\n  - fd02::/112\n"), invalid+"...on aws needs a dual-stack ipFamily"),
		"not a CIDR":        gives(edit("10.0.0.0/16", "10.0.0/16"), invalid+"15 ...not a CIDR"),
		"quoted replicas":   gives(edit("3 # a", "'3' # a"), invalid+"10 replicas is a string"),
		"misspelt key":      gives(edit("controlPlane:", "controlPlan:"), `warning install-config-invalid...did you mean "controlPlane"`),
		"key in lower case": gives(edit("controlPlane:", "controlplane:"), "warning install-config-invalid...reads the key controlplane as controlPlane"),
		"capital Platform":  gives(edit("\nplatform:", "\nPlatform:"), "warning install-config-invalid...reads the key Platform as platform"),
		"newer key":         gives(edit("controlPlane:", "osImageStream: x\ncontrolPlane:")),
	}.run(t)
}

func TestReferences(t *testing.T) {
	const sealed = "apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: sealed}\nspec: {encryptedData: {k: AgB}}\n"
	const claim = "apiVersion: hive.openshift.io/v1\nkind: ClusterClaim\nmetadata: {name: c}\nspec: {clusterPoolName: %s}\n"
	pull := func(name string) files {
		return fixture.Hive("a").Edit(clusterFile, "name: pull-secret", "name: "+name)
	}
	table{
		"sealed":        gives(with(pull("sealed"), sealed)),
		"target name":   gives(with(pull("made"), fixture.ExternalSecret("x")+"  target: {name: made}\n")),
		"in a hub":      gives(pull("shared").With(inHub(fixture.ExternalSecret("shared")))),
		"no Secret":     gives(pull("pull-secrte"), `warning reference-missing clusters/a bases/hive/cluster.yaml:21 ...did you mean "pull-secret"`),
		"hashed":        gives(fixture.Hive("a").Edit(overlayFile, "Hash: true", "Hash: false"), "warning reference-missing...prefix, suffix or hash"),
		"customization": gives(provisioning(fixture.Hive("a"), "customizationRef: {name: gone}"), "error reference-missing clusters/a bases/hive/cluster.yaml:16"),
		"pool's cluster": gives(fixture.Hive("a").Edit(overlayFile, "Ref/name, value: a", "Ref/name, value: b").Edit(overlayFile, "a-worker", "b-worker"),
			"error reference-missing clusters/a clusters/a/kustomization.yaml:17"),
		"node pool":     gives(fixture.Hosted("h").Edit("clusters/h/pool.yaml", "clusterName: h", "clusterName: x"), "error reference-missing clusters/h clusters/h/pool.yaml:6"),
		"claim":         gives(poolOf("", strings.Replace(claim, "%s", "a", 1))),
		"claim dangles": gives(poolOf("", strings.Replace(claim, "%s", "b", 1)), "error reference-missing...ClusterPool b"),
	}.run(t)

	// What another folder might provide is not checked when that folder is not rendered.
	shared := fixture.Hosted("h").Edit("clusters/h/cluster.yaml", "h-pull", "shared").With(inHub(fixture.ExternalSecret("shared")).Edit("hub/x/kustomization.yaml", ": a", ": hosted"))
	drive.JSON(t, "check", shared.Dir(t), "--only", "clusters/h").ExpectFindings(t)
}

func TestCorpus(t *testing.T) {
	drive.JSON(t, "check", fixture.Corpus(t, "hub-repo")).ExpectFindings(t,
		"warning capi-deprecated clusters/eks-01", "warning capi-deprecated clusters/eks-03",
		"warning reference-missing clusters/hcp-02 clusters/hcp-02/hostedcluster.yaml:27 ...aws-credentials-test",
		`error install-config-invalid clusters/ocp-01 clusters/ocp-01/install-config.yaml:13 "us-west-2" is not a zone`,
		`error install-config-invalid clusters/ocp-01 clusters/ocp-01/install-config.yaml:32 "us-west-2" is not a zone`)
}

func TestZonesOfAMachinePool(t *testing.T) {
	zones := func(list string) files {
		return fixture.Hive("a").With(fixture.PoolPatch("c", "", "{op: add, path: /spec/platform/aws/zones, value: "+list+"}"))
	}
	table{
		"of the region":    gives(zones("[us-east-1a, us-east-1-bos-1a]")),
		"another region's": gives(zones("[us-east-1a, us-west-2b]"), `error pool-zone clusters/a customizations/c.yaml..."us-west-2b" is not a zone of the region us-east-1`),
	}.run(t)
}
