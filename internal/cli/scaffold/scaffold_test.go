package scaffold_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"slipway.dev/slipway/internal/cli/scaffold"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/test/fixture"
)

type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, what string, want, got []string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func newRepo(t *testing.T, content files) string {
	t.Helper()
	dir, changes := t.TempDir(), tree.Changes{Write: map[string][]byte{}}
	for name, text := range content {
		changes.Write[name] = []byte(text)
	}
	must(t, tree.Folder(dir).Apply(changes))
	return dir
}

// initRepo runs Init, and requires that slipway accepts what it wrote and selects the folders that it reported.
func initRepo(t *testing.T, dir string) scaffold.Result {
	t.Helper()
	result, err := scaffold.Init(dir)
	must(t, err)
	repo := source.New(tree.Folder(dir))
	cfg, invalid, err := config.Load(repo)
	must(t, err)
	cfg.Hub = nil
	selected, nested, err := cfg.Select(repo, nil)
	must(t, err)
	if findings := slices.Concat(invalid, nested); len(findings) > 0 {
		t.Fatalf("the configuration has findings: %+v", findings)
	}
	if len(result.Folders) > 0 {
		equal(t, "selected folders", result.Folders, selected)
	}
	return result
}

func TestStarterBuilds(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "repo")
	result := initRepo(t, dir)
	equal(t, "folders", []string{"clusters/dev"}, result.Folders)

	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), filepath.Join(dir, "clusters", "dev"))
	must(t, err)
	var objects []string
	for _, o := range built.Resources() {
		objects = append(objects, o.GetKind()+"/"+o.GetName())
	}
	equal(t, "objects", []string{
		"Namespace/dev", "ClusterDeployment/dev", "ExternalSecret/aws-credentials", "ExternalSecret/pull-secret", "Secret/install-config",
	}, objects)
}

func TestNewRepoFromAForgeCountsAsEmpty(t *testing.T) {
	dir := newRepo(t, files{"README.md": "mine", "LICENSE-MIT": "", "CODEOWNERS": "", ".gitignore": "", ".git/HEAD": ""})
	result := initRepo(t, dir)
	if !slices.Contains(result.Created, "clusters/dev/kustomization.yaml") || slices.Contains(result.Created, "README.md") {
		t.Errorf("created %v, want the starter and no README", result.Created)
	}
}

func TestOverwritesNothing(t *testing.T) {
	for _, name := range []string{"slipway.yaml", "slipway.yml"} {
		dir := newRepo(t, files{name: "mine"})
		for _, target := range []string{dir, filepath.Join(dir, name)} {
			if _, err := scaffold.Init(target); exit.Code(err) != exit.Usage {
				t.Errorf("Init(%s) = %v, want a usage error", target, err)
			}
		}
		entries, err := os.ReadDir(dir)
		must(t, err)
		text, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		if len(entries) != 1 || string(text) != "mine" {
			t.Errorf("the folder now holds %v, and %s holds %q", entries, name, text)
		}
	}
}

func TestWritesNothingInsideAConfigRepo(t *testing.T) {
	dir := newRepo(t, files{config.File: "", "clusters/a/kustomization.yaml": "", "other/.git/HEAD": ""})
	dir, err := filepath.EvalSymlinks(dir)
	must(t, err)
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(filepath.Join(dir, "clusters"), link))
	must(t, os.Symlink(t.TempDir(), filepath.Join(dir, "out")))
	t.Chdir(link)
	for _, inside := range []string{dir + "/clusters", dir + "/clusters/a", dir + "/clusters/new/deeper", ".", "../new", link + "/new"} {
		if _, err := scaffold.Init(inside); exit.Code(err) != exit.Usage || !strings.Contains(err.Error(), "inside the config repo "+dir+":") {
			t.Errorf("Init(%s) = %v, want a usage error that names the repo", inside, err)
		}
		if _, err := os.Stat(filepath.Join(inside, config.File)); err == nil {
			t.Errorf("%s has a %s", inside, config.File)
		}
	}
	initRepo(t, filepath.Join(dir, "other")) // a Git repo of its own
	initRepo(t, filepath.Join(dir, "out"))
}

func copyWithoutConfig(t *testing.T, from string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(from)))
	must(t, os.RemoveAll(filepath.Join(dir, config.File)))
	return dir
}

func TestAdoptsTheExample(t *testing.T) {
	result := initRepo(t, copyWithoutConfig(t, "../../../examples/fleet"))
	want := scaffold.Result{
		Created: []string{"slipway.yaml"}, Clusters: []string{"clusters/*"}, Hub: []string{"hub/*"},
		Folders: []string{"clusters/ci-pool", "clusters/data", "clusters/lab", "clusters/prod-east", "clusters/prod-west", "clusters/web"},
		Notes: []string{
			"installer-sample/cluster-api is left out: it is named like a template, an example or a test. If it is a cluster, add it to directories.",
		},
	}
	if diff := cmp.Diff(want, result); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAdoptsARealRepo(t *testing.T) {
	result := initRepo(t, copyWithoutConfig(t, fixture.Corpus(t, "hub-repo")))
	equal(t, "globs", []string{"clusters/*"}, result.Clusters)
	equal(t, "folders", []string{"clusters/eks-01", "clusters/eks-03", "clusters/hcp-02", "clusters/ocp-01"}, result.Folders)
}

func TestTheExampleOfARolloutIsValid(t *testing.T) {
	dir := t.TempDir()
	initRepo(t, dir)
	written, err := os.ReadFile(filepath.Join(dir, config.File))
	must(t, err)
	uncommented := regexp.MustCompile(`(?m)^# (rollout:|  )`).ReplaceAll(written, []byte("$1"))
	must(t, os.WriteFile(filepath.Join(dir, config.File), uncommented, 0o644))
	cfg, findings, err := config.Load(source.New(tree.Folder(dir)))
	must(t, err)
	if len(findings) > 0 || cfg.Rollout == nil || len(cfg.Rollout.Rings) != 2 || cfg.Rollout.Rings[1].Window == nil {
		t.Fatalf("got the rollout %+v, and the findings %+v", cfg.Rollout, findings)
	}
}
