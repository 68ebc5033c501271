package settled_test

import (
	"testing"

	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/settled"
)

func TestCheck(t *testing.T) {
	const pool, components = ", pools: [{kind: Pool, name: a, state: ", ", conditions: [{type: ComponentsReady, message: dns, status: "
	for fields, want := range map[string]string{
		"phase: Running":     "",
		"phase: Hibernating": "",
		"phase: Installing":  "its phase is Installing",
		"phase: Degraded":    "its phase is Degraded",
		"phase: Unknown":     "its phase is Unknown",

		"phase: Running, observedGeneration: 1":                              "status is of generation 1, not 2",
		"phase: Running, observedGeneration: 3":                              "status is of generation 3, not 2",
		"phase: Running, clusters: [{kind: Site, name: a, phase: Updating}]": "Site a is Updating",
		"phase: Running, conditions: [{type: Registered, status: 'False'}]":  "",

		"phase: Running" + pool + "Complete}]":    "",
		"phase: Running" + pool + "Paused}]":      "Pool a is Paused",
		"phase: Running" + pool + "Waiting}]":     "Pool a is Waiting",
		"phase: Hibernating" + pool + "Waiting}]": "",

		"phase: Running" + components + "'True'}]":  "",
		"phase: Running" + components + "'False'}]": "ComponentsReady is False: dns",
		"phase: Running" + components + "Unknown}]": "ComponentsReady is Unknown: dns",
	} {
		status := parse(t, fields)
		got := ""
		if err := settled.Check(2, status); err != nil {
			got = err.Error()
		}
		if got != want || settled.Cluster(2, status) != (want == "") {
			t.Errorf("%s: want %q, got %q", fields, want, got)
		}
	}
}

func TestCheckRolloutsIgnoresHealth(t *testing.T) {
	for fields, ended := range map[string]bool{
		"phase: Installing": true,
		"phase: Degraded":   true,
		"phase: Unknown":    false,
		"phase: Updating":   false,

		"phase: Degraded, clusters: [{phase: Updating}]": false,
		"phase: Degraded, clusters: [{phase: Unknown}]":  false,
		"phase: Degraded, pools: [{state: Failed}]":      false,
	} {
		if err := settled.CheckRollouts(2, parse(t, fields)); (err == nil) != ended {
			t.Errorf("%s: got %v", fields, err)
		}
	}
}

func parse(t *testing.T, fields string) v1alpha1.FleetClusterStatus {
	t.Helper()
	status := v1alpha1.FleetClusterStatus{ObservedGeneration: 2}
	if err := yaml.UnmarshalStrict([]byte("{"+fields+"}"), &status); err != nil {
		t.Fatal(err)
	}
	return status
}
