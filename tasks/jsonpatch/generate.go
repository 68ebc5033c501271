package jsonpatch

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/argocd/component"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hive/credentials"
	"slipway.dev/slipway/internal/run/fleet"
)

// generate adds the objects that slipway makes, unless the user has written them.
func generate(f *fleet.Folder, components []*component.Component) {
	made := componentObjects(f.After.App, f.Objects, components)
	if len(f.Objects.Clusters()) > 0 && len(f.Objects.OfKind(object.FleetCluster)) == 0 {
		made = append(made, fleetCluster(&f.After.Summary, f.Objects, components))
	}
	f.Objects = append(f.Objects, made...)
	f.Objects.Sort()
}

func fleetCluster(summary *fleet.Summary, objects object.Set, components []*component.Component) object.Object {
	fc := v1alpha1.FleetCluster{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.APIVersion, Kind: object.FleetCluster.Name},
		ObjectMeta: metav1.ObjectMeta{Name: summary.App, Labels: summary.Labels},
	}
	modes := map[object.ID]credentials.Result{}
	for _, install := range hive.Installs(objects) {
		modes[install.Cluster.ID()] = credentials.Effective(credentials.InputsOf(install))
	}
	for _, o := range objects.Clusters() {
		fc.Spec.Clusters = append(fc.Spec.Clusters, v1alpha1.DeclaredCluster{
			ObjectReference: referenceTo(o), Version: objects.VersionOf(o), ManagedCluster: objects.ManagedClusterOf(o).Name(),
			CredentialsMode: modes[o.ID()].Mode, CredentialsSource: string(modes[o.ID()].Source),
		})
	}
	for _, o := range objects.Where(object.Kind.IsPool) {
		machine := o.Map("spec", "template", "spec")
		fc.Spec.Pools = append(fc.Spec.Pools, v1alpha1.DeclaredPool{
			ObjectReference: referenceTo(o), Cluster: o.ClusterOfPool().Name, Version: objects.VersionOf(o),
			Infrastructure: machine.String("infrastructureRef", "name"), Bootstrap: cmp.Or(machine.String("bootstrap", "configRef", "name"), machine.String("bootstrap", "dataSecretName")),
		})
	}
	for _, c := range components {
		fc.Spec.Components = append(fc.Spec.Components, v1alpha1.DeclaredComponent{Name: c.Name, Version: versionOf(c.Objects), DependsOn: c.DependsOn, After: c.After})
	}
	if argocd.HasLaterWaves(objects) {
		fc.Spec.OwnWaves = versionOf(objects)
	}
	return object.From(fc)
}

func referenceTo(o object.Object) v1alpha1.ObjectReference {
	return v1alpha1.ObjectReference{APIVersion: o.APIVersion(), Kind: o.Kind().Name, Namespace: o.Namespace(), Name: o.Name()}
}
