package remote

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"

	"slipway.dev/slipway/internal/secret"
)

const (
	// Some servers use the smart protocol only for an agent that starts with "git/".
	userAgent = "git/slipway"
	// maxRequests is go-git's limit on a chain of redirects.
	maxRequests = 10
)

// An httpSession is a session of go-git's HTTP client, and also that client's http.RoundTripper.
type httpSession struct {
	Client
	idle    idleTimer
	service string
	repo    *url.URL
	login   login
	next    *http.Transport
	upload  transport.UploadPackSession
	receive transport.ReceivePackSession

	// appUnused says why a GitHub App that is configured did not give the login.
	appUnused string

	requests int
	body     io.ReadCloser // of the last response
	failure  error         // of the last request; go-git would wrap it in a type without Unwrap
}

func (s *httpSession) open(ctx context.Context, service string) (_ *packp.AdvRefs, err error) {
	s.service = service
	if s.repo, err = url.Parse(strings.TrimRight(s.Endpoint.String(), "/")); err != nil {
		return nil, err
	}
	if err = s.findLogin(ctx); err != nil {
		return nil, err
	}
	if s.next, err = s.Credentials.Transport(); err != nil {
		return nil, err
	}
	started, err := s.start()
	if err != nil {
		return nil, err
	}
	refs, err := started.AdvertisedReferencesContext(ctx)
	if errors.Is(err, transport.ErrEmptyRemoteRepository) {
		return packp.NewAdvRefs(), nil
	}
	if err != nil {
		return nil, cmp.Or(s.failure, explainRefsError(err))
	}
	// go-git hides this capability. Git's own client requires it of every HTTP server.
	return refs, refs.Capabilities.Set(capability.MultiACKDetailed)
}

// start returns go-git's session for the service. go-git does not send the login after a redirect to another server.
func (s *httpSession) start() (transport.Session, error) {
	endpoint, err := transport.NewEndpoint(s.repo.String())
	if err != nil {
		return nil, err
	}
	endpoint.Path = s.repo.EscapedPath() // go-git does not escape it.
	var auth transport.AuthMethod
	if s.login.origin != "" {
		auth = &githttp.BasicAuth{Username: s.login.user, Password: s.login.password}
	}
	client := githttp.NewClient(&http.Client{Transport: s})
	if s.service == transport.ReceivePackServiceName {
		s.receive, err = client.NewReceivePackSession(endpoint, auth)
		return s.receive, err
	}
	s.upload, err = client.NewUploadPackSession(endpoint, auth)
	return s.upload, err
}

func (s *httpSession) uploadPack(ctx context.Context, request *packp.UploadPackRequest) (io.Reader, error) {
	response, err := s.upload.UploadPack(ctx, request)
	if err != nil {
		return nil, cmp.Or(s.failure, explainUploadError(err))
	}
	return response, nil
}

func (s *httpSession) receivePack(ctx context.Context, request *packp.ReferenceUpdateRequest) (*packp.ReportStatus, error) {
	report, err := s.receive.ReceivePack(ctx, request)
	if report == nil {
		return nil, cmp.Or(s.failure, errNoReport(cmp.Or(err, io.EOF)))
	}
	// go-git stops reading at the report, and a server may kill its post-receive hook if the client disconnects.
	_, _ = io.Copy(io.Discard, s.body)
	return report, nil
}

func (s *httpSession) close(err error) error {
	if s.body != nil {
		_ = s.body.Close()
	}
	if s.next != nil {
		s.next.CloseIdleConnections()
	}
	// With no password, the user name is the token.
	return secret.ScrubError(err, s.login.encoded(), cmp.Or(s.login.password, s.login.user))
}

// RoundTrip applies the idle timeout, and turns a failed request into an error that says what to do.
func (s *httpSession) RoundTrip(request *http.Request) (*http.Response, error) {
	s.requests++
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", userAgent)
	if request.Body != nil {
		request.Body = s.idle.watch(request.Body)
	}
	response, err := s.next.RoundTrip(request)
	if err != nil {
		s.failure = explainConnectionError(request.URL.Host, err)
		return nil, s.failure
	}
	s.body = s.idle.watch(response.Body)
	response.Body = s.body
	if response.StatusCode == http.StatusUnauthorized {
		s.Credentials.ForgetToken(s.login.password)
	}
	s.failure = s.checkResponse(response)
	if s.failure != nil {
		return nil, s.failure
	}
	return response, nil
}

// checkResponse also rejects the redirects that go-git would, because its errors quote a URL that may hold a token.
func (s *httpSession) checkResponse(response *http.Response) error {
	listing := response.Request.Method == http.MethodGet
	contentType := response.Header.Get("Content-Type")
	target, err := response.Location()
	switch redirect := listing && err == nil && response.StatusCode/100 == 3; {
	case redirect && s.requests >= maxRequests:
		return errors.New("the server redirects in a loop")
	case redirect && response.Request.URL.Scheme == "https" && target.Scheme != "https":
		return errors.New("the server redirects from HTTPS to plain HTTP")
	case redirect:
		return nil
	case response.StatusCode != http.StatusOK:
		return s.statusError(response)
	case listing && !strings.HasPrefix(contentType, "application/x-"+s.service+"-advertisement"):
		return errors.New("the answer is not from a Git server that speaks smart HTTP: " +
			"check the URL, and the credentials if it leads to a sign-in page")
	default:
		return nil
	}
}
