package install

import (
	"fmt"
	"path"
	"strings"

	authorization "k8s.io/api/authorization/v1"
	rbac "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Permission is one verb on one resource.
type Permission authorization.ResourceAttributes

// String returns the permission as arguments of `kubectl auth can-i`.
func (p Permission) String() string {
	return p.Verb + " " + path.Join(strings.TrimSuffix(p.Resource+"."+p.Group, "."), p.Subresource, p.Name)
}

// ControllerPermissions returns what the manifests grant the controller in a namespace, with these components.
// Reading them from the manifests keeps doctor and the roles in step.
func ControllerPermissions(namespace string, components ...string) ([]Permission, error) {
	objects, err := Objects(Options{Image: "slipway", Namespace: namespace, Components: components})
	if err != nil {
		return nil, err
	}
	var all []Permission
	for _, o := range objects {
		if !strings.HasPrefix(o.Name(), "slipway-controller") {
			continue
		}
		var role rbac.Role // a ClusterRole decodes as a Role with no namespace
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(o, &role); err != nil {
			return nil, fmt.Errorf("reading the roles: %w", err)
		}
		for _, rule := range role.Rules {
			all = append(all, expand(rule, role.Namespace)...)
		}
	}
	return all, nil
}

func expand(rule rbac.PolicyRule, namespace string) []Permission {
	names := rule.ResourceNames
	if len(names) == 0 {
		names = []string{""}
	}
	var all []Permission
	for _, group := range rule.APIGroups {
		for _, full := range rule.Resources {
			resource, subresource, _ := strings.Cut(full, "/")
			for _, verb := range rule.Verbs {
				for _, name := range names {
					all = append(all, Permission{Namespace: namespace, Verb: verb, Group: group, Resource: resource, Subresource: subresource, Name: name})
				}
			}
		}
	}
	return all
}
