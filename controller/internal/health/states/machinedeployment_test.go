package states_test

const pausedAnnotation = "metadata: {annotations: {cluster.x-k8s.io/paused: 'true'}}"

var machinePool = machines("MachinePool", newTemplate).with("spec: {selector: null, replicas: 2}, status: {observedGeneration: 1, replicas: 2, availableReplicas: 2, upToDateReplicas: 2}")

func machineDeployments() []state {
	c, settled, full := runningCluster, md("2,2,2"), newSet("2/2/2")
	const paused = "phase=Updating | message~paused | pool.state=Paused | Degraded=False | Progressing.reason=Paused"
	configRef := func(name string) string {
		return "spec: {template: {spec: {bootstrap: {dataSecretName: null, configRef: {apiGroup: example.com, kind: B, name: " + name + "}}}}}"
	}
	return inBothEras(
		given("paused by its spec", paused, c, settled.with("spec: {paused: true}"), oldSet("2/2/2")),
		given("paused by annotation", paused, c, settled.with(pausedAnnotation), oldSet("2/2/2")),
		given("paused with its cluster", paused, c.with("spec: {paused: true}"), settled, oldSet("2/2/2")),
		given("paused with nothing to do", complete, c, settled.with("spec: {paused: true}"), full),
		given("rollout.after still to come", complete, c, settled.with("spec: {rollout: {after: '2200-01-01T00:00:00Z'}}"), full),
		given("rollout.after before its set", complete, c, settled.with("spec: {rollout: {after: '2020-01-01T00:00:00Z'}}"), full),
		given("rollout.after passed since its set", rollingOut+"pool.old=2", c, settled.with("spec: {rollout: {after: SOON}}"), full).eventually(),
		given("scaled to zero", complete, c, md("0,0,0").with("spec: {replicas: 0}"), newSet("0/0/0")),
		given("no replicas yet", rollingOut, c, md("0,0,0").with("spec: {replicas: null}"), newSet("0/0/0")),
		given("declared version not yet applied", rollingOut, c, settled.declaring("version: 4.20.0"), full),
		given("declared machines not yet applied", rollingOut, c, settled.declaring("infrastructure: huge"), full),
		given("declared bootstrap not yet applied", rollingOut, c, settled.with("%s", configRef("a")).declaring("bootstrap: b"), full.with("%s", configRef("a"))),
		given("all as declared", complete, c, settled.with("%s", configRef("a")).declaring("version: 4.19.3, infrastructure: large, bootstrap: a"), full.with("%s", configRef("a"))),
		given("another bootstrap template", rollingOut, c, settled.with("%s", configRef("b")), full.with("%s", configRef("a"))),
		given("another failure domain", rollingOut, c, settled.with("spec: {template: {spec: {failureDomain: b}}}"), full),
		given("labels change in place", complete, c, settled.with("spec: {template: {metadata: {labels: {a: b}}}}"), full),
		given("two sets of one template", complete, c, settled, newSet("1/1/1"), set("twin", newTemplate, "1/1/1")),
		given("a set behind its generation", rollingOut, c, settled, full.editedFrom("spec: {replicas: 1}")),
		given("the set of an earlier namesake", rollingOut, c, settled, full.with("metadata: {ownerReferences: [%s]}", owner("uid: gone"))),
		given("MachineDeployment being deleted", "pool.state!~Complete", c, settled.beingDeleted(), full),
		given("MachineDeployment not declared", rollingOut, c, settled.notDeclared(), oldSet("2/2/2")),
		given("MachineDeployment missing", missing+"pool.state=Missing", c, settled.notOnTheHub()),
		given("MachinePool ready", complete, c, machinePool),
		given("MachinePool growing", rollingOut+"pool.desired=3", c, machinePool.with("spec: {replicas: 3}")),
		given("MachinePool paused", paused, c, machinePool.with("spec: {replicas: 3}").with(pausedAnnotation)),
		given("a stuck drain, in a cluster that is rolling out", rollingOut+"pool.cause~PodDisruptionBudgets | message~PodDisruptionBudgets",
			c.is("RollingOut=True/RollingOut"), md("3,2,2").is("MachinesReady=False/NotReady: delay likely due to PodDisruptionBudgets"),
			oldSet("0/1/0"), newSet("2/2/2")),
	)
}
