// Package gittest makes scratch repositories with the real git program, isolated from the user's own configuration.
package gittest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Env is the environment for a git process that ignores the user's configuration and starts no background work.
func Env() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "GIT_TERMINAL_PROMPT=0",
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
		"GIT_CONFIG_COUNT=3",
		"GIT_CONFIG_KEY_0=gc.auto", "GIT_CONFIG_VALUE_0=0",
		"GIT_CONFIG_KEY_1=maintenance.auto", "GIT_CONFIG_VALUE_1=false",
		"GIT_CONFIG_KEY_2=init.defaultBranch", "GIT_CONFIG_VALUE_2=main",
	}
}

// Run runs git in dir, and returns its output without the last newline. It can be used outside tests.
func Run(dir string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = dir, Env(), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// Repo is a repository that lasts as long as its test. Its methods fail the test on any error.
type Repo struct {
	Dir string
	t   testing.TB
}

// New makes an empty repository with a work tree, on the branch main.
func New(t testing.TB) *Repo {
	t.Helper()
	r := At(t, t.TempDir())
	r.Git("init", "--quiet", "--template=")
	return r
}

// NewBare makes an empty bare repository whose HEAD is main.
func NewBare(t testing.TB) *Repo {
	t.Helper()
	parent := At(t, t.TempDir())
	parent.Git("init", "--quiet", "--template=", "--bare", "repo.git")
	return At(t, filepath.Join(parent.Dir, "repo.git"))
}

// At returns the existing repository in dir.
func At(t testing.TB, dir string) *Repo { return &Repo{dir, t} }

// Clone makes a clone, with the flags of `git clone`.
func (r *Repo) Clone(flags ...string) *Repo {
	r.t.Helper()
	dir := filepath.Join(r.t.TempDir(), "clone")
	r.Git(append(append([]string{"clone", "--quiet", "--template="}, flags...), "file://"+r.Dir, dir)...)
	return At(r.t, dir)
}

// Git runs git in the repository, and returns its output without the last newline.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := Run(r.Dir, args...)
	r.check(err)
	return out
}

// Write writes files, by path, below the repository's folder.
func (r *Repo) Write(files map[string]string) {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Dir, filepath.FromSlash(name))
		r.check(os.MkdirAll(filepath.Dir(path), 0o755))
		r.check(os.WriteFile(path, []byte(content), 0o644))
	}
}

// Remove removes files and folders from the work tree.
func (r *Repo) Remove(names ...string) {
	r.t.Helper()
	for _, name := range names {
		r.check(os.RemoveAll(filepath.Join(r.Dir, filepath.FromSlash(name))))
	}
}

// Commit writes files, which may be nil, commits the whole work tree, and returns the commit's id.
func (r *Repo) Commit(message string, files map[string]string) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

// Hook installs a shell script as a hook of a bare repository.
func (r *Repo) Hook(name, script string) {
	r.t.Helper()
	r.Write(map[string]string{"hooks/" + name: "#!/bin/sh\n" + script + "\n"})
	r.check(os.Chmod(filepath.Join(r.Dir, "hooks", name), 0o755))
}

// Fsck fails the test unless git finds the repository intact. Unreachable objects are allowed.
func (r *Repo) Fsck() {
	r.t.Helper()
	if out := r.Git("fsck", "--strict", "--full", "--no-dangling"); out != "" {
		r.t.Fatalf("git fsck: %s", out)
	}
}

func (r *Repo) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
