package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"slipway.dev/slipway/internal/run/advice"
)

// A keyring is the keys to offer to a server.
type keyring struct {
	signers []ssh.Signer
	offered []string // where they came from
	skipped []string // why others cannot be used
	agent   net.Conn
}

// keyring loads the configured keys, then the agent's, then those in ~/.ssh if none was configured.
func (c Credentials) keyring(ctx context.Context, host sshHost) (*keyring, error) {
	files, err := c.gather("SLIPWAY_SSH_KEY_FILE")
	if err != nil {
		return nil, err
	}
	for _, s := range c.sources() {
		found, err := s.keyFiles()
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	passphrases, err := c.gather("", "passphrase")
	if err != nil {
		return nil, err
	}
	passphrase := c.env("SLIPWAY_SSH_PASSPHRASE")
	if len(passphrases) > 0 {
		passphrase = cmp.Or(passphrase, passphrases[0].text)
	}

	k := &keyring{}
	k.addFiles(slices.Concat(host.identityFiles(), files), passphrase)
	k.addAgent(ctx, c.env("SSH_AUTH_SOCK"))
	if len(files) == 0 {
		fallback, err := c.home(".ssh").keyFiles()
		if err != nil {
			k.skipped = append(k.skipped, err.Error())
		}
		k.addFiles(fallback, passphrase)
	}
	if len(k.signers) == 0 {
		k.close()
		return nil, k.withSkipped("there is no SSH key to use: " + advice.SetSSHKey)
	}
	return k, nil
}

func (s source) keyFiles() ([]file, error) {
	names, err := s.names()
	if err != nil {
		return nil, err
	}
	return s.readAll(slices.DeleteFunc(names, func(name string) bool {
		return name != "ssh-privatekey" && (!strings.HasPrefix(name, "id_") || strings.HasSuffix(name, ".pub"))
	})...)
}

// identityFiles looks beside the config file first, since a mounted .ssh is not at the path that it was written for.
// Like ssh, it skips a file that it cannot read.
func (h sshHost) identityFiles() []file {
	var files []file
	for _, path := range h.identities {
		path = unquote(path)
		f, _ := h.source.read(filepath.Base(path))
		if f.text == "" && h.source.folder != "" {
			if rest, ok := strings.CutPrefix(path, "~/.ssh/"); ok {
				path = filepath.Join(h.source.folder, rest)
			} else if rest, ok := strings.CutPrefix(path, "~/"); ok {
				path = filepath.Join(h.source.folder, "..", rest)
			}
			f, _ = readFile(path)
		}
		if f.text != "" {
			files = append(files, f)
		}
	}
	return files
}

func (k *keyring) addFiles(files []file, passphrase string) {
	for _, f := range files {
		if signer, err := parseKey(f.text, passphrase); err != nil {
			k.skipped = append(k.skipped, f.label+" "+err.Error())
		} else {
			k.add(signer, f.label)
		}
	}
}

// parseKey replaces the library's errors, so that none can quote the key.
func parseKey(text, passphrase string) (ssh.Signer, error) {
	signer, err := ssh.ParsePrivateKey([]byte(text))
	switch _, locked := errors.AsType[*ssh.PassphraseMissingError](err); {
	case err == nil:
		return signer, nil
	case !locked:
		return nil, errors.New("is not a private key in the OpenSSH or PEM format")
	case passphrase == "":
		return nil, errors.New("needs a passphrase: " + advice.SetPassphrase)
	}
	if signer, err = ssh.ParsePrivateKeyWithPassphrase([]byte(text), []byte(passphrase)); err != nil {
		return nil, errors.New("does not open with the passphrase")
	}
	return signer, nil
}

func (k *keyring) addAgent(ctx context.Context, socket string) {
	if socket == "" {
		return
	}
	var signers []ssh.Signer
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err == nil {
		k.agent = conn
		context.AfterFunc(ctx, k.close)
		signers, err = agent.NewClient(conn).Signers()
	}
	if err != nil {
		k.skipped = append(k.skipped, "the agent at SSH_AUTH_SOCK does not answer: "+err.Error())
	}
	for _, signer := range signers {
		k.add(signer, "the agent")
	}
}

// add skips a duplicate key, because a server allows only a few attempts.
func (k *keyring) add(signer ssh.Signer, origin string) {
	public := signer.PublicKey().Marshal()
	if slices.ContainsFunc(k.signers, func(s ssh.Signer) bool { return slices.Equal(s.PublicKey().Marshal(), public) }) {
		return
	}
	k.signers = append(k.signers, signer)
	k.offered = slices.Compact(append(k.offered, origin))
}

func (k *keyring) close() {
	if k.agent != nil {
		_ = k.agent.Close()
	}
}

func (k *keyring) refused(user string) error {
	return k.withSkipped(fmt.Sprintf("authentication failed: the server accepts no key from %s for the user %s: "+
		"add the public key to the repository", strings.Join(k.offered, ", "), user))
}

func (k *keyring) withSkipped(message string) error {
	return errors.New(strings.Join(append([]string{message}, k.skipped...), "; "))
}
