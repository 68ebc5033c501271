package states_test

import "slices"

const capiV1beta2 = "cluster.x-k8s.io/v1beta2"

var (
	newCluster     = base(capiV1beta2, "Cluster", "spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: NAME}}")
	runningCluster = newCluster.with("status: {phase: Provisioned}").is("Available=True/Available", "InfrastructureReady=True/Ready",
		"ControlPlaneInitialized=True/Initialized", "ControlPlaneAvailable=True/Available", "RemoteConnectionProbe=True/ProbeSucceeded", "RollingOut=False/NotRollingOut")
)

// kcp returns a control plane that should be at v1.33.1.
func kcp(has string) item {
	return base("controlplane.cluster.x-k8s.io/v1beta2", "KubeadmControlPlane", "spec: {machineTemplate: {spec: {infrastructureRef: {apiGroup: example.com, kind: T, name: t}}}}").
		with("spec: {version: v1.33.1}, status: {version: %s}", has)
}

func capiClusters() []state {
	down := runningCluster.is("Available=False/NotAvailable: no quorum", "ControlPlaneAvailable=False/NotAvailable: no quorum")
	starting := down.is("ControlPlaneInitialized=False/NotInitialized", "RemoteConnectionProbe=False/ProbeFailed")
	edited := runningCluster.editedFrom("spec: {controlPlaneRef: {name: old}}")
	return slices.Concat(inBothEras(
		given("CAPI with no status", installing, newCluster),
		given("CAPI waits for infrastructure", installing+"message~no VPC", starting.with("status: {phase: Provisioning}").
			is("InfrastructureReady=False/NotReady: no VPC", "Available=False/NotAvailable: no VPC")),
		given("CAPI initialized only with its API server", installing+"cluster.initialized=", starting.is("ControlPlaneInitialized=True/Initialized")).
			then(running+"cluster.initialized=true", runningCluster).
			then(degraded+"Available=False | cluster.initialized=true | message~no quorum", down),
		given("CAPI running", running+"version=v1.33.1", runningCluster.declaring("version: v1.33.1"), kcp("v1.33.1")),
		given("CAPI upgrading", updating+"version=v1.32.0", runningCluster.declaring("version: v1.33.1"), kcp("v1.32.0")),
		given("CAPI rolling out at one version", updating, runningCluster.is("RollingOut=True/RollingOut"), kcp("v1.33.1")),
		given("CAPI without its workers", "Available=True | cluster.initialized=true | message~no workers",
			runningCluster.is("Available=False/NotAvailable: no workers", "WorkersAvailable=False/NotAvailable: no workers")),
		given("CAPI unreachable", "phase=Unreachable | Available=False", runningCluster.is("RemoteConnectionProbe=False/ProbeFailed", "Available=False/NotAvailable")),
		given("CAPI topology failed", degraded+"message~no such class", runningCluster.is("TopologyReconciled=False/ReconcileFailed: no such class")),
		given("CAPI topology upgrading", updating, runningCluster.is("TopologyReconciled=False/ClusterUpgrading")),
		given("CAPI being deleted", removing+"Degraded=False", down.with("status: {phase: Deleting}").beingDeleted()),
		given("CAPI change not yet noticed", updating+"message~yet to take up", edited.with("status: {observedGeneration: 1}")),
		given("CAPI change noticed", running, edited.with("status: {observedGeneration: 2}")),
		given("CAPI topology change not yet noticed", updating, edited.with("status: {observedGeneration: 2}").is("TopologyReconciled=True@1")),
	), v1beta1Clusters(), []state{
		given("CAPI control plane change not yet noticed", updating, runningCluster,
			kcp("v1.33.1").editedFrom("spec: {version: v1.32.0}").with("status: {observedGeneration: 1}")),
	})
}

// Before Cluster API 1.9 there is no status.v1beta2.
func v1beta1Clusters() []state {
	cluster := base("cluster.x-k8s.io/v1beta1", "Cluster", "spec: {paused: false}, status: {phase: Provisioned}")
	ready := cluster.with("status: {controlPlaneReady: true}").is("Ready=True", "ControlPlaneReady=True", "ControlPlaneInitialized=True", "InfrastructureReady=True")
	return []state{
		given("v1beta1 running", running+"cluster.initialized=true", ready).on(older),
		given("v1beta1 installing", installing+"cluster.initialized=", cluster.is("Ready=False(Info)/WaitingForControlPlane", "ControlPlaneReady=False(Info)/WaitingForControlPlane")).on(older),
		given("v1beta1 failed", failed+"message~no quota", cluster.with("status: {phase: Failed, failureReason: CreateError, failureMessage: no quota}")).on(older),
		given("v1beta1 rolling out", updating, ready.is("Ready=False(Warning)/RollingUpdateInProgress", "ControlPlaneReady=False(Warning)/RollingUpdateInProgress")).on(older),
		given("v1beta1 scaling", updating, ready.is("Ready=False(Warning)/ScalingUp", "ControlPlaneReady=False(Warning)/ScalingUp")).on(older),
		given("v1beta1 broken", degraded+"message~no quorum", ready.is("Ready=False(Error)/EtcdClusterUnhealthy: no quorum", "ControlPlaneReady=False(Error)/EtcdClusterUnhealthy: no quorum")).on(older),
	}
}

func inBothEras(states ...state) []state {
	for i := range states {
		states[i] = states[i].on(current, older)
	}
	return states
}
