package remote

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"golang.org/x/crypto/ssh"
)

// An sshSession runs Git's service on the server.
type sshSession struct {
	Client
	idle      idleTimer
	conn      net.Conn
	session   *ssh.Session
	stdin     io.WriteCloser
	stdout    io.ReadCloser
	stderr    messageBuffer
	requested bool
}

func (s *sshSession) open(ctx context.Context, service string) (*packp.AdvRefs, error) {
	client, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	session, err := client.NewSession()
	if err != nil {
		return nil, err
	}
	session.Stderr = &s.stderr
	if s.stdin, err = session.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := session.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.stdout = s.idle.watch(io.NopCloser(stdout))
	path := s.Endpoint.Path
	if strings.HasPrefix(path, "/~") {
		path = path[1:]
	}
	if err := session.Start(service + " '" + strings.ReplaceAll(path, "'", `'\''`) + "'"); err != nil {
		return nil, fmt.Errorf("the server would not run %s: %w", service, err)
	}
	s.session = session
	refs := packp.NewAdvRefs()
	err = refs.Decode(bufio.NewReader(s.stdout))
	if errors.Is(err, packp.ErrEmptyAdvRefs) {
		return refs, nil
	}
	return refs, explainRefsError(err)
}

func (s *sshSession) dial(ctx context.Context) (*ssh.Client, error) {
	host, err := s.Credentials.sshHost(s.Endpoint)
	if err != nil {
		return nil, err
	}
	known, err := s.Credentials.knownHosts()
	if err != nil {
		return nil, err
	}
	keys, err := s.Credentials.keyring(ctx, host)
	if err != nil {
		return nil, err
	}
	defer keys.close()
	if s.conn, err = new(net.Dialer).DialContext(ctx, "tcp", host.address); err != nil {
		return nil, unreachable(host.address, err)
	}
	// The SSH library takes no context, so closing the connection is what interrupts it.
	context.AfterFunc(ctx, func() { _ = s.conn.Close() })
	conn, channels, requests, err := ssh.NewClientConn(s.conn, host.address, &ssh.ClientConfig{
		User:              host.user,
		Auth:              []ssh.AuthMethod{ssh.PublicKeys(keys.signers...)},
		HostKeyCallback:   known.check,
		HostKeyAlgorithms: known.algorithms(host.address),
	})
	if err != nil && strings.Contains(err.Error(), "unable to authenticate") { // The library has no type for this error.
		return nil, keys.refused(host.user)
	}
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(conn, channels, requests), nil
}

func (s *sshSession) uploadPack(_ context.Context, request *packp.UploadPackRequest) (io.Reader, error) {
	s.requested = true
	// If the server stops reading, its response says why.
	_ = request.UploadRequest.Encode(s.stdin)
	_ = pktline.NewEncoder(s.stdin).EncodeString("done\n")
	_ = s.stdin.Close()
	response := packp.NewUploadPackResponse(request)
	if err := response.Decode(s.stdout); err != nil {
		return nil, explainUploadError(err)
	}
	return response, nil
}

func (s *sshSession) receivePack(_ context.Context, request *packp.ReferenceUpdateRequest) (*packp.ReportStatus, error) {
	s.requested = true
	request.Packfile = s.idle.watch(request.Packfile)
	_ = request.Encode(s.stdin) // If the server stops reading, its response says why.
	_ = s.stdin.Close()
	// Read to the end, so that the server's hooks finish and all their output arrives.
	data, readErr := io.ReadAll(demultiplex(s.stdout, request.Capabilities, request.Progress))
	report := packp.NewReportStatus()
	if err := report.Decode(bytes.NewReader(data)); err != nil {
		return nil, errNoReport(cmp.Or(readErr, err))
	}
	return report, nil
}

func (s *sshSession) close(err error) error {
	if s.conn != nil {
		defer func() { _ = s.conn.Close() }()
	}
	if s.session == nil {
		return err
	}
	if !s.requested {
		_, _ = s.stdin.Write(pktline.FlushPkt) // Tells the server that nothing is wanted.
		_ = s.stdin.Close()
	}
	if err == nil {
		return nil
	}
	_, _ = io.Copy(io.Discard, s.stdout)
	_ = s.session.Wait() // Completes stderr.
	return withMessage(err, s.stderr.String())
}
