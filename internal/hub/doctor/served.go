package doctor

import (
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/text/english"
)

func resourceOf(apiVersion, plural string) schema.GroupVersionResource {
	group, version, _ := strings.Cut(apiVersion, "/")
	return schema.GroupVersionResource{Group: group, Version: version, Resource: plural}
}

// checkServed checks that the hub serves the resources. It uses discovery, which unlike CRDs anyone may read.
func (d *doctor) checkServed(fix string, resources ...schema.GroupVersionResource) Check {
	const name = "CRDs"
	var all, missing []string
	for _, r := range resources {
		all = append(all, r.Resource)
		list, err := d.kube.Discovery().ServerResourcesForGroupVersion(r.GroupVersion().String())
		if err != nil && !apierrors.IsNotFound(err) {
			return checkError(name, "discover "+r.GroupVersion().String(), err)
		}
		if err != nil || !slices.ContainsFunc(list.APIResources, func(a metav1.APIResource) bool { return a.Name == r.Resource }) {
			missing = append(missing, r.Resource+"."+r.Version+"."+r.Group)
		}
	}
	if len(missing) > 0 {
		return failed(name, "the hub does not serve "+english.List(missing), fix)
	}
	return ok(name, english.List(all)+" are served")
}

func (d *doctor) checkProviders() []Check {
	var checks []Check
	for _, p := range providers.All() {
		name, group := p.Platform()
		message := "not served"
		if versions := d.groups[group]; len(versions) > 0 {
			message = "served at " + strings.Join(versions, ", ")
		}
		checks = append(checks, Check{Name: name, Result: Info, Message: message})
	}
	return checks
}
