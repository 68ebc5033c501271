package gitstore

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
)

func serveHTTP(t *testing.T, repo *gittest.Repo, options gitserver.HTTPOptions) *gitserver.Server {
	t.Helper()
	server, err := gitserver.HTTP(repo.Dir, options)
	check(t, err)
	t.Cleanup(server.Close)
	return server
}

func mock(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func tip(t *testing.T, location string, creds Credentials) error {
	t.Helper()
	_, err := openWith(t, location, creds).Tip(t.Context(), "main")
	return err
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestHTTPCredentials(t *testing.T) {
	t.Parallel()
	const password = "s3cret/@ :x"
	server := serveHTTP(t, seeded(t), gitserver.HTTPOptions{TLS: true, Username: "me", Password: password})
	caFile := server.Getenv("SLIPWAY_GIT_CA_FILE")
	ca := readText(t, caFile)
	host := strings.TrimSuffix(strings.TrimPrefix(server.URL, "https://"), "/repo.git")
	right := "https://" + url.UserPassword("me", password).String() + "@" + host
	others := "https://me:s3cret@example.com\nnot a URL\nhttp://me:s3cret@" + host + "\nhttps://me:s3cret@" + host + "/re\n"
	stored := func(text string) Credentials {
		folders := folderOf(t, files{".git-credentials": text}) + "::" + folderOf(t, files{"ca-bundle.crt": crlf(ca)})
		return env(files{"SLIPWAY_GIT_CREDENTIALS": folders})
	}
	secret := files{"username": "me\n", "password": "\ufeff" + password + "\r\n", "ca.crt": ca}
	for name, creds := range map[string]Credentials{
		"password":         CredentialsFromEnv(server.Getenv),
		"token":            env(files{"SLIPWAY_GIT_USERNAME": "me", "SLIPWAY_GIT_TOKEN": password + "\n", "SLIPWAY_GIT_CA_FILE": caFile}),
		"workspaces":       stored(crlf(others + right + "\n")),
		"the longest path": stored("https://me:s3cret@" + host + "\n" + right + "/repo\n"),
		"mounted Secret":   env(files{"SLIPWAY_GIT_CREDENTIALS": folderOf(t, secret)}),
		"Secret":           CredentialsFromSecret(writes(secret).Write, func(string) string { return "" }),
		"home":             env(files{"HOME": folderOf(t, files{".git-credentials": right}), "SLIPWAY_GIT_CA_FILE": caFile}),
	} {
		if err := tip(t, server.URL, creds); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		equal(t, name+" prints a secret", strings.Contains(fmt.Sprintf("%+v %#v", creds, creds), "s3cret"), false)
	}
	check(t, tip(t, strings.Replace(server.URL, "://", "://me@", 1), env(files{"SLIPWAY_GIT_TOKEN": password, "SLIPWAY_GIT_CA_FILE": caFile})))

	for want, creds := range map[string]Credentials{
		"authentication is required":        stored(others),
		"set SLIPWAY_GIT_TOKEN":             CredentialsFromSecret(writes(files{"ca.crt": ca}).Write, server.Getenv),
		"credentials in SLIPWAY_GIT_TOKEN":  env(files{"SLIPWAY_GIT_TOKEN": "s3cret", "SLIPWAY_GIT_CA_FILE": caFile}),
		"unknown authority":                 env(files{"SLIPWAY_GIT_TOKEN": password}),
		"holds no PEM certificate":          env(files{"SLIPWAY_GIT_CREDENTIALS": folderOf(t, files{"ca.crt": "s3cret"})}),
		"SLIPWAY_GIT_CREDENTIALS must list": env(files{"SLIPWAY_GIT_CREDENTIALS": "s3cret"}),
	} {
		fails(t, tip(t, server.URL, creds), exit.Environment, want)
	}

	folder := gittest.At(t, folderOf(t, files{"username": "me", "password": "old s3cret", "ca.crt": ca}))
	repo := openWith(t, server.URL, env(files{"SLIPWAY_GIT_CREDENTIALS": folder.Dir}))
	fails(t, tryPush(t, repo, "new", nil), exit.Environment, "authentication failed", "Invalid username or password")
	folder.Write(files{"password": password})
	check(t, tryPush(t, repo, "new", nil))
}

func TestHTTPFailures(t *testing.T) {
	t.Parallel()
	creds := env(files{"SLIPWAY_GIT_TOKEN": "s3cret"})
	for status, want := range map[int]string{
		200: "not from a Git server", 203: "authentication failed", 403: "write access", 404: "repository not found", 502: "Bad Gateway",
		413: "raise that limit", 429: "rate limit",
	} {
		echo := mock(t, func(w http.ResponseWriter, r *http.Request) {
			_, password, _ := r.BasicAuth()
			http.Error(w, password+" "+r.Header.Get("Authorization"), status)
		})
		err := tryPush(t, openWith(t, echo, creds), "main", nil)
		fails(t, err, exit.Environment, want)
		equal(t, "shows the header", strings.Contains(err.Error(), "eC1hY2Nlc3M"), false)
	}
}

func TestBusyServers(t *testing.T) {
	t.Parallel()
	// busy turns away the first requests of a method.
	busy := func(repo *gittest.Repo, method string, times int32, status int, retryAfter string) string {
		var seen atomic.Int32
		return serveHTTP(t, repo, gitserver.HTTPOptions{Wrap: func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method != method || seen.Add(1) > times {
					next.ServeHTTP(w, r)
					return
				}
				w.Header().Set("Retry-After", retryAfter)
				w.WriteHeader(status)
			})
		}}).URL
	}
	bare := seeded(t)
	fetch(t, open(t, busy(bare, http.MethodGet, 1, http.StatusServiceUnavailable, "Sun, 06 Nov 1994 08:49:37 GMT")), "main")
	id := push(t, open(t, busy(bare, http.MethodPost, 1, http.StatusTooManyRequests, "1")), "new", nil, writes(files{"a": "2"}))
	equal(t, "the branch", bare.Git("rev-parse", "new"), id)
	fails(t, tip(t, busy(bare, http.MethodGet, 1, http.StatusTooManyRequests, "3600"), Credentials{}),
		exit.Environment, "rate limit", "wait for 1h0m0s")
	impatient := env(files{"SLIPWAY_GIT_TIMEOUT": "3s"})
	fails(t, tip(t, busy(bare, http.MethodGet, 2, http.StatusTooManyRequests, "2"), impatient), exit.Environment, "wait for 2s")
}

func TestDeadServers(t *testing.T) {
	t.Parallel()
	ssh := gitserver.Start(t, "ssh", seeded(t).Dir)
	vars := files{"SLIPWAY_SSH_KEY_FILE": ssh.Getenv("SLIPWAY_SSH_KEY_FILE"), "SLIPWAY_GIT_TIMEOUT": "50ms"}
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	address := silent.Addr().String() + "/repo"
	schemes := []string{"http://", "https://", "ssh://"}
	for _, scheme := range schemes {
		fails(t, tip(t, scheme+address, env(vars)), exit.Environment, "has not answered for 50ms")
	}
	midway := mock(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/x-git-upload-pack-advertisement")
		_, _ = io.WriteString(w, "001e# service")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	fails(t, tip(t, midway, env(vars)), exit.Environment, "has not answered")

	delete(vars, "SLIPWAY_GIT_TIMEOUT")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	check(t, silent.Close())
	for _, scheme := range schemes {
		fails(t, tip(t, scheme+address, env(vars)), exit.Environment, "cannot reach", "refused")
		_, err := openWith(t, scheme+address, env(vars)).Fetch(cancelled, "")
		wraps(t, err, context.Canceled)
	}
	fails(t, tip(t, midway, env(files{"SLIPWAY_GIT_TIMEOUT": "soon"})), exit.Usage, "SLIPWAY_GIT_TIMEOUT")
}

func TestRedirects(t *testing.T) {
	t.Parallel()
	moveTo := func(base string) func(http.Handler) http.Handler {
		return func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if rest, ok := strings.CutPrefix(r.RequestURI, "/old"); ok {
					http.Redirect(w, r, base+rest, http.StatusMovedPermanently)
					return
				}
				next.ServeHTTP(w, r)
			})
		}
	}
	old := func(options gitserver.HTTPOptions) *Repo {
		server := serveHTTP(t, seeded(t), options)
		return openWith(t, strings.Replace(server.URL, "repo.git", "old", 1), CredentialsFromEnv(server.Getenv))
	}
	check(t, tryPush(t, old(gitserver.HTTPOptions{Password: "s3cret", Wrap: moveTo("/repo.git")}), "new", nil))

	elsewhere := serveHTTP(t, seeded(t), gitserver.HTTPOptions{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			equal(t, "credentials sent to another server", r.Header.Get("Authorization"), "")
			next.ServeHTTP(w, r)
		})
	}})
	fetch(t, old(gitserver.HTTPOptions{Password: "s3cret", Wrap: moveTo(elsewhere.URL)}), "main")
	fails(t, tryPush(t, old(gitserver.HTTPOptions{TLS: true, Wrap: moveTo(elsewhere.URL)}), "new", nil), exit.Environment, "plain HTTP")
	fails(t, tryPush(t, old(gitserver.HTTPOptions{Wrap: moveTo("/old")}), "new", nil), exit.Environment, "loop")
}

// The proxy leads every name to the test's own server, whose certificate is for example.com.
func TestProxy(t *testing.T) {
	t.Parallel()
	server := serveHTTP(t, seeded(t), gitserver.HTTPOptions{TLS: true})
	proxy := mock(t, func(w http.ResponseWriter, r *http.Request) {
		equal(t, "the proxy's request", r.Method+" "+r.Host, "CONNECT example.com:443")
		if r.Header.Get("Proxy-Authorization") != "Basic bWU6czNjcmV0" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		upstream, err := net.Dial("tcp", strings.Split(server.URL, "/")[2])
		check(t, err)
		client, _, err := w.(http.Hijacker).Hijack()
		check(t, err)
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, upstream) }()
		_, _ = io.Copy(upstream, client)
		_, _ = upstream.Close(), client.Close()
	})
	through := func(user string) Credentials {
		return env(files{
			"https_proxy":         strings.Replace(proxy, "://", "://"+user+"@", 1),
			"SLIPWAY_GIT_CA_FILE": server.Getenv("SLIPWAY_GIT_CA_FILE"),
		})
	}
	fetch(t, openWith(t, "https://example.com/repo.git", through("me:s3cret")), "main")
	fails(t, tip(t, "https://example.com/repo.git", through("you:s3cret")), exit.Environment, "Proxy Authentication Required")
}

func TestFetchIsShallowAndSuitsAzureDevOps(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	server := serveHTTP(t, seeded(t), gitserver.HTTPOptions{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			if bytes.Contains(body, []byte("multi_ack")) && bytes.Contains(body, []byte("deepen 1\n")) {
				requests.Add(1)
			}
			next.ServeHTTP(w, r)
		})
	}})
	repo := open(t, server.URL)
	fetch(t, repo, "main")
	fetch(t, repo, "main")
	equal(t, "shallow requests with multi_ack", requests.Load(), 2)
}

func TestPushWhoseAnswerIsLost(t *testing.T) {
	t.Parallel()
	bare := seeded(t)
	server := serveHTTP(t, bare, gitserver.HTTPOptions{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				next.ServeHTTP(httptest.NewRecorder(), r)
				w.WriteHeader(http.StatusGatewayTimeout)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	id := push(t, open(t, server.URL), "new", nil, writes(files{"a": "2"}))
	equal(t, "the branch", bare.Git("rev-parse", "new"), id)
}

func TestRedirectErrorsOmitTheQuery(t *testing.T) {
	t.Parallel()
	loop := mock(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/info/refs?token=s3cret", http.StatusFound)
	})
	fails(t, tip(t, loop, Credentials{}), exit.Environment, "loop")

	server := serveHTTP(t, seeded(t), gitserver.HTTPOptions{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				http.Redirect(w, r, "/elsewhere?token=s3cret", http.StatusTemporaryRedirect)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	fails(t, tryPush(t, open(t, server.URL), "new", nil), exit.Environment, "HTTP 307")
}
