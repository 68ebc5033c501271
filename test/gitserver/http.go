package gitserver

import (
	"bytes"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"

	"slipway.dev/slipway/test/gittest"
)

// HTTPOptions configure an HTTP server. The zero value is plain HTTP that lets anyone push.
type HTTPOptions struct {
	TLS      bool                            // with a certificate of its own, for 127.0.0.1 and example.com
	Username string                          // if empty, any name is accepted
	Password string                          // if empty, there is no authentication
	Wrap     func(http.Handler) http.Handler // sees each request first
}

// HTTP serves the repository in dir through `git http-backend`.
func HTTP(dir string, options HTTPOptions) (*Server, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	handler, err := backend(filepath.Dir(dir))
	if err != nil {
		return nil, err
	}
	s, err := newServer()
	if err != nil {
		return nil, err
	}
	handler = options.guard(handler)
	if options.Wrap != nil {
		handler = options.Wrap(handler)
	}
	var server *httptest.Server
	address := "127.0.0.1:0"
	s.start = func() error {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			return err
		}
		server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}}
		if address, s.stop = listener.Addr().String(), server.Close; options.TLS {
			server.StartTLS()
		} else {
			server.Start()
		}
		return nil
	}
	s.Env = options.env()
	if err = s.start(); err == nil && options.TLS {
		err = s.provide("SLIPWAY_GIT_CA_FILE", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	s.URL = server.URL + "/" + filepath.Base(dir)
	return s, nil
}

func (o HTTPOptions) env() []string {
	switch {
	case o.Password == "":
		return nil
	case o.Username == "":
		return []string{"SLIPWAY_GIT_TOKEN=" + o.Password}
	default:
		return []string{"SLIPWAY_GIT_USERNAME=" + o.Username, "SLIPWAY_GIT_PASSWORD=" + o.Password}
	}
}

func (o HTTPOptions) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if o.Password != "" && (password != o.Password || o.Username != "" && user != o.Username) {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			http.Error(w, "Invalid username or password.", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func backend(root string) (http.Handler, error) {
	git, err := exec.LookPath("git")
	if err != nil {
		return nil, err
	}
	handler := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Dir: root, Stderr: io.Discard, Logger: log.New(io.Discard, "", 0),
		Env: append(gittest.Env(), "GIT_PROJECT_ROOT="+root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=test"),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// CGI needs the body's length, which a chunked request does not have.
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
		handler.ServeHTTP(patientResponse{w}, r)
	}), nil
}

// A patientResponse ignores write errors after the client disconnects. net/http/cgi would kill git,
// perhaps with a ref's lock held.
type patientResponse struct{ http.ResponseWriter }

func (w patientResponse) Write(p []byte) (int, error) { return patient{w.ResponseWriter}.Write(p) }

type patient struct{ io.Writer }

func (w patient) Write(p []byte) (int, error) {
	_, _ = w.Writer.Write(p)
	return len(p), nil
}
