package manual_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/manual"
)

func TestMain(m *testing.M) {
	drive.BeSlipway()
	os.Exit(m.Run())
}

// shell returns a shell that has this test binary on its PATH as slipway.
func shell(t *testing.T, dir string) manual.Shell {
	t.Helper()
	self, bin := drive.Command(t, gittest.Env()), t.TempDir()
	fixture.Must(t, os.Symlink(self.Path, filepath.Join(bin, "slipway")))
	return manual.NewShell(t, dir, append(self.Env, "PATH="+bin+":"+os.Getenv("PATH")))
}

// The part on a hub is run by test/e2e.
func TestGettingStarted(t *testing.T) {
	dir := t.TempDir()
	sh := shell(t, dir)
	for _, c := range manual.Commands(t, "docs/getting-started.md") {
		if c.Section == "Put it on a hub" {
			break
		}
		sh.Run(c)
	}
	fixture.Same(t, "the last commit", "Destroy the cluster test", gittest.At(t, filepath.Join(dir, "fleet")).Git("log", "-1", "--format=%s"))
}

func TestTheREADME(t *testing.T) {
	repo := drive.NewRepo(t)
	repo.Set(fixture.Read(t, fixture.Root(t, "examples/fleet")).Without("slipway.yaml"))
	sh := shell(t, repo.Dir)
	// These build the project, which a test of it cannot do from within.
	ranBy := map[string]string{"make": ".ci/run", "go": "test/release/release_test.go"}
	for _, c := range manual.Commands(t, "README.md") {
		command, _, _ := strings.Cut(c.Text, "  #")
		file, elsewhere := ranBy[strings.Fields(command)[0]]
		if !elsewhere {
			sh.Run(c)
			continue
		}
		text, err := os.ReadFile(fixture.Root(t, file))
		if fixture.Must(t, err); !strings.Contains(string(text), strings.TrimSpace(command)) {
			t.Errorf("%s does not run %q", file, command)
		}
	}
	if _, published := repo.Rendered()["clusters/prod-east/slipway.app"]; !published {
		t.Fatal("the README's commands published nothing")
	}
}
