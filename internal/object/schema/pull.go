package schema

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// CRDs are CRDs by the kind that they define.
type CRDs map[object.Kind]object.Object

// FromHub returns the CRDs that a hub has for the kinds.
func FromHub(ctx context.Context, hub client.Client, kinds []object.Kind) (CRDs, error) {
	crds := CRDs{}
	for _, kind := range kinds {
		mapping, err := hub.RESTMapper().RESTMapping(schema.GroupKind{Group: kind.Group, Kind: kind.Name})
		live := &unstructured.Unstructured{Object: object.New(object.ID{Kind: CRD()}, "v1")}
		if err == nil {
			err = hub.Get(ctx, client.ObjectKey{Name: mapping.Resource.Resource + "." + kind.Group}, live)
		}
		if err == nil {
			crds[kind] = live.Object
		} else if !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("reading the CRD of %s from the hub: %w", kind.Name, err)
		}
	}
	return crds, nil
}

// FromFiles returns the CRDs that the files have for the kinds. It skips files that are not YAML, such as templates.
func FromFiles(repo *source.Repo, names []string, kinds []object.Kind) (CRDs, error) {
	all, crds := map[object.Kind][]found{}, CRDs{}
	for _, name := range names {
		data, err := repo.ReadFile(name)
		if err != nil && !source.IsContentError(err) {
			return nil, err
		}
		for _, crd := range usableCRDs(yamltext.Normalize(data)) {
			all[definedKind(crd)] = append(all[definedKind(crd)], found{name, crd})
		}
	}
	if len(all) == 0 {
		return nil, exit.Usagef("there is no CRD of apiextensions.k8s.io/v1")
	}
	for _, kind := range kinds {
		for _, f := range all[kind] {
			if first := all[kind][0]; !reflect.DeepEqual(first.crd.Get("spec", "versions"), f.crd.Get("spec", "versions")) {
				return nil, exit.Usagef("%s and %s define %s differently: name the file that your hub uses", first.file, f.file, kind.Name)
			}
			crds[kind] = f.crd
		}
	}
	return crds, nil
}

type found struct {
	file string
	crd  object.Object
}

// usableCRDs leaves out patches of CRDs, and names that would not make a file's name.
func usableCRDs(data []byte) (usable object.Set) {
	if !bytes.Contains(data, []byte("openAPIV3Schema")) {
		return nil
	}
	crds, _ := parseCRDs(data)
	for _, crd := range crds {
		name := crd.String("spec", "names", "plural") + "." + crd.String("spec", "group")
		if crd.Version() == "v1" && definedKind(crd).Name != "" && len(validation.IsDNS1123Subdomain(name)) == 0 {
			usable = append(usable, crd)
		}
	}
	return usable
}

// File returns the name and the text of a CRD's file in the schemas folder.
// It holds nothing that differs between two hubs with the same API, so pulling again shows only real changes.
func File(crd object.Object) (name string, text []byte) {
	plural, group := crd.String("spec", "names", "plural"), crd.String("spec", "group")
	spec := maps.Clone(crd.Map("spec"))
	delete(spec, "conversion")
	bare := object.New(object.ID{Kind: CRD(), Name: plural + "." + group}, "v1")
	bare["spec"] = map[string]any(spec)
	return group + "_" + plural + ".yaml", bare.YAML()
}
