package kustomize

import (
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// objectOf returns the object that `kustomize build` would print. kustomize gets there by writing YAML, reading
// it back and writing JSON, which is a tenth of a build. That is needed only where the round trip may change something.
func objectOf(resource *kyaml.RNode) (object.Object, error) {
	value, ok := yamltext.PlainValue(resource.YNode())
	if !ok {
		text, err := resource.MarshalJSON()
		if err == nil {
			value, err = yamltext.FromJSON(text)
		}
		if err != nil {
			return nil, err
		}
	}
	m, _ := value.(map[string]any)
	return m, nil
}
