package hive

import (
	"embed"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// Hive's rules.
const (
	RuleInstallConfigInvalid  finding.RuleID = "install-config-invalid"
	RuleCustomizationInvalid  finding.RuleID = "customization-invalid"
	RuleCustomizationIgnored  finding.RuleID = "customization-ignored"
	RuleInventoryInvalid      finding.RuleID = "inventory-invalid"
	RuleCredentialsMode       finding.RuleID = "credentials-mode"
	RuleCredentialsConflict   finding.RuleID = "credentials-conflict"
	RuleCredentialsIncomplete finding.RuleID = "credentials-incomplete"
	RuleCredentialsLegacy     finding.RuleID = "credentials-legacy"
	RuleInstallOnly           finding.RuleID = "install-only"
	RulePoolZone              finding.RuleID = "pool-zone"
)

//go:embed explain/*.md
var explanations embed.FS

// Rules implements provider.Provider.
func (Provider) Rules() []provider.Rule {
	return provider.Explain(explanations, []provider.Rule{{
		ID: RuleInstallConfigInvalid, Severity: finding.Error, Scope: provider.HubFolder,
		Check: eachInstall(installConfig), CrossChecks: imageSetMissing,
		Summary: "the install-config does not parse, contradicts its cluster, or would be refused by the installer",
	}, {
		ID: RuleCustomizationInvalid, Severity: finding.Error, Scope: provider.HubFolder, Check: checkCustomizations,
		Summary: "a Hive customization would fail, or do the wrong thing",
	}, {
		ID: RuleCustomizationIgnored, Severity: finding.Warning, Scope: provider.HubFolder,
		Check: eachInstall(userManifests), CrossChecks: ignoredElsewhere,
		Summary: "Hive would silently ignore part of a customization",
	}, {
		ID: RuleInventoryInvalid, Severity: finding.Error, Scope: provider.HubFolder,
		Check: eachInstall(checkPool), CrossChecks: inventoryCrossChecks,
		Summary: "a pool's entry is missing, listed twice, shared, or fails on the template",
	}, {
		ID: RuleCredentialsMode, Severity: finding.Error, Scope: provider.HubFolder, Check: eachInstall(credentialsModes),
		Summary: "the credentials mode is not valid for the platform",
	}, {
		ID: RuleCredentialsConflict, Severity: finding.Error, Scope: provider.HubFolder, // reported with credentials-mode
		Summary: "two places set the credentials mode differently",
	}, {
		ID: RuleCredentialsIncomplete, Severity: finding.Error, Scope: provider.HubFolder, Check: eachInstall(credentialsIncomplete),
		Summary: "Manual mode or short-lived tokens lack what they need",
	}, {
		ID: RuleCredentialsLegacy, Severity: finding.Warning, Scope: provider.HubFolder, // reported with credentials-mode
		Summary: "the cloud credential operator's deprecated ConfigMap is in use",
	}, {
		ID: RulePoolZone, Severity: finding.Error, Scope: provider.HubFolder, Check: poolZones,
		Summary: "a Hive MachinePool lists a zone that is not in its cluster's region",
	}, {
		ID: RuleInstallOnly, Severity: finding.Warning, Scope: provider.Update, CheckUpdate: installOnly,
		Summary: "the change is under a ClusterDeployment's provisioning, and does not reach a running cluster",
	}})
}

// folder is a folder with its installs and customizations parsed.
type folder struct {
	*provider.Folder
	installs       []*Install
	customizations map[object.ID]*Customization
}

func parse(f *provider.Folder) *folder {
	return provider.Cached(f, func(f *provider.Folder) *folder {
		parsed := &folder{Folder: f, installs: Installs(f.Objects), customizations: map[object.ID]*Customization{}}
		for _, o := range f.Objects.OfKind(CustomizationKind) {
			parsed.customizations[o.ID()] = ReadCustomization(o)
		}
		return parsed
	})
}

func eachInstall(check func(*folder, *Install) []finding.Finding) func(*provider.Folder) []finding.Finding {
	return func(f *provider.Folder) []finding.Finding {
		var findings []finding.Finding
		s := parse(f)
		for _, in := range s.installs {
			findings = append(findings, check(s, in)...)
		}
		return findings
	}
}
