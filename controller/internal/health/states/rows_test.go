package states_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/test/fixture"
)

const mark = "the words of this condition"

// rowStates returns a case for each fault, wait and cause in the providers' tables.
func rowStates() (states []state) {
	for _, table := range tables() {
		for _, row := range table.Rows {
			if row.Meaning != provider.Unused {
				states = append(states, rowState(table, row))
			}
		}
	}
	return states
}

func rowState(table provider.Table, row provider.Row) state {
	c, e := row.Type+"="+append(slices.Clone(row.Statuses), "False")[0], current
	if row.Severity != "" {
		c, e = c+"("+row.Severity+")", older
	}
	c += "/" + append(slices.Clone(row.Reasons), "Why")[0]
	stage := row.When & -row.When // its first
	objects := objectsFor(table.Kind.Group+"/"+table.Kind.Name, stage, row.Meaning, c+": "+mark)
	name, want := fmt.Sprintf("row %s %s in stage %d", table.Kind.Name, c, stage), wantFor(table.Kind.Name, stage, row)
	if row.Type == "ControlPlaneAvailable" && stage == provider.Life { // only its past tells this from an install
		return given(name, running, runningCluster).then(want, objects...)
	}
	return given(name, want, objects...).on(e)
}

func wantFor(kind string, stage provider.Stage, row provider.Row) string {
	said, step := "message~"+mark, " | nextSteps~"+row.Advice
	switch kind {
	case "ManagedCluster", "Klusterlet":
		return running + "Registered=False | Registered." + said + step
	case "ClusterDeploymentCustomization": // its messages can hold a patch's values
		if row.Meaning == provider.Wait {
			return running + "cluster.clusterPool.reserved=1"
		}
		return degraded + "message!~" + mark + step
	}
	phase := ""
	if row.Phase != "" {
		phase = " | phase=" + string(row.Phase)
	}
	switch {
	case row.Meaning == provider.Fault:
		return "Degraded=True | " + said + step + phase
	case row.Meaning == provider.Cause:
		return said
	case stage == provider.Install:
		return installing + "nextSteps= | " + said
	default:
		return "Degraded=False | nextSteps= | phase!~Running" + phase
	}
}

// objectsFor returns a folder in which an object of a kind is in a stage and has a condition. A cause gets a wait to explain.
func objectsFor(kind string, stage provider.Stage, meaning provider.Meaning, c string) []item {
	inStage := func(installing, running, waiting item) item {
		switch {
		case stage == provider.Install:
			return installing.is(c)
		case stage == provider.Removal:
			return running.beingDeleted().is(c)
		case meaning == provider.Cause || stage == provider.Rollout:
			return waiting.is(c)
		default:
			return running.is(c)
		}
	}
	switch kind {
	case "hive.openshift.io/ClusterDeployment":
		return []item{inStage(installingCD, runningCD, runningCD)}
	case "hive.openshift.io/ClusterPool":
		return []item{inStage(clusterPool, clusterPool, clusterPool.with("status: {standby: 0}"))}
	case "hive.openshift.io/ClusterDeploymentCustomization":
		return []item{clusterPool.with("spec: {inventory: [{name: a}]}"), entry("a", c)}
	case "hive.openshift.io/MachinePool":
		return []item{runningCD, hivePool(3, 3, "").is(c)}
	case "hypershift.openshift.io/HostedCluster":
		return []item{inStage(installingHC, runningHC, behindHC), nodePool}
	case "hypershift.openshift.io/ControlPlaneComponent":
		return []item{runningHC, part("etcd", "4.19.3", up, c)}
	case "hypershift.openshift.io/NodePool":
		return hostedPool(inStage(nodePool, nodePool, nodePool.is("UpdatingConfig=True@1")), md("2,2,2"), newSet("2/2/2"))
	case "cluster.x-k8s.io/Cluster":
		return []item{inStage(newCluster, runningCluster, runningCluster.is("RollingOut=True/RollingOut"))}
	case "controlplane.cluster.x-k8s.io/KubeadmControlPlane":
		cluster := map[bool]item{true: newCluster, false: runningCluster}[stage == provider.Install]
		return []item{cluster, kcp("v1.33.1").is(c)}
	case "cluster.x-k8s.io/MachineDeployment":
		return []item{runningCluster, md("2,2,1").is(c), newSet("2/2/1")}
	case "cluster.x-k8s.io/MachineSet":
		return []item{runningCluster, md("2,2,1"), newSet("2/2/1").is(c)}
	case "cluster.x-k8s.io/MachinePool":
		return []item{runningCluster, machinePool.with("spec: {replicas: 3}").is(c)}
	case "siteconfig.open-cluster-management.io/ClusterInstance":
		return []item{inStage(newInstance, newInstance, newInstance)}
	case "cluster.open-cluster-management.io/ManagedCluster":
		return []item{runningCD.declaring(registers), inStage(acceptedMC, availableMC, availableMC.is(leaseOut))}
	case "cluster.open-cluster-management.io/ClusterCurator":
		return []item{runningCD.declaring(byCurator), curator.is(c)}
	case "operator.open-cluster-management.io/Klusterlet":
		return []item{runningHC.declaring(registers), acceptedMC, klusterlet.is(c)}
	default:
		panic("there are no objects for the table of " + kind)
	}
}

func TestAFaultThatMayPassIsReportedOnlyOnceItHasLasted(t *testing.T) {
	for _, table := range tables() {
		for _, row := range table.Rows {
			if row.Patience == 0 {
				continue
			}
			s := rowState(table, row)
			t.Run(s.name, func(t *testing.T) {
				h, due := newMemoryHub(s.eras[0], s.objects), time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).Add(row.Patience)
				h.now = due.Add(-time.Second)
				fixture.Must(t, compare(memoryName, "Degraded=False | nextSteps=", h.reconcile(t)))
				if !h.until.Equal(due) {
					t.Errorf("it is looked at again at %s, not at %s", h.until, due)
				}
				h.now = due
				fixture.Must(t, compare(memoryName, s.want, h.reconcile(t)))
			})
		}
	}
}
