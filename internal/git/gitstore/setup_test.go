package gitstore

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/google/go-cmp/cmp"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
)

type files = map[string]string

var robot = object.Signature{Name: "slipway", Email: "slipway@example.com", When: time.Unix(1700000000, 0).UTC()}

func eachTransport(t *testing.T, test func(t *testing.T, transport string)) {
	t.Parallel()
	for _, transport := range []string{"folder", "https", "ssh"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			test(t, transport)
		})
	}
}

func serve(t testing.TB, transport string, repo *gittest.Repo) *Repo {
	t.Helper()
	server := gitserver.Start(t, transport, repo.Dir)
	return openWith(t, server.URL, CredentialsFromEnv(server.Getenv))
}

func open(t testing.TB, location string) *Repo {
	t.Helper()
	return openWith(t, location, Credentials{})
}

func openWith(t testing.TB, location string, creds Credentials) *Repo {
	t.Helper()
	repo, err := Open(location, creds)
	check(t, err)
	t.Cleanup(func() { check(t, repo.Close()) })
	return repo
}

func env(vars files) Credentials {
	return CredentialsFromEnv(func(name string) string { return vars[name] })
}

// seeded is a bare repository with one commit on main.
func seeded(t testing.TB) *gittest.Repo {
	t.Helper()
	repo := gittest.NewBare(t)
	push(t, open(t, repo.Dir), "main", nil, writes(files{"a": "1"}))
	return repo
}

func folderOf(t testing.TB, content files) string {
	t.Helper()
	folder := gittest.At(t, t.TempDir())
	folder.Write(content)
	return folder.Dir
}

func fetch(t testing.TB, repo *Repo, ref string) *Commit {
	t.Helper()
	commit, err := repo.Fetch(t.Context(), ref)
	check(t, err)
	return commit
}

func push(t testing.TB, repo *Repo, branch string, parent *Commit, changes tree.Changes) string {
	t.Helper()
	id, err := repo.Push(t.Context(), branch, parent, changes, "Publish", robot)
	check(t, err)
	return id.String()
}

func tryPush(t testing.TB, repo *Repo, branch string, parent *Commit) error {
	_, err := repo.Push(t.Context(), branch, parent, writes(files{"tried": "x"}), "Try", robot)
	return err
}

func writes(content files, deletes ...string) tree.Changes {
	changes := tree.Changes{Write: map[string][]byte{}, Delete: deletes}
	for path, text := range content {
		changes.Write[path] = []byte(text)
	}
	return changes
}

// fleet returns files that are alike enough for git to store as deltas.
func fleet(folders, each int) files {
	content := files{}
	for i := range folders {
		for j := range each {
			text := fmt.Appendf(nil, "kind: Kind%d\nmetadata:\n  name: cluster-%d\nspec:\n", j, i)
			for line := range 16 {
				text = fmt.Appendf(text, "  field%d: value-%x\n", line, line*7919*(j+1)*104729)
			}
			content[fmt.Sprintf("clusters/cluster-%05d/object-%d.yaml", i, j)] = string(text)
		}
	}
	return content
}

func readAll(t testing.TB, from tree.Tree, dir string, into files) files {
	t.Helper()
	entries, err := from.List(dir)
	check(t, err)
	for _, e := range entries {
		if path := tree.Join(dir, e.Name); e.Kind == tree.Dir {
			readAll(t, from, path, into)
		} else {
			data, err := from.Read(path, 1<<30)
			check(t, err)
			into[path] = string(data)
		}
	}
	return into
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// fails also checks that the error shows no secret: all those in these tests hold "s3cret".
func fails(t testing.TB, err error, code int, parts ...string) {
	t.Helper()
	if exit.Code(err) != code {
		t.Fatalf("exit code %d, want %d: %v", exit.Code(err), code, err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error does not say %q: %v", part, err)
		}
	}
	if strings.Contains(err.Error(), "s3cret") {
		t.Errorf("the error shows a secret: %v", err)
	}
}

func wraps(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}
