package capi

import (
	"embed"

	"k8s.io/apimachinery/pkg/util/version"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
)

// Cluster API's rules.
const (
	RuleDeprecated finding.RuleID = "capi-deprecated"
	RuleLossy      finding.RuleID = "capi-lossy"
	RuleManual     finding.RuleID = "capi-manual"
)

//go:embed explain/*.md
var explanations embed.FS

// Rules implements provider.Provider.
func (Provider) Rules() []provider.Rule {
	return provider.Explain(explanations, []provider.Rule{
		{
			ID: RuleDeprecated, Severity: finding.Warning, Scope: provider.HubFolder, Check: deprecated,
			Summary: "a Cluster API object is still v1beta1",
		},
		{ID: RuleLossy, Severity: finding.Warning, Scope: provider.Source, Summary: "migrate drops or changes a value"},
		{ID: RuleManual, Severity: finding.Error, Scope: provider.Source, Summary: "migrate cannot rewrite something safely"},
	})
}

func deprecated(f *provider.Folder) []finding.Finding {
	var findings []finding.Finding
	for _, o := range f.Objects {
		if Old(o) {
			findings = append(findings, finding.Warn(RuleDeprecated, "%s is still %s, which Cluster API stops serving in April 2027",
				english.A(o.Kind().Name), o.Version()).On(o.ID(), "apiVersion").WithHint("run `slipway migrate`"))
		}
	}
	return findings
}

func frozenClusterName(_ *provider.Folder, old, o object.Object) []finding.Finding {
	return provider.Immutable(o, "", object.Changed(old, o, "spec", "clusterName")...)
}

func frozenTemplate(_ *provider.Folder, old, o object.Object) []finding.Finding {
	return provider.Immutable(o, "give the changed template a new name, and refer to that", object.Changed(old, o, "spec", "template", "spec")...)
}

// skippedMinor checks a KubeadmControlPlane. A Cluster's topology is exempt, because its class may allow chained upgrades.
func skippedMinor(old, o object.Object) []finding.Finding {
	was, is := old.String("spec", "version"), o.String("spec", "version")
	from, errFrom := version.ParseGeneric(was)
	to, errTo := version.ParseGeneric(is)
	if errFrom != nil || errTo != nil || to.LessThan(version.MajorMinor(from.Major(), from.Minor()+2)) {
		return nil
	}
	f := finding.New(finding.ImmutableField, "a KubeadmControlPlane cannot skip a minor version, from %s to %s: the hub would refuse the update", was, is)
	return []finding.Finding{f.On(o.ID(), "spec", "version").WithHint("go to v%d.%d first, and let that upgrade finish", from.Major(), from.Minor()+1)}
}
