package states_test

func part(name, version string, conditions ...string) item {
	it := base(hypershift, "ControlPlaneComponent", "spec: {}").with("metadata: {name: %s, namespace: NAME-NAME}", name).is(conditions...)
	if version != "" {
		it = it.with("status: {version: %s}", version)
	}
	return it
}

func controlPlanes() []state { return append(currentControlPlanes(), olderControlPlanes()...) }

const (
	up, notUp = "Available=True", "Available=False/NotFound"
	waitsFor  = "=False/WaitingForDependencies: Waiting for Dependencies: "
	plane     = "cluster.controlPlane."
)

func currentControlPlanes() []state {
	const complete, rolling, waits = "RolloutComplete=True", "RolloutComplete=False/WaitingForRolloutComplete", "RolloutComplete" + waitsFor
	return []state{
		given("control plane done", running+plane+"total=2 | "+plane+"done=2 | "+plane+"blocking=",
			runningHC, hcp, part("etcd", "4.19.3", up, complete).with("status: {observedGeneration: 1}"), part("kube-apiserver", "4.19.3", up, complete)),
		given("control plane waits for etcd", installing+plane+"total=6 | "+plane+"done=1 | "+plane+"blocking=etcd | message~etcd",
			installingHC, hcp, part("capi-provider", "", notUp, rolling), part("etcd", "", notUp, rolling), part("featuregate-generator", "4.19.3", up, complete),
			part("kube-apiserver", "", notUp, waits+"etcd"), part("openshift-apiserver", "", notUp, waits+"kube-apiserver"),
			part("dns-operator", "", notUp, waits+"kube-apiserver, openshift-apiserver")),
		given("control plane waits for one that is absent", installing+plane+"blocking=etcd", installingHC, part("kube-apiserver", "", notUp, waits+"etcd")),
		given("control plane upgrading", updating+plane+"done=1 | "+plane+"blocking=kube-apiserver",
			upgradingHC, part("etcd", "4.19.3", up, complete), part("kube-apiserver", "4.18.1", up, rolling), part("dns-operator", "4.18.1", up, waits+"kube-apiserver")),
		given("control plane complete at the old version", updating+plane+"done=0", upgradingHC, part("etcd", "4.18.1", up, complete)),
		given("control plane ahead of the cluster version", updating+plane+"done=1 | "+plane+"pending.0.name=kube-apiserver",
			runningHC.with("%s", history("version", "4.18.1=Completed")), part("etcd", "4.19.3", up, complete), part("kube-apiserver", "4.18.1", up, complete)),
		given("control plane behind its generation", plane+"done=0",
			runningHC, hcp.editedFrom("spec: {releaseImage: old}"), part("etcd", "4.19.3", up, complete).with("status: {observedGeneration: 1}")),
		given("control plane waits for operands", plane+"done=0 | "+plane+"pending.0.reason=WaitingForOperands",
			upgradingHC, part("cluster-network-operator", "4.18.1", up, "RolloutComplete=False/WaitingForOperands")),
		given("control plane cannot be applied", plane+"blocking=etcd | "+plane+"pending.0.reason=ReconciliationError | message~over quota",
			upgradingHC, part("etcd", "4.18.1", up, "RolloutComplete=False/ReconciliationError: over quota"), part("kube-apiserver", "4.18.1", up, waits+"etcd")),
		given("control plane in a cycle", installing+plane+"done=0", installingHC, part("a", "", notUp, waits+"b"), part("b", "", notUp, waits+"a")),
		given("control plane of a name with a dot", plane+"done=1",
			runningHC.with("metadata: {name: a.b}"), part("etcd", "4.19.3", up, complete).with("metadata: {namespace: NAME-a-b}")),
	}
}

// In the older shape Progressing is true of a healthy Deployment, and false of a healthy StatefulSet.
func olderControlPlanes() []state {
	const sound, waits = "Progressing=True/NewReplicaSetAvailable", "Progressing" + waitsFor
	return []state{
		given("older control plane done", running+plane+"done=2",
			runningHC, hcp.editedFrom("spec: {releaseImage: old}"), part("etcd", "4.19.3", up, "Progressing=False"), part("kube-apiserver", "4.19.3", up, sound)).on(older),
		given("older control plane waits for etcd", installing+plane+"done=0 | "+plane+"blocking=etcd",
			installingHC, part("etcd", "4.19.3", notUp, "Progressing=True/WaitingForAvailable"), part("kube-apiserver", "''", notUp, waits+"etcd"),
			part("dns-operator", "''", notUp, waits+"kube-apiserver")).on(older),
		given("older control plane upgrading", updating+plane+"done=1 | "+plane+"pending.0.name=kube-apiserver",
			upgradingHC, part("etcd", "4.19.3", up, "Progressing=False"), part("kube-apiserver", "4.18.1", up, sound)).on(older),
		given("older control plane cannot be applied", plane+"done=0 | "+plane+"pending.0.reason=ReconciliationError",
			runningHC, part("etcd", "4.19.3", up, "Progressing=False/ReconciliationError")).on(older),
	}
}
