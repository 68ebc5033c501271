package health

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/text/english"
)

// DeclaredOld names the clusters and pools that a folder declares at v1beta1.
func DeclaredOld(spec v1alpha1.FleetClusterSpec) (names []string) {
	note := func(ref v1alpha1.ObjectReference) {
		if capi.IsOld(ref.APIVersion, ref.Kind) {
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

// deprecated has no say in the phase, and says nothing of a cluster with no Cluster API object.
func deprecated(s *Snapshot) []Report {
	say := func(status metav1.ConditionStatus, reason, message string) []Report {
		return []Report{{Conditions: []metav1.Condition{condition(v1alpha1.ConditionUsesV1beta1, status, reason, message)}}}
	}
	each := slices.Concat(oldWriters(s.Clusters), oldWriters(s.KubeadmControlPlanes), oldWriters(s.MachineDeployments), oldWriters(s.MachinePools), oldWriters(s.MachineSets))
	writers := slices.Compact(slices.Sorted(slices.Values(slices.Concat(each...))))
	err := cmp.Or(s.Clusters.Err, s.KubeadmControlPlanes.Err, s.MachineDeployments.Err, s.MachinePools.Err, s.MachineSets.Err)
	switch declared := DeclaredOld(s.FleetCluster.Spec); {
	case len(declared) > 0:
		return say(metav1.ConditionTrue, "Declared", "the source has "+english.List(declared)+" at Cluster API's v1beta1")
	case len(writers) > 0:
		return say(metav1.ConditionTrue, "Written", "fields were written through Cluster API's v1beta1 by "+strings.Join(writers, ", "))
	case err != nil:
		return say(metav1.ConditionUnknown, v1alpha1.ReasonReadFailed, err.Error())
	case len(each) > 0:
		return say(metav1.ConditionFalse, v1alpha1.ReasonAsExpected, "")
	default:
		return nil
	}
}

// oldWriters returns a list for each object.
func oldWriters[T interface {
	view.View
	OldWriters() []string
}](found view.Found[T]) (each [][]string) {
	for _, item := range found.Items {
		each = append(each, (*item).OldWriters())
	}
	return each
}
