// Package release_test gets slipway in the two ways that its users do, and runs it far from the source.
package release_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gittest"
)

const (
	version = "v1.2.3"
	image   = "registry.example.com/slipway:" + version
)

// The build cache knows slipway's own packages by their folder. So both ways use one clone, which is at the same
// path in every run, and only what has changed is compiled.
func TestRelease(t *testing.T) {
	fixture.SkipIfShort(t, "a release build")
	clone := gittest.At(t, fixture.Root(t, "bin/release-test"))
	remove := func() { fixture.Must(t, os.RemoveAll(clone.Dir)) }
	remove()
	t.Cleanup(remove)
	taggedCopy(t).Git("clone", "--quiet", "--template=", ".", clone.Dir)
	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		build(t, clone.Dir, []string{"GOBIN=" + bin}, strings.Fields("go install ./cmd/slipway")...)
		publishNewRepo(t, filepath.Join(bin, "slipway"))
	})
	t.Run("archive", func(t *testing.T) {
		dist := makeDist(t, clone.Dir)
		name := fmt.Sprintf("slipway_%s_%s_%s", version, runtime.GOOS, runtime.GOARCH)
		fixture.Same(t, "the release's files", []string{"checksums.txt", "install.yaml", name + ".tar.gz"}, dist.Names())
		sums := fmt.Sprintf("%x  install.yaml\n%x  %s.tar.gz\n", sha256.Sum256([]byte(dist["install.yaml"])), sha256.Sum256([]byte(dist[name+".tar.gz"])), name)
		fixture.Same(t, "the checksums", sums, dist["checksums.txt"])
		fixture.Same(t, "the checksums of a second run", sums, makeDist(t, clone.Dir)["checksums.txt"])
		fixture.Same(t, "what Git sees of the builds", "", clone.Git("status", "--porcelain"))
		remove()

		downloads := dist.Dir(t)
		run(t, downloads, os.Environ(), "tar", "-xzf", name+".tar.gz")
		unpacked := filepath.Join(downloads, name)
		files := fixture.Read(t, unpacked)
		for _, want := range []string{
			"LICENSE", "README.md", "CHANGELOG.md", "docs/command-line.md", "examples/ci/github.yaml",
			"editor/fleetconfig.schema.json", "editor/customization.schema.json",
			"completions/slipway.bash", "completions/_slipway", "completions/slipway.fish",
		} {
			if files[want] == "" {
				t.Errorf("the archive lacks %s", want)
			}
		}
		fixture.Same(t, "install.yaml", publishNewRepo(t, filepath.Join(unpacked, "slipway")), dist["install.yaml"])
	})
}

// taggedCopy commits the files of the source tree to a new repo, so that uncommitted work counts, and the tree need not be under Git.
func taggedCopy(t *testing.T) *gittest.Repo {
	t.Helper()
	root, repo := fixture.Root(t, "."), gittest.New(t)
	entries, err := os.ReadDir(root)
	fixture.Must(t, err)
	for _, e := range entries {
		from := filepath.Join(root, e.Name())
		switch {
		case slices.Contains([]string{".git", "bin", "dist", ".cache"}, e.Name()):
		case e.IsDir():
			fixture.Must(t, os.CopyFS(filepath.Join(repo.Dir, e.Name()), os.DirFS(from)))
		case e.Type().IsRegular():
			data, err := os.ReadFile(from)
			fixture.Must(t, err)
			repo.Write(map[string]string{e.Name(): string(data)})
		}
	}
	repo.Commit("Release", nil)
	repo.Git("tag", version)
	return repo
}

func makeDist(t *testing.T, dir string) fixture.Files {
	t.Helper()
	build(t, dir, nil, "make", "dist", "DIST_PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH, "TRIMPATH=", "IMAGE="+image)
	return fixture.Read(t, filepath.Join(dir, "dist"))
}

// build keeps the user's Go settings, and drops those of a make or a Git hook that the test may run under.
func build(t *testing.T, dir string, more []string, args ...string) {
	t.Helper()
	environ := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == "VERSION" || strings.HasPrefix(name, "MAKE") || strings.HasPrefix(name, "GIT_")
	})
	// Most of this test's time would go to optimising slipway's own packages, and to debug information.
	// -buildvcs=auto is go's default, which a machine's GOFLAGS may have switched off.
	flags := strings.TrimSpace(run(t, dir, environ, "go", "env", "GOFLAGS")) + " '-gcflags=slipway.dev/slipway/...=-N -l -dwarf=false' -ldflags=-w -buildvcs=auto"
	run(t, dir, slices.Concat(environ, more, []string{"GOFLAGS=" + flags}), args...)
}

func run(t *testing.T, dir string, environ []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = dir, environ, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}

// publishNewRepo takes a new repo to its rendered branch, with no other program on the path. It returns the install manifests.
func publishNewRepo(t *testing.T, program string) string {
	t.Helper()
	repo, empty := gittest.New(t), t.TempDir()
	slipway := func(want string, args ...string) string {
		t.Helper()
		out := run(t, repo.Dir, []string{"PATH=" + empty, "HOME=" + empty}, append([]string{program}, args...)...)
		if !strings.Contains(out, want) {
			t.Errorf("slipway %s: want %q in\n%s", args[0], want, out)
		}
		return out
	}
	slipway("slipway "+version+" (", "version")
	slipway("slipway.yaml", "init")
	slipway(`"path": "clusters/dev"`, "check", "-o", "json")
	source := repo.Commit("Start the fleet", nil)
	slipway(`"source": "`+source+`"`, "publish", "-o", "json")
	repo.Fsck()
	// The starter's Customization sets this, so both kustomize and the patches have run.
	fixture.Same(t, "the rendered clusters that hibernate", "1", repo.Git("grep", "-h", "--count", "hibernateAfter: 8h", "rendered", "--", "clusters/dev"))
	return slipway("image: "+image, "install", "--image", image, "--replicas", "1")
}
