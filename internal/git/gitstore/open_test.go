package gitstore

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/test/gittest"
)

func TestOpenRefusesBadLocations(t *testing.T) {
	for location, want := range (files{
		"":                                       "not a folder",
		"--upload-pack=x":                        `must not start with "-"`,
		"https://me:s3cret@example.com/r":        "no password",
		"https://ghp_s3cret@example.com/r":       "no password",
		"https://example.com/r?token=s3cret":     "no password",
		"ssh://git:s3cret@example.com/r":         "no password",
		"https://me:s3cret/x@example.com/r":      "not a folder",
		"https:/me:s3cret@example.com/r":         "not a folder",
		"me:s3cret@example.com:r":                "not a folder",
		"https://example.com:99999/r":            "not a folder",
		"https:///r":                             "not a folder",
		"git://example.com/r":                    "not a folder",
		"ssh://-oProxyCommand=x/r":               "not a folder",
		"git@example.com:-r":                     "not a folder",
		"file://example.com/r":                   "not a folder",
		filepath.Join(t.TempDir(), "no", "such"): "no such folder",
	}) {
		_, err := Open(location, Credentials{})
		fails(t, err, exit.Usage, want)
	}
	_, err := Open(t.TempDir(), Credentials{})
	fails(t, err, exit.Usage)
	wraps(t, err, ErrNotRepo)
}

func TestURLs(t *testing.T) {
	repo := open(t, "https://example.com/org/fleet")
	for location, printed := range (files{
		"https://org@EXAMPLE.com/org/fleet.git/": "https://EXAMPLE.com/org/fleet.git/",
		"git@example.com:org/fleet.git":          "git@example.com:org/fleet.git",
		"example.com:org/fleet":                  "example.com:org/fleet",
		"ssh://git@example.com:2222/org/fleet":   "ssh://git@example.com:2222/org/fleet",
	}) {
		other := open(t, location)
		equal(t, location, []any{other.String(), other.Same(repo), other.Local()}, []any{printed, true, false})
	}
	for _, location := range []string{"https://example.com/org/other", "https://example.org/org/fleet", "ssh://[::1]/org/fleet"} {
		equal(t, location, open(t, location).Same(repo), false)
	}
	equal(t, "two ports", open(t, "http://127.0.0.1:81/r").Same(open(t, "http://127.0.0.1:82/r")), false)
}

func TestFolders(t *testing.T) {
	work := gittest.New(t)
	head := work.Commit("One", files{"a b/c/file": "1"})
	link, linked := filepath.Join(t.TempDir(), "link"), filepath.Join(t.TempDir(), "linked")
	check(t, os.Symlink(filepath.Join(work.Dir, "a b"), link))
	work.Git("worktree", "add", "--quiet", "-b", "side", linked)
	work.Git("config", "extensions.worktreeConfig", "true")
	repo := open(t, work.Dir)
	for location, want := range map[string][]string{
		work.Dir:                          {".", "main"},
		work.Dir + "/.git":                {".", "main"},
		"file://" + work.Dir + "/a%20b/c": {"a b/c", "main"},
		link:                              {"a b", "main"},
		linked + "/a b":                   {"a b", "side"},
	} {
		other := open(t, location)
		commit := fetch(t, other, "")
		equal(t, location, []any{other.Prefix(), commit.Branch, commit.Hash.String(), other.Same(repo), other.Local()},
			[]any{want[0], want[1], head, true, true})
	}
	equal(t, "a clone is the same", open(t, work.Clone().Dir).Same(repo), false)
}

func TestFormatsThatCannotBeRead(t *testing.T) {
	for setting, want := range (files{"refStorage=reftable": "git refs migrate", "future=yes": "extension future"}) {
		repo := gittest.NewBare(t)
		repo.Write(files{"config": "[core]\nrepositoryformatversion=1\n[extensions]\n" + setting + "\n"})
		_, err := Open(repo.Dir, Credentials{})
		fails(t, err, exit.Environment, want)
	}

	sha256 := gittest.At(t, t.TempDir())
	sha256.Git("init", "--quiet", "--object-format=sha256")
	sha256.Commit("One", nil)
	_, err := Open(sha256.Dir, Credentials{})
	fails(t, err, exit.Environment, "sha256")
	_, err = serve(t, "ssh", sha256).Fetch(t.Context(), "")
	fails(t, err, exit.Environment, "sha256")

	full := seeded(t)
	full.Git("config", "uploadpack.allowFilter", "true")
	_, err = fetch(t, open(t, full.Clone("--bare", "--filter=blob:none").Dir), "").Tree().Read("a", 10)
	fails(t, err, exit.Environment, "partial clone")
}

func TestCorruptObjectIsAnError(t *testing.T) {
	repo := seeded(t)
	id := repo.Git("rev-parse", "main:a")
	path := strings.Join([]string{"objects", id[:2], id[2:]}, "/")
	data, err := os.ReadFile(filepath.Join(repo.Dir, path))
	check(t, err)
	data[len(data)-1]++
	repo.Remove(path)
	repo.Write(files{path: string(data)})
	_, err = fetch(t, open(t, repo.Dir), "").Tree().Read("a", 10)
	fails(t, err, exit.Environment, id, "corrupt")
}

func TestConfigIsReadAsGitReadsIt(t *testing.T) {
	for _, text := range []string{
		"[user]\n\tname = Ren\xe9\n", "[branch.Main]\nrebase\n", "[a] b = c [d]\n[e][f]g=1", "\xef\xbb\xbf[a]\r\nb = c\\\r\n d\r\n",
		"top = 1\n[a \"\\x\\\"]\"]\nb = \" ; \\\"\\t\" # c\\\nd =\n", "[1-a.b \"C\"] ; c\nB-2=\\b\\\\\n", "[a]\nb = 1\nb = 2\n",
	} {
		repo := gittest.NewBare(t)
		repo.Write(files{"config": text})
		want := config{}
		for line := range strings.SplitSeq(strings.TrimSuffix(repo.Git("config", "--file=config", "--list", "-z"), "\x00"), "\x00") {
			key, value, has := strings.Cut(line, "\n")
			if !has {
				value = "true"
			}
			want[key] = append(want[key], value)
		}
		equal(t, text, open(t, repo.Dir).store.(*local).config, want)
	}
	broken := gittest.NewBare(t)
	broken.Write(files{"config": "[a]\nb = \"s3cret\n"})
	_, err := Open(broken.Dir, Credentials{})
	fails(t, err, exit.Environment, "not a valid Git configuration file")
}
