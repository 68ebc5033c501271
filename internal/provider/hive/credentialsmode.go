package hive

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"slipway.dev/slipway/internal/provider/hive/credentials"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/suggest"
)

func badMode(format string, args ...any) finding.Finding {
	return finding.New(RuleCredentialsMode, format, args...)
}

// credentialsModes checks the mode. HyperShift clusters have no install, and are exempt.
func credentialsModes(s *folder, in *Install) []finding.Finding {
	inputs := CredentialsOf(in)
	result := credentials.Effective(inputs)
	var findings []finding.Finding
	for _, set := range []credentials.Setting{inputs.Config, inputs.Override, inputs.Manifest} {
		if !credentials.Valid(set.Value) {
			modes := []string{credentials.Mint, credentials.Passthrough, credentials.Manual}
			findings = append(findings, badMode("%q is not a credentials mode: those are %s", set.Value, english.List(modes)).Of(set.At).
				WithHint("%s", suggest.DidYouMean(set.Value, slices.Values(modes))))
		}
	}
	if len(findings) > 0 {
		return findings
	}
	if in.Config != nil {
		findings = slices.Concat(modeForPlatform(in, inputs, result), capability(s, in))
	}
	return append(findings, modeConflicts(inputs, result)...)
}

// modeForPlatform has the installer's rules, which see the install-config's mode and not the override.
func modeForPlatform(in *Install, inputs credentials.Inputs, result credentials.Result) []finding.Finding {
	platform, mode, at := credentials.PlatformOf(in.Config), inputs.Config.Value, inputs.Config.At
	aws := in.Cluster.Map("spec", "platform", "aws")
	var f finding.Finding
	switch shared := in.Config.String("platform", "aws", "hostedZoneRole") + in.Config.String("platform", "gcp", "networkProjectID"); {
	case mode != "" && len(platform.Allowed) == 0:
		f = badMode("on %s, credentialsMode must be left out", platform.Name)
	case mode != "" && !slices.Contains(platform.Allowed, mode):
		f = badMode("on %s, credentialsMode cannot be %s", platform.Name, mode).WithHint("use %s", strings.Join(platform.Allowed, " or "))
	case mode == "" && platform.Name == "ibmcloud":
		f = badMode("on ibmcloud, credentialsMode must be set to Manual")
	case shared != "" && mode != credentials.Passthrough && mode != credentials.Manual:
		f = badMode("with hostedZoneRole or networkProjectID, credentialsMode must be set to Passthrough or Manual")
	case result.Mode == credentials.Mint && !slices.Contains(platform.Allowed, credentials.Mint):
		f, at = badMode("on %s, the operator cannot mint credentials", platform.Name), result.At
	case mode != credentials.Manual && aws["credentialsAssumeRole"] != nil && aws.String("credentialsSecretRef", "name") == "":
		f = badMode("an assumed role gives temporary keys, which the installer takes only in Manual mode").AsWarning().
			WithHint("set credentialsMode: Manual, and supply the components' Secrets as manifests")
	default:
		return nil
	}
	return []finding.Finding{f.Of(at)}
}

// capability applies from installer 4.15, so it is not checked where the release is unknown.
func capability(s *folder, in *Install) []finding.Finding {
	capabilities, platform := in.Config.Map("capabilities"), Platform(in.Config.Map("platform"))
	baseline := capabilities.String("baselineCapabilitySet")
	if !slices.Contains([]string{"None", "v4.11", "v4.12", "v4.13", "v4.14"}, baseline) || platform == "none" || platform == "baremetal" ||
		slices.Contains(capabilities.List("additionalEnabledCapabilities"), any("CloudCredential")) {
		return nil
	}
	if release, err := version.ParseGeneric(releaseOf(s.Find, in.Cluster).Version); err != nil || release.LessThan(version.MajorMinor(4, 15)) {
		return nil
	}
	return []finding.Finding{badMode("the baseline %s lacks the CloudCredential capability, which %s needs even in Manual mode",
		baseline, platform).
		Of(in.InConfig("capabilities", "baselineCapabilitySet")).WithHint("add CloudCredential to additionalEnabledCapabilities")}
}

func modeConflicts(inputs credentials.Inputs, result credentials.Result) []finding.Finding {
	var findings []finding.Finding
	conflict := func(format string, args ...any) finding.Finding {
		return finding.New(RuleCredentialsConflict, format, args...)
	}
	const modern = "remove the ConfigMap; credentialsMode: Manual in the install-config disables the operator"
	switch legacy := inputs.Legacy.At; {
	case result.LegacyUnparsable:
		findings = append(findings, conflict(`the legacy ConfigMap's disabled is not "true" or "false", which stops the operator`).Of(legacy).WithHint(modern))
	case result.LegacyConflict:
		findings = append(findings, conflict("the legacy ConfigMap disables the operator, but the mode is %s: the bootstrap would fail", result.Mode).Of(legacy).WithHint(modern))
	case inputs.Legacy.Set:
		findings = append(findings, finding.Warn(RuleCredentialsLegacy,
			"the ConfigMap cloud-credential-operator-config is deprecated").Of(legacy).WithHint(modern))
	}
	const onePlace = "set the mode in the install-config alone"
	if result.ManifestConflict {
		findings = append(findings, conflict("the CloudCredential manifest says %q, but the mode is %q",
			inputs.Manifest.Value, result.Mode).
			Of(inputs.Manifest.At).WithHint(onePlace))
	} else if result.Source == credentials.CloudCredential && inputs.Config.Set {
		findings = append(findings,
			conflict("only a CloudCredential manifest says %s: the installer does not read it, and writes its own", result.Mode).
				AsWarning().Of(inputs.Manifest.At).WithHint(onePlace))
	}
	return findings
}
