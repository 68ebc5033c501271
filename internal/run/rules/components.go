package rules

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/argocd/component"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/suggest"
)

// components finds what would make Argo CD wait for ever, or not wait at all.
func components(s *provider.Folder) []finding.Finding {
	var findings []finding.Finding
	all := component.Of(s.Objects.All)
	for _, o := range s.Objects.All {
		if _, in := component.NameOf(o); !in && len(component.DependenciesOf(o)) > 0 {
			findings = append(findings, onDependencies(o, "%s has dependencies, and is in no component", english.A(o.Kind().Name)).
				WithHint("give it the label %s; a hook is never in a component", v1alpha1.LabelComponent))
		}
	}
	for _, c := range all {
		if len(validation.IsDNS1123Label(c.Name)) > 0 || c.Name == v1alpha1.DependencyCluster {
			findings = append(findings, finding.New(finding.ComponentInvalid, "%q cannot name a component", c.Name).
				On(c.Objects[0].ID(), "metadata", "labels", v1alpha1.LabelComponent).
				WithHint("use lower-case letters, digits and dashes, and not the word cluster"))
		}
		for _, o := range c.Objects {
			findings = append(findings, dependencies(s, all, c, o)...)
			if slices.Contains(object.Workloads(), o.Kind()) && o.Namespace() == "" {
				findings = append(findings, finding.New(finding.ComponentInvalid, "%s of the component %s has no namespace",
					english.A(o.Kind().Name), c.Name).On(o.ID(), "metadata"))
			}
		}
		if len(c.DependsOn) > 0 {
			findings = append(findings, ordering(s, c)...)
		}
	}
	return findings
}

func hostsControlPlane(kind object.Kind) bool { return providers.Lookup(kind).HostsControlPlane }

func onDependencies(o object.Object, format string, args ...any) finding.Finding {
	return finding.New(finding.ComponentInvalid, format, args...).On(o.ID(), "metadata", "annotations", v1alpha1.AnnotationDependsOn)
}

func dependencies(s *provider.Folder, all []*component.Component, c *component.Component, o object.Object) []finding.Finding {
	var findings []finding.Finding
	known := []string{v1alpha1.DependencyCluster}
	for _, other := range all {
		known = append(known, other.Name)
	}
	for _, name := range component.DependenciesOf(o) {
		switch part, ofControlPlane := strings.CutPrefix(name, v1alpha1.DependencyControlPlane); {
		case ofControlPlane && len(s.Clusters.Where(hostsControlPlane)) == 0:
			findings = append(findings, onDependencies(o, "%s depends on %s, and the folder has no cluster with a hosted control plane",
				c.Name, name))
		case name == v1alpha1.DependencyCluster && len(s.Clusters) == 0:
			findings = append(findings, onDependencies(o, "%s depends on the cluster, and the folder has none", c.Name))
		case ofControlPlane && len(validation.IsDNS1123Subdomain(part)) > 0 || !ofControlPlane && !slices.Contains(known, name):
			findings = append(findings, onDependencies(o, "%s depends on %q, which is no component of this folder", c.Name, name).
				WithHint("%s", suggest.DidYouMean(name, slices.Values(known))))
		case c.Cycle != nil && name == c.Cycle[1]:
			findings = append(findings, onDependencies(o, "the dependencies form a cycle: %s", strings.Join(c.Cycle, " -> ")))
		}
	}
	return findings
}

func ordering(s *provider.Folder, c *component.Component) []finding.Finding {
	dependent := c.Objects[slices.IndexFunc(c.Objects, func(o object.Object) bool { return len(component.DependenciesOf(o)) > 0 })]
	if s.OwnWaves {
		return []finding.Finding{onDependencies(dependent,
			"%s has dependencies, which take sync waves, and the folder sets waves of its own",
			c.Name).
			WithHint("remove either the %s annotations or %s", argocd.SyncWave, v1alpha1.AnnotationDependsOn)}
	}
	needed := argocd.ClusterNeeds(s.Objects)
	for _, o := range c.Objects {
		if needed[o.ID()] {
			return []finding.Finding{finding.New(finding.ComponentInvalid,
				"the component %s has dependencies, and holds %s that the cluster is made of",
				c.Name, english.A(o.Kind().Name)).
				On(o.ID(), "metadata", "labels", v1alpha1.LabelComponent).
				WithHint("a cluster, its pools and its credentials cannot wait: take the object out of the component")}
		}
	}
	return nil
}
