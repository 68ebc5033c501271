// Package gitserver serves a bare repository on loopback with the real git programs, for tests and benchmarks.
package gitserver

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Server is a running server.
type Server struct {
	URL string   // the repository's
	Env []string // NAME=value pairs with which slipway can fetch and push

	scratch string
	stop    func()
	start   func() error
}

func newServer() (*Server, error) {
	scratch, err := os.MkdirTemp("", "gitserver")
	return &Server{scratch: scratch, stop: func() {}}, err
}

// Close stops the server once its git processes have ended.
func (s *Server) Close() {
	s.stop()
	_ = os.RemoveAll(s.scratch)
}

// Stop makes an HTTP server refuse connections, until Start.
func (s *Server) Stop() { s.stop() }

// Start makes a stopped HTTP server listen at its address again.
func (s *Server) Start() error { return s.start() }

// Getenv returns the value of a variable in Env.
func (s *Server) Getenv(name string) string {
	for _, pair := range s.Env {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// provide writes a file for the client, and names it in a variable.
func (s *Server) provide(variable string, data []byte) error {
	path := filepath.Join(s.scratch, variable)
	s.Env = append(s.Env, variable+"="+path)
	return os.WriteFile(path, data, 0o600)
}

// Start serves the repository in dir until the test ends. transport is "folder", which needs no server, "http",
// "https" or "ssh". Every server requires credentials.
func Start(t testing.TB, transport, dir string) *Server {
	t.Helper()
	var s *Server
	var err error
	switch transport {
	case "folder":
		return &Server{URL: dir, stop: func() {}}
	case "http", "https":
		s, err = HTTP(dir, HTTPOptions{TLS: transport == "https", Password: "s3cret-t0ken"})
	case "ssh":
		s, err = SSH(dir)
	default:
		t.Fatalf("unknown transport %q", transport)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}
