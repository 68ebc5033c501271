package controller_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

func callHook(t *testing.T, url, body, header, value string) int {
	request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	fixture.Must(t, err)
	request.Header.Set(header, value)
	request.Header.Set("Expect", "100-continue")
	response, err := http.DefaultClient.Do(request)
	fixture.Must(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func webhooks(t *testing.T, h *hub.Hub, hooks string) {
	f, first := newFleet(t, h, "hooked", "interval: 1h")
	f.succeed(f.running(1, first))
	f.await("Ready")
	const payload = `{"ref": "refs/heads/other", "after": "0000", "repository": {"clone_url": "https://elsewhere.example.com/a.git"}}`
	post := func(name, body, header, value string) int { return callHook(t, hooks+name, body, header, value) }
	sign := func(secret string) string {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(payload))
		return fmt.Sprintf("%x", mac.Sum(nil))
	}
	fixture.Same(t, "with no secret set", http.StatusUnauthorized, post("hooked", payload, "X-Gitea-Signature", sign("")))
	fixture.Same(t, "for no Fleet", http.StatusUnauthorized, post("absent", payload, "X-Gitlab-Token", "hush"))
	f.patch("spec: {webhook: {secretRef: {name: hooked}}}")
	f.await("Ready")
	fixture.Same(t, "with another secret", http.StatusUnauthorized, post("hooked", payload, "X-Hub-Signature-256", "sha256="+sign("other")))
	fixture.Same(t, "too large", http.StatusRequestEntityTooLarge, post("hooked", strings.Repeat(" ", 25<<20+1), "X-Gitlab-Token", "hush"))
	fixture.Same(t, "the hints", 0, len(f.get().Annotations))
	for i, header := range [][2]string{{"X-Hub-Signature-256", "sha256=" + sign("hush")}, {"X-Gitea-Signature", sign("hush")}, {"X-Gitlab-Token", "hush"}} {
		commit := f.push("main")
		fixture.Same(t, header[0], http.StatusAccepted, post("hooked", payload, header[0], header[1]))
		run := f.running(2+i, commit)
		fixture.Same(t, "the repo", f.url, param(run, "url"))
		f.succeed(run)
		f.await("Ready")
	}
}

// github answers as much of GitHub's API as the controller uses.
type github struct {
	sync.Mutex
	pulls  []string
	posted []string
	token  string
	// refusal, if set, is the status of each write.
	refusal int
}

// newForge also returns the field of a Fleet's spec that names it.
func newForge(t *testing.T, secret string) (*github, string) {
	g := &github{token: "t"}
	server := httptest.NewServer(g)
	t.Cleanup(server.Close)
	return g, fmt.Sprintf("forge: {kind: github, api: %q, secretRef: {name: %s}}", server.URL, secret)
}

func (g *github) accept(token string) {
	g.Lock()
	defer g.Unlock()
	g.token = token
}

func (g *github) refuseWrites(status int) {
	g.Lock()
	defer g.Unlock()
	g.refusal = status
}

func (g *github) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.Lock()
	defer g.Unlock()
	switch {
	case r.Header.Get("Authorization") != "Bearer "+g.token:
		w.WriteHeader(http.StatusUnauthorized)
	case r.Method == http.MethodPost && g.refusal != 0:
		w.WriteHeader(g.refusal)
	case r.Method == http.MethodPost:
		body, _ := io.ReadAll(r.Body)
		var fields struct{ State, Context, Description, Body string }
		_ = json.Unmarshal(body, &fields)
		g.posted = append(g.posted, fmt.Sprint(r.URL.Path, " ", fields))
		fmt.Fprint(w, "{}")
	case strings.HasSuffix(r.URL.Path, "/pulls"):
		fmt.Fprintf(w, "[%s]", strings.Join(g.pulls, ","))
	case strings.HasSuffix(r.URL.Path, "/user"):
		fmt.Fprint(w, `{"login": "bot", "id": 1}`)
	default:
		fmt.Fprint(w, "[]")
	}
}

// open sets the pull requests, numbered from 1, by a letter of their head. An upper-case one comes from a fork, and "-" is closed.
func (g *github) open(heads ...string) {
	g.Lock()
	defer g.Unlock()
	g.pulls = nil
	for i, head := range heads {
		repo := map[bool]string{true: `{"id": 1, "full_name": "a/b"}`, false: `{"id": 2, "full_name": "fork/b"}`}[head == strings.ToLower(head)]
		if head != "-" {
			g.pulls = append(g.pulls, fmt.Sprintf(`{"number": %d, "state": "open", "head": {"sha": %q, "repo": %s}, "base": {"ref": "main", "repo": {"id": 1, "full_name": "a/b"}}}`,
				i+1, strings.Repeat(strings.ToLower(head), 40), repo))
		}
	}
}

func (g *github) writes() []string {
	g.Lock()
	defer g.Unlock()
	return slices.Clone(g.posted)
}

func (g *github) await(t *testing.T, want string) {
	t.Helper()
	hub.Eventually(t, func() error {
		if all := strings.Join(g.writes(), "\n"); !strings.Contains(all, want) {
			return fmt.Errorf("want %q in\n%s", want, all)
		}
		return nil
	})
}

// awaitLast waits for a write, which no other may have followed.
func (g *github) awaitLast(t *testing.T, want string) {
	t.Helper()
	g.await(t, want)
	if all := g.writes(); !strings.Contains(all[len(all)-1], want) {
		t.Errorf("want %q last in %q", want, all)
	}
}

// awaitPreviews takes each as its number, a letter of its commit, its attempt and a letter of its result, and returns their runs.
func (f *fleet) awaitPreviews(want string) map[int32]string {
	f.t.Helper()
	names := map[int32]string{}
	hub.Eventually(f.t, func() error {
		var got string
		for _, p := range f.get().Status.Previews {
			got, names[p.PullRequest] = got+fmt.Sprintf("%d%.1s%d%.1s ", p.PullRequest, p.Revision, p.Attempt, p.Result), p.Name
		}
		if got != want {
			return fmt.Errorf("want the previews %q, got %q", want, got)
		}
		return nil
	})
	return names
}

func fewStatuses(t *testing.T, h *hub.Hub) {
	forge, spec := newForge(t, "outage")
	f, commit := newFleet(t, h, "outage", "interval: 1h, "+spec)
	run := f.running(1, commit)
	f.patch("status: {run: {attempt: 11}}", "status")
	f.end(run.Name, "fetch", 3, "message=still away")
	f.await("EnvironmentFailed: still away")
	fixture.Same(t, "the statuses", 0, len(forge.writes()))
}

func previews(t *testing.T, h *hub.Hub) {
	forge, spec := newForge(t, "previews")
	f, commit := newFleet(t, h, "previews", "interval: 1s, "+spec)
	f.end(f.running(1, commit).Name, "policy", 1)
	forge.await(t, "/statuses/"+commit+" {failure slipway/previews the step policy exited")
	succeed := func(run string) { f.end(run, "report", 0, "counts={}") }
	forge.open("a", "B", "c", "d")
	names := f.awaitPreviews("1a1 3c1 ") // two at a time, and none for a fork
	run := &f.runs("slipway-preview")[0]
	fixture.Same(t, "the rendered branch", []string{"", "rendered", "slipway-no-secret"},
		[]string{param(run, "output-url"), param(run, "output-branch"), param(run, "output-secret")})
	forge.open("e", "B", "c", "d")
	succeed(names[3])
	names = f.awaitPreviews("1a1 3c1S 4d1 ") // the new commit waits for the old one's
	succeed(names[1])
	succeed(names[4])
	names = f.awaitPreviews("3c1S 4d1S 1e1 ")
	f.end(names[1], "fetch", 3, "message=cannot reach @all")
	forge.await(t, "/statuses/"+strings.Repeat("e", 40)+" {error slipway/previews/preview cannot reach")
	forge.await(t, "There is no preview of this change: `cannot reach @all`")
	succeed(f.awaitPreviews("3c1S 4d1S 1e2 ")[1])
	forge.open("a", "B", "-", "-")
	f.patch("spec: {forge: {pullRequests: " + string(v1alpha1.PullRequestsAll) + "}}")
	hub.Eventually(t, func() error {
		if n := len(f.runs("slipway-preview")); n != 7 { // the commit that came back has a run of its own
			return fmt.Errorf("%d previews", n)
		}
		return nil
	})
}
