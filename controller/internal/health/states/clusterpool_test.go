package states_test

var clusterPool = base(hive, "ClusterPool", "spec: {size: 3, baseDomain: example.com, imageSetRef: {name: ocp}, platform: {none: {}}}, status: {size: 3, ready: 1, standby: 2}").
	is("MissingDependencies=False/Verified", "CapacityAvailable=True/Available", "AllClustersCurrent=True/ClusterDeploymentsCurrent")

func entry(name string, conditions ...string) item {
	return base(hive, "ClusterDeploymentCustomization", "spec: {}").with("metadata: {name: %s}", name).is(conditions...)
}

func clusterPools() []state {
	const reserved = "Available=False/Reserved"
	empty := clusterPool.with("status: {ready: 0, standby: 0}")
	listing := clusterPool.with("spec: {inventory: [{name: a}, {name: b}, {name: c}, {name: d}]}")
	return []state{
		given("pool full", running+"cluster.clusterPool.size=3 | cluster.clusterPool.ready=1 | cluster.clusterPool.standby=2", clusterPool),
		given("pool all asleep", running, clusterPool.with("status: {ready: 0, standby: 3}")),
		given("pool with no status", installing, clusterPool.with("status: null")),
		given("pool filling", installing+"message~0 of 3", empty),
		given("pool refilling", "Available=True | Degraded=False | message~2 of 3", clusterPool.with("status: {standby: 1}")),
		given("pool of size zero", "phase=Running | Progressing=False | Degraded=False", empty.with("spec: {size: 0}, status: {size: 0}")),
		given("pool missing a dependency", blocked+"message~no image set", empty.is("MissingDependencies=True/Missing: no image set")),
		given("pool at its maximum", "Available=True | Progressing=False | Degraded=False | cluster.reason=AtCapacity",
			clusterPool.with("spec: {maxSize: 4}, status: {size: 2, standby: 1}").is("CapacityAvailable=False/MaxCapacity")),
		given("pool with stale clusters", updating, clusterPool.is("AllClustersCurrent=False/SomeClusterDeploymentsStale")),
		given("pool with clusters of unknown age", "Available=True | Degraded=False", clusterPool.is("AllClustersCurrent=Unknown/SomeClusterDeploymentsUnknown")),
		given("pool being deleted", removing, clusterPool.is("DeletionPossible=False/ClaimsExist").beingDeleted()),
		given("inventory sound", running+"cluster.clusterPool.free=2 | cluster.clusterPool.reserved=2 | cluster.clusterPool.broken=",
			listing.is("InventoryValid=True/Valid"), entry("a"), entry("b", "Available=True/Available", "ApplySucceeded=True/Succeeded"),
			entry("c", reserved, "ApplySucceeded=False/InstallationPending"), entry("d", reserved, "ApplySucceeded=True/Succeeded"), entry("unlisted")),
		given("inventory broken", degraded+"Available=True | cluster.clusterPool.free= | cluster.clusterPool.reserved=1 | cluster.clusterPool.broken=3 | "+
			"conditions!~hunter2 | clusters!~hunter2",
			listing.is(`InventoryValid=False/Invalid: {"BrokenByCloud":["b"],"BrokenBySyntax":["a"],"Missing":["d"]}`),
			entry("a", "ApplySucceeded=False/BrokenBySyntax: cannot add hunter2"), entry("b", "Available=True/Available", "ApplySucceeded=False/BrokenByCloud"), entry("c", reserved)),
		// Hive sets no condition for this, and the pool will never fill.
		given("inventory used up", "Available=True | Progressing=False | message~inventory",
			clusterPool.with("spec: {inventory: [{name: a}]}, status: {size: 1, ready: 1, standby: 0}"), entry("a", reserved)),
		given("inventory all taken by installs", installing,
			empty.with("spec: {size: 1, inventory: [{name: a}]}, status: {size: 1}"), entry("a", reserved, "ApplySucceeded=False/InstallationPending")),
	}
}
