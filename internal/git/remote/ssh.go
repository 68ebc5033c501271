package remote

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"

	"golang.org/x/crypto/ssh"
)

// An sshLink runs Git's service on the server.
type sshLink struct {
	*Client
	conn    net.Conn
	session *ssh.Session
	stdin   io.WriteCloser
	stdout  io.Reader
	stderr  transcript
	asked   bool
}

func (l *sshLink) open(ctx context.Context, service string) (io.Reader, error) {
	client, err := l.dial(ctx)
	if err != nil {
		return nil, err
	}
	session, err := client.NewSession()
	if err != nil {
		return nil, err
	}
	session.Stderr = &l.stderr
	if l.stdin, err = session.StdinPipe(); err != nil {
		return nil, err
	}
	if l.stdout, err = session.StdoutPipe(); err != nil {
		return nil, err
	}
	path := l.endpoint.Path
	if strings.HasPrefix(path, "/~") {
		path = path[1:]
	}
	if err := session.Start(service + " '" + strings.ReplaceAll(path, "'", `'\''`) + "'"); err != nil {
		return nil, fmt.Errorf("the server would not run %s: %w", service, err)
	}
	l.session = session
	return l.stdout, nil
}

func (l *sshLink) dial(ctx context.Context) (*ssh.Client, error) {
	host, err := l.creds.sshHost(l.endpoint)
	if err != nil {
		return nil, err
	}
	known, err := l.creds.knownHosts()
	if err != nil {
		return nil, err
	}
	keys, err := l.creds.keyring(ctx, host)
	if err != nil {
		return nil, err
	}
	defer keys.close()
	if l.conn, err = new(net.Dialer).DialContext(ctx, "tcp", host.address); err != nil {
		return nil, unreachable(host.address, err)
	}
	// The SSH library takes no context, so closing the connection is what interrupts it.
	context.AfterFunc(ctx, func() { _ = l.conn.Close() })
	conn, channels, requests, err := ssh.NewClientConn(l.conn, host.address, &ssh.ClientConfig{
		User:              host.user,
		Auth:              []ssh.AuthMethod{ssh.PublicKeys(keys.signers...)},
		HostKeyCallback:   known.check,
		HostKeyAlgorithms: known.algorithms(host.address),
	})
	if err != nil && strings.Contains(err.Error(), "unable to authenticate") {
		return nil, keys.refused(host.user)
	}
	if err != nil {
		return nil, err
	}
	return ssh.NewClient(conn, channels, requests), nil
}

func (l *sshLink) send(_ context.Context, request io.Reader, _ int64) (io.Reader, error) {
	l.asked = true
	// Where the server stops reading, its answer says why.
	_, _ = io.Copy(l.stdin, request)
	_ = l.stdin.Close()
	return l.stdout, nil
}

func (l *sshLink) close(err error) error {
	if l.conn != nil {
		defer func() { _ = l.conn.Close() }()
	}
	if l.session == nil {
		return err
	}
	if !l.asked {
		_, _ = io.WriteString(l.stdin, "0000") // Tells the server that nothing is wanted.
		_ = l.stdin.Close()
	}
	if err == nil {
		return nil
	}
	_, _ = io.Copy(io.Discard, l.stdout)
	_ = l.session.Wait() // Completes stderr.
	return withMessage(err, l.stderr.String())
}
