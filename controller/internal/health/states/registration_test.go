package states_test

import (
	"slices"
	"strings"
)

var (
	acceptedMC = base("cluster.open-cluster-management.io/v1", "ManagedCluster", "metadata: {namespace: null}, spec: {hubAcceptsClient: true}").
			is("HubAcceptedManagedCluster=True/HubClusterAdminAccepted")
	availableMC = acceptedMC.is("ManagedClusterJoined=True/ManagedClusterJoined", "ManagedClusterConditionAvailable=True/ManagedClusterAvailable")
	klusterlet  = base("operator.open-cluster-management.io/v1", "Klusterlet", "metadata: {name: klusterlet-NAME, namespace: null}, spec: {deployOption: {mode: Hosted}}").
			is("Applied=True/KlusterletApplied", "ReadyToApply=True/KlusterletPrepared", "Available=True/KlusterletAvailable", "HubConnectionDegraded=False/HubConnectionFunctional")
)

const (
	registers = "managedCluster: NAME"
	alone     = `managedCluster: ""` // declares a ManagedCluster as the cluster
	leaseOut  = "ManagedClusterConditionAvailable=Unknown/ManagedClusterLeaseUpdateStopped"
)

// Registration never changes the phase.
func registrations() []state {
	cd := runningCD.declaring(registers)
	not := func(state string) string { return running + "Registered=False | cluster.registration=" + state + " | " }
	const importing = "ManagedClusterImportSucceeded=False/ManagedCluster"
	return slices.Concat(
		each("WaitForImporting Importing", func(reason string) state {
			return given("registration "+reason, not("Joining"), cd, acceptedMC.is(importing+reason))
		}),
		each("Detaching ForceDetaching", func(reason string) state {
			return given("registration "+reason, not("Detaching"), cd, availableMC.is(importing+reason).beingDeleted())
		}),
		[]state{
			given("registration not imported", not("NotImported"), cd),
			given("registration not accepted", not("NotAccepted"), cd, acceptedMC.with("spec: {hubAcceptsClient: false}, status: null")),
			given("registration denied after joining", not("NotAccepted"), cd, availableMC.with("spec: {hubAcceptsClient: false}").is("HubAcceptedManagedCluster=False/HubClusterAdminDenied")),
			given("registration could not be accepted", not("NotAccepted")+"Registered.message~no namespace", cd, acceptedMC.is("HubAcceptedManagedCluster=False/Error: no namespace")),
			given("registration failed", not("ImportFailed")+"Registered.message~bad token", cd, acceptedMC.is(importing+"ImportFailed: bad token")),
			given("registration never joined", not("Joining"), cd, acceptedMC.is(leaseOut)),
			given("registration available", running+"Registered=True | cluster.registration=Available", cd, availableMC).
				then(not("Unavailable"), availableMC.is("ManagedClusterConditionAvailable=False/ManagedClusterKubeAPIServerUnavailable")),
			given("registration available after a failed import", "Registered=True", cd, availableMC.is(importing+"ImportFailed")),
			given("registration unreachable", running+"Registered!~True | cluster.registration=Unreachable", cd, availableMC.is(leaseOut)),
			given("registration joined and silent", "cluster.registration=Unreachable", cd, acceptedMC.is("ManagedClusterJoined=True/ManagedClusterJoined")),
			given("registration under another name", "Registered=True", runningCD.declaring("managedCluster: NAME-x"), availableMC.with("metadata: {name: NAME-x}")),
			given("registration made by the hub", "Registered=True", runningHC, availableMC),
			given("registration of a sleeping cluster", hibernating+"Registered.reason=Waiting", sleepingCD.declaring(registers), availableMC.is(leaseOut)),
			given("registration of a resuming cluster", "Degraded=False | Registered.reason=Waiting", resumingCD("WaitingForNodes").declaring(registers), availableMC.is(leaseOut)),
			given("registration of an installing cluster", installing+"Registered.reason=Waiting", installingCD.declaring(registers), acceptedMC.is(leaseOut)),
		}, klusterlets())
}

func importedClusters() []state {
	accepted, available := acceptedMC.declaring(alone), availableMC.declaring(alone)
	const refused = "spec: {hubAcceptsClient: false}"
	return []state{
		given("imported and missing", "phase=Missing", available.notOnTheHub()),
		given("imported and not seen yet", installing, accepted.with("status: null")),
		given("imported and joining", installing, accepted.is(leaseOut)),
		given("imported and just joined", installing, accepted.is("ManagedClusterJoined=True/ManagedClusterJoined")),
		given("imported and refused", "phase=Blocked | nextSteps~hubAcceptsClient", accepted.with(refused)),
		given("imported and refused later", degraded+"nextSteps~hubAcceptsClient", available.with(refused)),
		given("imported in vain", failed+"message~bad token",
			accepted.is("ManagedClusterImportSucceeded=False/ManagedClusterImportFailed: bad token")),
		given("imported and running", running+"version=v1.33.1", available.with("status: {version: {kubernetes: v1.33.1}}")).
			then(degraded+"message~livez", available.is("ManagedClusterConditionAvailable=False/ManagedClusterKubeAPIServerUnavailable: livez")).
			then("phase=Unreachable | Available=False | Degraded=True | nextSteps~agent", available.is(leaseOut)),
		given("imported by a hosted Klusterlet", installing+"message~BootstrapSecretMissing",
			accepted, klusterlet.is("HubConnectionDegraded=True/BootstrapSecretMissing,HubKubeConfigSecretMissing")),
		given("imported and detaching", "phase=Removing", available.beingDeleted()),
	}
}

func klusterlets() []state {
	hc := runningHC.declaring(registers)
	const joining = running + "Registered=False | cluster.registration=Joining | Registered.message~"
	return slices.Concat(
		each(`BootstrapSecretMissing,HubKubeConfigSecretMissing BootstrapSecretError,HubKubeConfigError BootstrapSecretUnauthorized,ClusterNameMissing
			BootstrapSecretFunctional,HubKubeConfigMissing BootstrapSecretFunctional,HubKubeConfigUnauthorized`, func(reason string) state {
			bootstrap, own, _ := strings.Cut(reason, ",")
			want := joining + own
			if bootstrap != "BootstrapSecretFunctional" {
				want += " | Registered.message~" + bootstrap
			}
			return given("klusterlet "+reason, want, hc, acceptedMC, klusterlet.is("HubConnectionDegraded=True/"+reason+": see the log"))
		}),
		each(`ReadyToApply=False/KlusterletPrepareFailed Applied=False/CRDApplyFailed Applied=False/KlusterletApplyFailed Available=False/NoAvailablePods
			RegistrationDesiredDegraded=True/UnavailablePods WorkDesiredDegraded=True/GetDeploymentFailed ValidFeatureGates=False/InvalidFeatureGatesExisting`, func(c string) state {
			_, reason, _ := strings.Cut(c, "/")
			return given("klusterlet "+reason, joining+reason, hc, acceptedMC, klusterlet.is(c))
		}),
		[]state{
			given("klusterlet sound", running+"Registered=True | Registered.message!~Klusterlet", hc, availableMC, klusterlet),
			given("klusterlet at fault while the lease lasts", "cluster.registration=Available | Registered.message~HubKubeConfigError",
				hc, availableMC, klusterlet.is("HubConnectionDegraded=True/BootstrapSecretError,HubKubeConfigError")),
		})
}
