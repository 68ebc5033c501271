package manifests_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

func TestInstallPrintsWhatKustomizeBuilds(t *testing.T) {
	built, err := exec.CommandContext(t.Context(), fixture.Root(t, "bin/tools/kustomize"), "build", fixture.Root(t, "kustomize")).Output()
	fixture.Must(t, err)
	printed := drive.Run(t, "install", "--image", "slipway", "--replicas", "1")
	// This kustomize does not know that the admission policies have no namespace. The API server ignores the one that it sets.
	policy := regexp.MustCompile(`(kind: ValidatingAdmissionPolicy\w*\nmetadata:\n(?: .*\n)*?)  namespace: slipway\n`)
	if diff := cmp.Diff(policy.ReplaceAllString(string(built), "$1"), printed.Stdout); diff != "" || len(built) == 0 {
		t.Fatal(diff, printed.Stderr)
	}
}

func TestInstallTakesItsSettings(t *testing.T) {
	const digest = "example.com:5000/slipway@sha256:0123456789012345678901234567890123456789012345678901234567890123"
	out := drive.Run(t, "install", "--image", digest, "--replicas", "2", "-n", "other",
		"--argocd-repo", "git@example.com:a/b.git", "--argocd-branch", "4.20", "--argocd-namespace", "gitops")
	out.Expect(t, 0, "image: "+digest, "replicas: 2", "namespace: other", "namespace: gitops", `targetRevision: "4.20"`, "- git@example.com:a/b.git")
	for _, placeholder := range []string{"image: slipway", "namespace: slipway", "namespace: argocd", "git.example.com", "from-the-generator"} {
		if strings.Contains(out.Stdout, placeholder) {
			t.Errorf("%q is left", placeholder)
		}
	}
	for _, wrong := range [][]string{{}, {"--image", "a b"}, {"--image", "a/b", "-n", "A"}, {"--image", "a/b", "--argocd-repo", "https://u:p@example.com/a"}, {"--image", "a/b", "--argocd-repo", "."}} {
		drive.Run(t, append([]string{"install", "--replicas", "1"}, wrong...)...).Expect(t, 2)
	}
}

func TestReplicasFollowTheControlPlane(t *testing.T) {
	h := hub.Start(t)
	args := []string{"install", "--image", "example.com/slipway:1", "--kubeconfig", h.Kubeconfig(t)}
	for i, want := range []string{"replicas: 1", "replicas: 1", "replicas: 3", "replicas: 3"} {
		node := object.Parse(fmt.Appendf(nil, "{apiVersion: v1, kind: Node, metadata: {name: n%d, labels: {node-role.kubernetes.io/control-plane: ''}}}", i))
		fixture.Must(t, h.Create(t, node))
		drive.Run(t, args...).Expect(t, 0, want)
	}
	drive.Run(t, append(args, "--control-plane-selector", "role=master")...).Expect(t, 0, "replicas: 1")
	drive.Run(t, append(args, "--as", "nobody")...).Expect(t, 3, "forbidden", "pass --replicas")
}

func TestTheControllerReadsSecretsOnlyAtHome(t *testing.T) {
	for name, role := range installed[rbacv1.ClusterRole](t, "ClusterRole", "--argocd-repo", "https://example.com/a.git") {
		for _, rule := range role.Rules {
			if text := strings.Join(append(rule.Resources, rule.Verbs...), " "); strings.Contains(text, "secrets") || strings.Contains(text, "*") || strings.Contains(text, "delete") {
				t.Errorf("%s allows %v", name, rule)
			}
		}
	}
}

func TestEachBranchHasItsOwnApplicationSet(t *testing.T) {
	const repo, other = "https://example.com/a.git", "https://example.com/b.git"
	h := hub.Start(t)
	run := func(repo, branch string, flags ...string) drive.Output {
		return drive.Run(t, append([]string{
			"install", "--image", "a/b", "--replicas", "1", "--kubeconfig", h.Kubeconfig(t), "--argocd-repo", repo, "--argocd-branch", branch,
		}, flags...)...)
	}
	install := func(repo, branch string, flags ...string) (name string, repos []any) {
		out := run(repo, branch, flags...)
		out.Expect(t, 0)
		for _, o := range fixture.Objects(t, out.Stdout) {
			switch o.Kind().Name {
			case "ApplicationSet":
				name = o.Name()
			case "AppProject":
				repos = o.List("spec", "sourceRepos")
			}
		}
		return name, repos
	}
	expect := func(want, repo, branch string, flags ...string) {
		t.Helper()
		got, _ := install(repo, branch, flags...)
		fixture.Same(t, "the name for "+branch, want, got)
	}
	expect("slipway", repo, "rendered")
	expect("slipway-emea", repo, "emea")
	expect("slipway-out-emea-b35065b7", repo, "out/EMEA")
	expect("mine", repo, "emea", "--argocd-applicationset", "mine")

	// Earlier releases named it slipway whatever its branch.
	h.AddCRDs(t, hub.SmallCRD("argoproj.io/v1alpha1", "ApplicationSet").Dir(t))
	h.Applyf(t, `{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: slipway, namespace: argocd},
  spec: {template: {spec: {project: slipway, source: {repoURL: %q, targetRevision: emea}}}}}`, repo)
	expect("slipway", repo, "emea")
	expect("slipway", other, "emea", "--argocd-applicationset", "slipway")
	expect("slipway-rendered", repo, "rendered")
	_, repos := install(other, "apac")
	fixture.Same(t, "the project's repos", []any{repo, other}, repos)
	run(other, "emea").Expect(t, 2, "follows emea of another repo")
	run(repo, "emea", "--as", "nobody").Expect(t, 0, "were not read", "named slipway-emea")
}
