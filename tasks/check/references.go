package check

import (
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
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
		if imageSet, ok := review.ImageSetOf(o); ok {
			ids = append(ids, review.UsedBy(imageSet, o.Kind()))
		}
		if c := s.customizations[o.ID()]; c != nil && len(c.InstallConfig) > 0 {
			ids = append(ids, c.ID.Fact(hive.InstallConfigPatches))
		}
		if ref := hive.CustomizationRef(o).To; o.Kind().IsCluster() && ref.Name != "" && s.customizations[ref] == nil {
			ids = append(ids, ref.Fact(hive.UsedElsewhere))
		}
	}
	return ids
}

// references links the references that the folder does not resolve itself: a hub folder may.
func references(s *subject) []fleet.Link {
	var links []fleet.Link
	for _, o := range s.objects {
		for _, ref := range referencesOf(o) {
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
			if ref.To.Kind == object.HiveCustomization {
				links = append(links, fleet.Link{Kind: fleet.Avoids, To: ref.To.Fact(hive.InstallConfigPatches), Finding: ignoredBehindRef().On(o.ID(), ref.Path...)})
			}
		}
	}
	return links
}

func referencesOf(o object.Object) []object.Reference {
	switch kind := o.Kind(); {
	case kind == object.ClusterDeployment || kind == object.ClusterPool:
		refs := slices.DeleteFunc(hive.ManifestsRefs(o), func(ref object.Reference) bool { return ref.To.Kind == object.Secret })
		return slices.Concat(refs, o.SecretRefs(), []object.Reference{hive.CustomizationRef(o)})
	case kind == object.HostedCluster:
		return o.SecretRefs()
	case kind == object.CAPICluster && o.Map("spec", "topology") == nil: // else the topology controller makes them
		return []object.Reference{
			{To: o.Referent("spec", "controlPlaneRef"), Path: []string{"spec", "controlPlaneRef", "name"}},
			{To: o.Referent("spec", "infrastructureRef"), Path: []string{"spec", "infrastructureRef", "name"}},
		}
	case kind == object.HiveMachinePool:
		return []object.Reference{{To: o.ClusterOfPool(), Path: []string{"spec", "clusterDeploymentRef", "name"}}}
	case kind.IsPool():
		return []object.Reference{{To: o.ClusterOfPool(), Path: []string{"spec", "clusterName"}}}
	case kind == object.ClusterClaim:
		to := object.ID{Kind: object.ClusterPool, Namespace: o.Namespace(), Name: o.String("spec", "clusterPoolName")}
		return []object.Reference{{To: to, Path: []string{"spec", "clusterPoolName"}}}
	default:
		return nil
	}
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
