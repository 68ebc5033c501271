package health

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/provider/ocm"
)

// RegisteredAs returns the name of a cluster's ManagedCluster: the declared one, or the one that an import would make.
func RegisteredAs(c v1alpha1.DeclaredCluster) string {
	if kind := KindOf(c.ObjectReference); kind == hypershift.HostedCluster || kind != hive.ClusterPool && c.Namespace == c.Name {
		return cmp.Or(c.ManagedCluster, c.Name)
	}
	return c.ManagedCluster
}

// registration has no say in the phase: a cluster works without it.
func registration(s *Snapshot) (reports []Report) {
	for _, c := range s.FleetCluster.Spec.Clusters {
		name := RegisteredAs(c)
		mc := s.ManagedClusters.Get("", name)
		if mc == nil && c.ManagedCluster == "" {
			continue // nobody asked for it
		}
		state, message := registrationState(mc, name)
		if klusterlet := s.Klusterlets.Get("", ocm.HostedPrefix+name); klusterlet != nil {
			message = strings.Trim(message+"; "+klusterletFaults(klusterlet.Status.Conditions), "; ")
		}
		registered := condition(v1alpha1.ConditionRegistered, statusOf(state == "Available"), state, message)
		if err := s.ManagedClusters.Err; err != nil {
			state, registered = "Unknown", condition(v1alpha1.ConditionRegistered, metav1.ConditionUnknown, v1alpha1.ReasonReadFailed, err.Error())
		} else if v := s.verdictOn(c); mc != nil && state != "Available" && state != "Detaching" && !v.available && v.phase != v1alpha1.PhaseUnknown &&
			(!v.details.Initialized || !v.phase.Troubled()) {
			registered.Reason, registered.Message = "Waiting", "it cannot be reached while the cluster is "+string(v.phase)
		}
		reports = append(reports, Report{Conditions: []metav1.Condition{registered}, Record: func(status *v1alpha1.FleetClusterStatus) {
			for i, cluster := range status.Clusters {
				if cluster.Kind == c.Kind && cluster.Namespace == c.Namespace && cluster.Name == c.Name {
					status.Clusters[i].Registration = state
				}
			}
		}})
	}
	return reports
}

func registrationState(mc *view.ManagedCluster, name string) (state, message string) {
	if mc == nil {
		return "NotImported", "the ManagedCluster " + name + " is missing"
	}
	conditions := mc.Status.Conditions
	joined, imported, available := conditions.Get("ManagedClusterJoined"), conditions.Get("ManagedClusterImportSucceeded"), conditions.Get("ManagedClusterConditionAvailable")
	switch accepted := conditions.Get("HubAcceptedManagedCluster"); {
	case mc.Metadata.Deleted != nil:
		return "Detaching", "the ManagedCluster is being deleted"
	case !mc.Spec.Accepted:
		return "NotAccepted", "hubAcceptsClient is false"
	case !accepted.True():
		return "NotAccepted", cmp.Or(accepted.Text(), "the hub has not accepted it yet")
	case !joined.True() && imported.Reason == "ManagedClusterImportFailed":
		return "ImportFailed", imported.Text()
	case !joined.True(): // its lease looks expired too
		return "Joining", cmp.Or(imported.Text(), "its agent has not joined yet")
	case available.True():
		return "Available", ""
	case available.False():
		return "Unavailable", available.Text()
	default:
		return "Unreachable", cmp.Or(available.Text(), "its agent has stopped reporting")
	}
}

// klusterletFaults only explain. They do not outrank the ManagedCluster, as an agent that registers by gRPC shows a degraded connection.
func klusterletFaults(conditions view.Conditions) string {
	var faults []string
	for _, kind := range []string{"ReadyToApply", "Applied", "Available", "ValidFeatureGates"} {
		if c := conditions.Get(kind); c.False() {
			faults = append(faults, "Klusterlet "+c.Reason+": "+c.Text())
		}
	}
	if c, ok := conditions.First("True", "RegistrationDesiredDegraded", "WorkDesiredDegraded"); ok {
		faults = append(faults, "Klusterlet "+c.Reason+": "+c.Text())
	}
	if c := conditions.Get("HubConnectionDegraded"); c.True() {
		for reason := range strings.SplitSeq(c.Reason, ",") {
			if reason != "BootstrapSecretFunctional" {
				faults = append(faults, strings.TrimSuffix("hub connection "+reason+": "+connectionFault(reason), ": "))
			}
		}
	}
	return strings.Join(faults, "; ")
}

func connectionFault(reason string) string {
	return map[string]string{
		"BootstrapSecretMissing":      "the Secret bootstrap-hub-kubeconfig is not in the Klusterlet's namespace",
		"BootstrapSecretError":        "the bootstrap kubeconfig does not reach the hub",
		"BootstrapSecretUnauthorized": "the bootstrap kubeconfig lacks rights, or has expired",
		"HubKubeConfigSecretMissing":  "the agent has not registered",
		"HubKubeConfigMissing":        "the agent's certificate request is not approved",
		"HubKubeConfigUnauthorized":   "the hub has not accepted the cluster",
		"HubKubeConfigError":          "the agent's kubeconfig does not reach the hub",
		"ClusterNameMissing":          "the Klusterlet has no cluster name",
	}[reason]
}
