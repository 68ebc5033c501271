package finding

import "testing"

func TestEveryRuleHasItsExplanation(t *testing.T) {
	for _, rule := range Rules() {
		if rule.Explanation() == "" {
			t.Errorf("%s has no file in explain/", rule.ID)
		}
	}
	if files, _ := explanations.ReadDir("explain"); len(files) != len(Rules()) {
		t.Errorf("there are %d explanations for %d rules", len(files), len(Rules()))
	}
}
