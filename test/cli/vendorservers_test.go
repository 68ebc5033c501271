package cli_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
)

const serverPassword = "s3cret-t0ken"

// A site serves files over HTTP, and notes the passwords that it is sent.
type site struct {
	*httptest.Server
	lock      sync.Mutex
	files     map[string][]byte
	passwords map[string]bool
	releases  map[string][]map[string]any
}

// newSite starts a site, behind a password unless that is empty.
func newSite(t *testing.T, start func(http.Handler) *httptest.Server, password string) *site {
	s := &site{files: map[string][]byte{}, passwords: map[string]bool{}, releases: map[string][]map[string]any{}}
	s.Server = start(s.noting(guarded(password, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.lock.Lock()
		defer s.lock.Unlock()
		data, ok := s.files[r.URL.Path]
		if target, moved := bytes.CutPrefix(data, []byte("-> ")); moved {
			http.Redirect(w, r, string(target), http.StatusFound)
		} else if ok {
			_, _ = w.Write(data)
		} else {
			http.NotFound(w, r)
		}
	}))))
	t.Cleanup(s.Close)
	return s
}

func (s *site) noting(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, ok := r.BasicAuth(); ok {
			s.lock.Lock()
			s.passwords[password] = true
			s.lock.Unlock()
		}
		next.ServeHTTP(w, r)
	})
}

func guarded(password string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, sent, _ := r.BasicAuth(); password != "" && sent != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *site) put(path string, data []byte) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.files[path] = data
}

// release adds a chart to the repository at /charts.
func (s *site) release(chart, version string, archive []byte) {
	file := chart + "-" + version + ".tgz"
	s.releases[chart] = append(s.releases[chart], map[string]any{"name": chart, "version": version, "urls": []string{file}})
	index, _ := json.Marshal(map[string]any{"apiVersion": "v1", "entries": s.releases})
	s.put("/charts/"+file, archive)
	s.put("/charts/index.yaml", index)
}

func (s *site) caFile(t *testing.T) string {
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
	return filepath.Join(fixture.Files{"ca.crt": string(text)}.Dir(t), "ca.crt")
}

// chartOf returns a chart that renders a ConfigMap with its version.
func chartOf(chart, version string) fixture.Files {
	return fixture.Files{
		chart + "/Chart.yaml":        fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", chart, version),
		chart + "/values.yaml":       "{}\n",
		chart + "/templates/cm.yaml": fixture.ConfigMap(chart, `"v{{ .Chart.Version }}"`),
	}
}

// tgz packs files in order of name. As in a fixture, "-> " starts a symlink.
func tgz(t *testing.T, files fixture.Files) []byte {
	var packed bytes.Buffer
	zipped, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	fixture.Must(t, err)
	archive := tar.NewWriter(zipped)
	for _, file := range files.Names() {
		header, text := &tar.Header{Name: file, Mode: 0o755, Size: int64(len(files[file]))}, files[file]
		if target, link := strings.CutPrefix(text, "-> "); link {
			header.Typeflag, header.Linkname, header.Size, text = tar.TypeSymlink, target, 0, ""
		}
		fixture.Must(t, archive.WriteHeader(header))
		_, err := io.WriteString(archive, text)
		fixture.Must(t, err)
	}
	fixture.Must(t, archive.Close())
	fixture.Must(t, zipped.Close())
	return packed.Bytes()
}

// newRegistry starts an OCI registry, and returns its host and a function that pushes a chart to charts/ in it.
func newRegistry(t *testing.T, password string) (*httptest.Server, string, func(chart, version string)) {
	server := httptest.NewServer(guarded(password, registry.New(registry.Logger(log.New(io.Discard, "", 0)))))
	t.Cleanup(server.Close)
	host := server.Listener.Addr().String()
	return server, host, func(chart, version string) {
		layer := static.NewLayer(tgz(t, chartOf(chart, version)), "application/vnd.cncf.helm.chart.content.v1.tar+gzip")
		image, err := mutate.AppendLayers(mutate.MediaType(empty.Image, types.OCIManifestSchema1), layer)
		fixture.Must(t, err)
		tag, err := name.NewTag(host + "/charts/" + chart + ":" + strings.ReplaceAll(version, "+", "_"))
		fixture.Must(t, err)
		fixture.Must(t, remote.Write(tag, mutate.ConfigMediaType(image, "application/vnd.cncf.helm.config.v1+json"),
			remote.WithAuth(&authn.Basic{Username: "me", Password: password}), remote.WithTransport(server.Client().Transport)))
	}
}

// serveGit serves a repository over HTTP until the test ends.
func serveGit(t *testing.T, dir string, options gitserver.HTTPOptions) *gitserver.Server {
	server, err := gitserver.HTTP(dir, options)
	fixture.Must(t, err)
	t.Cleanup(server.Close)
	return server
}
