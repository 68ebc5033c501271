package kustomize

import (
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provenance"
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
	correctManagedBy(m)
	return m, nil
}

// correctManagedBy gives the label of `buildMetadata: [managedByLabel]` the version of the kustomize release whose
// library this is. The library takes that of the program that it runs in.
func correctManagedBy(o object.Object) {
	const prefix, release = "kustomize-", "v5.8.1"
	version, found := strings.CutPrefix(o.String("metadata", "labels", konfig.ManagedbyLabelKey), prefix)
	if found && version == provenance.GetProvenance().Semver() {
		o.Set(prefix+release, "metadata", "labels", konfig.ManagedbyLabelKey)
	}
}
