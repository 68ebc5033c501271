package forge

import (
	"context"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"slipway.dev/slipway/internal/git/gitstore"
)

func TestAnotherServerGetsNothingOnARedirect(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other server was called") }))
	defer other.Close()
	for _, k := range []kind{gitHub, gitLab, gitea} {
		c := serve(t, k, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.URL+"/?token="+testToken, http.StatusTemporaryRedirect)
		})
		wantError(t, c.SetStatus(t.Context(), testSHA, Status{State: Success}), "redirects to "+other.URL)
	}
}

func TestRedirectsOfARenamedRepository(t *testing.T) {
	renamed := func(status int) *Client {
		f := &fake{kind: gitHub}
		f.addPull("main", true, 1)
		c := serve(t, gitHub, func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/old/") {
				http.Redirect(w, r, strings.Replace(r.URL.Path, "/old/", "/fleet/", 1), status)
				return
			}
			f.handler()(w, r)
		})
		c.repo = "team/old"
		return c
	}
	_, err := renamed(http.StatusMovedPermanently).PullRequest(t.Context(), 1)
	must(t, err)
	must(t, renamed(http.StatusTemporaryRedirect).SetStatus(t.Context(), testSHA, Status{State: Success}))
	wantError(t, renamed(http.StatusMovedPermanently).SetStatus(t.Context(), testSHA, Status{State: Success}), "redirects a write")
}

func TestRedirectLoopEnds(t *testing.T) {
	c := serve(t, gitLab, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/again", http.StatusFound) })
	_, err := c.PullRequest(t.Context(), 1)
	wantError(t, err, "loop")
}

func TestPrivateAuthorityAndSubPath(t *testing.T) {
	f := &fake{kind: gitLab}
	server := httptest.NewUnstartedServer(http.StripPrefix("/git", f.handler()))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	config := Config{Kind: "gitlab", API: server.URL + "/git/api/v4", Repo: server.URL + "/git" + repoOn(gitLab), Token: testToken + "\n"}
	wantError(t, open(t, config).Comment(t.Context(), 7, "diff", "text"), "unknown authority")

	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	config.Credentials = gitstore.CredentialsFromSecret(map[string][]byte{"ca.crt": authority}, func(string) string { return "" })
	must(t, open(t, config).Comment(t.Context(), 7, "diff", "text"))
}

func TestProxy(t *testing.T) {
	f := &fake{kind: gitLab}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.RequestURI, "http://gitlab.invalid/") {
			t.Errorf("the proxy was asked for %s", r.RequestURI)
		}
		f.handler()(w, r)
	}))
	defer proxy.Close()
	env := map[string]string{"http_proxy": proxy.URL}
	creds := gitstore.CredentialsFromEnv(func(name string) string { return env[name] })
	c := open(t, Config{Repo: "http://gitlab.invalid" + repoOn(gitLab), Token: testToken, Credentials: creds})
	must(t, c.Comment(t.Context(), 7, "diff", "text"))
}

func TestASilentForgeTimesOut(t *testing.T) {
	c := serve(t, gitHub, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	c.scm.Client.Timeout = min(c.scm.Client.Timeout, 20*time.Millisecond)
	if _, err := c.PullRequest(t.Context(), 1); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want a timeout", err)
	}
}
