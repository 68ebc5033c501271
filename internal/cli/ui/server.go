// Package ui serves a read-only page on a hub. The page builds all that it shows from JSON, with text nodes only.
package ui

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"time"

	"slipway.dev/slipway/internal/hub/status"
)

//go:embed page
var page embed.FS

// Options configure the page.
type Options struct {
	// Hub is the API server's URL.
	Hub string
	// Kubectl is kubectl with the flags for this hub.
	Kubectl string
	// Hosts are the names that the page answers to, in addition to loopback.
	Hosts []string
}

type server struct {
	Options

	feed *feed
}

// Serve follows the hub and serves the page until ctx ends.
func Serve(ctx context.Context, listener net.Listener, hub *status.Hub, o Options) error {
	files, err := fs.Sub(page, "page")
	if err != nil {
		return err
	}
	if u, err := url.Parse(o.Hub); err == nil && u.Host != "" {
		o.Hub = u.Host // without any user and password
	}
	s := server{o, newFeed(hub.Snapshot())}
	go s.feed.follow(hub.Watch(ctx))

	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(files))
	routes.HandleFunc("GET /api/fleet", s.streamFleet)
	routes.HandleFunc("GET /api/cluster", s.streamCluster)
	web := &http.Server{Handler: checkHost(o.Hosts, routes), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })() // streams never end, so there is nothing to wait for
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
