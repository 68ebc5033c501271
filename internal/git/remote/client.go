// Package remote fetches from and pushes to a Git server over HTTP or SSH.
//
// HTTP goes through go-git's client. SSH uses go-git's encoders on a connection that this package dials: go-git's SSH
// client cannot be interrupted during the handshake, always applies the process's ~/.ssh/config and ALL_PROXY, and
// drops the server's reason for rejecting a large push.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
)

// Endpoint is the address of a repository on a server.
type Endpoint struct {
	Scheme, User, Host, Port, Path string
	SCP                            bool // written as user@host:path
}

// String returns the endpoint's URL without an HTTP user name, which may be a token.
func (e Endpoint) String() string {
	u := url.URL{Scheme: e.Scheme, Host: strings.TrimSuffix(net.JoinHostPort(e.Host, e.Port), ":"), Path: e.Path}
	if e.Scheme == "ssh" && e.User != "" {
		u.User = url.User(e.User)
	}
	if e.SCP {
		return strings.TrimPrefix(e.User+"@", "@") + u.Host + ":" + e.Path
	}
	return u.String()
}

// Client is a client for one repository. Each call makes its own connection.
type Client struct {
	Endpoint    Endpoint
	Credentials Credentials
}

// A session lists the server's refs for a service, and then makes at most one request of that service.
type session interface {
	open(ctx context.Context, service string) (*packp.AdvRefs, error)
	uploadPack(ctx context.Context, request *packp.UploadPackRequest) (io.Reader, error)
	receivePack(ctx context.Context, request *packp.ReferenceUpdateRequest) (*packp.ReportStatus, error)
	// close releases the connection, and returns err with any detail that the session has about it.
	close(err error) error
}

// A sessionFunc uses an open session.
type sessionFunc func(ctx context.Context, s session, refs *packp.AdvRefs) error

// withRetries calls use with a new session. It retries when a server sends Retry-After, unless the total wait would
// exceed the timeout.
func (c Client) withRetries(ctx context.Context, service string, use sessionFunc) error {
	timeout, err := c.Credentials.timeout()
	if err != nil {
		return err
	}
	if err := c.Credentials.checkFolders(); err != nil {
		return err
	}
	remaining := timeout
	if deadline, ok := ctx.Deadline(); ok {
		remaining = min(remaining, time.Until(deadline))
	}
	for {
		err := c.withSession(ctx, service, timeout, use)
		busy, ok := errors.AsType[busyError](err)
		if !ok || busy.wait > remaining {
			return err
		}
		remaining -= busy.wait
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(busy.wait):
		}
	}
}

func (c Client) withSession(ctx context.Context, service string, timeout time.Duration, use sessionFunc) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idle := idleTimer{timeout, time.AfterFunc(timeout, func() {
		cancel(fmt.Errorf("the server has not answered for %s: check the network, or raise SLIPWAY_GIT_TIMEOUT", timeout))
	})}
	defer idle.timer.Stop()

	var s session = &httpSession{Client: c, idle: idle}
	if c.Endpoint.Scheme == "ssh" {
		s = &sshSession{Client: c, idle: idle}
	}
	refs, err := s.open(ctx, service)
	if err == nil {
		err = use(ctx, s, refs)
	}
	if err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return s.close(err)
}

// An idleTimer fires when no data has been transferred for the timeout. A slow transfer has no time limit.
type idleTimer struct {
	timeout time.Duration
	timer   *time.Timer
}

// watch returns a reader that resets the timer whenever it reads data.
func (t idleTimer) watch(r io.ReadCloser) io.ReadCloser { return watchedReader{r, t} }

type watchedReader struct {
	io.ReadCloser
	idle idleTimer
}

func (w watchedReader) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	if n > 0 {
		w.idle.timer.Reset(w.idle.timeout)
	}
	return n, err
}
