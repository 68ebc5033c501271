package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/rules"
	"slipway.dev/slipway/internal/text/suggest"
)

// Policy applies a repo's severities and waivers to findings, and records which waivers were used.
type Policy struct {
	config *Config
	used   []bool
	// skip leaves only the rules that cannot be skipped.
	skip bool
}

// Policy returns a policy for the findings of one run.
func (c *Config) Policy(skipChecks bool) *Policy {
	return &Policy{config: c, used: make([]bool, len(c.Waivers)), skip: skipChecks}
}

// Apply returns the findings that are not waived or switched off, with their configured severities.
func (p *Policy) Apply(findings []finding.Finding) []finding.Finding {
	var remaining []finding.Finding
	for _, f := range findings {
		if rule, _ := rules.Lookup(f.Rule); !rule.Fixed {
			if severity, set := p.config.Rules[string(f.Rule)]; set {
				f.Severity = finding.Severity(severity)
			}
			if p.waived(f) || p.skip || f.Severity == finding.Off {
				continue
			}
		}
		remaining = append(remaining, f)
	}
	return remaining
}

func (p *Policy) waived(f finding.Finding) bool {
	waived := false
	for i, w := range p.config.Waivers {
		if waives(w, f) {
			p.used[i], waived = true, true
		}
	}
	return waived
}

func waives(w v1alpha1.Waiver, f finding.Finding) bool {
	return w.Rule == string(f.Rule) && source.Matches([]string{w.Cluster}, cmp.Or(f.Cluster, f.File)) &&
		(w.Field == "" || strings.HasPrefix(f.Field+"/", strings.TrimSuffix(w.Field, "/")+"/"))
}

// Unused warns of the waivers that waived nothing. It skips those that may apply to an unchecked
// folder, or to an update in a run that compares nothing.
func (p *Policy) Unused(unchecked []string, changes bool) []finding.Finding {
	var findings []finding.Finding
	for i, w := range p.config.Waivers {
		mayApply := func(folder string) bool { return source.Matches([]string{w.Cluster}, folder) }
		rule, _ := rules.Lookup(finding.RuleID(w.Rule))
		unseen := rule.Scope == provider.Update && !changes || rule.Scope == provider.Repo && len(unchecked) > 0
		if !p.used[i] && !p.skip && !unseen && !slices.ContainsFunc(unchecked, mayApply) {
			findings = append(findings, invalid("the waiver of %s for %s waives nothing", w.Rule, w.Cluster).AsWarning().
				At(File, p.config.Line("waivers", strconv.Itoa(i))).WithHint("remove it"))
		}
	}
	return findings
}

// UnusedHolds reports the holds that cover none of the folders. Unless those include the published ones, a hold may
// yet be all that keeps a removed folder on the hub.
func (c *Config) UnusedHolds(folders []string, withPublished bool) []finding.Finding {
	var findings []finding.Finding
	for i, hold := range c.Hold {
		if source.CoversAny(hold, folders) {
			continue
		}
		hint := suggest.DidYouMean(hold, slices.Values(folders))
		if !withPublished {
			hint = strings.TrimSpace("keep it if it holds a removed folder on the rendered branch. " + hint)
		}
		findings = append(findings, invalid("the hold on %s matches no folder", hold).
			AsWarning().At(File, c.Line("hold", strconv.Itoa(i))).WithHint("%s", hint))
	}
	return findings
}
