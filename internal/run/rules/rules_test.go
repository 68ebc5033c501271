package rules

import (
	"path/filepath"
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
	common, _ := filepath.Glob("explain/*.md")
	ofProviders, _ := filepath.Glob("../../provider/*/explain/*.md")
	if files := len(common) + len(ofProviders); files != len(seen) {
		t.Errorf("there are %d explanations for %d rules", files, len(seen))
	}
}
