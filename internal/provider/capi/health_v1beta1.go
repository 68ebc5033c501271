package capi

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/text/english"
)

// DeclaredOld returns the clusters and pools that a folder declares at v1beta1.
func DeclaredOld(spec v1alpha1.FleetClusterSpec) (names []string) {
	note := func(ref v1alpha1.ObjectReference) {
		if IsOld(ref.APIVersion, ref.Kind) {
			names = append(names, ref.Kind+" "+ref.Name)
		}
	}
	for _, c := range spec.Clusters {
		note(c.ObjectReference)
	}
	for _, p := range spec.Pools {
		note(p.ObjectReference)
	}
	return names
}

// reportV1beta1 sets the condition UsesV1beta1 of a FleetCluster that has Cluster API objects.
func reportV1beta1(s *view.Snapshot, _ provider.StateFunc) []provider.Report {
	report := func(status metav1.ConditionStatus, reason, message string) []provider.Report {
		return []provider.Report{provider.ConditionReport(v1alpha1.ConditionUsesV1beta1, status, reason, message)}
	}
	var use v1beta1Use
	addUse(&use, watchedClusters.In(s))
	addUse(&use, watchedControlPlanes.In(s))
	addUse(&use, WatchedDeployments.In(s))
	addUse(&use, watchedMachinePools.In(s))
	addUse(&use, WatchedSets.In(s))
	slices.Sort(use.writers)
	switch declared := DeclaredOld(s.FleetCluster.Spec); {
	case len(declared) > 0:
		return report(metav1.ConditionTrue, "Declared", "the source has "+english.List(declared)+" at Cluster API's v1beta1")
	case len(use.writers) > 0:
		writers := strings.Join(slices.Compact(use.writers), ", ")
		return report(metav1.ConditionTrue, "Written", "fields were written through Cluster API's v1beta1 by "+writers)
	case use.err != nil:
		return report(metav1.ConditionUnknown, v1alpha1.ReasonReadFailed, use.err.Error())
	case use.objects > 0:
		return report(metav1.ConditionFalse, v1alpha1.ReasonAsExpected, "")
	default:
		return nil
	}
}

// v1beta1Use sums up the Cluster API objects of a snapshot.
type v1beta1Use struct {
	objects int
	writers []string
	err     error
}

func addUse[T interface {
	view.View
	meta() metaView
}](use *v1beta1Use, found view.Found[T]) {
	use.objects, use.err = use.objects+len(found.Items), cmp.Or(use.err, found.Err)
	for _, item := range found.Items {
		for _, entry := range (*item).meta().ManagedFields {
			if strings.HasSuffix(entry.APIVersion, "/v1beta1") {
				use.writers = append(use.writers, entry.Manager)
			}
		}
	}
}
