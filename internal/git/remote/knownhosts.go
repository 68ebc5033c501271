package remote

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"

	"slipway.dev/slipway/internal/run/advice"
)

// knownHosts checks a server's key. There is no way to turn that off.
type knownHosts struct {
	db     *knownhosts.HostKeyDB
	labels []string
}

// knownHosts reads the configured files or, where there are none, the user's and the system's.
func (c Credentials) knownHosts() (*knownHosts, error) {
	files, err := c.gather("SLIPWAY_SSH_KNOWN_HOSTS", "known_hosts")
	if err == nil && len(files) == 0 && c.secret == nil {
		files, err = c.home(".ssh").readAll("known_hosts")
		system, _ := source{folder: "/etc/ssh"}.readAll("ssh_known_hosts") // Like ssh, skip it if it cannot be read.
		files = append(files, system...)
	}
	if err != nil {
		return nil, err
	}
	k := &knownHosts{}
	for _, f := range files {
		k.labels = append(k.labels, f.label)
	}
	k.db, err = loadUsableLines(files)
	return k, err
}

// loadUsableLines skips invalid lines, as ssh does. It uses a temporary file, since the library reads nothing else.
func loadUsableLines(files []file) (*knownhosts.HostKeyDB, error) {
	var usable strings.Builder
	for _, f := range files {
		for line := range strings.Lines(f.text + "\n") {
			if _, _, _, _, _, err := ssh.ParseKnownHosts([]byte(withoutComment(line))); err == nil {
				usable.WriteString(line)
			}
		}
	}
	temp, err := os.CreateTemp("", "known_hosts")
	if err != nil {
		return nil, fmt.Errorf("reading the known hosts needs a temporary file: %w", err)
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.WriteString(usable.String())
	if err := errors.Join(err, temp.Close()); err != nil {
		return nil, err
	}
	return knownhosts.NewDB(temp.Name())
}

// withoutComment cuts a line after its key, since ssh.ParseKnownHosts rejects a comment of several words.
func withoutComment(line string) string {
	fields := strings.Fields(line)
	return strings.Join(fields[:min(len(fields), 4)], " ")
}

// algorithms lists the types of the known keys first, so that a server with several keys presents a known one.
// The others follow, so that a server with none of them is reported as having another key.
func (k *knownHosts) algorithms(address string) []string {
	return append(k.db.HostKeyAlgorithms(address), ssh.SupportedAlgorithms().HostKeys...)
}

func (k *knownHosts) check(address string, remote net.Addr, key ssh.PublicKey) error {
	err := k.db.HostKeyCallback()(address, remote, key)
	host, files := knownhosts.Normalize(address), strings.Join(k.labels, ", ")
	shown := key.Type() + " " + ssh.FingerprintSHA256(key)
	switch {
	case knownhosts.IsHostKeyChanged(err):
		return fmt.Errorf("the host key of %s (%s) differs from the one in %s: "+
			"someone may be in between; replace the entry only if the server's key is known to have changed", host, shown, files)
	case knownhosts.IsHostUnknown(err) && files == "":
		return fmt.Errorf("unknown host key for %s (%s): "+
			"verify it, save it with ssh-keyscan, and "+advice.SetKnownHosts, host, shown)
	case knownhosts.IsHostUnknown(err):
		return fmt.Errorf("unknown host key for %s (%s): verify it, and add it to %s with ssh-keyscan", host, shown, files)
	default:
		return err
	}
}
