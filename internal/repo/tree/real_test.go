package tree_test

import (
	"os"
	"path/filepath"
	"testing"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/test/fixture"
)

func TestRealPathIsWhatTheSystemWouldOpen(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	fixture.Must(t, err)
	fixture.Must(t, os.MkdirAll(top+"/repo/clusters", 0o750))
	fixture.Must(t, os.Symlink("repo/clusters", top+"/link"))
	t.Chdir(top + "/link")
	for name, want := range map[string]string{
		"":                     "/repo/clusters",
		".":                    "/repo/clusters",
		"..":                   "/repo",
		"../new/deeper/":       "/repo/new/deeper",
		top + "/link/new":      "/repo/clusters/new",
		top + "/link/../other": "/repo/other",
	} {
		got, err := tree.RealPath(name)
		fixture.Must(t, err)
		fixture.Same(t, name, top+want, got)
	}
}
