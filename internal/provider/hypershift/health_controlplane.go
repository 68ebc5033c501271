package hypershift

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

// atTargetVersion reports whether a component has the version to reach. In an upgrade, the first components have it
// before the cluster's status does.
func atTargetVersion(hc *clusterView, version string) bool {
	desired := desiredRelease(hc).Version
	asked := provider.ReleaseOfImage(cmp.Or(hc.Spec.ControlPlaneRelease.Image, hc.Spec.Release.Image))
	if !provider.SameVersion(asked, desired) {
		return version != "" && provider.SameVersion(asked, version)
	}
	return desired == "" || version == desired
}

// componentSummaries returns the state of each of a hosted cluster's components, in either version of that API, and their faults.
func componentSummaries(s *view.Snapshot, hc *clusterView) (all []v1alpha1.ComponentSummary, faults provider.Signals) {
	namespace := controlPlaneNamespace(hc.Metadata.Namespace, hc.Metadata.Name)
	var generation int64
	if hcp := watchedControlPlanes.In(s).Get(namespace, hc.Metadata.Name); hcp != nil {
		generation = hcp.Metadata.Generation
	}
	for _, c := range watchedComponents.In(s).With(view.Of(namespace, "")) {
		r := componentTable.Read(s.Now, provider.Life, view.Meta{Namespace: namespace, Name: c.Metadata.Name}, c.Status.Conditions)
		summary := v1alpha1.ComponentSummary{Name: c.Metadata.Name}
		switch {
		case len(r.Faults) > 0:
			fault := r.Faults[0]
			summary.Reason, summary.Message = fault.Reason, fault.Message
			fault.Message = fmt.Sprintf("%s has failed: %.200s", summary.Name, fault.Message)
			faults = append(faults, fault)
		case len(r.Waits) > 0 && r.Waits[0].Reason == v1alpha1.ReasonWaitingForDependencies:
			_, names, _ := strings.Cut(r.Waits[0].Message, ":")
			summary.Reason, summary.DependsOn = r.Waits[0].Reason, strings.Fields(strings.ReplaceAll(names, ",", " "))
		case len(r.Waits) > 0:
			summary.Reason, summary.Message = r.Waits[0].Reason, r.Waits[0].Message
		case !c.Status.Conditions.Get("Available").True():
			summary.Message = "it has no status yet"
		case !atTargetVersion(hc, c.Status.Version) || c.Status.ObservedGeneration != 0 && c.Status.ObservedGeneration < generation:
			summary.Reason, summary.Message = "Outdated", "it has yet to take up the change"
		default:
			summary.Ready = true
		}
		summary.Message = fmt.Sprintf("%.200s", summary.Message)
		all = append(all, summary)
	}
	return all, faults
}

func controlPlaneStatus(all []v1alpha1.ComponentSummary) *v1alpha1.ControlPlaneStatus {
	if len(all) == 0 {
		return nil
	}
	pending := slices.DeleteFunc(slices.Clone(all), func(c v1alpha1.ComponentSummary) bool { return c.Ready })
	return &v1alpha1.ControlPlaneStatus{
		Total: int32(len(all)), Done: int32(len(all) - len(pending)), Pending: pending, Blocking: blockingComponent(all),
	}
}

// blockingComponent returns the component that waits for nothing itself, and that most others wait for, directly
// or not. It may not exist.
func blockingComponent(all []v1alpha1.ComponentSummary) string {
	byName, waiters := map[string]v1alpha1.ComponentSummary{}, map[string]int{}
	for _, c := range all {
		byName[c.Name] = c
	}
	for _, c := range all {
		seen := map[string]bool{}
		for next := []string{c.Name}; len(next) > 0; next = next[1:] {
			if name := next[0]; !seen[name] && !byName[name].Ready {
				seen[name], next = true, append(next, byName[name].DependsOn...)
				if len(byName[name].DependsOn) == 0 {
					waiters[name]++
				}
			}
		}
	}
	var most string
	for _, name := range slices.Sorted(maps.Keys(waiters)) {
		if waiters[name] > waiters[most] {
			most = name
		}
	}
	return most
}

// describeControlPlane returns what the control plane waits for, or "".
func describeControlPlane(plane *v1alpha1.ControlPlaneStatus) string {
	if plane == nil || plane.Done == plane.Total {
		return ""
	}
	text := fmt.Sprintf("%d of %d control plane components are done", plane.Done, plane.Total)
	switch i := slices.IndexFunc(plane.Pending, func(c v1alpha1.ComponentSummary) bool { return c.Name == plane.Blocking }); {
	case plane.Blocking == "" || i >= 0 && plane.Pending[i].Reason == v1alpha1.ReasonReconciliationError: // which is reported as a fault
		return text
	case i < 0:
		return text + ", waiting for " + plane.Blocking + ": it does not exist"
	default:
		return text + ", waiting for " + plane.Blocking + ": " + plane.Pending[i].Message
	}
}

func waitForControlPlane(s *view.Snapshot, c v1alpha1.DeclaredCluster, name string) string {
	hc := watchedClusters.In(s).Get(c.Namespace, c.Name)
	if hc == nil || desiredRelease(hc).Version == "" || !atDeclaredRelease(hc, c) {
		return "the HostedCluster has not taken up its release"
	}
	parts, _ := componentSummaries(s, hc)
	for _, part := range parts {
		if part.Name == name && part.Ready {
			return ""
		} else if part.Name == name {
			return cmp.Or(part.Reason, "it is not available")
		}
	}
	return "it does not exist"
}
