package scope

import (
	"testing"

	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A rule cannot ask kustomize itself: its schema is global, and other builds replace it.
func TestBuiltInKindsAgreeWithKustomize(t *testing.T) {
	compared := 0
	for gvk := range scheme.Scheme.AllKnownTypes() {
		want, known := openapi.IsNamespaceScoped(yaml.TypeMeta{APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind})
		if !known || gvk.Group == "extensions" || gvk.Kind == "NodeProxyOptions" { // not served, and not an object
			continue
		}
		compared++
		if Namespaced(gvk.Group, gvk.Kind) != want || ClusterScoped(gvk.Group, gvk.Kind) == want {
			t.Errorf("%s: kustomize says that namespaced is %t", gvk, want)
		}
	}
	if compared < 50 {
		t.Errorf("only %d kinds were compared", compared)
	}
}
