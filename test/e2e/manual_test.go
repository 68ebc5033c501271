//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/manual"
)

// The test hub has no Argo CD, so it gets its kinds, its ConfigMap, and idle pods for its controllers.
func standInForArgoCD(t *testing.T) {
	t.Helper()
	if _, err := tryKubectl(t, "", "get", "crd", "applications.argoproj.io"); err == nil {
		return
	}
	crds := fixture.Root(t, "test/doctor/testdata/argocd.yaml")
	kubectl(t, "create", "--filename", crds)
	t.Cleanup(func() { kubectl(t, "delete", "--filename", crds) })
	kubectl(t, "wait", "--for=condition=Established", "--filename", crds)
	create(t, "{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}")
	kubectl(t, "--namespace", "argocd", "create", "configmap", "argocd-cm")
	for _, name := range []string{"argocd-application-controller", "argocd-applicationset-controller"} {
		kubectl(t, "--namespace", "argocd", "create", "deployment", name, "--image", setting(t, "E2E_BUSYBOX_IMAGE"), "--",
			"/bin/busybox", "sh", "-c", "trap exit TERM; /bin/busybox sleep 3600 & wait")
	}
	kubectl(t, "--namespace", "argocd", "wait", "--for=condition=Available", "--timeout=2m", "deployment", "--all")
}

func TestGettingStartedOnAHub(t *testing.T) {
	standInForArgoCD(t)
	r, token := newRepo(t), setting(t, "E2E_GITEA_TOKEN")
	home := fixture.Files{"token.txt": token + "\n", ".gitconfig": "[http]\nextraHeader = Authorization: token " + token + "\n"}.Dir(t)
	sh := manual.NewShell(t, home, append(gittest.Env(), "HOME="+home, "GIT_CONFIG_GLOBAL="+filepath.Join(home, ".gitconfig"),
		"KUBECONFIG="+setting(t, "E2E_KUBECONFIG"), "PATH="+fixture.Root(t, "bin")+":"+os.Getenv("PATH")))
	t.Cleanup(func() { kubectl(t, "delete", "--ignore-not-found", "fleet/prod", "secret/slipway-git") })

	ours := strings.NewReplacer("registry.example.com/slipway:v1", setting(t, "E2E_IMAGE"), "https://git.example.com/platform/fleet.git", r.url,
		// It runs until it is stopped.
		"slipway ui", `slipway ui >ui.log 2>&1 & until grep -s . ui.log; do sleep 0.1; done; kill $!; wait $!`)
	for _, c := range manual.Commands(t, "docs/getting-started.md") {
		c.Text = ours.Replace(c.Text)
		sh.Run(c)
	}
	expectText(t, "the published cluster", r.published()["clusters/dev/clusterdeployment-dev.yaml"], "hibernateAfter: 8h")
}
