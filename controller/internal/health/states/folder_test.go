package states_test

import "slices"

// folders has what depends on the declaration, or on several objects together.
func folders() []state {
	var absent []state
	for name, cluster := range map[string]item{"ClusterDeployment": newCD, "ClusterPool": clusterPool, "HostedCluster": newHC, "Cluster": newCluster} {
		absent = append(absent, given(name+" missing", missing+"Available=False | message~"+name+" NAME", cluster.notOnTheHub()))
	}
	const second = "metadata: {name: second}"
	return slices.Concat(absent,
		each("Mint Passthrough", func(mode string) state {
			return given("credentials "+mode, running+"Upgradeable=True", runningCD.declaring("credentialsSource: InstallConfig, credentialsMode: "+mode))
		}),
		[]state{
			given("credentials Manual", running+"Upgradeable=False | Upgradeable.message~Manual | Upgradeable.message~minor | Upgradeable.message~upgradeable-to",
				runningCD.declaring("credentialsSource: InstallConfig, credentialsMode: Manual")),
			given("the worst cluster wins", failed+"Progressing=True | message~second | Available.message~NAME: | Available.message~second: | clusters.0.phase=Installing",
				installingCD, stoppedCD.with(second)),
			given("a sleeping cluster hides no fault", "phase=Unreachable | Degraded=True", sleepingCD, runningCD.with(second).is(unreachable)),
			given("a cluster and its pool both at fault", degraded+"message~etcd is slow | message~too new | nextSteps.1.command~nodepool. | Degraded.message~etcd is slow | Degraded.message~too new",
				runningHC.is("Degraded=True/UnavailableReplicas: etcd is slow"), nodePool.is("ValidReleaseImage=False/ValidationFailed@1: too new")),
			given("faults of two phases", "phase=Failed | message~too few vCPUs | message~i/o timeout", stoppedCD, runningCD.with(second).is(unreachable)),
			given("the pool of an installing cluster", installing, installingHC, nodePool.with("status: null")),
		})
}
