package capi

import (
	"embed"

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
	for _, o := range f.Objects.All {
		if Old(o) {
			findings = append(findings, finding.Warn(RuleDeprecated, "%s is still %s, which Cluster API stops serving in April 2027",
				english.A(o.Kind().Name), o.Version()).On(o.ID(), "apiVersion").WithHint("run `slipway migrate`"))
		}
	}
	return findings
}
