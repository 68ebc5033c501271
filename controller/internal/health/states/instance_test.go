package states_test

const siteConfig = "siteconfig.open-cluster-management.io/v1alpha1"

var newInstance = base(siteConfig, "ClusterInstance", `spec: {clusterName: NAME, baseDomain: example.com, clusterImageSetNameRef: ocp,
  pullSecretRef: {name: pull}, templateRefs: [{name: a, namespace: a}], nodes: []}`)

func clusterInstances() []state {
	const lacking = "ClusterInstallRequirementsMet=False/InsufficientAgents: needs 3"
	provisioned := newInstance.with("status: {observedGeneration: 1}").is("Provisioned=True/Completed")
	return []state{
		given("instance running", running, provisioned, runningCD.notDeclared()),
		given("instance unreachable", "phase=Unreachable | nextSteps~clusterdeployment", provisioned, runningCD.is(unreachable).notDeclared()),
		given("instance without its cluster", missing+"nextSteps~clusterinstance", provisioned),
		given("instance lacks hosts", blocked+"message~needs 3", newInstance.with(
			"status: {deploymentConditions: [{type: ClusterInstallRequirementsMet, status: 'False', message: needs 3}]}")),
		given("instance held", installing+"cluster.reason=Held", newInstance.with("spec: {holdInstallation: true}").is(lacking)),
		given("instance paused", blocked+"nextSteps~paused-", newInstance.with("status: {paused: {reason: why, timeSet: '2024-01-01T00:00:00Z'}}")),
	}
}
