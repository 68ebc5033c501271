package hive

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// checkCustomizations checks every ClusterDeploymentCustomization, and tries its manifest patches for each cluster that gets them.
func checkCustomizations(f *provider.Folder) []finding.Finding {
	s := parse(f)
	var findings []finding.Finding
	used := map[object.ID]bool{}
	for _, in := range s.installs {
		ref, entries := CustomizationRef(in.Cluster), Inventory(in.Cluster)
		if ref.To.Name == "" && len(entries) == 0 {
			continue
		}
		trial := NewTrial(s.Sample, in)
		if c := s.customizations[ref.To]; c != nil {
			findings, used[c.ID] = append(findings, trial.Run(c.Manifests)...), true
			if len(c.InstallConfig) > 0 {
				findings = append(findings, ignoredBehindRef().On(c.ID, "spec", InstallConfigPatches))
			}
		} else if ref.To.Name != "" {
			trial = NewTrial(nil, in) // what the unseen patches make of the sample is unknown
		}
		for _, entry := range entries {
			if c := s.customizations[entry.To]; c != nil {
				findings, used[c.ID] = append(findings, trial.Fork().Run(c.Manifests)...), true
			}
		}
	}
	for id, c := range s.customizations {
		findings = append(findings, c.Findings...)
		if !used[id] { // it is for a cluster of another folder, whose manifests and earlier patches are unknown
			findings = append(findings, NewTrial(nil, nil).Run(c.Manifests)...)
			for i := range c.InstallConfig {
				findings = append(findings, c.InstallConfig[i].CheckByPath()...)
			}
		}
	}
	return findings
}

// ignoredElsewhere warns of a customizationRef to a customization of another folder that has install-config patches.
func ignoredElsewhere(f *provider.Folder) []finding.CrossCheck {
	var checks []finding.CrossCheck
	for _, o := range f.Clusters {
		if ref := CustomizationRef(o); ref.To.Name != "" && f.Objects.Find(ref.To) == nil {
			checks = append(checks, finding.CrossCheck{
				Kind: finding.Avoids, To: ref.To.Fact(InstallConfigPatches), Finding: ignoredBehindRef().On(o.ID(), ref.Path...),
			})
		}
	}
	return checks
}

func customizationFacts(f *provider.Folder, o object.Object) []object.ID {
	if len(parse(f).customizations[o.ID()].InstallConfig) == 0 {
		return nil
	}
	return []object.ID{o.ID().Fact(InstallConfigPatches)}
}

func ignoredBehindRef() finding.Finding {
	return finding.Warn(RuleCustomizationIgnored, "Hive ignores installConfigPatches behind a customizationRef").
		WithHint("they apply only from a pool's inventory; a slipway Customization applies them at render time")
}

// userManifests checks the manifests that a cluster hands to the installer.
func userManifests(_ *folder, in *Install) []finding.Finding {
	var findings []finding.Finding
	if refs := ManifestsRefs(in.Cluster); len(refs) > 1 {
		findings = append(findings, finding.New(RuleCustomizationInvalid,
			"Hive refuses manifestsConfigMapRef together with manifestsSecretRef").
			On(in.Cluster.ID(), refs[0].Path...).WithHint("put all the manifests in the Secret"))
	}
	keys, _ := in.ManifestsHolder.ProvidedKeys()
	for _, key := range slices.DeleteFunc(keys, Loaded) {
		findings = append(findings, finding.Warn(RuleCustomizationIgnored, "the manifest %s is never installed", key).
			Of(in.InManifest(key)).
			WithHint("a key must end in .yaml, .yml or .json, and not start with a dot"))
	}
	for _, m := range in.Manifests {
		if _, fault := m.File.Text(); fault != nil {
			findings = append(findings, finding.New(RuleCustomizationInvalid,
				"the manifest %s does not parse: %v", m.Key, fault).Of(in.InManifest(m.Key)))
		}
	}
	for _, key := range []string{"manifestsConfigMapRef", "manifestsSecretRef", "provisioning"} {
		if in.Cluster.Kind() == ClusterPool && in.Cluster.Get("spec", key) != nil {
			findings = append(findings, finding.Warn(RuleCustomizationIgnored,
				"a ClusterPool has no %s: Hive cannot add manifests to a pool's clusters", key).
				Of(in.InCluster("spec", key)).WithHint("patch the installer's own manifests, or use a SelectorSyncSet after the install"))
		}
	}
	return findings
}
