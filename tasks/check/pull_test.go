package check_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/hub"
)

func misspelledWidget() files {
	return with(fixture.Hive("a"), strings.Replace(widget, "replicas", "replica", 1))
}

// upstream returns a bare repo whose tag v1 has the CRD of a Widget, among other things. Its branch has moved on.
func upstream(t *testing.T) string {
	t.Helper()
	repo, crd := drive.NewRepo(t), widgetCRD(t)
	repo.Set(files{
		"config/crds/deep/widgets.yaml": crd,
		"config/crds/same.yaml":         fixture.ConfigMap("m", "x") + "---\n" + crd,
		"config/crds/template.yaml":     "{{- if .Values.crds }}\n" + crd,
		"config/crds/escape.yaml":       strings.Replace(crd, "plural: widgets", "plural: x/../../widgets", 1),
		"config/preview/widgets.yaml":   strings.ReplaceAll(crd, "replicas", "replica"),
		"docs/example.yaml":             widget,
	}.With(hub.SmallCRD("hive.openshift.io/v1", "MachinePool"), hub.SmallCRD("example.com/v1", "Unused")))
	repo.Git("tag", "--annotate", "--message", "Release", "v1")
	repo.Set(files{"README.md": "moved"})
	return repo.Clone("--bare").Dir
}

func TestSchemasPullFromGit(t *testing.T) {
	t.Parallel()
	bare := upstream(t)
	for _, transport := range []string{"folder", "https", "ssh"} {
		git, dir := gitserver.Start(t, transport, bare), misspelledWidget().Dir(t)
		drive.RunWith(t, git.Env, "", "schemas", "pull", dir, "--from", git.URL+"//config/crds?ref=v1", "--from", git.URL+"?ref=v1").
			Expect(t, 0, "Found no CRD for ClusterDeployment", "Pulled 2 CRDs.")
		fixture.Same(t, "the files", []string{"example.com_widgets.yaml", "hive.openshift.io_machinepools.yaml"}, fixture.Read(t, dir+"/schemas").Names())
		drive.JSON(t, "check", dir).ExpectFindings(t, "error schema-invalid...no field /spec/replica")
	}

	dir := misspelledWidget().Dir(t)
	for from, want := range map[string]string{
		"//config?ref=v1":  "crds/deep/widgets.yaml and preview/widgets.yaml define Widget differently",
		"//docs?ref=v1":    "reading docs at v1: there is no CRD",
		"//config":         "reading config at HEAD: file does not exist",
		"//config?ref=v2":  "no such branch, tag or commit",
		"//../other?ref=v": "must stay inside the repository",
	} {
		drive.Run(t, "schemas", "pull", dir, "--from", bare+from).Expect(t, 2, want)
	}
	drive.Run(t, "schemas", "pull", dir, "--from", bare, "--context", "hub").Expect(t, 2, "--from reads no hub")
	fixture.Same(t, "the repo after failures", misspelledWidget(), fixture.Read(t, dir))
	drive.Run(t, "schemas", "pull", dir, "--from", bare+"//config/preview/widgets.yaml?ref=v1").Expect(t, 0, "Pulled 1 CRD.")
	drive.JSON(t, "check", dir).ExpectFindings(t)
}

func TestAPublicRepoOfCRDsGetsNoToken(t *testing.T) {
	t.Parallel()
	var sent atomic.Bool
	git, err := gitserver.HTTP(upstream(t), gitserver.HTTPOptions{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			sent.CompareAndSwap(false, r.Header.Get("Authorization") != "")
			next.ServeHTTP(w, r)
		})
	}})
	fixture.Must(t, err)
	t.Cleanup(git.Close)
	drive.RunWith(t, []string{"SLIPWAY_GIT_TOKEN=for-the-config-repo"}, "", "schemas", "pull", misspelledWidget().Dir(t),
		"--from", git.URL+"//config/crds?ref=v1").Expect(t, 0, "Pulled 1 CRD.")
	fixture.Same(t, "whether a login was sent", false, sent.Load())
}

func TestInitPullsFromANamedHub(t *testing.T) {
	kubeconfig := server.Use(t, "testdata/widgets.yaml").Kubeconfig(t)
	dir := misspelledWidget().Dir(t)
	drive.Run(t, "init", dir, "--kubeconfig", kubeconfig).Expect(t, 0, "created  slipway.yaml", "Pulled 1 CRD.", "Next: slipway check")
	drive.JSON(t, "check", dir).ExpectFindings(t, "error schema-invalid...no field /spec/replica")

	dir = misspelledWidget().Dir(t)
	drive.RunWith(t, []string{"KUBECONFIG=" + kubeconfig}, "", "init", dir).Expect(t, 0)
	fixture.Same(t, "the schemas where no hub is named", files{}, fixture.Read(t, dir).Under("schemas"))
	drive.Run(t, "init", misspelledWidget().Dir(t), "--kubeconfig", kubeconfig, "--as", "nobody").Expect(t, 3, "the repo is set up", "forbidden")
}
