package gitserver

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/gliderlabs/ssh"
	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"slipway.dev/slipway/test/gittest"
)

// SSH serves the repository in dir to the user git with one new key, by running git-upload-pack and git-receive-pack.
// Like most servers it has several host keys. The client is given only the one that it would not ask for first.
func SSH(dir string) (*Server, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	keys, err := newKeys()
	if err != nil {
		return nil, err
	}
	s, err := newServer()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		s.Close()
		return nil, err
	}
	var running sync.RWMutex // Each git process holds it for reading.
	server := &ssh.Server{
		HostSigners: []ssh.Signer{keys.otherHost, keys.host},
		PublicKeyHandler: func(ctx ssh.Context, key ssh.PublicKey) bool {
			return ctx.User() == "git" && ssh.KeysEqual(key, keys.client.PublicKey())
		},
		Handler: func(session ssh.Session) {
			running.RLock()
			defer running.RUnlock()
			_ = session.Exit(runService(session, dir))
		},
	}
	go func() { _ = server.Serve(listener) }()
	s.stop = func() {
		_, _ = listener.Close(), server.Close()
		running.Lock()
		defer running.Unlock()
	}
	address := listener.Addr().String()
	s.URL = (&url.URL{Scheme: "ssh", User: url.User("git"), Host: address, Path: dir}).String()
	hostLine := knownhosts.Line([]string{address}, keys.host.PublicKey()) + "\n"
	err = errors.Join(s.provide("SLIPWAY_SSH_KEY_FILE", keys.clientPEM), s.provide("SLIPWAY_SSH_KNOWN_HOSTS", []byte(hostLine)))
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

type sshKeys struct {
	host, otherHost, client gossh.Signer
	clientPEM               []byte
}

func newKeys() (k sshKeys, err error) {
	_, host, hostErr := ed25519.GenerateKey(rand.Reader)
	other, otherErr := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	_, client, clientErr := ed25519.GenerateKey(rand.Reader)
	if err := errors.Join(hostErr, otherErr, clientErr); err != nil {
		return k, err
	}
	k.host, hostErr = gossh.NewSignerFromKey(host)
	k.otherHost, otherErr = gossh.NewSignerFromKey(other)
	k.client, clientErr = gossh.NewSignerFromKey(client)
	block, err := gossh.MarshalPrivateKey(client, "")
	if err := errors.Join(hostErr, otherErr, clientErr, err); err != nil {
		return k, err
	}
	k.clientPEM = pem.EncodeToMemory(block)
	return k, nil
}

// runService runs one of Git's two services on dir, and returns its exit code.
func runService(session ssh.Session, dir string) int {
	args := session.Command()
	if len(args) != 2 || args[0] != "git-upload-pack" && args[0] != "git-receive-pack" || args[1] != dir {
		_, _ = fmt.Fprintln(session.Stderr(), "ERROR: Repository not found.")
		return 1
	}
	cmd := exec.Command("git", args[0][len("git-"):], dir)
	cmd.Env, cmd.Stdout, cmd.Stderr = gittest.Env(), patient{session}, patient{session.Stderr()}
	// Through a pipe, since Run would otherwise wait for the client to close its end.
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return 1
	}
	go func() {
		_, _ = io.Copy(stdin, session)
		_ = stdin.Close()
	}()
	if cmd.Run() != nil {
		return 1
	}
	return 0
}
