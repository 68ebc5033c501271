package forge

import (
	"fmt"
	"testing"

	"slipway.dev/slipway/internal/run/exit"
)

func TestLocate(t *testing.T) {
	for _, test := range []struct{ kind, api, repo, want string }{
		{"", "", "https://github.com/a/b.git", "github https://api.github.com a/b"},
		{"", "", "https://GitHub.com/a/b/", "github https://api.github.com a/b"},
		{"", "", "git@github.com:a/b.git", "github https://api.github.com a/b"},
		{"", "", "ssh://git@ssh.github.com:443/a/b.git", "github https://api.github.com a/b"},
		{"", "", "https://github.example.com:8443/a/b", "github https://github.example.com:8443/api/v3 a/b"},
		{"github", "", "https://corp.ghe.com/a/b", "github https://api.corp.ghe.com a/b"},
		{"", "", "git@gitlab.com:a/b/c.git", "gitlab https://gitlab.com a/b/c"},
		{"", "", "ssh://git@gitlab.example.com:2222/a/b/c.git", "gitlab https://gitlab.example.com a/b/c"},
		{"", "", "https://user@codeberg.org/a/b.c.git", "gitea https://codeberg.org/api/v1 a/b.c"},
		{"", "", "http://gitea.tools.svc:3000/a/b.git", "gitea http://gitea.tools.svc:3000/api/v1 a/b"},
		{"gitea", "", "ssh://git@[::1]:2222/a/b.git", "gitea https://[::1]/api/v1 a/b"},
		{"gitea", "", "git@[::1]:/a/b.git", "gitea https://[::1]/api/v1 a/b"},
		{"gitea", "https://example.com/git/api/v1/", "https://example.com/git/a/b", "gitea https://example.com/git/api/v1 a/b"},
		{"gitea", "https://example.com/git", "git@example.com:git/b", "gitea https://example.com/git/api/v1 git/b"},
		{"gitlab", "https://example.com/git/api/v4", "https://example.com/git/a/b/c", "gitlab https://example.com/git a/b/c"},
		{"gitlab", "https://example.com/git/api/v4", "https://mirror.example.com/gitops/b", "gitlab https://example.com/git gitops/b"},
		{"github", "https://api.github.com/", "git@work:a/b", "github https://api.github.com a/b"},
	} {
		at, err := locate(Config{Kind: test.kind, API: test.api, Repo: test.repo})
		if got := fmt.Sprint(at.kind, " ", at.base, " ", at.repo); err != nil || got != test.want {
			t.Errorf("%s: got %s, %v; want %s", test.repo, got, err, test.want)
		}
	}
}

func TestOpenRefusesWrongUsage(t *testing.T) {
	for _, test := range []struct{ kind, api, repo, want string }{
		{"", "", "https://user:" + testToken + "@example.com/a/b", "name its kind"},
		{"", "", "https://notgithub.com/a/b", "name its kind"},
		{"bitbucket", "", "https://github.com/a/b", "not a kind of forge"},
		{"gitea", "", "", "needs the repository as"},
		{"gitea", "", "/srv/a/b", "needs the repository as"},
		{"gitea", "", "file:///srv/a/b", "needs the repository as"},
		{"gitea", "", "https://" + testToken + " @example.com/a/b", "needs the repository as"},
		{"", "", "https://github.com/a", "OWNER/NAME"},
		{"", "", "https://gitlab.com/a/../b", "OWNER/NAME"},
		{"", "", "https://github.com/a/b%3Fc", "OWNER/NAME"},
		{"gitea", "", "https://example.com/git/a/b", "sub-path"},
		{"gitea", "example.com/api/v1", "https://example.com/a/b", "API must be"},
		{"gitea", "https://" + testToken + "@example.com", "https://example.com/a/b", "API must be"},
	} {
		_, err := Open(Config{Kind: test.kind, API: test.api, Repo: test.repo})
		wantError(t, err, test.want)
		if got := exit.Code(err); got != exit.Usage {
			t.Errorf("%s: got exit code %d, want %d", test.repo, got, exit.Usage)
		}
	}
}
