package cli_test

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// kustomizeBuild returns what the real kustomize makes of a folder.
func kustomizeBuild(t *testing.T, dir string) map[object.ID]object.Object {
	t.Helper()
	program := cmp.Or(os.Getenv("KUSTOMIZE"), fixture.Root(t, "bin/tools/kustomize"))
	out, err := exec.CommandContext(t.Context(), program, "build", dir).Output()
	if err != nil {
		t.Fatalf("%s, which `make test` provides: %v", program, err)
	}
	objects := map[object.ID]object.Object{}
	for text := range strings.SplitSeq(string(out), "\n---\n") {
		o := object.Parse([]byte(text + "\n"))
		objects[o.ID()] = o
	}
	return objects
}

func withoutAdditions(t *testing.T, folder fixture.Files) map[object.ID]object.Object {
	t.Helper()
	objects := map[object.ID]object.Object{}
	for name := range folder.Without(argocd.MarkerFile) {
		o := drive.Object(t, folder, name)
		annotations := o.Map("metadata", "annotations")
		maps.DeleteFunc(annotations, func(key string, _ any) bool {
			return key == argocd.SyncOptions || key == argocd.SyncWave || key == "hive.openshift.io/sync-clusterversion-status"
		})
		if len(annotations) == 0 {
			delete(o.Map("metadata"), "annotations")
		}
		if aws := o.Map("spec", "platform", "aws"); aws["resourceTags"] != nil {
			aws["resourceTags"] = slices.DeleteFunc(aws.List("resourceTags"), func(tag any) bool {
				return tag.(map[string]any)["key"] == "kubernetes.io/cluster/"+o.String("spec", "infraID")
			})
		}
		if o.Kind().Group != "slipway.dev" {
			objects[o.ID()] = o
		}
	}
	return objects
}

func expectKustomizeOutput(t *testing.T, files fixture.Files, folders int) {
	t.Helper()
	repo := drive.NewRepo(t)
	result := repo.Publish(files)
	fixture.Same(t, "the folders", folders, len(result.Clusters))
	fixture.Same(t, "a second run's commit", "", drive.JSON(t, "publish", repo.Dir).Published)
	unchecked, branch := drive.Render(t, files, "--skip-checks"), repo.Rendered()
	for _, c := range result.Clusters {
		fixture.Same(t, c.Path, kustomizeBuild(t, filepath.Join(repo.Dir, c.Path)), withoutAdditions(t, unchecked.Under(c.Path)))
		if c.State != "failed" {
			fixture.Same(t, c.Path+" on the branch", unchecked.Under(c.Path), branch.Under(c.Path))
		}
	}
}

func TestExampleEqualsKustomizeBuild(t *testing.T) {
	files := fixture.Read(t, fixture.Root(t, "examples/fleet")).Without("customizations").With(fixture.Config("hub: [hub/*]"))
	expectKustomizeOutput(t, files, 9)
}

func TestCorpusEqualsKustomizeBuild(t *testing.T) {
	expectKustomizeOutput(t, fixture.Read(t, fixture.Corpus(t, "hub-repo")), 4)
}
