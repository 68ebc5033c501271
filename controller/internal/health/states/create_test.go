package states_test

import (
	"context"
	"reflect"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// strict has a real CRD refuse a field that a case has made up.
const strict = client.FieldValidation("Strict")

// create makes a case's objects, and a FleetCluster that declares its clusters and pools.
func create(ctx context.Context, c client.Client, name string, e era, items []item) error {
	namespaces, uids := map[string]bool{"": true}, map[string]types.UID{}
	for _, it := range items {
		o := it.object(name, e)
		if it.absent {
			continue
		}
		if namespace := o.String("metadata", "namespace"); !namespaces[namespace] {
			namespaces[namespace] = true
			if err := c.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}); err != nil {
				return err
			}
		}
		for _, owner := range o.Maps("metadata", "ownerReferences") {
			if owner["uid"] == nil {
				owner["uid"] = string(uids[owner.String("kind")])
			}
		}
		u, err := createOne(ctx, c, it, o)
		if err != nil {
			return err
		}
		uids[u.GetKind()] = u.GetUID()
	}
	return c.Create(ctx, &unstructured.Unstructured{Object: fleetCluster(name, e, items)}, strict)
}

func createOne(ctx context.Context, c client.Client, it item, o object.Object) (*unstructured.Unstructured, error) {
	u := (&unstructured.Unstructured{Object: o}).DeepCopy()
	merge(u.Object, parse(it.before, ""))
	err := c.Create(ctx, u, strict)
	if err == nil && it.before != "" {
		err = c.Patch(ctx, u, client.RawPatch(types.MergePatchType, yamltext.ToJSON(map[string]any{"spec": o["spec"]})), strict)
	}
	// Where there is no status subresource, it has its status by now.
	if status, has := o["status"]; err == nil && has && !reflect.DeepEqual(u.Object["status"], status) {
		u.Object["status"] = status
		err = c.Status().Update(ctx, u, strict)
	}
	if err == nil && it.deleted {
		err = c.Delete(ctx, u)
	}
	return u, err
}

func setStatus(ctx context.Context, c client.Client, o object.Object) error {
	u := (&unstructured.Unstructured{Object: o}).DeepCopy()
	if err := c.Get(ctx, client.ObjectKeyFromObject(u), u); err != nil {
		return err
	}
	u.Object["status"] = o["status"]
	err := c.Status().Update(ctx, u, strict)
	if err != nil && client.IgnoreNotFound(err) == nil { // there is no status subresource
		return c.Update(ctx, u)
	}
	return err
}

func fleetCluster(name string, e era, items []item) object.Object {
	fc := parse("apiVersion: "+v1alpha1.APIVersion+", kind: FleetCluster, metadata: {name: NAME}", name)
	for _, it := range items {
		o, declared := it.object(name, e), parse(it.declaration, name)
		merge(declared, map[string]any{"apiVersion": o.APIVersion(), "kind": o.Kind().Name, "namespace": o.Namespace(), "name": o.Name()})
		switch {
		case it.undeclared:
		case providers.IsCluster(o.Kind()), providers.Imports(o.Kind()) && it.declaration == alone:
			fc.Set(append(fc.List("spec", "clusters"), map[string]any(declared)), "spec", "clusters")
		case providers.IsPool(o.Kind()):
			declared["cluster"] = name
			fc.Set(append(fc.List("spec", "pools"), map[string]any(declared)), "spec", "pools")
		}
	}
	return fc
}
