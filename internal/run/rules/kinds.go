package rules

import (
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/provider/scope"
	"slipway.dev/slipway/internal/run/finding"
)

// misspelledKinds applies to every folder, because a folder whose cluster is misspelled does not go to the hub.
func misspelledKinds(s *provider.Folder) []finding.Finding {
	var findings []finding.Finding
	for _, o := range s.Objects.All {
		kind := o.Kind()
		meant, isNear := providers.Meant(kind)
		if !isNear {
			continue
		}
		field := "kind"
		if kind.Name == meant.Name {
			field = "apiVersion"
		}
		if _, defined := s.Namespaced(kind); !defined {
			findings = append(findings, finding.New(finding.KindMisspelled, "there is no kind %s in %s", kind.Name, o.APIVersion()).
				On(o.ID(), field).WithHint("did you mean %s in %s?", meant.Name, meant.Group))
		}
	}
	return findings
}

func namespaceMissing(s *provider.Folder) []finding.Finding {
	var ofClusters, others []finding.Finding
	for _, o := range s.Objects.All {
		kind := o.Kind()
		if o.Namespace() != "" || kind.ClusterScoped() {
			continue
		}
		f := finding.New(finding.NamespaceMissing, "the %s has no namespace", kind.Name).
			On(o.ID(), "metadata", "namespace").WithHint("set metadata.namespace, or namespace in the folder's kustomization")
		switch namespaced, defined := s.Namespaced(kind); {
		case providers.IsCluster(kind):
			ofClusters = append(ofClusters, f)
		case namespaced || !defined && (providers.Listed(kind) || scope.Namespaced(kind.Group, kind.Name)):
			others = append(others, f)
		case !defined:
			others = append(others, f.AsWarning().
				WithHint("if its kind needs one, nothing of the folder syncs; `slipway schemas pull` adds the CRD that tells"))
		}
	}
	if len(ofClusters) > 0 {
		return ofClusters // the same fix serves the others
	}
	return others
}
