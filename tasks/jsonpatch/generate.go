package jsonpatch

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/argocd/component"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/fleet"
)

// generate adds the objects that slipway makes, unless the user has written them.
func generate(f *fleet.Folder, written *object.Index, components []*component.Component) {
	made := componentObjects(f.After.App, f.Objects, components)
	if clusters := f.Clusters(); len(clusters) > 0 && len(written.OfKind(object.FleetCluster)) == 0 {
		made = append(made, fleetCluster(&f.After.Summary, written, clusters, components))
	}
	f.Objects = append(f.Objects, made...)
	f.Objects.Sort()
}

func fleetCluster(summary *fleet.Summary, objects *object.Index, clusters object.Set, components []*component.Component) object.Object {
	fc := v1alpha1.FleetCluster{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.APIVersion, Kind: object.FleetCluster.Name},
		ObjectMeta: metav1.ObjectMeta{Name: summary.App, Labels: summary.Labels},
		Spec:       providers.Declare(objects, clusters),
	}
	for _, c := range components {
		fc.Spec.Components = append(fc.Spec.Components, v1alpha1.DeclaredComponent{
			Name: c.Name, Version: versionOf(c.Objects), DependsOn: c.DependsOn, After: c.After,
		})
	}
	if argocd.HasLaterWaves(objects.All) {
		fc.Spec.OwnWaves = versionOf(objects.All)
	}
	return object.From(fc)
}
