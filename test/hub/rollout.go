package hub

import (
	"strings"
	"testing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/fixture"
)

// RolloutCRDs returns a folder with the small CRDs that SyncCluster needs.
func RolloutCRDs(t testing.TB) string {
	return SmallCRD("hive.openshift.io/v1", "ClusterDeployment").With(SmallCRD("argoproj.io/v1alpha1", "Application")).Dir(t)
}

// Ringed returns a repo whose Hive clusters a, b and c are in the rings canary, early and prod. All have the label tier.
// The settings are further fields of each ring.
func Ringed(tier string, settings [3]string) fixture.Files {
	return fixture.Hive("a", "b", "c").Edit("bases/hive/kustomization.yaml", "- pool.yaml\n", "").
		Edit("bases/hive/cluster.yaml", "tier: dev", "tier: "+tier).With(fixture.Config(`rollout:
  rings:
  - {name: canary, clusterSelector: {matchLabels: {slipway.dev/name: a}}, ` + settings[0] + `}
  - {name: early, clusterSelector: {matchLabels: {slipway.dev/name: b}}, ` + settings[1] + `}
  - {name: prod, ` + settings[2] + `}`))
}

// Tiers returns the published label tier of those clusters.
func Tiers(rendered fixture.Files) string {
	var tiers []string
	for _, name := range []string{"a", "b", "c"} {
		cluster := object.Parse([]byte(rendered["clusters/"+name+"/clusterdeployment-"+name+".yaml"]))
		tiers = append(tiers, cluster.String("metadata", "labels", "tier"))
	}
	return strings.Join(tiers, " ")
}

// SyncCluster does the part of Argo CD and Hive for one of them. A cluster of the tier "bad" becomes unreachable.
func (h *Hub) SyncCluster(t testing.TB, rendered fixture.Files, name string) {
	t.Helper()
	files := rendered.Under("clusters/" + name)
	cluster := object.Parse([]byte(files["clusterdeployment-"+name+".yaml"]))
	status := `conditions: [{type: Ready, status: "True", reason: Running}]`
	if cluster.String("metadata", "labels", "tier") == "bad" {
		status = `conditions: [{type: Unreachable, status: "True", reason: ErrorConnectingToCluster}]`
	}
	cluster.Set(true, "spec", "installed")
	cluster["status"] = map[string]any(object.Parse([]byte(status)))
	h.Sync(t, name, "head", string(cluster.YAML()), files["fleetcluster-"+name+".yaml"])
}
