package rules

import (
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
)

func schemaInvalid(s *provider.Folder) []finding.Finding {
	var findings []finding.Finding
	for _, o := range s.Objects.All {
		if validator := s.Schemas[o.ID()]; validator != nil {
			findings = append(findings, validator.Create(o)...)
		}
	}
	return findings
}

func validate(s *provider.Folder) []finding.Finding {
	var findings []finding.Finding
	for _, o := range s.Objects.All {
		if check := providers.Lookup(o.Kind()).Validate; check != nil {
			findings = append(findings, check(s, o)...)
		}
	}
	return findings
}

func immutableFields(s *provider.Folder, old, o object.Object) []finding.Finding {
	var findings []finding.Finding
	kind := providers.Lookup(o.Kind())
	if kind.CheckUpgrade != nil {
		findings = kind.CheckUpgrade(old, o)
	}
	if old.APIVersion() != o.APIVersion() {
		return findings // fields may have other names, and only the hub can convert them
	}
	if kind.Frozen != nil {
		findings = append(findings, kind.Frozen(s, old, o)...)
	}
	if validator := s.Schemas[o.ID()]; validator != nil {
		findings = append(findings, validator.Update(old, o)...)
	}
	return findings
}

func downgrade(_ *provider.Folder, old, o object.Object) []finding.Finding {
	path, was := providers.RunningVersion(old)
	_, is := providers.RunningVersion(o)
	if !provider.Older(is, was) {
		return nil
	}
	f := finding.New(finding.VersionDowngrade, "a running %s goes from %s back to %s", o.Kind().Name, was, is)
	return []finding.Finding{f.On(o.ID(), path...)}
}
