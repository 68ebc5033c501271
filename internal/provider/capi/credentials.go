package capi

import (
	"cmp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
)

// credentials returns the Secrets and other objects through which an infrastructure provider reaches its cloud.
func credentials(o object.Object) []object.ID {
	ids := provider.SecretsUnder("credentialsSecretRef")(o)
	if o.Kind().Group == GroupInfrastructure {
		ids = provider.SecretsUnder("spec")(o)
	}
	secret := func(namespace, name string) object.ID {
		return object.ID{Kind: object.Secret, Namespace: namespace, Name: name}
	}
	switch o.Kind().Name {
	// These name a Secret in the namespace of the provider's controller, which is taken to be the default one.
	case "AWSClusterStaticIdentity":
		ids = append(ids, secret("capa-system", o.String("spec", "secretRef")))
	case "VSphereClusterIdentity":
		ids = append(ids, secret("capv-system", o.String("spec", "secretName")))
	}
	for _, resource := range o.Maps("spec", "resources") {
		name, _ := resource.Annotation("serviceoperator.azure.com/credential-from")
		ids = append(ids, secret(o.Namespace(), name))
	}
	for _, field := range []string{"identityRef", "sourceIdentityRef"} {
		ref := o.Map("spec", field)
		kind := ref.String("kind")
		if ref.String("type") == "ClusterIdentity" { // OpenStack's reference has no kind
			kind, ids = "OpenStackClusterIdentity", slices.DeleteFunc(ids, func(id object.ID) bool { return id.Name == ref.String("name") })
		}
		if strings.HasSuffix(kind, "Identity") {
			ids = append(ids, infrastructure(kind, o, ref))
		}
	}
	ids = append(ids, infrastructure("ROSARoleConfig", o, o.Map("spec", "rosaRoleConfigRef")))
	ids = append(ids, infrastructure("ROSANetwork", o, o.Map("spec", "rosaNetworkRef")))
	ids = slices.DeleteFunc(ids, func(id object.ID) bool { return id.Name == "" })
	slices.SortFunc(ids, object.ID.Compare)
	return slices.Compact(ids)
}

// infrastructure returns the object of an infrastructure provider's kind that a reference in from names.
func infrastructure(kind string, from, ref object.Object) object.ID {
	id := object.ID{Kind: object.Kind{Group: GroupInfrastructure, Name: kind}, Name: ref.String("name")}
	if !id.Kind.ClusterScoped() {
		id.Namespace = cmp.Or(ref.String("namespace"), from.Namespace())
	}
	return id
}
