package provider

import (
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
)

// Step returns a next step. Its text should name no object, so that clusters with the same fault can share it.
func Step(text string, command []string) v1alpha1.NextStep {
	return v1alpha1.NextStep{Text: text, Command: command}
}

// Kubectl returns a kubectl command for a namespace, which may be empty.
func Kubectl(namespace string, args ...string) []string {
	if namespace == "" {
		return append([]string{"kubectl"}, args...)
	}
	return append([]string{"kubectl", "-n", namespace}, args...)
}

// Target returns kubectl's name for an object. It has the group, as several platforms have kinds of the same name.
func Target(kind object.Kind, name string) string {
	return strings.ToLower(kind.Name) + "." + kind.Group + "/" + name
}

// Describe returns the command that shows an object's conditions and events.
func Describe(kind object.Kind, namespace, name string) []string {
	return Kubectl(namespace, "describe", Target(kind, name))
}

// DoctorStep returns the next step for a read that failed.
func DoctorStep() v1alpha1.NextStep {
	return Step("The controller cannot read a kind. Check its installation.", []string{"slipway", "doctor"})
}

// SyncStep returns the next step for an object that a FleetCluster declares, and that is not on the hub.
func SyncStep(application string) v1alpha1.NextStep {
	const columns = "custom-columns=NAMESPACE:.metadata.namespace,SYNC:.status.sync.status,MESSAGE:.status.operationState.message"
	return Step("Find why Argo CD has not applied it.",
		Kubectl("", "get", "applications.argoproj.io", "-A", "--field-selector", "metadata.name="+application, "-o", columns))
}
