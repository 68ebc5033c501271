package check

import (
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/text/suggest"
)

// provides lists what other folders may refer to, beside the objects themselves.
func provides(s *subject) []object.ID {
	var ids []object.ID
	for _, o := range s.objects {
		if secret, ok := o.Provides(); ok && o.Kind() != object.Secret {
			ids = append(ids, secret)
		}
		if o.Kind() == object.Namespace && o.String("metadata", "labels", v1alpha1.LabelPullSecret) == "true" {
			ids = append(ids, object.ID{Kind: object.Secret, Namespace: o.Name(), Name: v1alpha1.PullSecretName})
		}
		if imageSet, ok := hive.ImageSetOf(o); ok {
			ids = append(ids, hive.UsedBy(imageSet, o.Kind()))
		}
		if c := s.customizations[o.ID()]; c != nil && len(c.InstallConfig) > 0 {
			ids = append(ids, c.ID.Fact(hive.InstallConfigPatches))
		}
		if ref := hive.CustomizationRef(o).To; providers.IsCluster(o.Kind()) && ref.Name != "" && s.customizations[ref] == nil {
			ids = append(ids, ref.Fact(hive.UsedElsewhere))
		}
	}
	return ids
}

// references links the references that the folder does not resolve itself: a hub folder may.
func references(s *subject) []fleet.Link {
	var links []fleet.Link
	for _, o := range s.objects {
		for _, ref := range providers.References(o) {
			if ref.To.Name == "" || s.objects.Provider(ref.To) != nil {
				continue
			}
			f := s.dangling(finding.ReferenceMissing, o, ref)
			if ref.To.Kind == object.Secret || ref.To.Kind == object.ConfigMap {
				f = f.AsWarning()
				if f.Hint == "" {
					f.Hint = "add it, or an ExternalSecret or SealedSecret that makes it; waive this if it reaches the hub some other way"
				}
			}
			links = append(links, fleet.Link{Kind: fleet.Needs, To: ref.To, Finding: f})
			if ref.To.Kind == hive.CustomizationKind {
				links = append(links, fleet.Link{Kind: fleet.Avoids, To: ref.To.Fact(hive.InstallConfigPatches), Finding: ignoredBehindRef().On(o.ID(), ref.Path...)})
			}
		}
	}
	return links
}

func (s *subject) dangling(rule finding.RuleID, from object.Object, ref object.Reference) finding.Finding {
	f := finding.New(rule, "a %s refers to the %s %s, which no folder has in its namespace", from.Kind().Name, ref.To.Kind.Name, ref.To.Name).
		On(from.ID(), ref.Path...)
	var names []string
	for _, o := range s.objects {
		id := o.ID()
		if secret, ok := o.Provides(); ok {
			id = secret
		}
		if id.Kind != ref.To.Kind {
			continue
		}
		if names = append(names, id.Name); id.Name == ref.To.Name {
			return f.WithHint("the one of that name is in the namespace %q", id.Namespace)
		}
		if strings.HasPrefix(id.Name, ref.To.Name+"-") || strings.HasSuffix(id.Name, "-"+ref.To.Name) {
			return f.WithHint("there is a %s: kustomize does not update this reference when it adds a prefix, suffix or hash", id.Name)
		}
	}
	return f.WithHint("%s", suggest.DidYouMean(ref.To.Name, slices.Values(names)))
}
