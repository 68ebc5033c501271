package states_test

const (
	bySyncSet = "version: 4.20.1, upgradedBy: SyncSet upgrade"
	byCurator = "version: 4.20.1, upgradedBy: ClusterCurator NAME"
)

var (
	curator     = base("cluster.open-cluster-management.io/v1beta1", "ClusterCurator", "spec: {desiredCuration: upgrade}")
	syncSet     = base(hive, "SyncSet", "metadata: {name: s}, spec: {clusterDeploymentRefs: [{name: NAME}], resourceApplyMode: Sync}")
	selectorSet = base(hive, "SelectorSyncSet", "metadata: {namespace: null}, spec: {resourceApplyMode: Sync}")
)

// versionedCD has the label of its latest update, and a completed 4.19.3 before that.
func versionedCD(version, state, conditions string) item {
	const rest = "startedTime: '2024-01-01T00:00:00Z', completionTime: '2024-01-01T01:00:00Z', verified: true"
	return runningCD.with("metadata: {labels: {hive.openshift.io/version: %[1]s}}, status: {clusterVersionStatus: {"+
		"availableUpdates: [], observedGeneration: 1, versionHash: h, desired: {version: %[1]s, image: i}, conditions: [%[3]s], history: ["+
		"{state: %[2]s, version: %[1]s, image: 'r@sha256:new', %[4]s}, {state: Completed, version: 4.19.3, image: old, %[4]s}]}}",
		version, state, conditions, rest)
}

func clusterSync(list, name string, generation int, result string) item {
	return base("hiveinternal.openshift.io/v1alpha1", "ClusterSync", "spec: {}").
		with("status: {%s: [{name: %s, observedGeneration: %d, result: %s, failureMessage: hunter2}]}", list, name, generation, result)
}

func hiveUpgrades() []state {
	const edit = "spec: {resourceApplyMode: Upsert}"
	before, during, after := versionedCD("4.19.4", "Completed", ""), versionedCD("4.20.1", "Partial", ""), versionedCD("4.20.1", "Completed", "")
	failedJob := curator.is("clustercurator-job=True/Job_failed: no such version")
	return []state{
		given("Hive upgrades", updating+"version=4.19.4 | message~yet to start", before.declaring(bySyncSet)).
			then(updating+"version=4.19.3 | cluster.reason=Upgrading | message~upgrading to 4.20.1", during).
			then(running+"version=4.20.1", after),
		given("Hive's label alone ends no upgrade", updating+"message~sync-clusterversion-status",
			runningCD.with("metadata: {labels: {hive.openshift.io/version: 4.20.1}}").declaring(bySyncSet)),
		given("Hive upgrades by digest", running, after.declaring("image: 'r@sha256:new', upgradedBy: SyncSet upgrade")),
		given("Hive has another digest", updating, after.declaring("image: 'r@sha256:next', upgradedBy: SyncSet upgrade")),
		given("Hive upgraded from elsewhere", updating+"message~upgrading to 4.20.1", during.declaring("version: 4.18.1")).then(running, after),
		given("Hive is past the upgrade", degraded+"cluster.reason=VersionAhead", versionedCD("4.20.5", "Completed", "").declaring(bySyncSet)),
		given("Hive's upgrade fails", degraded+"message~dns is down",
			versionedCD("4.20.1", "Partial", `"Failing=True/ClusterOperatorDegraded: dns is down"`).declaring(bySyncSet)),
		given("Hive's upgrade is refused", degraded+"message~not signed",
			versionedCD("4.19.4", "Completed", `"ReleaseAccepted=False/RetrievePayload: not signed"`).declaring(bySyncSet)),
		given("Hive's upgrade is invalid", degraded+"nextSteps~channel", versionedCD("4.19.4", "Completed", `"Invalid=True"`).declaring(bySyncSet)),
		given("Hive's upgrade is healthy", updating, versionedCD("4.20.1", "Partial", `"Failing=False", "ReleaseAccepted=True"`).declaring(bySyncSet)),
		given("Hive sleeps through an upgrade", hibernating, sleepingCD.declaring(bySyncSet), syncSet),
		given("a curator's job failed", degraded+"message~no such version", before.declaring(byCurator), failedJob),
		given("a curator's job gave up on an upgrade that ended", running, after.declaring(byCurator), failedJob),

		given("a SyncSet with no ClusterSync", updating+"message~the SyncSet s", runningCD, syncSet),
		given("a SyncSet of another cluster", running, runningCD, syncSet.with("spec: {clusterDeploymentRefs: [{name: other}]}")),
		given("an edited SyncSet", updating+"cluster.reason=Syncing", runningCD, syncSet.editedFrom(edit), clusterSync("syncSets", "s", 1, "Success")).
			then(updating+"message!~hunter2", clusterSync("syncSets", "s", 2, "Failure")).
			then(running, clusterSync("syncSets", "s", 2, "Success")),
		given("an edited SelectorSyncSet", updating+"message~the SelectorSyncSet NAME",
			runningCD, selectorSet.editedFrom(edit), clusterSync("selectorSyncSets", "NAME", 1, "Success")).
			then(running, clusterSync("selectorSyncSets", "NAME", 2, "Success")),
		given("a SyncSet keeps failing", degraded, after.declaring(bySyncSet).is("SyncSetFailed=True/SyncSetApplyFailure")),
	}
}
