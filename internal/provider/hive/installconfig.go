package hive

import (
	"fmt"
	"slices"
	"strconv"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

func invalidConfig(format string, args ...any) finding.Finding {
	return finding.New(RuleInstallConfigInvalid, format, args...)
}

func installConfig(s *folder, in *Install) []finding.Finding {
	id, named := InstallConfigRef(in.Cluster)
	if !named && in.Cluster.Kind() == ClusterDeployment {
		return []finding.Finding{invalidConfig("provisioning has no installConfigSecretRef, so no install starts").
			Of(in.InCluster("spec", "provisioning"))}
	}
	holder := s.Objects.Provider(id)
	if keys, known := holder.ProvidedKeys(); known && !slices.Contains(keys, object.InstallConfigKey) {
		return []finding.Finding{invalidConfig("the install-config's Secret has no key %s", object.InstallConfigKey).On(holder.ID()).
			WithHint("its keys are [%s]; in a secretGenerator write %s=FILE", english.List(keys), object.InstallConfigKey)}
	}
	if in.ConfigFault != nil {
		f := finding.FromYAML(RuleInstallConfigInvalid, "", in.ConfigFault)
		f.Message = fmt.Sprintf("the install-config does not parse: %v", in.ConfigFault)
		return []finding.Finding{f.Of(in.InConfig()).At("", in.ConfigFault.Line)}
	}
	if in.Config == nil {
		return nil
	}
	findings := configContent(s, in)
	if entries := Inventory(in.Cluster); len(entries) > 0 {
		// A template need not be whole: only what every entry leaves wrong is the template's fault.
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool { return fixedByEveryEntry(s, in, f) })
	}
	return findings
}

func fixedByEveryEntry(s *folder, in *Install, f finding.Finding) bool {
	for _, entry := range Inventory(in.Cluster) {
		// An entry of another folder may fix anything.
		if c := s.customizations[entry.To]; c != nil {
			if patched, _, ok := withEntry(in, c); !ok || slices.Contains(configContent(s, patched), f) {
				return false
			}
		}
	}
	return true
}

func configContent(s *folder, in *Install) []finding.Finding {
	findings := configPlatform(in)
	if len(findings) == 0 { // or else Hive does not start the installer
		findings = installerFindings(s, in)
	}
	return slices.Concat(findings, configMachinePools(in), configKeys(in))
}

// configPlatform has Hive's own checks before an install.
func configPlatform(in *Install) []finding.Finding {
	platform, kind := Platform(in.Cluster.Map("spec", "platform")), in.Cluster.Kind().Name
	if !slices.Contains([]string{"aws", "gcp", "azure", "vsphere", "nutanix", "ibmcloud", "openstack"}, platform) {
		return nil
	}
	own := in.Config.Map("platform", platform)
	if own == nil {
		return []finding.Finding{invalidConfig("the install-config's platform is %q, and the %s's is %s",
			Platform(in.Config.Map("platform")), kind, platform).
			Of(in.InConfig("platform"))}
	}
	if want := in.Cluster.String("spec", "platform", platform, "region"); want != "" && own.String("region") != want {
		return []finding.Finding{invalidConfig("the install-config's region is %q, and the %s's is %q", own.String("region"), kind, want).
			Of(in.InConfig("platform", platform, "region"))}
	}
	if want := in.Cluster.Map("spec", "platform", "nutanix", "prismCentral"); want != nil {
		if got := own.Map("prismCentral", "endpoint"); got.String("address") != want.String("address") || fmt.Sprint(got["port"]) != fmt.Sprint(want["port"]) {
			return []finding.Finding{invalidConfig("the install-config's Prism Central is not the %s's", kind).
				Of(in.InConfig("platform", platform, "prismCentral", "endpoint"))}
		}
	}
	hasLogin := func(o object.Object) bool { return o.String("password") != "" }
	if platform == "vsphere" && !hasLogin(own) && !slices.ContainsFunc(own.Maps("vcenters"), hasLogin) {
		return []finding.Finding{invalidConfig("on vSphere, Hive needs the credentials inside the install-config").
			Of(in.InConfig("platform", platform)).
			WithHint("make the install-config with an ExternalSecret's template, which keeps the password out of Git")}
	}
	return nil
}

func configMachinePools(in *Install) []finding.Finding {
	platform := Platform(in.Config.Map("platform"))
	findings := configZones(in, platform, in.Config.Map("platform", platform, "defaultMachinePlatform"),
		"platform", platform, "defaultMachinePlatform")
	check := func(pool object.Object, at ...string) {
		if _, isNumber := pool.Int("replicas"); !isNumber && pool["replicas"] != nil {
			findings = append(findings, invalidConfig("replicas is %s, and must be a whole number", yamltext.TypeName(pool["replicas"])).
				Of(in.InConfig(append(at, "replicas")...)))
		}
		findings = append(findings, configZones(in, platform, pool.Map("platform", platform), append(at, "platform", platform)...)...)
	}
	check(in.Config.Map("controlPlane"), "controlPlane")
	for i, pool := range in.Config.Maps("compute") {
		check(pool, "compute", strconv.Itoa(i))
	}
	if compute := in.Config["compute"]; compute != nil && in.Config.List("compute") == nil {
		findings = append(findings, invalidConfig("compute is %s, and must be a list", yamltext.TypeName(compute)).
			Of(in.InConfig("compute")))
	}
	return findings
}
