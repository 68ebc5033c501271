package jsonpatch_test

import (
	"regexp"
	"testing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// additions returns "wave|options" for each rendered object of a folder.
func additions(t *testing.T, folder fixture.Files) map[string]string {
	t.Helper()
	out := map[string]string{}
	for name := range folder.Without(argocd.MarkerFile) {
		o := drive.Object(t, folder, name)
		wave, _ := o.Annotation(argocd.SyncWave)
		options, _ := o.Annotation(argocd.SyncOptions)
		out[name] = wave + "|" + options
	}
	return out
}

const confirm = "Prune=confirm,Delete=confirm"

func TestGuardsAndWaves(t *testing.T) {
	store := "apiVersion: external-secrets.io/v1\nkind: SecretStore\nmetadata: {name: vault}\nspec: {provider: {vault: {auth: {tokenSecretRef: {name: token}}}}}\n"
	files := fixture.Hive("a").Append("bases/hive/secrets.yaml", "---\n"+store+"---\n"+fixture.ExternalSecret("token")+"---\n"+fixture.ExternalSecret("other")).
		With(fixture.Folder("hub/ns", fixture.Namespace("hosted")), fixture.Folder("clusters/plain", fixture.Namespace("x")), fixture.Config(`hub: ["hub/*"]`))
	rendered := drive.Render(t, files)
	fixture.Same(t, "a cluster", map[string]string{
		"namespace-a.yaml": "-1|" + confirm, "secret-install-config.yaml": "-1|" + confirm,
		"externalsecret-aws-creds.yaml": "-1|" + confirm, "externalsecret-pull-secret.yaml": "-1|" + confirm,
		"secretstore-vault.yaml": "-1|", "externalsecret-token.yaml": "-1|", "externalsecret-other.yaml": "|",
		"clusterdeployment-a.yaml": "|" + confirm, "machinepool-a-worker.yaml": "|" + confirm, "fleetcluster-a.yaml": "|PruneLast=true",
	}, additions(t, rendered.Under("clusters/a")))
	fixture.Same(t, "a hub folder", map[string]string{"namespace-hosted.yaml": "-1|Prune=false,Delete=false"}, additions(t, rendered.Under("hub/ns")))
	fixture.Same(t, "its marker", "name: \"hub-ns\"\nlabels: {}\n", rendered["hub/ns/slipway.app"])
	fixture.Same(t, "a folder with no cluster", fixture.Files{"namespace-x.yaml": fixture.Namespace("x")}, rendered.Under("clusters/plain"))
}

func TestUsersOptionsAndWavesStand(t *testing.T) {
	files := fixture.Hive("a").Edit("bases/hive/pool.yaml", "metadata:\n", "metadata:\n  annotations:\n    argocd.argoproj.io/sync-wave: '5'\n"+
		"    argocd.argoproj.io/sync-options: Validate=false, Prune=false, Delete=true\n")
	got := additions(t, drive.Render(t, files).Under("clusters/a"))
	fixture.Same(t, "the pool", "5|Validate=false,Prune=false,Delete=confirm", got["machinepool-a-worker.yaml"])
	fixture.Same(t, "the namespace", "|"+confirm+",PruneLast=true", got["namespace-a.yaml"])
	fixture.Same(t, "the credentials", "|"+confirm+",PruneLast=true", got["externalsecret-aws-creds.yaml"])
}

func TestMarkerAndFleetCluster(t *testing.T) {
	rendered := drive.Render(t, fixture.Hosted("h").Edit("clusters/h/cluster.yaml", "metadata:\n", "metadata:\n  labels: {live: 'y', app.kubernetes.io/instance: x}\n"))
	fixture.Same(t, "the marker", `name: "hosted.h"
labels:
  "live": "y"
  "slipway.dev/kind": "HostedCluster"
  "slipway.dev/name": "h"
`, rendered["clusters/h/slipway.app"])
	fixture.Same(t, "the FleetCluster", `apiVersion: slipway.dev/v1alpha1
kind: FleetCluster
metadata:
  annotations:
    argocd.argoproj.io/sync-options: PruneLast=true
  labels:
    live: "y"
    slipway.dev/kind: HostedCluster
    slipway.dev/name: h
  name: hosted.h
spec:
  clusters:
  - apiVersion: hypershift.openshift.io/v1beta1
    kind: HostedCluster
    name: h
    namespace: hosted
    version: 4.19.3
  digest: DIGEST
  pools:
  - apiVersion: hypershift.openshift.io/v1beta1
    cluster: h
    kind: NodePool
    name: h-workers
    namespace: hosted
    version: 4.19.3
`, regexp.MustCompile(`[0-9a-f]{32}`).ReplaceAllString(rendered["clusters/h/fleetcluster-hosted.h.yaml"], "DIGEST"))
}
