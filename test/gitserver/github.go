package gitserver

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

// GitHub is a stand-in for GitHub Enterprise Server with one App. It serves a real repository as org/fleet, and commit
// statuses, to those with a token that has the permission.
type GitHub struct {
	*Server
	API string
	// Secret has the App and the server's CA, as a credentials folder.
	Secret map[string]string

	key   *rsa.PrivateKey
	mutex sync.Mutex
	// lifetime is that of new tokens, and denied a permission that the App lacks.
	lifetime time.Duration
	denied   string
	tokens   map[string]map[string]string
	log      []string
}

// StartGitHub serves the repository in dir until the test ends.
func StartGitHub(t testing.TB, dir string) *GitHub {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	g := &GitHub{key: key, lifetime: time.Hour, tokens: map[string]map[string]string{}}
	routes := func(git http.Handler) http.Handler { return g.routes(git, filepath.Base(dir)) }
	if g.Server, err = HTTP(dir, HTTPOptions{TLS: true, Wrap: routes}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	root := strings.TrimSuffix(g.URL, filepath.Base(dir))
	g.URL, g.API = root+"org/fleet.git", root+"api/v3"
	ca, err := os.ReadFile(g.Getenv("SLIPWAY_GIT_CA_FILE"))
	if err != nil {
		t.Fatal(err)
	}
	g.Secret = map[string]string{
		"githubAppID": "12", "githubAppInstallationID": "34", "githubAppBaseURL": g.API, "ca.crt": string(ca),
		"githubAppPrivateKey": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
	}
	return g
}

// Reset revokes all tokens, and sets the lifetime of new ones and a permission to deny, such as contents:write.
func (g *GitHub) Reset(lifetime time.Duration, denied string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.lifetime, g.denied, g.log = lifetime, denied, nil
	clear(g.tokens)
}

// Log returns the permissions of each token that was issued since Reset, and "status" for each status that was set.
func (g *GitHub) Log() []string {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return slices.Clone(g.log)
}

func (g *GitHub) routes(git http.Handler, name string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v3/repos/org/fleet/installation", g.signed(func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, "id", 34)
	}))
	mux.HandleFunc("POST /api/v3/app/installations/34/access_tokens", g.signed(g.issue))
	mux.HandleFunc("POST /api/v3/repos/org/fleet/statuses/{sha}", func(w http.ResponseWriter, r *http.Request) {
		if g.allows(w, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), "statuses", "write") {
			g.mutex.Lock()
			defer g.mutex.Unlock()
			g.log = append(g.log, "status")
			answer(w, http.StatusCreated, "state", "success")
		}
	})
	mux.HandleFunc("/org/fleet.git/", func(w http.ResponseWriter, r *http.Request) {
		level := "read"
		if strings.HasSuffix(r.URL.String(), "git-receive-pack") {
			level = "write"
		}
		if _, token, _ := r.BasicAuth(); g.allows(w, token, "contents", level) {
			r.URL = &url.URL{Path: strings.Replace(r.URL.Path, "org/fleet.git", name, 1), RawQuery: r.URL.RawQuery}
			git.ServeHTTP(w, r)
		}
	})
	return mux
}

// signed verifies the App's JWT. Like allows, it echoes what it refuses, which the client must not print.
func (g *GitHub) signed(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var claims jwt.RegisteredClaims
		text := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		publicKey := func(*jwt.Token) (any, error) { return &g.key.PublicKey, nil }
		_, err := jwt.ParseWithClaims(text, &claims, publicKey, jwt.WithValidMethods([]string{"RS256"}))
		if err != nil || claims.Issuer != "12" || claims.ExpiresAt == nil || time.Until(claims.ExpiresAt.Time) > 10*time.Minute {
			answer(w, http.StatusUnauthorized, "message", "Bad JWT "+text)
			return
		}
		next(w, r)
	}
}

func (g *GitHub) issue(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Repositories []string          `json:"repositories"`
		Permissions  map[string]string `json:"permissions"`
	}
	err := json.NewDecoder(r.Body).Decode(&asked)
	var rights []string
	for _, name := range slices.Sorted(maps.Keys(asked.Permissions)) {
		rights = append(rights, name+":"+asked.Permissions[name])
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if err != nil || !slices.Equal(asked.Repositories, []string{"fleet"}) || slices.Contains(rights, g.denied) {
		answer(w, http.StatusUnprocessableEntity, "message", "The permissions requested are not granted to this installation.")
		return
	}
	token := "ghs_" + rand.Text()
	g.tokens[token], g.log = asked.Permissions, append(g.log, strings.Join(rights, " "))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	fmt.Fprintf(w, `{"token": %q, "expires_at": %q}`, token, time.Now().Add(g.lifetime).Format(time.RFC3339))
}

func (g *GitHub) allows(w http.ResponseWriter, token, permission, level string) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	switch granted, known := g.tokens[token]; {
	case !known:
		http.Error(w, "Bad credentials "+token, http.StatusUnauthorized)
	case granted[permission] != level && granted[permission] != "write":
		http.Error(w, "Resource not accessible by integration", http.StatusForbidden)
	default:
		return true
	}
	return false
}

func answer[T any](w http.ResponseWriter, status int, key string, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]T{key: value})
}
