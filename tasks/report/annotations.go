package report

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/rules"
	"slipway.dev/slipway/internal/text/style"
)

// text returns the message, the clusters and the hint.
func (f group) text() string {
	lines := []string{f.Message}
	if len(f.Clusters) > 0 {
		lines = append(lines, "In "+f.Scope())
	}
	return strings.TrimSpace(Unified(strings.Join(append(lines, f.Hint), "\n"), style.Style{}))
}

// level returns "error" only for an error that the change introduced.
func (f group) level() string {
	if f.IsError() {
		return "error"
	}
	return "warning"
}

// GitHub returns findings as workflow commands, which GitHub Actions shows on the lines of a pull request.
// dir is the config repo's path in the checkout.
func GitHub(findings []finding.Finding, dir string) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, f := range groupFindings(findings) {
		fmt.Fprintf(&out, "::%s title=%s", f.level(), f.Rule)
		if f.File != "" {
			fmt.Fprintf(&out, ",file=%s,line=%d", property.Replace(path.Join(dir, f.File)), max(f.Line, 1))
		}
		fmt.Fprintf(&out, "::%s\n", data.Replace(f.text()))
	}
	return out.String()
}

type sarif = map[string]any

// SARIF returns findings as a log in SARIF 2.1.0.
func SARIF(findings []finding.Finding, dir, version string) map[string]any {
	described, results := []sarif{}, []sarif{}
	for _, rule := range rules.All() {
		described = append(described, sarif{
			"id": rule.ID, "shortDescription": sarif{"text": rule.Summary}, "defaultConfiguration": sarif{"level": rule.Severity},
			"help": sarif{"text": rule.Explanation, "markdown": rule.Explanation},
		})
	}
	for _, f := range groupFindings(findings) {
		// Code scanning shows no result without a place.
		uri := &url.URL{Path: path.Join(dir, cmp.Or(f.File, config.File))}
		location := sarif{"artifactLocation": sarif{"uri": uri.String()}, "region": sarif{"startLine": max(f.Line, 1)}}
		text := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(f.text()) // brackets would make links
		results = append(results, sarif{
			"ruleId": f.Rule, "ruleIndex": slices.IndexFunc(rules.All(), func(r provider.Rule) bool { return r.ID == f.Rule }),
			"level": f.level(), "message": sarif{"text": text}, "locations": []sarif{{"physicalLocation": location}},
		})
	}
	return sarif{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []sarif{{"tool": sarif{"driver": sarif{"name": "slipway", "version": version, "rules": described}}, "results": results}},
	}
}
