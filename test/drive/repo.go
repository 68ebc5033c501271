package drive

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os/exec"
	"testing"

	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gittest"
)

// Repo is a config repo under Git.
type Repo struct {
	*gittest.Repo
	t testing.TB
}

// NewRepo makes a repo with no commit.
func NewRepo(t testing.TB) *Repo {
	t.Helper()
	return &Repo{gittest.New(t), t}
}

// Changed returns a repo with before committed, and after in its working tree.
func Changed(t testing.TB, before, after fixture.Files) *Repo {
	t.Helper()
	repo := NewRepo(t)
	repo.Set(before)
	after.Write(t, repo.Dir)
	return repo
}

// Set commits these files as the whole tree, and returns the commit's id.
func (r *Repo) Set(files fixture.Files) string {
	r.t.Helper()
	files.Write(r.t, r.Dir)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", "Change the fleet")
	return r.Git("rev-parse", "HEAD")
}

// Publish commits these files as the whole tree, and publishes them.
func (r *Repo) Publish(files fixture.Files, flags ...string) Result {
	r.t.Helper()
	r.Set(files)
	return JSON(r.t, append([]string{"publish", r.Dir}, flags...)...)
}

// Rendered returns the files of the rendered branch.
func (r *Repo) Rendered() fixture.Files { return Branch(r.t, r.Dir, "rendered") }

// EditBranch commits other files to a branch, as a person would by hand.
func (r *Repo) EditBranch(branch string, files fixture.Files) {
	r.t.Helper()
	r.Git("checkout", "--quiet", branch)
	r.Set(files)
	r.Git("checkout", "--quiet", "main")
}

// Branch returns the files of a branch, as git reads them.
func Branch(t testing.TB, dir, branch string) fixture.Files {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", "-C", dir, "archive", branch)
	cmd.Env = gittest.Env()
	out, err := cmd.Output()
	fixture.Must(t, err)
	files, archive := fixture.Files{}, tar.NewReader(bytes.NewReader(out))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		fixture.Must(t, err)
		if header.Typeflag == tar.TypeReg {
			data, err := io.ReadAll(archive)
			fixture.Must(t, err)
			files[header.Name] = string(data)
		}
	}
}
