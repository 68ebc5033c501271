package check

import (
	"bytes"
	"strings"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
)

// duplicateObjects finds what kustomize takes for two objects and the hub for one, such as one at two API versions.
func duplicateObjects(s *subject) []finding.Finding {
	var findings []finding.Finding
	for i := 1; i < len(s.objects); i++ {
		if id := s.objects[i].ID(); id == s.objects[i-1].ID() {
			findings = append(findings, finding.New(finding.ObjectConflict, "the folder renders %s twice", id).On(id).
				WithHint("on the hub, the API version and the namespace of a cluster-scoped kind do not tell objects apart"))
		}
	}
	return findings
}

func namespaceMissing(s *subject) []finding.Finding {
	var findings []finding.Finding
	for _, o := range providers.Clusters(s.objects) {
		if o.Namespace() == "" {
			findings = append(findings, finding.New(finding.NamespaceMissing, "the %s has no namespace", o.Kind().Name).
				On(o.ID(), "metadata", "namespace").WithHint("set namespace in the folder's kustomization"))
		}
	}
	return findings
}

func argoCDUnsafe(s *subject) []finding.Finding {
	var findings []finding.Finding
	vital := providers.Vital(s.objects)
	for i, o := range s.objects {
		kind := o.Kind().Name
		if bytes.Contains(s.files[i], []byte(argocd.SkipMarker)) {
			findings = append(findings, finding.New(finding.ArgoCDUnsafe, "%s holds the text %s, so Argo CD would skip its file and prune it",
				english.A(kind), argocd.SkipMarker).On(o.ID()).WithHint("remove the text"))
		}
		if !vital[o.ID()] {
			continue
		}
		for _, option := range argocd.Options(o) {
			if strings.EqualFold(option, "Replace=true") || strings.EqualFold(option, "Force=true") {
				findings = append(findings, finding.New(finding.ArgoCDUnsafe, "%s on %s lets Argo CD overwrite it, or delete and re-create it", option, english.A(kind)).
					On(o.ID(), "metadata", "annotations", argocd.SyncOptions).WithHint("remove the option"))
			}
		}
		if hook := argocd.HookAnnotation(o); hook != "" {
			findings = append(findings, finding.New(finding.ArgoCDUnsafe, "as a hook, %s is deleted and re-created on every sync", english.A(kind)).
				On(o.ID(), "metadata", "annotations", hook).WithHint("remove the annotation"))
		}
	}
	return findings
}
