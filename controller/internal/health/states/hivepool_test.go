package states_test

func hivePool(replicas, ready int, more string) item {
	return base(hive, "MachinePool", "spec: {name: worker, clusterDeploymentRef: {name: NAME}, platform: {}, replicas: 3}").
		with("status: {replicas: %d, machineSets: [{name: a, replicas: %[1]d, minReplicas: 0, maxReplicas: 9, readyReplicas: %d, %s}]}", replicas, ready, more)
}

func hivePools() []state {
	const autoscaled = "spec: {replicas: null, autoscaling: {minReplicas: 2, maxReplicas: 5}}"
	unseen := hivePool(0, 0, "").with("status: null")
	return []state{
		given("Hive pool ready", running+"pool.state=Complete | pool.desired=3 | pool.updated=3", runningCD, hivePool(3, 3, "")),
		given("Hive pool growing", updating+"pool.state=RollingOut | pool.desired=3 | pool.updated=1", runningCD, hivePool(3, 1, "")),
		given("Hive pool shrinking", updating+"pool.state=RollingOut", runningCD, hivePool(5, 5, "")),
		given("Hive pool with unready machines to shed", "pool.state=RollingOut", runningCD, hivePool(5, 3, "")),
		given("Hive pool not yet seen", "pool.state=RollingOut", runningCD, unseen),
		given("Hive pool autoscaled", running+"pool.state=Complete | pool.desired=4", runningCD, hivePool(4, 4, "").with(autoscaled)),
		given("Hive pool autoscaled, not yet seen", "pool.state=RollingOut | pool.desired=2", runningCD, unseen.with(autoscaled)),
		given("Hive pool with a failed machine", degraded+"pool.state=Failed | message~no capacity", runningCD, hivePool(3, 2, "errorMessage: no capacity")),
		given("Hive pool with bad subnets", degraded+"pool.state=Failed | message~no such subnet", runningCD, unseen.is("InvalidSubnets=True/SubnetsNotFound: no such subnet")),
		given("Hive pool of an installing cluster", installing+"pool.state=Waiting", installingCD, unseen),
		given("Hive pool of a sleeping cluster", hibernating+"Progressing=False | pool.state=Waiting", sleepingCD, hivePool(3, 0, "")),
		given("Hive pool not declared", "pool.kind=MachinePool | pool.state=Complete", runningCD, hivePool(3, 3, "").notDeclared()),
		given("Hive pool missing", missing+"pool.state=Missing", runningCD, unseen.notOnTheHub()),
	}
}
