package ocm

import "slipway.dev/slipway/internal/provider"

const (
	checkHub     = "Check that Open Cluster Management is running on the hub."
	checkAgent   = "Check that the cluster's agent is running, and can reach the hub."
	acceptClient = "Set hubAcceptsClient to true in the source."
	imported     = "ManagedClusterImportSucceeded"
	available    = "ManagedClusterConditionAvailable"
)

// What Open Cluster Management's conditions mean. Nothing assigns to these.
var (
	// A cluster's install lasts until it has joined. Until then its lease looks expired.
	clusterTable = provider.NewTable(ManagedCluster,
		provider.Faults(provider.Always, "False", "HubAcceptedManagedCluster", checkHub).Called("NotAccepted"),
		provider.Faults(provider.Install, "False", imported, "Fix the credentials or the network that the import uses.").
			For("ManagedClusterImportFailed").Called("ImportFailed"),
		provider.Waits(provider.Install, "False", imported+" ManagedClusterJoined"),
		provider.Faults(provider.Life, "False", available, "Check the cluster's API server.").Called("Unavailable"),
		provider.Faults(provider.Life, "Unknown", available, checkAgent).Called("Unreachable"),
		provider.Causes(provider.Life, "False", "ManagedClusterConditionClockSynced"),
		provider.Causes(provider.Removal, "False", "Deleting"),
		provider.Ignored("HubDeniedManagedCluster"), // a denial shows in HubAcceptedManagedCluster
	)
	// These do not override the ManagedCluster's state, since an agent that registers by gRPC shows a degraded connection.
	curatorTable = provider.NewTable(ClusterCurator,
		provider.Faults(provider.Upgrade, "True", "clustercurator-job",
			"Read why the curator's job failed, and push a fix.").For("Job_failed"),
	)
	klusterletTable = provider.NewTable(Klusterlet,
		provider.Causes(provider.Life, "False", "ReadyToApply Applied Available ValidFeatureGates"),
		provider.Causes(provider.Life, "True", "RegistrationDesiredDegraded WorkDesiredDegraded HubConnectionDegraded"),
	)
)
