package check

import (
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
)

func deprecated(s *subject) []finding.Finding {
	var findings []finding.Finding
	for _, o := range s.objects {
		if capi.Old(o) {
			findings = append(findings, finding.New(finding.CAPIDeprecated, "%s is still %s, which Cluster API stops serving in April 2027", english.A(o.Kind().Name), o.Version()).
				On(o.ID(), "apiVersion").WithHint("run `slipway migrate`"))
		}
	}
	return findings
}
