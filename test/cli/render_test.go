package cli_test

import (
	"strings"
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
		"clusterdeployment-a.yaml": "|" + confirm, "machinepool-a-worker.yaml": "|" + confirm, "fleetcluster-a.yaml": "|",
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
	fixture.Same(t, "the namespace", "|"+confirm, got["namespace-a.yaml"])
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
  pools:
  - apiVersion: hypershift.openshift.io/v1beta1
    cluster: h
    kind: NodePool
    name: h-workers
    namespace: hosted
    version: 4.19.3
`, rendered["clusters/h/fleetcluster-hosted.h.yaml"])
}

func TestFileNamesNeverClash(t *testing.T) {
	role := func(name, namespace string) string {
		return "apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: '" + name + "', namespace: " + namespace + "}\n"
	}
	files := fixture.Folder("clusters/x", role("a:b", "n1"), role("a:b", "n2"), role("a-b", "n2"), role("../myChart", "n1"), role(strings.Repeat("x", 253), "n1"))
	names := drive.Render(t, files).Under("clusters/x").Names()
	fixture.Same(t, "the count", 5, len(names))
	fixture.Same(t, "the names", []string{"role-..-mychart.yaml", "role-a-b_n1.yaml"}, names[:2])
}

func TestRenderOwnsItsFolder(t *testing.T) {
	out := t.TempDir()
	drive.Run(t, "render", fixture.Hive("a", "b").Dir(t), "--out", out).Expect(t, 0, "2 changed")
	fixture.Read(t, out).With(fixture.Files{"notes.txt": "mine"}).Write(t, out)
	drive.Run(t, "render", fixture.Hive("a", "c").Dir(t), "--out", out, "--only", "./clusters/c/").Expect(t, 0, "1 changed.")
	fixture.Same(t, "--only keeps the rest", true, len(fixture.Read(t, out).Under("clusters/b")) > 0)
	drive.Run(t, "render", fixture.Hive("a").Dir(t), "--out", out).Expect(t, 0, "2 removed, 1 unchanged")
	fixture.Same(t, "the folder", drive.Render(t, fixture.Hive("a")).With(fixture.Files{"notes.txt": "mine"}), fixture.Read(t, out))

	foreign := fixture.Files{"notes.txt": "mine"}
	dir := foreign.Dir(t)
	drive.Run(t, "render", fixture.Hive("a").Dir(t), "--out", dir).Expect(t, 2, "not empty")
	fixture.Same(t, "a refused folder", foreign, fixture.Read(t, dir))
}

func TestUsage(t *testing.T) {
	dir := fixture.Hive("a").Dir(t)
	for _, args := range [][]string{
		{"nonsense"}, {"check", "--nonsense"}, {"check", dir, "-o", "xml"}, {"check", "a", "b"}, {"render", dir}, {"check", dir + "/absent"},
		{"check", dir, "--only", "clusters/z"}, {"check", dir, "--clusters", "../x"}, {"publish", dir}, {"publish", dir, "--only", "x"},
	} {
		if out := drive.Run(t, args...); out.Code != 2 || out.Stdout != "" || out.Stderr == "" {
			t.Errorf("%v gives %+v, want exit 2 and a message on standard error alone", args, out)
		}
	}
	drive.Run(t, "version").Expect(t, 0, "slipway test")
}

func TestInitGivesARepoThatPasses(t *testing.T) {
	dir := t.TempDir() + "/new"
	drive.Run(t, "init", dir).Expect(t, 0, "slipway.yaml")
	drive.JSON(t, "check", dir).ExpectFindings(t)
	drive.JSON(t, "check", fixture.Root(t, "examples/fleet")).ExpectFindings(t)
}

func TestOneSharedFaultIsPrintedOnce(t *testing.T) {
	out := drive.Run(t, "check", fixture.Hive("a", "b", "c", "d", "e").Append("bases/hive/kustomization.yaml", "- \"gone\\e[2J.yaml\"\n").Dir(t))
	fixture.Same(t, "the text", `bases/hive/kustomization.yaml:6: error: bases/hive/gone\x1b[2J.yaml does not exist [build-failed]
    in 5 clusters: clusters/a, clusters/b, clusters/c and 2 more

Checked 5 folders: 1 error, 0 warnings.
`, out.Stdout)
}

func TestKustomizePrintsNothing(t *testing.T) {
	dir := fixture.Hive("a").Append("clusters/a/kustomization.yaml", "commonLabels: {deprecated: field}\n").Dir(t)
	out, err := drive.Command(t, nil, "check", dir).CombinedOutput()
	fixture.Must(t, err)
	fixture.Same(t, "the output", drive.Run(t, "check", dir).Stdout, string(out))
}
