package health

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

func hostedCluster(s *Snapshot, c v1alpha1.DeclaredCluster) verdict {
	hc := s.HostedClusters.Get(c.Namespace, c.Name)
	if err := cmp.Or(s.HostedClusters.Err, s.HostedControlPlanes.Err, s.ControlPlaneComponents.Err); err != nil {
		return unread(err)
	} else if hc == nil {
		return missing()
	}
	conditions, version := hc.Status.Conditions, hc.Status.Version
	plane := summarize(controlPlane(s, hc))
	v := verdict{available: conditions.Get("Available").True(), details: v1alpha1.ClusterStatus{
		UID: hc.Metadata.UID, Version: cmp.Or(version.Completed(), hc.Status.ControlPlaneVersion.Completed()), ControlPlane: plane,
	}}
	v.details.Initialized = v.available || conditions.Get("KubeAPIServerAvailable").True() || version.Completed() != "" || s.wasInitialized(c, hc.Metadata)
	before := func(install v1alpha1.Phase) v1alpha1.Phase {
		if v.details.Initialized {
			return v1alpha1.PhaseDegraded
		}
		return install
	}
	invalid, isInvalid := conditions.First("False", "ValidConfiguration", "ValidReleaseImage", "SupportedHostedCluster", "ValidHostedControlPlaneConfiguration", "PlatformCredentialsFound")
	waiting, failing := describePlane(plane)
	// Without workers, the first version never completes.
	hasWorkers := slices.ContainsFunc(s.NodePools.With(view.Of(c.Namespace, c.Name)), func(p *view.NodePool) bool { return p.Spec.Replicas > 0 || p.Spec.AutoScaling != nil })
	unfinished := version.Completed() == "" && version.Partial()
	switch {
	case hc.Metadata.Deleted != nil:
		v.available = false
		return v.is(v1alpha1.PhaseRemoving, "Deleting", "HyperShift is removing it")
	case isInvalid:
		return v.because(before(v1alpha1.PhaseBlocked), invalid)
	case failing:
		return v.is(before(v1alpha1.PhaseFailed), v1alpha1.ReasonReconciliationError, "%s", waiting)
	case !v.available && version.Completed() == "" && (s.last(c).UID != hc.Metadata.UID || !s.last(c).Initialized || s.last(c).Reason == reasonStarting):
		return v.is(v1alpha1.PhaseInstalling, reasonStarting, "%s", cmp.Or(waiting, conditions.Get("Available").Text(), "its control plane is starting")).overdue(hc.Metadata.Created, s.Now)
	case !v.available:
		return v.is(v1alpha1.PhaseDegraded, cmp.Or(conditions.Get("Available").Reason, "Unavailable"), "%s", cmp.Or(waiting, conditions.Get("Available").Text(), "its control plane is not available"))
	case unfinished && hasWorkers:
		return v.is(v1alpha1.PhaseInstalling, "CompletingInstall", "its API server is available; %s", cmp.Or(waiting, conditions.Get("ClusterVersionProgressing").Message, "the cluster operators are rolling out")).overdue(hc.Metadata.Created, s.Now)
	case conditions.Get("Degraded").True():
		return v.because(v1alpha1.PhaseDegraded, conditions.Get("Degraded"))
	case conditions.Get("ClusterVersionSucceeding").False() && !unfinished && hasWorkers: // with no workers, operators are bound to fail
		v.busy = version.Partial()
		return v.because(v1alpha1.PhaseDegraded, conditions.Get("ClusterVersionSucceeding"))
	case version.Partial() && !unfinished || !atDeclaredRelease(hc, c):
		return v.is(v1alpha1.PhaseUpdating, "Upgrading", "%s", strings.TrimSuffix(fmt.Sprintf("upgrading to %s; %s", cmp.Or(c.Version, version.Desired.Version), waiting), "; "))
	case waiting != "":
		return v.is(v1alpha1.PhaseUpdating, v1alpha1.ReasonRollingOut, "%s", waiting)
	default:
		return v.is(v1alpha1.PhaseRunning, "", "")
	}
}

const reasonStarting = "ControlPlaneStarting"

// atDeclaredRelease says that HyperShift has taken up the release that the folder asks for.
func atDeclaredRelease(hc *view.HostedCluster, c v1alpha1.DeclaredCluster) bool {
	desired := desiredRelease(hc)
	return sameVersion(c.Version, desired.Version) && sameVersion(provider.ReleaseOfImage(hc.Spec.Release.Image), desired.Version)
}

func desiredRelease(hc *view.HostedCluster) view.Release {
	return cmp.Or(hc.Status.ControlPlaneVersion.Desired, hc.Status.Version.Desired)
}

// atTarget says that a component has the version to reach. In an upgrade, the first components have it before the cluster's status does.
func atTarget(hc *view.HostedCluster, version string) bool {
	desired := desiredRelease(hc).Version
	if asked := provider.ReleaseOfImage(hc.Spec.Release.Image); !sameVersion(asked, desired) {
		return version != "" && sameVersion(asked, version)
	}
	return desired == "" || version == desired
}

// controlPlane judges each of a hosted cluster's components, in either shape of that API.
func controlPlane(s *Snapshot, hc *view.HostedCluster) []v1alpha1.ComponentSummary {
	namespace := view.ControlPlaneNamespace(hc.Metadata.Namespace, hc.Metadata.Name)
	var generation int64
	if hcp := s.HostedControlPlanes.Get(namespace, hc.Metadata.Name); hcp != nil {
		generation = hcp.Metadata.Generation
	}
	var all []v1alpha1.ComponentSummary
	for _, c := range s.ControlPlaneComponents.With(view.Of(namespace, "")) {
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
		case !atTarget(hc, c.Status.Version) || c.Status.ObservedGeneration != 0 && c.Status.ObservedGeneration < generation:
			summary.Reason, summary.Message = "Outdated", "it has yet to take up the change"
		default:
			summary = v1alpha1.ComponentSummary{Name: c.Metadata.Name, Ready: true}
		}
		summary.Message = fmt.Sprintf("%.200s", summary.Message)
		all = append(all, summary)
	}
	return all
}

func summarize(all []v1alpha1.ComponentSummary) *v1alpha1.ControlPlaneStatus {
	if len(all) == 0 {
		return nil
	}
	pending := slices.DeleteFunc(slices.Clone(all), func(c v1alpha1.ComponentSummary) bool { return c.Ready })
	return &v1alpha1.ControlPlaneStatus{Total: int32(len(all)), Done: int32(len(all) - len(pending)), Pending: pending, Blocking: blocking(all)}
}

// blocking returns the component that waits for nothing itself, and that most others wait for, at first hand or not. It may not exist.
func blocking(all []v1alpha1.ComponentSummary) string {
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

// describePlane says what the control plane waits for, and whether that is an error. It returns nothing once all is done.
func describePlane(plane *v1alpha1.ControlPlaneStatus) (text string, failing bool) {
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
