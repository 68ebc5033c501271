package check_test

import (
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

const template = "apiVersion: infrastructure.cluster.x-k8s.io/v1beta2\nkind: AWSMachineTemplate\nmetadata: {name: t}\nspec: {template: {spec: {instanceType: small}}}\n"

// Each change is judged the same against a base and against the published branch.
func TestRulesOnChanges(t *testing.T) {
	const frozen = "error immutable-field clusters/a "
	hive, hosted := fixture.Hive("a"), fixture.Hosted("a")
	spec := func(text string) files { return hive.Append(clusterFile, "  "+text+"\n") }
	widgets := with(hive, widget).With(files{"schemas/w.yaml": widgetCRD(t)})
	controlPlane := func(version string) files {
		return with(hive, "apiVersion: controlplane.cluster.x-k8s.io/v1beta2\nkind: KubeadmControlPlane\nmetadata: {name: c}\nspec: {version: "+version+
			", machineTemplate: {spec: {infrastructureRef: {apiGroup: example.com, kind: MachineTemplate, name: t}}}}\n")
	}
	zonal := func(server string) files {
		return onPlatform("vsphere", "", "").Edit(clusterFile, "vCenter: vc", "infrastructure: {vcenters: [{server: "+server+"}]}")
	}
	const metadata = "clusterMetadata: {clusterID: c, infraID: "
	for name, c := range map[string]struct {
		before, after files
		want          []string
	}{
		"region": {hive, hive.Edit(clusterFile, "us-east-1", "us-east-2").Edit(configFile, "us-east-1", "us-east-2"),
			[]string{frozen + "bases/hive/cluster.yaml:12 ...- {rule: immutable-field, cluster: clusters/a, field: /spec/platform/aws/region}"}},
		"after a move":           {hive, hive.Edit(clusterFile, "example.com", "example.org").Move("clusters/a", "clusters/z"), []string{"error immutable-field clusters/z"}},
		"waived":                 {hive, hive.Edit(clusterFile, "example.com", "example.org").With(fixture.Config("waivers: [{rule: immutable-field, cluster: clusters/a, field: /spec/baseDomain}]")), nil},
		"mutable fields":         {hive, spec("powerState: Hibernating\n  hibernateAfter: 1h\n  preserveOnDelete: true\n  installAttemptsLimit: 2\n  ingress: [{name: default, domain: apps.a.example.com}]"), nil},
		"empty is absent":        {hive, spec("manageDNS: false").Edit(clusterFile, "      region:", "      userTags: {}\n      region:"), nil},
		"ingress emptied":        {spec("ingress: [{name: default, domain: apps.a.example.com}]"), hive, []string{frozen + ".../spec/ingress"}},
		"installed undone":       {spec("installed: true\n  " + metadata + "a}"), spec(metadata + "a}"), []string{frozen + ".../spec/installed"}},
		"installed, no metadata": {hive, spec("installed: true"), []string{frozen + "bases/hive/cluster.yaml:22 ...has no clusterMetadata"}},
		"next minor":             {controlPlane("v1.33.4"), controlPlane("v1.34.9"), nil},
		"skipped minor":          {controlPlane("v1.33.4"), controlPlane("v1.35.0-rc.1"), []string{frozen + "clusters/a/extra.yaml:4 ...cannot update Kubernetes version from v1.33.4"}},
		"installed: false":       {hive, spec("installed: false"), []string{"warning immutable-field clusters/a bases/hive/cluster.yaml:22"}},
		"metadata":               {spec("installed: true\n  " + metadata + "a}"), spec("installed: true\n  " + metadata + "b}"), []string{frozen + ".../spec/clusterMetadata/infraID"}},
		"vSphere becomes zonal":  {onPlatform("vsphere", "", ""), zonal("vc"), nil},
		"vSphere's zones":        {zonal("vc"), zonal("other"), []string{frozen + ".../spec/platform/vsphere/infrastructure"}},
		"pool ref added":         {hive, spec("clusterPoolRef: {namespace: p, poolName: p}"), []string{frozen + ".../spec/clusterPoolRef"}},
		"provisioning":           {hive, hive.Edit(clusterFile, "4.19.3", "4.18.0"), []string{"warning install-only clusters/a bases/hive/cluster.yaml:17"}},
		"machine type":           {hive, hive.Edit("bases/hive/pool.yaml", "m6a", "m7a"), []string{frozen + "bases/hive/pool.yaml:12"}},
		"type, overridden": {hive, hive.Edit("bases/hive/pool.yaml", "m6a", "m7a").Edit("bases/hive/pool.yaml", "metadata:\n",
			"metadata:\n  annotations: {hive.openshift.io/override-machinepool-platform: 'true'}\n"), nil},
		"CEL transition": {widgets, widgets.Edit("clusters/a/extra.yaml", "size: 5", "size: 4"), []string{frozen + "clusters/a/extra.yaml:13 ...a disk cannot shrink"}},
		"CEL allows it":  {widgets, widgets.Edit("clusters/a/extra.yaml", "size: 5", "size: 6"), nil},
		"template":       {with(hive, template), with(hive, template).Edit("clusters/a/extra.yaml", "small", "big"), []string{frozen + "...of an AWSMachineTemplate...a new name"}},
		"upgrade":        {hosted, hosted.Edit("clusters/a/cluster.yaml", "4.19.3", "4.19.10"), nil},
		"downgrade": {hosted, hosted.Edit("clusters/a/cluster.yaml", "4.19.3", "4.19.3-rc.1"), []string{
			"error version-downgrade clusters/a clusters/a/cluster.yaml:7 ...from 4.19.3 back to 4.19.3-rc.1...field: /spec/release/image}",
			"warning version-skew clusters/a clusters/a/pool.yaml",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := drive.NewRepo(t)
			repo.Publish(c.before).ExpectFindings(t)
			repo.Publish(c.after).ExpectFindings(t, c.want...)
			drive.JSON(t, "check", repo.Dir, "--base", "main~").ExpectFindings(t, c.want...)
			drive.JSON(t, "diff", repo.Dir, "--base", "main~").ExpectFindings(t, c.want...)
		})
	}
}
