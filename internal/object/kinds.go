package object

import (
	"strings"

	"slipway.dev/slipway/internal/provider/scope"
)

// Kind is a kind with its API group.
type Kind struct{ Group, Name string }

// GroupExternalSecret is the API group of the External Secrets Operator.
const GroupExternalSecret = "external-secrets.io"

// Kubernetes' kinds and slipway's own. Go has no constant structs: nothing assigns to these.
var (
	Namespace    = Kind{"", "Namespace"}
	Project      = Kind{"project.openshift.io", "Project"}
	CRD          = Kind{"apiextensions.k8s.io", "CustomResourceDefinition"}
	Secret       = Kind{"", "Secret"}
	ConfigMap    = Kind{"", "ConfigMap"}
	FleetCluster = Kind{"slipway.dev", "FleetCluster"}
	Component    = Kind{"slipway.dev", "Component"}
)

// String returns Kind.group, as kubectl takes it.
func (k Kind) String() string { return strings.TrimSuffix(k.Name+"."+k.Group, ".") }

// ClusterScoped reports whether the kind is known to have no namespace.
func (k Kind) ClusterScoped() bool { return scope.ClusterScoped(k.Group, k.Name) }

// IsNamespace reports whether the kind is a Namespace, or OpenShift's other name for one.
func (k Kind) IsNamespace() bool { return k == Namespace || k == Project }

// Workloads returns the kinds whose rollout decides a component's status.
func Workloads() []Kind {
	return []Kind{{"apps", "Deployment"}, {"apps", "StatefulSet"}, {"apps", "DaemonSet"}, {"batch", "Job"}}
}
