package ui_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// world is a hub with no controller: the tests write each status.
type world struct {
	*hub.Hub

	t testing.TB
}

func start(t testing.TB) world {
	t.Helper()
	return world{server.Use(t, fixture.Root(t, "kustomize/crds"), hub.TektonCRDs(t), "../status/testdata/argocd.yaml"), t}
}

// cluster is a FleetCluster. Labels, spec and status are the insides of YAML flow mappings.
type cluster struct{ name, kind, labels, spec, status string }

func (w world) put(clusters ...cluster) {
	w.t.Helper()
	for _, c := range clusters {
		if c.status != "" {
			c.status = "status: {observedGeneration: 1, " + c.status + "}"
		}
		w.Applyf(w.t, `{apiVersion: slipway.dev/v1alpha1, kind: FleetCluster, metadata: {name: %s, labels: {%s}},
  spec: {clusters: [{apiVersion: example.com/v1, kind: %s, namespace: %[1]s, name: %[1]s}], %[4]s}, %s}`, c.name, c.labels, cmp.Or(c.kind, "ClusterDeployment"), c.spec, c.status)
	}
}

func (w world) remove(name string) {
	w.t.Helper()
	o := fixture.Objects(w.t, "{apiVersion: slipway.dev/v1alpha1, kind: FleetCluster, metadata: {name: "+name+"}}")[0]
	fixture.Must(w.t, w.Client.Delete(w.t.Context(), &unstructured.Unstructured{Object: o}))
}

func (w world) fleet(status string) {
	w.t.Helper()
	w.Applyf(w.t, `{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: prod, namespace: slipway},
  spec: {source: {url: "https://git.example.com/fleet.git"}}, status: {observedGeneration: 1, %s}}`, status)
}

func (w world) run(name, pipeline, revision, succeeded, reason, message string) {
	w.t.Helper()
	w.Applyf(w.t, `{apiVersion: tekton.dev/v1, kind: PipelineRun, spec: {pipelineRef: {name: %[2]s}},
  metadata: {name: %[1]s, namespace: slipway, labels: {tekton.dev/pipeline: %[2]s}, annotations: {slipway.dev/revision: %[3]q}},
  status: {conditions: [%[4]s], results: [{name: list, value: [a]}]}}`, name, pipeline, revision, condition("Succeeded", succeeded, reason, message))
}

func (w world) migration(name, spec, waitsFor string) {
	w.t.Helper()
	w.Applyf(w.t, `{apiVersion: slipway.dev/v1alpha1, kind: Migration, metadata: {name: %s, namespace: slipway}, spec: {fleet: prod, mode: Apply, %s},
  status: {step: Wait, conditions: [%s, %s, %s, %s, %s]}}`, name, spec, condition("Ready", "Unknown", "Waiting", waitsFor),
		condition("Inventory", "True", "Done", ""), condition("Verify", "True", "Done", ""), condition("Propose", "True", "Done", ""), condition("Wait", "False", "Waiting", waitsFor))
}

func condition(kind, status, reason, message string) string {
	return fmt.Sprintf(`{type: %s, status: %q, reason: %s, message: %s, lastTransitionTime: %q}`,
		kind, status, reason, quote(message), time.Now().Add(-7*time.Minute).UTC().Format(time.RFC3339))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

// upgrading is a hosted cluster in the middle of everything.
func upgrading() cluster {
	const name = "shop"
	return cluster{name: name, kind: "HostedCluster", labels: "tier: prod, ring: '1', region: eu-west",
		spec: `components: [{name: certificates, version: a}, {name: storage, version: a, after: Cluster}, {name: database, version: a, after: Cluster},
    {name: ingress, version: a, after: Components}, {name: portal, version: a, after: Cluster}, {name: dashboards, version: a, after: Cluster}],
  pools: [{apiVersion: example.com/v1, kind: NodePool, name: batch}]`,
		status: fmt.Sprintf(`phase: Updating, version: 4.20.1, message: "NodePool workers: 4 of 10 machines are up to date",
  clusters: [{kind: HostedCluster, namespace: %[1]s, name: %[1]s, phase: Running, version: 4.20.1, registration: Available, controlPlane: {total: 30, done: 30}}],
  pools: [{kind: NodePool, name: infra, state: Complete, desired: 3, updated: 3, version: 4.20.1},
    {kind: NodePool, name: workers, state: RollingOut, desired: 10, updated: 4, old: 6, version: 4.19.9, targetVersion: 4.20.1}],
  components: [{name: certificates, ready: true}, {name: storage, ready: true, dependsOn: [cluster]}, {name: ingress, ready: true, dependsOn: [certificates]},
    {name: database, ready: false, reason: ReconciliationError, message: "Job schema: it has reached its backoff limit", dependsOn: [storage, certificates]},
    {name: portal, ready: false, reason: WaitingForDependencies, dependsOn: [database, ingress]}, {name: dashboards, ready: false, reason: NotApplied, dependsOn: [portal]}],
  conditions: [%s, %s, %s]`, name, condition("Available", "True", "AsExpected", ""),
			condition("ComponentsReady", "False", "ReconciliationError", "database: Job schema: it has reached its backoff limit"),
			condition("UsesV1beta1", "True", "Written", "fields were written through Cluster API's v1beta1 by autoscaler"))}
}

// failedInstall is a cluster with a next step of each kind.
func failedInstall(name string) cluster {
	const message = "VcpuLimitExceeded: the install needs more vCPUs than the account's quota"
	return cluster{name: name, labels: "tier: prod", status: fmt.Sprintf(`phase: Failed, message: %[2]q,
  clusters: [{kind: ClusterDeployment, namespace: %[1]s, name: %[1]s, phase: Failed, message: %[2]q}], conditions: [%[3]s],
  nextSteps: [{text: Start again, command: [kubectl, -n, %[1]s, delete, clusterdeployment, %[1]s], deletes: true},
    {text: Read the log, command: [kubectl, -n, %[1]s, logs, -l, "job in (a)"]}, {text: Raise the quota}]`,
		name, message, condition("Available", "False", "InstallFailed", message))}
}

// sample returns the nth cluster of a made-up fleet, which is mostly well.
func sample(n int) cluster {
	regions, tiers := []string{"eu-west", "us-east", "us-west", "ap-south", "eu-north"}, []string{"prod", "prod", "stage", "dev"}
	region, tier := regions[n%len(regions)], tiers[n%len(tiers)]
	state := "phase: Running, version: " + []string{"4.20.1", "4.20.1", "4.19.9", "4.20.1", "4.18.22", "4.19.9", "4.20.1"}[n%7]
	switch {
	case n%211 == 3:
		state = `phase: Failed, message: "VcpuLimitExceeded: the install needs more vCPUs than the account's quota"`
	case n%307 == 10:
		state = `phase: Unreachable, version: 4.19.9, message: "the API server does not answer"`
	case n%401 == 21:
		state = `phase: Degraded, version: 4.20.1, message: "MachinePool worker: no subnet in the zone"`
	case n%23 == 5:
		state = "phase: Installing"
	case n%13 == 1:
		state = "phase: Updating, version: 4.20.1"
	case tier == "dev" && n%3 > 0:
		state = "phase: Hibernating, version: 4.19.9"
	}
	return cluster{
		name: fmt.Sprintf("%s-%s-%d", tier, region, n), kind: []string{"ClusterDeployment", "ClusterDeployment", "HostedCluster"}[n%3],
		labels: fmt.Sprintf("tier: %s, region: %s, ring: '%d'", tier, region, n%3), status: state,
	}
}
