package jsonpatch

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/argocd/component"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// versionOf covers the objects as the user wrote them.
func versionOf(objects object.Set) string { return fleet.ShortHash(yamltext.ToJSON(objects)) }

// componentObjects returns a Component for each, in the namespace of the folder's first cluster, or else of its first object that has one.
func componentObjects(app string, objects object.Set, components []*component.Component) object.Set {
	var namespace string
	for _, o := range slices.Concat(providers.Clusters(objects), objects) {
		namespace = cmp.Or(namespace, o.Namespace())
	}
	var made object.Set
	for _, c := range components {
		typed := v1alpha1.Component{
			TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.APIVersion, Kind: object.Component.Name},
			ObjectMeta: metav1.ObjectMeta{
				Name: v1alpha1.ComponentName(app, c.Name), Namespace: cmp.Or(namespace, metav1.NamespaceDefault),
				Labels: map[string]string{v1alpha1.LabelComponent: c.Name},
			},
			Spec: v1alpha1.ComponentSpec{Application: app, Version: versionOf(c.Objects), DependsOn: c.DependsOn},
		}
		for _, o := range c.Objects {
			typed.Spec.Objects = append(typed.Spec.Objects, o.Reference())
		}
		if o := object.From(typed); objects.Find(o.ID()) == nil {
			made = append(made, o)
		}
	}
	return made
}

// stampWorkloads lets the controller distinguish a component's new workloads from those that the hub had before.
func stampWorkloads(components []*component.Component) {
	for _, c := range components {
		version := versionOf(c.Objects)
		for _, o := range c.Objects {
			if slices.Contains(object.Workloads(), o.Kind()) {
				o.Set(version, "metadata", "annotations", v1alpha1.AnnotationComponentVersion)
			}
		}
	}
}
