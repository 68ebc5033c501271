package gitstore

import (
	"encoding/pem"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/crypto/ssh/knownhosts"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/test/gitserver"
)

func startAgent(t *testing.T, key any) string {
	t.Helper()
	keyring := agent.NewKeyring()
	check(t, keyring.Add(agent.AddedKey{PrivateKey: key}))
	socket := filepath.Join(t.TempDir(), "a")
	listener, err := net.Listen("unix", socket)
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = agent.ServeAgent(keyring, conn)
			_ = conn.Close()
		}
	}()
	return socket
}

func TestSSH(t *testing.T) {
	t.Parallel()
	bare := seeded(t)
	server, stranger := gitserver.Start(t, "ssh", bare.Dir), gitserver.Start(t, "ssh", bare.Dir)
	hostsFile := server.Getenv("SLIPWAY_SSH_KNOWN_HOSTS")
	key, hosts := readText(t, server.Getenv("SLIPWAY_SSH_KEY_FILE")), readText(t, hostsFile)
	wrongKey, wrongHosts := readText(t, stranger.Getenv("SLIPWAY_SSH_KEY_FILE")), readText(t, stranger.Getenv("SLIPWAY_SSH_KNOWN_HOSTS"))
	host, hostKey, _ := strings.Cut(hosts, " ")
	_, wrongHostKey, _ := strings.Cut(wrongHosts, " ")
	raw, err := ssh.ParseRawPrivateKey([]byte(key))
	check(t, err)
	block, err := ssh.MarshalPrivateKeyWithPassphrase(raw, "", []byte("s3cret"))
	check(t, err)
	locked := string(pem.EncodeToMemory(block))
	folder := func(content files) Credentials { return env(files{"SLIPWAY_GIT_CREDENTIALS": folderOf(t, content)}) }

	for name, creds := range map[string]Credentials{
		"ssh-directory":  folder(files{"id_a": wrongKey, "id_b": crlf(key), "id_b.pub": "x", "known_hosts": crlf(hosts)}),
		"mounted Secret": folder(files{"ssh-privatekey": strings.TrimSpace(key), "known_hosts": "\ufeff" + hosts}),
		"Secret":         CredentialsFromSecret(writes(files{"ssh-privatekey": key, "known_hosts": hosts}).Write, stranger.Getenv),
		"hashed hosts":   folder(files{"id_a": key, "known_hosts": "a broken line\n" + knownhosts.HashHostname(host) + " " + hostKey}),
		"passphrase":     folder(files{"id_a": locked, "passphrase": "s3cret\n", "known_hosts": hosts}),
		"agent":          env(files{"SSH_AUTH_SOCK": startAgent(t, raw), "SLIPWAY_SSH_KNOWN_HOSTS": hostsFile}),
		"home": env(files{
			"HOME": folderOf(t, files{".ssh/id_ed25519": locked, ".ssh/known_hosts": hosts}), "SLIPWAY_SSH_PASSPHRASE": "s3cret",
		}),
	} {
		if err := tip(t, server.URL, creds); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}

	u, err := url.Parse(server.URL)
	check(t, err)
	config := "Include more\nMatch all\n  User nobody\n" +
		"Host localhost\n  HostName 127.0.0.1\n  Port " + u.Port() + "\n  IdentityFile ~/.ssh/deploy\n"
	check(t, tip(t, "localhost:"+u.Path, folder(files{"config": crlf(config), "deploy": key, "known_hosts": hosts})))

	for want, creds := range map[string]Credentials{
		"unknown host key for " + host:     folder(files{"id_a": key, "known_hosts": wrongHosts}),
		"unknown host key":                 folder(files{"id_a": key, "config": "StrictHostKeyChecking no"}),
		"differs from the one in":          folder(files{"id_a": key, "known_hosts": host + " " + wrongHostKey}),
		"revoked":                          folder(files{"id_a": key, "known_hosts": hosts + "@revoked * " + hostKey}),
		"authentication failed":            folder(files{"id_a": wrongKey, "known_hosts": hosts}),
		"needs a passphrase":               folder(files{"id_a": locked, "known_hosts": hosts}),
		"does not open with":               folder(files{"id_a": locked, "passphrase": "other s3cret", "known_hosts": hosts}),
		"is not a private key":             folder(files{"id_a": "s3cret", "known_hosts": hosts}),
		"there is no SSH key":              folder(files{"known_hosts": hosts}),
		"SLIPWAY_SSH_KEY_FILE must name a": env(files{"SLIPWAY_SSH_KEY_FILE": "-----BEGIN s3cret"}),
		"no SSH key to use": CredentialsFromSecret(writes(files{
			"config": "IdentityFile " + server.Getenv("SLIPWAY_SSH_KEY_FILE"), "known_hosts": hosts,
		}).Write, server.Getenv),
	} {
		fails(t, tip(t, server.URL, creds), exit.Environment, want)
	}
	fails(t, tip(t, server.URL+"-it's-absent", CredentialsFromEnv(server.Getenv)), exit.Environment, "Repository not found")
}
