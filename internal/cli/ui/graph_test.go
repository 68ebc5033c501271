package ui

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/fixture"
)

func TestWhatBlocks(t *testing.T) {
	const up, hasUnreadyDependency = "conditions: [{type: Available, status: 'True'}]", "reason: WaitingForDependencies"
	for name, c := range map[string]struct{ cluster, want string }{
		"nothing":              {"status: {components: [{name: a, ready: true}, {name: b, ready: true, dependsOn: [a]}]}", "0:a 1:b"},
		"the root of a chain":  {"status: {components: [{name: c, dependsOn: [b]}, {name: b, dependsOn: [a]}, {name: a}, {name: aside}]}", "0:a! 0:aside 1:b 2:c"},
		"the last one left":    {"status: {components: [{name: a, ready: true}, {name: b, dependsOn: [a]}]}", "0:a 1:b!"},
		"a cluster not up":     {"status: {components: [{name: a, dependsOn: [cluster], " + hasUnreadyDependency + "}]}", "0:cluster! 1:a"},
		"a cluster upgrading":  {"status: {" + up + ", components: [{name: a, dependsOn: [cluster], " + hasUnreadyDependency + "}]}", "0:cluster! 1:a"},
		"not the cluster":      {"status: {" + up + ", components: [{name: a}, {name: b, dependsOn: [a, cluster], " + hasUnreadyDependency + "}]}", "0:a! 0:cluster 1:b"},
		"a cluster now asleep": {"status: {components: [{name: a, ready: true, dependsOn: [cluster]}]}", "0:cluster 1:a"},
		"not a later wave":     {"spec: {components: [{name: a}, {name: b, dependsOn: [a]}]}", "0:a! 1:b"},
		"no dependsOn yet":     {"{spec: {components: [{name: a}, {name: b, after: Components}]}, status: {components: [{name: a}, {name: b}]}}", "0:a! 0:b"},
		"no status yet":        {"spec: {components: [{name: a}]}", "0:a!"},
		"a cycle":              {"status: {components: [{name: a, dependsOn: [b]}, {name: b, dependsOn: [a]}]}", "1:b 2:a"},
		"a control plane": {`status: {components: [{name: a, dependsOn: [controlplane/api, controlplane/dns], ` + hasUnreadyDependency + `}],
  clusters: [{controlPlane: {blocking: etcd, pending: [{name: api, dependsOn: [etcd]}]}}]}`, "0:etcd! 1:api 0:controlplane/api! 0:controlplane/dns 1:a"},
	} {
		var cluster v1alpha1.FleetCluster
		fixture.Must(t, yaml.UnmarshalStrict([]byte(c.cluster), &cluster))
		var got []string
		for _, g := range graphsOf(&cluster) {
			for _, n := range g.Nodes {
				got = append(got, fmt.Sprint(n.Column, ":", n.Name, map[bool]string{true: "!"}[n.Blocking]))
			}
		}
		fixture.Same(t, name, c.want, strings.Join(got, " "))
	}
}
