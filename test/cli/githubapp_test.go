package cli_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	forgeapi "slipway.dev/slipway/internal/git/forge"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/git/remote"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
)

func onGitHub(t *testing.T) (*drive.Repo, *gitserver.GitHub) {
	t.Helper()
	repo := drive.NewRepo(t)
	repo.Set(fixture.Hive("a"))
	return repo, gitserver.StartGitHub(t, repo.Dir)
}

func TestAGitHubAppPublishesWithNarrowTokens(t *testing.T) {
	t.Parallel()
	repo, github := onGitHub(t)
	flux := fixture.Files(github.Secret)
	argo := flux.Without("githubAppBaseURL", "githubAppInstallationID").With(fixture.Files{"githubAppEnterpriseBaseUrl": github.API + "/\n"})
	for name, environ := range map[string][]string{
		"flux": {"SLIPWAY_GIT_CREDENTIALS=" + flux.Dir(t)},
		"argo": {"SLIPWAY_GIT_CREDENTIALS=" + argo.Dir(t)},
		"variables": append([]string{"SLIPWAY_GITHUB_APP_ID=12", "SLIPWAY_GITHUB_APP_API=" + github.API,
			"SLIPWAY_GITHUB_APP_KEY_FILE=" + filepath.Join(flux.Dir(t), "githubAppPrivateKey")}, github.Env...),
	} {
		repo.Set(fixture.WithObject(fixture.Hive("a"), "a", fixture.ConfigMap("by", name)))
		github.Reset(time.Hour, "")
		drive.RunWith(t, environ, "", "publish", github.URL).Expect(t, 0, "Published")
		fixture.Same(t, "the tokens with "+name, []string{"contents:read", "contents:write"}, github.Log())
	}
}

func TestAGitHubAppsFaultsAreNamedAndNoSecretIs(t *testing.T) {
	t.Parallel()
	repo, github := onGitHub(t)
	app, other := fixture.Files(github.Secret), gitserver.StartGitHub(t, repo.Dir)
	github.Reset(time.Hour, "contents:write")
	for want, change := range map[string]fixture.Files{
		"no token with write access to Contents for org/fleet: install the App": {},
		"check the installation's ID":                                           {"githubAppInstallationID": "35"},
		"GitHub does not accept its signature":                                  {"githubAppPrivateKey": other.Secret["githubAppPrivateKey"]},
		"githubAppID must be":                                                   {"githubAppID": app["githubAppPrivateKey"]},
		"githubAppPrivateKey must give":                                         {"githubAppPrivateKey": app["githubAppPrivateKey"][:200]},
		"githubAppBaseURL must be":                                              {"githubAppBaseURL": "github.example.com"},
		"for GitHub Enterprise, give its API":                                   other.Secret,
	} {
		out := drive.RunWith(t, []string{"SLIPWAY_GIT_CREDENTIALS=" + app.With(change).Dir(t)}, "", "publish", github.URL)
		out.Expect(t, 3, want)
		for _, secret := range []string{"ghs_", "eyJ", "MII"} { // how a token, a JWT and a key start
			if strings.Contains(out.Stdout+out.Stderr, secret) {
				t.Errorf("the output has %s: %s%s", secret, out.Stdout, out.Stderr)
			}
		}
	}
	fixture.Same(t, "the tokens of the App for another server", 0, len(other.Log()))
}

func TestAGitHubAppsTokensAreSharedAndRenewed(t *testing.T) {
	t.Parallel()
	repo, github := onGitHub(t)
	data, tokens := map[string][]byte{}, &remote.Tokens{}
	for key, value := range github.Secret {
		data[key] = []byte(value)
	}
	// Like the controller, each call starts from the Secret.
	credentials := func() gitstore.Credentials {
		return gitstore.CredentialsFromSecret(data, func(string) string { return "" }).WithTokens(tokens)
	}
	poll := func() error {
		served, err := gitstore.Open(github.URL, credentials())
		fixture.Must(t, err)
		defer served.Close()
		_, err = served.Tip(t.Context(), "main")
		return err
	}
	setStatus := func() error {
		app, err := credentials().App()
		fixture.Must(t, err)
		client, err := forgeapi.Open(forgeapi.Config{Kind: "github", Repo: github.URL, App: app, Credentials: credentials()})
		fixture.Must(t, err)
		return client.SetStatus(t.Context(), repo.Git("rev-parse", "HEAD"), forgeapi.Status{State: forgeapi.Success})
	}
	twice := func() {
		for _, call := range []func() error{poll, poll, setStatus, setStatus} {
			fixture.Must(t, call())
		}
	}
	twice()
	fixture.Same(t, "with tokens that last", []string{"contents:read", "statuses:write", "status", "status"}, github.Log())
	stranger, err := gitstore.Open(github.URL, credentials().StoredOnly())
	fixture.Must(t, err)
	defer stranger.Close()
	_, err = stranger.Tip(t.Context(), "main") // as for a remote base
	fixture.Must(t, err)
	github.Reset(4*time.Minute, "")
	for _, err := range []error{poll(), setStatus()} {
		if err == nil || strings.Contains(err.Error(), "ghs_") {
			t.Errorf("with a revoked token: %v", err)
		}
	}
	twice()
	fixture.Same(t, "with tokens that are about to expire",
		[]string{"contents:read", "contents:read", "statuses:write", "status", "statuses:write", "status"}, github.Log())
}

func TestTheStepsSignInAsAGitHubApp(t *testing.T) {
	t.Parallel()
	_, github := onGitHub(t)
	secret, work, url := fixture.Files(github.Secret).Dir(t), "--work="+t.TempDir(), "--url="+github.URL
	for _, args := range [][]string{
		{"fetch", url}, {"kustomize"}, {"json-patch"}, {"check"}, {"publish", url},
		{"report", url, "--forge=github", "--token-file=" + filepath.Join(secret, "token")},
	} {
		drive.RunWith(t, []string{"SLIPWAY_GIT_CREDENTIALS=" + secret}, "", append([]string{"step", args[0], work}, args[1:]...)...).Expect(t, 0)
	}
	log := github.Log()
	fixture.Same(t, "the first token", "contents:read", log[0])
	fixture.Same(t, "the last requests", []string{"contents:write", "statuses:write", "status"}, log[len(log)-3:])
}
