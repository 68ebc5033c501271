package rules

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
)

// Upgrades applies the version rules to the releases that a folder's objects ask for. before are the published objects.
func Upgrades(f *provider.Folder, before object.Set) (findings []finding.Finding) {
	for _, u := range providers.Upgrades(before.Index(), f.Objects, f.Find) {
		found, wrong := wrongStep(u)
		if !wrong {
			continue
		}
		if u.FromInstall {
			found.Message += ", if it still runs the version to install"
		}
		if u.FromInstall && u.New { // it may be adopted, after years of upgrades
			found = found.AsWarning()
		}
		findings = append(findings, found.On(u.By, u.Path...))
	}
	return findings
}

func wrongStep(u providers.Upgrade) (finding.Finding, bool) {
	steps := []string{u.From, u.Version}
	if u.Via != "" && !provider.Older(u.Via, u.From) {
		steps = slices.Insert(steps, 1, u.Via)
	}
	for i, to := range steps[1:] {
		switch from := steps[i]; {
		case provider.Older(to, from):
			return finding.New(finding.VersionDowngrade, "the change takes the %s from %s back to %s", u.Subject(), from, to), true
		case provider.MinorsBetween(from, to) > 1:
			return finding.New(finding.VersionSkew, "the upgrade of the %s from %s to %s skips a minor version", u.Subject(), from, to).
				WithHint("upgrade by one minor version, and let that finish before the next"), true
		}
	}
	return finding.Finding{}, false
}
