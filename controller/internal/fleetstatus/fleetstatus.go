// Package fleetstatus lets several reconcilers each write their own part of a Fleet's status without conflicts.
package fleetstatus

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
)

// Part is what one reconciler owns.
type Part struct {
	Owner      string
	Conditions []string
	// Fields, if set, returns the other fields that it owns.
	Fields func(v1alpha1.FleetStatus) v1alpha1.FleetStatus
}

func (p Part) of(f *v1alpha1.Fleet) (part v1alpha1.FleetStatus) {
	if p.Fields != nil {
		part = p.Fields(f.Status)
	}
	part.Conditions = slices.DeleteFunc(slices.Clone(f.Status.Conditions), func(c metav1.Condition) bool {
		return !slices.Contains(p.Conditions, c.Type)
	})
	return part
}

// Save applies the part, if it has changed.
func (p Part) Save(ctx context.Context, hub client.Client, before, after *v1alpha1.Fleet) error {
	if equality.Semantic.DeepEqual(p.of(before), p.of(after)) {
		return nil
	}
	id := object.ID{Kind: object.Kind{Group: v1alpha1.Group, Name: "Fleet"}, Namespace: after.Namespace, Name: after.Name}
	u := &unstructured.Unstructured{Object: object.New(id, v1alpha1.Version)}
	u.SetUID(after.UID)
	u.Object["status"] = map[string]any(object.From(p.of(after)))
	err := hub.Status().Apply(ctx, client.ApplyConfigurationFromUnstructured(u),
		client.FieldOwner("slipway-"+p.Owner), client.ForceOwnership)
	return client.IgnoreNotFound(err)
}

// Set sets a condition.
func Set(f *v1alpha1.Fleet, kind string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&f.Status.Conditions, metav1.Condition{
		Type: kind, Status: status, Reason: reason, Message: fmt.Sprintf("%.2000s", message), ObservedGeneration: f.Generation,
	})
}
