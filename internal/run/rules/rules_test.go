package rules

import (
	"testing"

	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

func TestEveryRuleIsRegisteredOnceWithItsExplanation(t *testing.T) {
	seen := map[finding.RuleID]bool{}
	for _, rule := range All() {
		if rule.Explanation == "" || rule.Summary == "" {
			t.Errorf("%s has no explanation or no summary", rule.ID)
		}
		if seen[rule.ID] {
			t.Errorf("%s is registered twice", rule.ID)
		}
		if rule.CheckUpdate != nil && rule.Scope != provider.Update {
			t.Errorf("%s checks updates, and has the scope %d", rule.ID, rule.Scope)
		}
		seen[rule.ID] = true
	}
}
