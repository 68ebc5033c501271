package states_test

import (
	"fmt"
	"strings"
)

// A change of version or configuration leaves the infrastructure template as it is, which is what fools the weaker checks.
const (
	oldTemplate   = "version: 4.18.1, bootstrap: {dataSecretName: old}"
	newTemplate   = "version: 4.19.3, bootstrap: {dataSecretName: new}"
	otherConfig   = "version: 4.19.3, bootstrap: {dataSecretName: old}"
	otherMachines = newTemplate + ", infrastructureRef: {name: small}"

	complete   = running + "pool.state=Complete | "
	rollingOut = updating + "pool.state=RollingOut | "
)

func machines(kind, template string) item {
	return base(capiV1beta2, kind, `spec: {clusterName: NAME, selector: {matchLabels: {pool: a}},
  template: {spec: {clusterName: NAME, infrastructureRef: {apiGroup: example.com, kind: T, name: large}}}}`).with("spec: {template: {spec: {%s}}}", template)
}

// md takes its replicas, up to date and available, as "3,1,2".
func md(counters string) item {
	n := strings.Split(counters, ",")
	return machines("MachineDeployment", newTemplate).
		with("spec: {replicas: 2}, status: {observedGeneration: 1, replicas: %s, upToDateReplicas: %s, availableReplicas: %s}", n[0], n[1], n[2])
}

// set takes its replicas wanted, present and available, as "2/2/2".
func set(name, template, counters string) item {
	n := strings.Split(counters, "/")
	return machines("MachineSet", template).with("metadata: {name: %s, ownerReferences: [%s]}", name, owner("")).
		with("spec: {replicas: %s}, status: {observedGeneration: 1, replicas: %s, availableReplicas: %s}", n[0], n[1], n[2])
}

func owner(more string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: MachineDeployment, name: NAME, controller: true, %s}", capiV1beta2, more)
}

func oldSet(counters string) item { return set("old", oldTemplate, counters) }
func newSet(counters string) item { return set("new", newTemplate, counters) }

// traces returns each step of a rollout twice: for a plain MachineDeployment, and under a NodePool that claims to have finished (F).
func traces() (states []state) {
	settled, edited := md("2,2,2"), md("2,2,2").editedFrom("spec: {template: {spec: {"+oldTemplate+"}}}")
	seen := edited.with("status: {observedGeneration: 2}").is("RollingOut=False/NotRollingOut")
	v1beta1 := settled.with("status: {upToDateReplicas: null, availableReplicas: null, updatedReplicas: 2}")
	steps := append(inBothEras(
		given("A0 at rest", complete+"pool.desired=2 | pool.updated=2 | pool.old= | pool.version=4.19.3", settled, newSet("2/2/2")),
		given("A1 edited", rollingOut+"pool.updated=0 | pool.old=2", edited, oldSet("2/2/2")),
		given("A2 no new set yet", rollingOut+"pool.updated=0 | pool.old=2 | pool.targetVersion=4.19.3 | pool.version!~4.19.3", seen, oldSet("2/2/2")),
		given("A2 for a change of configuration", rollingOut+"pool.old=2", seen, set("old", otherConfig, "2/2/2")),
		given("A2 for a change of machines", rollingOut+"pool.old=2", seen, set("old", otherMachines, "2/2/2")),
		given("A3 an empty new set", rollingOut+"pool.updated=0 | pool.old=2", seen, oldSet("2/2/2"), newSet("1/null/null")),
		given("A4 surging", rollingOut+"pool.desired=2 | pool.updated=0 | pool.old=2 | pool.version!~4.19.3", md("3,1,2"), oldSet("2/2/2"), newSet("1/1/0")),
		given("A4 half way", rollingOut+"pool.updated=1 | pool.old=1 | message~1 of 2", md("3,2,2"), oldSet("1/1/1"), newSet("2/2/1")),
		given("A5 draining", rollingOut+"pool.updated=2 | pool.old=1", md("3,2,2"), oldSet("0/1/0"), newSet("2/2/2")),
		given("A6 done", complete+"pool.version=4.19.3", seen, newSet("2/2/2")),
		given("A6 with the old set kept", complete, seen, oldSet("0/null/null"), newSet("2/2/2")),
		given("B no counters", rollingOut, md("null,null,null").with("spec: {replicas: 0}"), newSet("0/0/0")),
		given("C stale conversion data", complete,
			seen.with(`metadata: {annotations: {cluster.x-k8s.io/conversion-data: '{"status":{"replicas":3,"upToDateReplicas":1}}'}}`), newSet("2/2/2")),
		given("H rolled back", rollingOut+"pool.old=1", settled, newSet("2/2/2"), oldSet("0/1/1")),
	),
		given("D only the old counter agrees", rollingOut, v1beta1.with("status: {v1beta2: {upToDateReplicas: 0, availableReplicas: 2}}"), newSet("2/2/2")).on(older),
		given("D with no new counters at all", complete, v1beta1.with(`apiVersion: cluster.x-k8s.io/v1beta1, status: {availableReplicas: 2},
  spec: {template: {spec: {infrastructureRef: {apiGroup: null, apiVersion: example.com/v1alpha4}}}}`), newSet("2/2/2")).on(older),
	)
	for _, step := range steps {
		pool := nodePool
		if strings.HasPrefix(step.name, "B") {
			pool = pool.with("spec: {replicas: 0}, status: {replicas: 0}")
		}
		states = append(states,
			given("MachineDeployment "+step.name, step.want, append([]item{runningCluster}, step.objects...)...).on(step.eras...),
			given("NodePool "+step.name, step.want, hostedPool(pool, step.objects...)...).on(step.eras...))
	}
	return states
}
