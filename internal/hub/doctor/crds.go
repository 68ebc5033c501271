package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// checkCRDs checks that the hub serves slipway's CRDs, and has them as this release does.
func (d *doctor) checkCRDs(ctx context.Context) []Check {
	crds := d.shipped.Where(func(kind object.Kind) bool { return kind == object.CRD })
	var resources []schema.GroupVersionResource
	for _, crd := range crds {
		resources = append(resources, resourceOf(v1alpha1.APIVersion, crd.String("spec", "names", "plural")))
	}
	served := d.checkServed(d.reinstall(), resources...)
	if served.Result == Failed {
		return []Check{served}
	}
	return []Check{served, d.checkSchemas(ctx, crds)}
}

func (d *doctor) checkSchemas(ctx context.Context, crds object.Set) Check {
	const name = "CRD schemas"
	var missing, different []string
	for _, crd := range crds {
		live, err := d.schema(ctx, crd.Name(), v1alpha1.Version)
		if err != nil {
			return checkError(name, "read CustomResourceDefinitions", err)
		}
		kind := crd.String("spec", "names", "kind")
		want, has := map[string]string{}, map[string]string{}
		addFields(want, kind, schemaOf(crd, v1alpha1.Version))
		addFields(has, kind, live)
		for _, field := range slices.Sorted(maps.Keys(want)) {
			if rules, found := has[field]; !found {
				missing = append(missing, field)
			} else if rules != want[field] {
				different = append(different, field)
			}
		}
	}
	switch {
	case len(missing) > 0:
		return failed(name, "they are older than this release, and lack "+english.List(missing), d.reinstall())
	case len(different) > 0:
		return warning(name, "they are of another release, with other rules for "+english.List(different),
			"unless the hub's release is the newer one: "+d.reinstall())
	default:
		return ok(name, "they have every field of this release")
	}
}

// schema returns the schema of a version of a CRD on the hub.
func (d *doctor) schema(ctx context.Context, name, version string) (object.Object, error) {
	crd, err := d.objects.Resource(resourceOf("apiextensions.k8s.io/v1", "customresourcedefinitions")).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return schemaOf(crd.Object, version), nil
}

func schemaOf(crd object.Object, version string) object.Object {
	for _, v := range crd.Maps("spec", "versions") {
		if v.String("name") == version {
			return v.Map("schema", "openAPIV3Schema")
		}
	}
	return nil
}

// addFields adds the path of each field in a schema, with its rules, and path=value for each value of an enum.
func addFields(fields map[string]string, path string, node object.Object) {
	rules := maps.Clone(node)
	for _, key := range []string{"description", "enum", "properties", "items"} {
		delete(rules, key)
	}
	fields[path] = string(yamltext.ToJSON(rules))
	for _, value := range node.List("enum") {
		fields[fmt.Sprint(path, "=", value)] = ""
	}
	for name := range node.Map("properties") {
		addFields(fields, path+"."+name, node.Map("properties", name))
	}
	if items := node.Map("items"); len(items) > 0 {
		addFields(fields, path+"[]", items)
	}
}

// keeps reports whether the API server keeps the field at a dotted path under a schema.
func keeps(node object.Object, path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		if node.Get("properties", name) == nil {
			return node.Get("x-kubernetes-preserve-unknown-fields") == true
		}
		node = node.Map("properties", name)
	}
	return true
}
