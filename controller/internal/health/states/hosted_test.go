package states_test

import (
	"fmt"
	"slices"
	"strings"
)

const (
	hypershift = "hypershift.openshift.io/v1beta1"
	hostedSpec = `spec: {pullSecret: {name: pull}, platform: {type: None}, etcd: {managementType: Managed, managed: {storage: {type: PersistentVolume}}}, services: [
  {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}, {service: OAuthServer, servicePublishingStrategy: {type: Route}},
  {service: Konnectivity, servicePublishingStrategy: {type: Route}}, {service: Ignition, servicePublishingStrategy: {type: Route}}]}`
)

var (
	newHC        = base(hypershift, "HostedCluster", hostedSpec).with("spec: {release: {image: 'example.com/ocp:4.19.3'}}").declaring("version: 4.19.3")
	installingHC = newHC.with("%s", history("version", "4.19.3=Partial")).
			is("ValidConfiguration=True", "ValidReleaseImage=True", "Available=False/WaitingForAvailable", "KubeAPIServerAvailable=False/WaitingForAvailable", "Degraded=False")
	runningHC = installingHC.with("%s", history("version", "4.19.3=Completed")).
			is("Available=True", "KubeAPIServerAvailable=True", "EtcdAvailable=True/QuorumAvailable", "Progressing=False", "ClusterVersionSucceeding=True")
	upgradingHC = runningHC.with("%s", history("version", "4.19.3=Partial", "4.18.1=Completed"))
	behindHC    = runningHC.with("%s", history("version", "4.18.1=Completed"))
	// Its operator claims to be initialized from the first.
	hcp = base(hypershift, "HostedControlPlane", hostedSpec).with(`metadata: {namespace: NAME-NAME}, status: {initialized: true, ready: false},
  spec: {releaseImage: 'example.com/ocp:4.19.3', dns: {baseDomain: example.com}, infraID: NAME, issuerURL: 'https://example.com', sshKey: {}}`)
)

// history returns a status's version or controlPlaneVersion from VERSION=STATE, the newest first.
func history(field string, entries ...string) string {
	var list []string
	more, updates := "", ""
	if field == "version" {
		more, updates = "verified: false, completionTime: '2024-01-01T00:00:00Z'", "availableUpdates: []"
	}
	for _, e := range entries {
		version, state, _ := strings.Cut(e, "=")
		list = append(list, fmt.Sprintf("{version: %s, image: 'example.com/ocp:%[1]s', state: %s, startedTime: '2024-01-01T00:00:00Z', %s}", version, state, more))
	}
	desired, _, _ := strings.Cut(entries[0], "=")
	return fmt.Sprintf("status: {%s: {desired: {version: %s, image: 'example.com/ocp:%[2]s'}, observedGeneration: 1, history: [%s], %s}}", field, desired, strings.Join(list, ", "), updates)
}

func hostedClusters() []state {
	down := []string{"Available=False/WaitingForAvailable: no API server", "KubeAPIServerAvailable=False/WaitingForAvailable: no API server"}
	const blockedBy = "Progressing=False/Blocked: cluster version is not upgradeable"
	workers := nodePool.with("status: null")
	noWorkers := runningHC.with("%s", history("version", "4.19.3=Partial")).is("ClusterVersionSucceeding=False/ClusterOperatorsNotAvailable")
	return slices.Concat(
		each("ValidConfiguration ValidReleaseImage SupportedHostedCluster", func(kind string) state {
			return given("hosted blocked by "+kind, blocked+"message~it is not", installingHC.is(kind+"=False/Invalid: it is not"))
		}),
		[]state{
			given("hosted with no status", installing+"cluster.initialized=", newHC),
			given("hosted initialized only with its API server", installing+"cluster.initialized= | version=", installingHC, hcp).
				then("Available=True | cluster.initialized=true", noWorkers).
				then(degraded+"Available=False | cluster.initialized=true", noWorkers.is(down...)),
			given("hosted with its API server, but not yet available", installing, installingHC.is("KubeAPIServerAvailable=True")),
			given("hosted with replicas still starting", installing, installingHC.is("Degraded=True/UnavailableReplicas")),
			given("hosted waiting for its workers", "phase=Installing | Available=True | Degraded=False | version=", noWorkers, workers),
			// With no workers its cluster version never completes.
			given("hosted control plane complete, with no workers", "Available=True | Degraded=False", noWorkers.with("%s", history("controlPlaneVersion", "4.19.3=Completed"))),
			given("hosted running", running+"version=4.19.3 | cluster.initialized=true", runningHC, hcp),
			given("hosted change not yet noticed", updating+"message~yet to take up",
				runningHC.editedFrom("spec: {pullSecret: {name: old}}").is("ReconciliationSucceeded=True@1")),
			given("hosted change noticed", running, runningHC.editedFrom("spec: {pullSecret: {name: old}}").is("ReconciliationSucceeded=True@2")),
			given("hosted upgrading", updating+"version=4.18.1 | message~4.19.3", upgradingHC),
			given("hosted upgrade not yet noticed", updating+"version=4.18.1", behindHC),
			given("hosted upgrade not yet noticed, with no declared version", updating, behindHC.declaring("")),
			given("hosted upgrade not yet applied", updating, runningHC.declaring("version: 4.20.0")),
			given("hosted control plane upgrading", updating, runningHC.with("%s", history("controlPlaneVersion", "4.19.4=Partial", "4.19.3=Completed"))),
			given("hosted upgrade blocked", degraded+"Available=True | Progressing=False | cluster.reason=Blocked | message~not upgradeable | message~admin ack",
				behindHC.is(blockedBy, "ClusterVersionUpgradeable=False/AdminAckRequired: needs an admin ack")),
			given("hosted upgrade to a digest blocked", degraded+"cluster.reason=Blocked",
				runningHC.with("spec: {release: {image: 'example.com/ocp@sha256:%064d'}}", 0).declaring("").is(blockedBy)),
			given("hosted blocked with nothing to do", running, runningHC.is("Progressing=False/Blocked: the registry is down")),
			given("hosted upgrade paused", updating+"message~paused until", behindHC.is(blockedBy, "ReconciliationActive=False/ReconciliationPaused: paused until May")),
			given("hosted upgrade refused", degraded+"Available=True | message~too new", behindHC.is("ValidReleaseImage=False/InvalidImage: too new")),
			given("hosted upgrade failing", degraded+"Available=True | message~dns is degraded", upgradingHC.is("ClusterVersionSucceeding=False/ClusterOperatorDegraded: dns is degraded"), nodePool),
			given("hosted scaled to no workers", running, runningHC.is("ClusterVersionSucceeding=False/ClusterOperatorsNotAvailable")),
			given("hosted scaling up from no workers", updating+"nextSteps=", runningHC.is("ClusterVersionSucceeding=False/ClusterOperatorsNotAvailable"), workers),
			given("hosted degraded", degraded+"Available=True | message~1 unavailable", runningHC.is("Degraded=True/UnavailableReplicas: 1 unavailable")),
			given("hosted down when first seen", degraded+"Available=False | cluster.initialized=true | message~no API server", runningHC.is(down...)),
			given("hosted being deleted takes a failed pool with it", removing+"Degraded=False | nextSteps= | pool.state=Waiting",
				runningHC.beingDeleted(), nodePool.is("ValidReleaseImage=False/ValidationFailed@1: no pull secret")),
			given("hosted being deleted", removing+"Degraded=False", runningHC.is(down...).beingDeleted()),
		})
}
