// Package remote speaks Git's pack protocol over HTTP and SSH, with go-git's encoders and connections of its own.
//
// go-git's transports are set up through package variables, cannot be cancelled everywhere, and drop what the server
// says about a failure.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"time"
	"unicode"
)

const (
	uploadPack  = "git-upload-pack"
	receivePack = "git-receive-pack"
	// Some servers speak the smart protocol only to a name that starts with "git/".
	userAgent  = "git/slipway"
	maxMessage = 4096
)

// Endpoint is where a repository is served.
type Endpoint struct {
	Scheme, User, Host, Port, Path string
	SCP                            bool // written as user@host:path
}

// String leaves out an HTTP user name, which may be a token.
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

// Client talks to one repository. Each call makes its own connection.
type Client struct {
	endpoint Endpoint
	creds    Credentials
}

// NewClient opens no connection.
func NewClient(endpoint Endpoint, creds Credentials) *Client { return &Client{endpoint, creds} }

// A link carries one conversation: the server's refs, then at most one request and its answer.
type link interface {
	open(ctx context.Context, service string) (advertisement io.Reader, err error)
	send(ctx context.Context, request io.Reader, size int64) (answer io.Reader, err error)
	// close takes the conversation's outcome, and adds to an error what the link knows about it.
	close(err error) error
}

// A session is a conversation that has got as far as the refs.
type session struct {
	link link
	dog  *watchdog
	refs *Refs
}

func (s *session) send(ctx context.Context, request, pack []byte) (io.Reader, error) {
	body := io.MultiReader(bytes.NewReader(request), bytes.NewReader(pack))
	answer, err := s.link.send(ctx, s.dog.watch(body), int64(len(request)+len(pack)))
	return s.dog.watch(answer), err
}

// A busyError is a server's request to come back later.
type busyError struct {
	error
	wait time.Duration
}

// converse starts again when a busy server says to, unless all the waiting would take longer than the timeout.
func (c *Client) converse(ctx context.Context, service string, talk func(context.Context, *session) error) error {
	timeout, err := c.creds.timeout()
	if err != nil {
		return err
	}
	if err := c.creds.checkFolders(); err != nil {
		return err
	}
	patience := timeout
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline))
	}
	for {
		err := c.converseOnce(ctx, service, timeout, talk)
		busy, ok := errors.AsType[busyError](err)
		if patience -= busy.wait; !ok || patience < 0 {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(busy.wait):
		}
	}
}

func (c *Client) converseOnce(ctx context.Context, service string, timeout time.Duration, talk func(context.Context, *session) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	dog := &watchdog{timeout, time.AfterFunc(timeout, func() {
		cancel(fmt.Errorf("the server has not answered for %s: check the network, or raise SLIPWAY_GIT_TIMEOUT", timeout))
	})}
	defer dog.timer.Stop()

	s := &session{link: &httpLink{Client: c}, dog: dog}
	if c.endpoint.Scheme == "ssh" {
		s.link = &sshLink{Client: c}
	}
	advertisement, err := s.link.open(ctx, service)
	if err == nil {
		s.refs, err = readRefs(dog.watch(advertisement))
	}
	if err == nil {
		err = talk(ctx, s)
	}
	if err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return s.link.close(err)
}

// A watchdog ends a conversation in which no byte has moved for a while. A slow one may take as long as it needs.
type watchdog struct {
	timeout time.Duration
	timer   *time.Timer
}

type watched struct {
	io.Reader
	dog *watchdog
}

func (d *watchdog) watch(r io.Reader) io.Reader { return watched{r, d} }

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if n > 0 {
		w.dog.timer.Reset(w.dog.timeout)
	}
	return n, err
}

// A transcript keeps the end of what a server said, which is where the reason for a failure is.
type transcript struct{ text []byte }

func (t *transcript) Write(p []byte) (int, error) {
	t.text = append(t.text, p...)
	if over := len(t.text) - maxMessage; over > 0 {
		// Whole words only, so that no half of a secret escapes redaction.
		_, t.text, _ = bytes.Cut(t.text[over:], []byte(" "))
	}
	return len(p), nil
}

func (t *transcript) String() string { return oneLine(string(t.text)) }

// oneLine makes a server's words safe to print.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// withMessage adds the server's own words to err.
func withMessage(err error, message string) error {
	if err == nil || message == "" {
		return err
	}
	return fmt.Errorf("%w; the server said: %s", err, message)
}

func unreachable(address string, err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	return fmt.Errorf("cannot reach %s: %w: check the URL and the network", address, err)
}

// A redacted error has the secrets taken out of its text, since a server may echo them.
type redacted struct {
	text string
	err  error
}

func (r *redacted) Error() string { return r.text }
func (r *redacted) Unwrap() error { return r.err }

func redact(err error, secrets ...string) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return &redacted{text, err}
}
