package rules

import (
	"bytes"
	"cmp"
	"strings"
	"sync"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/text/english"
)

// duplicateObjects finds what kustomize takes for two objects and the hub for one, such as one at two API versions.
func duplicateObjects(s *provider.Folder) []finding.Finding {
	var findings []finding.Finding
	for i := 1; i < len(s.Objects.All); i++ {
		if id := s.Objects.All[i].ID(); id == s.Objects.All[i-1].ID() {
			findings = append(findings, finding.New(finding.ObjectConflict, "the folder renders %s twice", id).On(id).
				WithHint("on the hub, the API version and the namespace of a cluster-scoped kind do not tell objects apart"))
		}
	}
	return findings
}

func argoCDUnsafe(s *provider.Folder) []finding.Finding {
	var findings []finding.Finding
	vital := providers.Vital(s.Objects.All)
	for i, o := range s.Objects.All {
		kind := o.Kind().Name
		if bytes.Contains(s.Files[i], []byte(argocd.SkipMarker)) {
			findings = append(findings, finding.New(finding.ArgoCDUnsafe,
				"%s holds the text %s, so Argo CD would skip its file and prune it",
				english.A(kind), argocd.SkipMarker).On(o.ID()).WithHint("remove the text"))
		}
		holder := o.Kind().IsNamespace() || o.Kind() == object.CRD && vital[o.ID()]
		if !vital[o.ID()] && !holder {
			continue
		}
		for _, option := range argocd.Options(o) {
			if option == argocd.PruneLast && providers.IsCluster(o.Kind()) {
				findings = append(findings, finding.New(finding.ArgoCDUnsafe,
					"%s on %s lets Argo CD delete its credentials before it", option, english.A(kind)).
					On(o.ID(), "metadata", "annotations", argocd.SyncOptions).WithHint("remove the option"))
			}
			// Argo CD replaces a Namespace or a CRD by an ordinary update.
			if strings.EqualFold(option, "Replace=true") && !holder || strings.EqualFold(option, "Force=true") {
				findings = append(findings, finding.New(finding.ArgoCDUnsafe,
					"%s on %s lets Argo CD overwrite it, or delete and re-create it", option, english.A(kind)).
					On(o.ID(), "metadata", "annotations", argocd.SyncOptions).WithHint("remove the option"))
			}
		}
		if hook := argocd.HookAnnotation(o); hook != "" {
			findings = append(findings, finding.New(finding.ArgoCDUnsafe,
				"as a hook, %s is deleted and re-created on every sync", english.A(kind)).
				On(o.ID(), "metadata", "annotations", hook).WithHint("remove the annotation"))
		}
	}
	return findings
}

// plaintext applies to every folder, because a credential is in Git whether or not it goes to the hub.
func plaintext(s *provider.Folder) []finding.Finding {
	var findings []finding.Finding
	for _, o := range s.Objects.All {
		for _, exposed := range secret.Exposed(o) {
			findings = append(findings, finding.New(finding.SecretPlaintext,
				"%s holds %s in the clear", english.A(o.Kind().Name), exposed.What).
				On(o.ID(), exposed.Path...).WithHint("rotate it, and supply it through an ExternalSecret or SealedSecret"))
		}
	}
	return findings
}

// references returns a cross-check for each reference that the folder does not resolve itself. A hub folder may.
func references(s *provider.Folder) []finding.CrossCheck {
	var checks []finding.CrossCheck
	spare := sync.OnceValue(func() map[object.ID]bool { return spares(s.Objects.All) })
	for _, o := range s.Objects.All {
		for _, ref := range providers.References(o) {
			if ref.To.Name == "" || s.Objects.Provider(ref.To) != nil {
				continue
			}
			f := s.Dangling(finding.ReferenceMissing, o, ref)
			if ref.To.Kind == object.Secret || ref.To.Kind == object.ConfigMap {
				f = f.AsWarning()
				f.Hint = cmp.Or(f.Hint, "add it, or an ExternalSecret or SealedSecret that makes it; waive this if it reaches the hub some other way")
			} else if providers.Lookup(ref.To.Kind).MayBeElsewhere && !spare()[object.ID{Kind: ref.To.Kind, Namespace: ref.To.Namespace}] {
				f = f.AsWarning()
				f.Hint = cmp.Or(f.Hint, "add it; waive this if it reaches the hub some other way")
			}
			checks = append(checks, finding.CrossCheck{Kind: finding.Needs, To: ref.To, Finding: f})
		}
	}
	return checks
}

// spares returns each kind and namespace, as an ID with no name, that has an object to which nothing in the folder refers.
// If a missing object belongs there too, one of the two names is wrong.
func spares(objects object.Set) map[object.ID]bool {
	used, spare := map[object.ID]bool{}, map[object.ID]bool{}
	for _, o := range objects {
		for _, ref := range providers.References(o) {
			used[ref.To] = true
		}
	}
	for _, o := range objects {
		if id := o.ID(); !used[id] {
			spare[object.ID{Kind: id.Kind, Namespace: id.Namespace}] = true
		}
	}
	return spare
}
