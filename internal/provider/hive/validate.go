package hive

import (
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive/field"
	"slipway.dev/slipway/internal/provider/hive/installconfig"
	"slipway.dev/slipway/internal/run/finding"
)

// webhook returns a kind's Validate.
func webhook(check field.Check) func(*provider.Folder, object.Object) []finding.Finding {
	return func(f *provider.Folder, o object.Object) []finding.Finding {
		var findings []finding.Finding
		for _, fault := range field.Faults(o, check) {
			found := provider.Refused(o, fault.Path, "Hive refuses the %s: %s", provider.Named(o), fault.Message).WithHint("%s", fault.Hint)
			if fault.Warning {
				found = found.AsWarning()
			}
			findings = append(findings, found)
		}
		// A webhook sees only what the schema lets through, and they have many checks in common.
		if schema := f.Schemas[o.ID()]; len(findings) > 0 && schema != nil && finding.HasError(schema.Create(o)) {
			return nil
		}
		return findings
	}
}

// installerFindings returns what the installer would refuse in an install-config.
func installerFindings(s *folder, in *Install) []finding.Finding {
	if in.Cluster.Get("spec", "installed") == true {
		return nil
	}
	install := installconfig.Install{
		Platform: Platform(in.Config.Map("platform")), Template: in.Cluster.Kind() == ClusterPool,
		Release: func() installconfig.Release { return releaseOf(s.Find, in.Cluster) },
	}
	var findings []finding.Finding
	for _, fault := range field.Faults(in.Config, install.Check) {
		f := invalidConfig("%s", fault.Message).Of(in.InConfig(fault.Path...)).WithHint("%s", fault.Hint)
		if fault.Warning {
			f = f.AsWarning()
		}
		findings = append(findings, f)
	}
	return findings
}

// identity returns what a ClusterDeployment may not share with another cluster.
func identity(f *provider.Folder, o object.Object) []provider.Claim {
	var claims []provider.Claim
	name, domain := o.String("spec", "clusterName"), o.String("spec", "baseDomain")
	guessed := RunsInstaller(o)
	for _, in := range parse(f).installs {
		// The installer reads only the install-config.
		own, base := in.Config.String("metadata", "name"), in.Config.String("baseDomain")
		if in.Cluster.ID() == o.ID() && own != "" && base != "" {
			name, domain, guessed = own, base, false
		}
	}
	if name != "" && domain != "" {
		value := strings.ToLower(name + "." + strings.TrimSuffix(domain, "."))
		claims = append(claims, provider.Claim{What: "DNS name", Value: value, Likely: guessed, Path: []string{"spec", "clusterName"}})
	}
	if path := []string{"spec", "clusterMetadata", "infraID"}; o.String(path...) != "" {
		claims = append(claims, provider.Claim{What: "infraID", Value: o.String(path...), Path: path})
	}
	return claims
}
