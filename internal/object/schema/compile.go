package schema

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// definition is a CRD, with each served version compiled at first use.
type definition struct {
	kind       string
	namespaced bool
	versions   map[string]func() Validator
}

func newDefinition(crd object.Object, file string) *definition {
	d := &definition{kind: definedKind(crd).Name, versions: map[string]func() Validator{}}
	d.namespaced = crd.String("spec", "scope") != "Cluster"
	for _, version := range crd.Maps("spec", "versions") {
		if version["served"] != true {
			continue
		}
		d.versions[version.String("name")] = sync.OnceValue(func() Validator {
			v, err := compile(version)
			if err != nil {
				return fixedFindings{finding.New(finding.SchemaInvalid, "the CRD of %s has no usable schema: %v", d.kind, err).At(file, 0)}
			}
			v.namespaced = d.namespaced
			return v
		})
	}
	return d
}

func (d *definition) validator(version string) Validator {
	if compiled := d.versions[version]; compiled != nil {
		return compiled()
	}
	return fixedFindings{finding.New(finding.SchemaInvalid, "the hub does not serve %s at %s", d.kind, version).
		WithHint("it serves %s", strings.Join(slices.Sorted(maps.Keys(d.versions)), ", "))}
}

func compile(version object.Object) (*custom, error) {
	var external apiextensionsv1.JSONSchemaProps
	var props apiextensions.JSONSchemaProps
	if version.Map("schema", "openAPIV3Schema") == nil {
		return nil, errors.New("a version has no openAPIV3Schema")
	}
	if err := json.Unmarshal(yamltext.ToJSON(version.Get("schema", "openAPIV3Schema")), &external); err != nil {
		return nil, err
	}
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &props, nil); err != nil {
		return nil, err
	}
	schema, err := structural.NewStructural(&props)
	if err != nil {
		return nil, err
	}
	if err := defaulting.PruneDefaults(schema); err != nil {
		return nil, err
	}
	values, _, err := validation.NewSchemaValidator(&props)
	if err != nil {
		return nil, err
	}
	return &custom{
		schema: schema, values: values, rules: cel.NewValidator(schema, true, celconfig.PerCallLimit),
		hasStatus: version.Map("subresources", "status") != nil, replicas: version.String("subresources", "scale", "specReplicasPath"),
	}, nil
}
