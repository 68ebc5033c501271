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

// componentSummaries returns the state of each of a hosted cluster's components, in either version of that API.
func componentSummaries(s *view.Snapshot, hc *clusterView) []v1alpha1.ComponentSummary {
	namespace := controlPlaneNamespace(hc.Metadata.Namespace, hc.Metadata.Name)
	var generation int64
	if hcp := watchedControlPlanes.In(s).Get(namespace, hc.Metadata.Name); hcp != nil {
		generation = hcp.Metadata.Generation
	}
	var all []v1alpha1.ComponentSummary
	for _, c := range watchedComponents.In(s).With(view.Of(namespace, "")) {
		// The older Progressing is true of a healthy Deployment, so only its reasons tell anything.
		available, rollout := c.Status.Conditions.Get("Available"), c.Status.Conditions.Get("RolloutComplete", "Progressing")
		summary := v1alpha1.ComponentSummary{Name: c.Metadata.Name, Reason: rollout.Reason, Message: rollout.Text()}
		switch {
		case rollout.Reason == v1alpha1.ReasonWaitingForDependencies:
			_, names, _ := strings.Cut(rollout.Message, ":")
			summary.DependsOn, summary.Message = strings.Fields(strings.ReplaceAll(names, ",", " ")), ""
		case rollout.Reason == v1alpha1.ReasonReconciliationError:
		case !available.True():
			summary.Reason, summary.Message = available.Reason, cmp.Or(available.Text(), "it has no status yet")
		case rollout.Type == "RolloutComplete" && !rollout.True():
		case !atTargetVersion(hc, c.Status.Version) || c.Status.ObservedGeneration != 0 && c.Status.ObservedGeneration < generation:
			summary.Reason, summary.Message = "Outdated", "it has yet to take up the change"
		default:
			summary = v1alpha1.ComponentSummary{Name: c.Metadata.Name, Ready: true}
		}
		summary.Message = fmt.Sprintf("%.200s", summary.Message)
		all = append(all, summary)
	}
	return all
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

// describeControlPlane returns what the control plane waits for, or "", and whether that is an error.
func describeControlPlane(plane *v1alpha1.ControlPlaneStatus) (text string, failing bool) {
	if plane == nil || plane.Done == plane.Total {
		return "", false
	}
	text = fmt.Sprintf("%d of %d control plane components are done", plane.Done, plane.Total)
	why := "it does not exist"
	for _, c := range plane.Pending {
		if c.Reason == v1alpha1.ReasonReconciliationError {
			return fmt.Sprintf("%s, and %s has failed: %s", text, c.Name, c.Message), true
		} else if c.Name == plane.Blocking {
			why = c.Message
		}
	}
	if plane.Blocking != "" {
		text += fmt.Sprintf(", waiting for %s: %s", plane.Blocking, why)
	}
	return text, false
}

func waitForControlPlane(s *view.Snapshot, c v1alpha1.DeclaredCluster, name string) string {
	hc := watchedClusters.In(s).Get(c.Namespace, c.Name)
	if hc == nil || desiredRelease(hc).Version == "" || !atDeclaredRelease(hc, c) {
		return "the HostedCluster has not taken up its release"
	}
	for _, part := range componentSummaries(s, hc) {
		if part.Name == name && part.Ready {
			return ""
		} else if part.Name == name {
			return cmp.Or(part.Reason, "it is not available")
		}
	}
	return "it does not exist"
}
