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
	watchedCurators    = view.NewKind[curatorView](ClusterCurator, "v1beta1")
)

// clusterView is a ManagedCluster or a Klusterlet.
type clusterView struct {
	view.Object `json:",inline"`
	Spec        struct {
		Accepted bool `json:"hubAcceptsClient"`
	} `json:"spec"`
	Status struct {
		Conditions view.Conditions `json:"conditions"`
		Version    struct {
			Kubernetes string `json:"kubernetes"`
		} `json:"version"`
	} `json:"status"`
}

func (mc *clusterView) stage() provider.Stage {
	switch {
	case mc.Deleting():
		return provider.Removal
	case mc.Status.Conditions.Get("ManagedClusterJoined").True():
		return provider.Life
	default:
		return provider.Install
	}
}

// Health implements provider.Provider.
func (Provider) Health() provider.Health {
	return provider.Health{
		Watches:  []view.Resource{watchedClusters.Resource, watchedKlusterlets.Resource, watchedCurators.Resource},
		Tables:   []provider.Table{clusterTable, klusterletTable, curatorTable},
		Clusters: []provider.ClusterHealth{{Kind: ManagedCluster, Collect: collectImported, State: importedState}},
		Collect: func(into view.Collector) {
			collectRegistrations(into)
			collectCurators(into)
		},
		Reports: func(s *view.Snapshot, stateOf provider.StateFunc) []provider.Report {
			return append(reportRegistrations(s, stateOf), reportCurators(s, stateOf)...)
		},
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
	state, message, step := registrationState(s, mc, name)
	if klusterlet := watchedKlusterlets.In(s).Get("", HostedPrefix+name); klusterlet != nil {
		message = provider.Join("; ", message, klusterletFaults(s, klusterlet))
	}
	status, reason := metav1.ConditionFalse, state
	expectedDown := !cluster.Available && cluster.Phase != v1alpha1.PhaseUnknown &&
		(!cluster.Details.Initialized || !cluster.Phase.Troubled())
	switch {
	case found.Err != nil:
		state, status, reason, message = "Unknown", metav1.ConditionUnknown, v1alpha1.ReasonReadFailed, found.Err.Error()
		step = provider.DoctorStep()
	case state == "Available":
		status = metav1.ConditionTrue
	case mc != nil && state != "Detaching" && expectedDown:
		reason, message = "Waiting", "it cannot be reached while the cluster is "+string(cluster.Phase)
	}
	report := provider.ConditionReport(v1alpha1.ConditionRegistered, status, reason, message)
	if status != metav1.ConditionTrue && reason != "Waiting" {
		report.Steps = []v1alpha1.NextStep{step}
	}
	report.Record = func(status *v1alpha1.FleetClusterStatus) {
		for i, other := range status.Clusters {
			if other.Kind == c.Kind && other.Namespace == c.Namespace && other.Name == c.Name {
				status.Clusters[i].Registration = state
			}
		}
	}
	return report
}

// registrationState also returns the next step, for use if the state is a fault.
func registrationState(s *view.Snapshot, mc *clusterView, name string) (state, message string, step v1alpha1.NextStep) {
	if mc == nil {
		return "NotImported", "the ManagedCluster " + name + " is missing", provider.SyncStep(s.FleetCluster.Metadata.Name)
	}
	conditions, stage := mc.Status.Conditions, mc.stage()
	r := clusterTable.Read(s.Now, stage, mc.Metadata, conditions)
	advise := func(text string) v1alpha1.NextStep {
		return provider.Step(text, provider.Describe(ManagedCluster, "", name))
	}
	switch {
	case mc.Deleting():
		return "Detaching", provider.Join("; ", "the ManagedCluster is being deleted",
			r.Why()), advise("If this lasts, find what holds it.")
	case !mc.Spec.Accepted:
		return "NotAccepted", "hubAcceptsClient is false", advise(acceptClient)
	case len(r.Faults) > 0:
		return r.Faults[0].Reason, provider.Join("; ", r.Faults.Text(), r.Why()), r.Faults[0].Step
	case !conditions.Get("HubAcceptedManagedCluster").True():
		return "NotAccepted", "the hub has not accepted it yet", advise(checkHub)
	case stage == provider.Install:
		return "Joining", cmp.Or(r.Waits.Text(), "its agent has not joined yet"), advise(checkAgent)
	case conditions.Get(available).True():
		return "Available", "", step
	default:
		return "Unreachable", "its agent has stopped reporting", advise(checkAgent)
	}
}

// klusterletFaults returns details for the message.
func klusterletFaults(s *view.Snapshot, klusterlet *clusterView) string {
	var faults []string
	for _, c := range klusterletTable.Read(s.Now, provider.Life, klusterlet.Metadata, klusterlet.Status.Conditions).Causes {
		if c.Type != "HubConnectionDegraded" {
			faults = append(faults, "Klusterlet "+c.Reason+": "+c.Message)
			continue
		}
		for reason := range strings.SplitSeq(c.Reason, ",") {
			if reason != "BootstrapSecretFunctional" {
				faults = append(faults, "hub connection "+reason+": "+cmp.Or(connectionFault(reason), c.Message))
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
