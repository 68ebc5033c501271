package cli_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/fixture"
)

func TestAHarmlessKindNeedsConsentToDestroy(t *testing.T) {
	const set = "spec: {resourceApplyMode: Sync, resources: [{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, metadata: {name: m}}]}"
	curator := document("cluster.open-cluster-management.io/v1beta1", "ClusterCurator", "a", "a", "spec: {desiredCuration: destroy}")
	for entry, c := range map[string]struct{ before, after []string }{
		"ClusterCurator/a/a/cluster": {after: []string{curator}},
		"SyncSet/a/infra":            {before: []string{document("hive.openshift.io/v1", "SyncSet", "a", "infra", set)}},
	} {
		t.Run(entry, func(t *testing.T) {
			repo, _ := published(t, withHub("", c.before...))
			expectRefused(t, repo.Publish(withHub("", c.after...)), "hub/shared", "destroy: ["+entry+"]")
			fixture.Same(t, "the changed folders", []string{"hub/shared"}, repo.Publish(withHub("destroy: ["+entry+"]", c.after...)).Paths("changed"))
		})
	}
}

func TestHyperShiftsTagIsPublished(t *testing.T) {
	const platform = "type: AWS\n    aws: {resourceTags: [{key: team, value: blue}]}\n  infraID: a-x7k2p"
	repo, _ := published(t, fixture.Hosted("a").Edit("clusters/a/cluster.yaml", "type: None", platform))
	output := repo.Git("show", "rendered:clusters/a/hostedcluster-a.yaml")
	if !strings.Contains(output, "key: team") || !strings.Contains(output, "key: kubernetes.io/cluster/a-x7k2p") {
		t.Errorf("the output lacks a tag:\n%s", output)
	}
}
