package status_test

import (
	"encoding/json"
	"strings"
	"testing"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/cli/statusview"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

func TestWaitEndsOnceAllAreSettled(t *testing.T) {
	w := start(t)
	w.status("--wait", "--timeout", "50ms").Expect(t, 1, "there is no cluster on the hub")
	w.status("east", "--wait", "--timeout", "50ms").Expect(t, 1, `timed out after 50ms: there is no cluster "east"`)
	waiting, interrupted := w.background("east", "--wait"), w.background("--wait")
	waiting.prints("Waiting: ")
	interrupted.prints("Waiting: ")
	interrupted.stop()
	interrupted.ends(3)

	w.cluster("asleep", "phase: Hibernating")
	w.cluster("hosted.east", "phase: Installing, message: bootstrapping")
	w.status("--wait", "--timeout", "50ms").Expect(t, 1, "1 of 2 clusters not settled\n  hosted.east  Installing  bootstrapping")
	w.status("--wait", "-l", "space=asleep", "--timeout", "1ns").Expect(t, 0)
	w.cluster("hosted.east", "phase: Running, conditions: ["+falseCondition("ComponentsReady", "RollingOut", "dns")+"]")
	w.status("--wait", "--timeout", "300ms").Expect(t, 1, "components: dns")
	if len(waiting.code) > 0 {
		t.Fatalf("it ended too soon:\n%s", waiting.text())
	}
	w.cluster("hosted.east", "phase: Running")
	waiting.ends(0)
	waiting.prints("hosted.east  Running")

	w.apply("{apiVersion: slipway.dev/v1alpha1, kind: FleetCluster, metadata: {name: asleep}, spec: {clusters: [{apiVersion: a/v1, kind: Cluster, name: new}]}}")
	w.status("asleep", "--wait", "--timeout", "50ms").Expect(t, 1, "status is of generation 1, not 2")
}

func TestAWatchOutlastsARestartOfTheAPIServer(t *testing.T) {
	w := start(t)
	w.cluster("a", "phase: Installing")
	w.cluster("b", "phase: Running")
	w.cluster("quiet", "phase: Running")
	text, lines := w.background("--watch"), w.background("--watch", "-o", "json")
	text.prints("FleetCluster a  Installing")
	lines.prints(`"added"`)
	w.cluster("a", "phase: Failed, message: quota")
	text.prints("FleetCluster a  Failed  quota")

	w.StopAPIServer(t)
	text.prints("Out of touch with the hub")
	w.StartAPIServer(t)
	hub.Eventually(t, func() error { return w.Client.List(t.Context(), &v1alpha1.FleetClusterList{}) })
	w.remove("b")
	w.cluster("a", "phase: Running")
	text.prints("FleetCluster a  Running")
	text.prints("FleetCluster b  gone")
	text.prints("In touch with the hub again")
	lines.prints(`"type":"removed","kind":"FleetCluster","name":"b"`)
	for _, r := range []*running{text, lines} {
		r.stop()
		r.ends(0)
	}
	if strings.Count(text.text(), "quiet") != 1 || strings.Contains(text.text(), "Not checked") {
		t.Errorf("what did not change was printed:\n%s", text.text())
	}
	for line := range strings.Lines(lines.text()) {
		fixture.Must(t, json.Unmarshal([]byte(line), new(statusview.Change)))
	}
}
