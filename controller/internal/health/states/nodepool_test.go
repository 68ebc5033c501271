package states_test

// nodePool claims to have finished.
var nodePool = base(hypershift, "NodePool", `spec: {clusterName: NAME, replicas: 2, management: {upgradeType: Replace}, platform: {type: None},
  release: {image: 'example.com/ocp:4.19.3'}}, status: {replicas: 2, version: 4.19.3}`).declaring("version: 4.19.3").
	is("UpdatingVersion=False@1", "UpdatingConfig=False@1", "UpdatingPlatformMachineTemplate=False@1", "Ready=True@1")

// hostedPool returns a running cluster with a NodePool, and the objects that HyperShift makes for it.
func hostedPool(pool item, made ...item) []item {
	all := []item{runningHC, pool}
	for _, it := range made {
		all = append(all, it.with("metadata: {namespace: NAME-NAME}").notDeclared())
	}
	return all
}

func nodePools() []state {
	done := func(pool item) []item { return hostedPool(pool, md("2,2,2"), newSet("2/2/2")) }
	const autoscaled = "spec: {replicas: null, autoScaling: {min: %d, max: 5}}"
	behind := nodePool.with("status: {version: 4.18.1}")
	return append([]state{
		given("NodePool E conditions of an earlier generation", rollingOut, done(nodePool.editedFrom("spec: {replicas: 1}"))...),
		given("NodePool F latched early", rollingOut+"pool.version!~4.19.3", hostedPool(nodePool, md("3,1,2"), oldSet("2/2/2"), newSet("1/1/0"))...),
		given("NodePool updating its version", rollingOut+"pool.version=4.18.1 | pool.targetVersion=4.19.3",
			hostedPool(behind.is("UpdatingVersion=True@1"), md("3,1,2"), oldSet("2/2/2"), newSet("1/1/0"))...),
		given("NodePool updating to a digest", rollingOut+"pool.version=4.18.1 | pool.targetVersion=4.19.3 | pool.updated=1 | pool.old=1",
			hostedPool(behind.with("spec: {release: {image: 'example.com/ocp@sha256:%064d'}}", 0).declaring("").is("UpdatingVersion=True@1"),
				md("3,2,2"), oldSet("1/1/1"), newSet("2/2/1"))...),
		given("NodePool updating its configuration", rollingOut, done(nodePool.is("UpdatingConfig=True@1"))...),
		given("NodePool updating its machines", rollingOut, done(nodePool.is("UpdatingPlatformMachineTemplate=True@1"))...),
		given("NodePool not ready", "pool.state!~Complete", done(nodePool.is("Ready=False/WaitingForAvailableMachines@1"))...),
		given("NodePool at another version", rollingOut, done(behind)...),
		given("NodePool short of replicas", rollingOut, done(nodePool.with("spec: {replicas: 3}"))...),
		given("NodePool autoscaled", complete+"pool.desired=2", done(nodePool.with(autoscaled, 1))...),
		given("NodePool below its bounds", rollingOut, done(nodePool.with(autoscaled, 3))...),
		given("NodePool with no status", rollingOut+"pool.desired=2", hostedPool(nodePool.with("status: null"))...),
		given("NodePool with no MachineDeployment", rollingOut, hostedPool(nodePool)...),
		given("NodePool paused", "pool.state=Paused", hostedPool(nodePool.with("spec: {pausedUntil: 'true'}"), md("2,2,2").with(pausedAnnotation), oldSet("2/2/2"))...),
		// HyperShift stops before it touches the MachineDeployment, which is still complete.
		given("NodePool paused before its upgrade", "pool.state=Paused", hostedPool(behind.with("spec: {pausedUntil: 'true'}").is("UpdatingVersion=True@1"),
			md("2,2,2").with(pausedAnnotation).with("spec: {template: {spec: {%s}}}", oldTemplate), oldSet("2/2/2"))...),
		given("NodePool with a bad release", degraded+"pool.state=Failed | message~too new", done(nodePool.is("ValidReleaseImage=False/ValidationFailed@1: too new"))...),
		given("NodePool with a bad configuration", degraded+"pool.state=Failed", done(nodePool.is("ValidMachineConfig=False/ValidationFailed@1"))...),
		given("NodePool too old for its cluster", degraded+"pool.state=Failed | message~n-3", done(nodePool.is("SupportedVersionSkew=False/UnsupportedSkew@1: n-3"))...),
		given("NodePool ahead of its upgrading cluster", updating+"nextSteps=",
			append([]item{upgradingHC}, done(nodePool.is("SupportedVersionSkew=False/UnsupportedSkew@1"))[1:]...)...),
		given("NodePool stuck in a drain", rollingOut+"pool.cause=drain blocked by PodDisruptionBudget | message~of the old are left: drain blocked",
			hostedPool(nodePool.is("AllMachinesReady=False/Draining@1: drain blocked by PodDisruptionBudget"), md("3,2,2"), oldSet("0/1/0"), newSet("2/2/2"))...),
		given("NodePool not declared", complete, done(nodePool.notDeclared())...),
		given("NodePool missing", missing+"pool.state=Missing", hostedPool(nodePool.notOnTheHub())...),
	}, inPlacePools()...)
}

func inPlacePools() []state {
	pool := nodePool.with("spec: {management: {upgradeType: InPlace}}")
	bare := set("NAME", newTemplate, "2/2/2").with("metadata: {ownerReferences: null}")
	at := func(config string) item {
		return bare.with("metadata: {annotations: {hypershift.openshift.io/nodePoolTargetConfigVersion: b, hypershift.openshift.io/nodePoolCurrentConfigVersion: %s}}", config)
	}
	return inBothEras(
		given("in place, done", complete+"pool.updated=2", hostedPool(pool, at("b"))...),
		given("in place, under way", rollingOut+"pool.updated=0", hostedPool(pool, at("a"))...),
		given("in place, with no annotations", rollingOut, hostedPool(pool, bare)...),
		given("in place, paused", "pool.state=Paused", hostedPool(pool, at("a").with(pausedAnnotation))...),
		given("NodePool G in place, failed", degraded+"pool.state=Failed | message~cannot drain",
			hostedPool(pool.is("UpdatingVersion=False/InplaceUpgradeFailed@1: cannot drain"), at("a"))...),
		given("in place, failed by its set alone", degraded+"pool.state=Failed | message~cannot drain",
			hostedPool(pool, at("b").with("metadata: {annotations: {hypershift.openshift.io/nodePoolUpgradeInProgressFalse: cannot drain}}"))...),
	)
}
