package capi

import (
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/provider"
)

const (
	readConditions = "Read the conditions of the cluster's machines."
	// resizing are the reasons for which a v1beta1 control plane is not ready while it changes.
	resizing = "RollingUpdateInProgress ScalingUp ScalingDown"
)

// What Cluster API's conditions mean, at v1beta2 and at v1beta1. Nothing assigns to these.
var (
	// A cluster is steady if it has no wait.
	clusterTable = provider.NewTable(Cluster,
		provider.Faults(provider.Always, "False", "TopologyReconciled", "Push a fix for the cluster's topology or its ClusterClass.").
			For("ReconcileFailed TopologyReconcileFailed"),
		provider.Faults(provider.Always, "False", "Ready", "Fix what the message names.").OfSeverity("Error"),
		provider.Faults(provider.Life, "False", "RemoteConnectionProbe",
			"Check that the cluster is up, and that the hub can reach its API server.").As(v1alpha1.PhaseUnreachable),
		provider.Waits(provider.Life, "False", "ControlPlaneReady Ready").For(resizing),
		provider.Faults(provider.Life, "False Unknown", "ControlPlaneAvailable ControlPlaneReady", readConditions).Run(describeMachines),
		provider.Waits(provider.Life, "True", "RollingOut ScalingUp ScalingDown"),
		provider.Waits(provider.Life, "False", "TopologyReconciled"),
		provider.Faults(provider.Steady, "False", "Available Ready", readConditions).Run(describeMachines),
		provider.Waits(provider.Install, "False", "InfrastructureReady ControlPlaneAvailable ControlPlaneReady Available Ready"),
		provider.Faults(provider.Removal, "True", "Deleting", "Find what the deletion waits for.").After(time.Hour),
		provider.Causes(provider.Always|provider.Removal, "True", "Paused"),
		provider.Causes(provider.Always, "False", "ControlPlaneMachinesReady"),
		provider.Causes(provider.Life, "False", "InfrastructureReady"),
		provider.Causes(provider.Always, "True", "Remediating"),
		// Some providers are initialized from the start. The pools and the control plane tell the rest themselves.
		provider.Ignored("ControlPlaneInitialized WorkersAvailable WorkerMachinesReady WorkerMachinesUpToDate ControlPlaneMachinesUpToDate"),
	)
	controlPlaneTable = provider.NewTable(KubeadmControlPlane,
		provider.Faults(provider.Steady, "False", "EtcdClusterHealthy ControlPlaneComponentsHealthy",
			"Find the control plane's machine that is not healthy.").After(provider.Grace),
		provider.Causes(provider.Always, "False", `CertificatesAvailable MachinesCreated EtcdClusterHealthy ControlPlaneComponentsHealthy
			MachinesReady`),
		provider.Causes(provider.Always, "True", "Paused ScalingUp ScalingDown Remediating"),
		// The Cluster repeats these.
		provider.Ignored("Available Ready Initialized MachinesUpToDate MachinesSpecUpToDate RollingOut Resized Deleting"),
	)
	// The counts of machines say whether a pool waits, because these conditions lag behind its spec.
	deploymentTable = provider.NewTable(MachineDeployment,
		provider.Causes(provider.Life, "False Unknown", "MachinesReady"),
		provider.Causes(provider.Life, "True", "Remediating ScalingDown"),
		provider.Causes(provider.Life, "", "ScalingUp"), // even when false, it names a template that is missing
		provider.Causes(provider.Life, "False", "MachineSetReady Available"),
		provider.Ignored("Ready MachinesUpToDate RollingOut Paused Deleting"),
	)
	setTable = provider.NewTable(WatchedSets.Kind,
		provider.Faults(provider.Life, "False", "MachinesCreated", "Check the templates that the pool names.").OfSeverity("Error"),
		provider.Causes(provider.Life, "True", "ScalingUp"), // it names the preflight checks that fail
		provider.Causes(provider.Life, "False", "MachinesCreated MachinesReady"),
		provider.Ignored("Ready Resized MachinesUpToDate ScalingDown Remediating Paused Deleting"),
	)
	machinePoolTable = provider.NewTable(MachinePool,
		provider.Faults(provider.Life, "False", "Ready", "Fix what the message names.").OfSeverity("Error"),
		provider.Causes(provider.Life, "False", `BootstrapConfigReady BootstrapReady InfrastructureReady MachinesReady ReplicasReady
			Available`),
		provider.Causes(provider.Life, "True", "Remediating ScalingUp ScalingDown"),
		provider.Ignored("MachinesUpToDate RollingOut Paused Deleting"),
	)
)

func describeMachines(namespace, cluster string) []string {
	return provider.Kubectl(namespace, "describe", "machines."+Group, "-l", Group+"/cluster-name="+cluster)
}
