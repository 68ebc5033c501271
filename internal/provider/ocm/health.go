package ocm

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
)

// The kinds that the controller watches. Nothing assigns to these.
var (
	watchedClusters    = view.NewKind[clusterView](ManagedCluster, "v1")
	watchedKlusterlets = view.NewKind[clusterView](Klusterlet, "v1")
)

// clusterView is a ManagedCluster or a Klusterlet.
type clusterView struct {
	view.Object `json:",inline"`
	Spec        struct {
		Accepted bool `json:"hubAcceptsClient"`
	} `json:"spec"`
	Status struct {
		Conditions view.Conditions `json:"conditions"`
	} `json:"status"`
}

// Health implements provider.Provider.
func (Provider) Health() provider.Health {
	return provider.Health{
		Watches: []view.Resource{watchedClusters.Resource, watchedKlusterlets.Resource},
		Collect: collectRegistrations, Reports: reportRegistrations,
	}
}

// registeredAs returns the name of a cluster's ManagedCluster: the declared one, or the one that an import would make.
func registeredAs(c v1alpha1.DeclaredCluster) string {
	if kind := view.KindOf(c.ObjectReference); kind == hypershift.HostedCluster || kind != hive.ClusterPool && c.Namespace == c.Name {
		return cmp.Or(c.ManagedCluster, c.Name)
	}
	return c.ManagedCluster
}

func collectRegistrations(into view.Collector) {
	for _, c := range into.FleetCluster.Spec.Clusters {
		if name := registeredAs(c); name != "" {
			watchedClusters.Collect(into, view.Key("", name))
			watchedKlusterlets.Collect(into, view.Key("", HostedPrefix+name))
		}
	}
}

// reportRegistrations does not affect the phase, since a cluster works without being registered.
func reportRegistrations(s *view.Snapshot, stateOf provider.StateFunc) (reports []provider.Report) {
	for _, c := range s.FleetCluster.Spec.Clusters {
		if c.ManagedCluster != "" || watchedClusters.In(s).Get("", registeredAs(c)) != nil {
			reports = append(reports, reportRegistration(s, c, stateOf(c)))
		}
	}
	return reports
}

func reportRegistration(s *view.Snapshot, c v1alpha1.DeclaredCluster, cluster provider.ClusterState) provider.Report {
	name, found := registeredAs(c), watchedClusters.In(s)
	mc := found.Get("", name)
	state, message := registrationState(mc, name)
	if klusterlet := watchedKlusterlets.In(s).Get("", HostedPrefix+name); klusterlet != nil {
		message = strings.Trim(message+"; "+klusterletFaults(klusterlet.Status.Conditions), "; ")
	}
	status, reason := metav1.ConditionFalse, state
	expectedDown := !cluster.Available && cluster.Phase != v1alpha1.PhaseUnknown &&
		(!cluster.Details.Initialized || !cluster.Phase.Troubled())
	switch {
	case found.Err != nil:
		state, status, reason, message = "Unknown", metav1.ConditionUnknown, v1alpha1.ReasonReadFailed, found.Err.Error()
	case state == "Available":
		status = metav1.ConditionTrue
	case mc != nil && state != "Detaching" && expectedDown:
		reason, message = "Waiting", "it cannot be reached while the cluster is "+string(cluster.Phase)
	}
	report := provider.ConditionReport(v1alpha1.ConditionRegistered, status, reason, message)
	report.Record = func(status *v1alpha1.FleetClusterStatus) {
		for i, other := range status.Clusters {
			if other.Kind == c.Kind && other.Namespace == c.Namespace && other.Name == c.Name {
				status.Clusters[i].Registration = state
			}
		}
	}
	return report
}

func registrationState(mc *clusterView, name string) (state, message string) {
	if mc == nil {
		return "NotImported", "the ManagedCluster " + name + " is missing"
	}
	conditions := mc.Status.Conditions
	joined, imported := conditions.Get("ManagedClusterJoined"), conditions.Get("ManagedClusterImportSucceeded")
	available := conditions.Get("ManagedClusterConditionAvailable")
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

// klusterletFaults returns details for the message. They do not override the ManagedCluster's state, since an agent
// that registers by gRPC shows a degraded connection.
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
