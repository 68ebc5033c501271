package remote

import (
	"cmp"
	"fmt"
	"net"
	"strings"

	"github.com/kevinburke/ssh_config"
)

// An sshHost is an endpoint with the settings of the SSH config file applied.
type sshHost struct {
	address, user string
	identities    []string // its IdentityFile settings
	source        source   // where the config file is
}

// sshHost applies the first config file among the sources and ~/.ssh.
func (c Credentials) sshHost(e Endpoint) (sshHost, error) {
	var host sshHost
	config := &ssh_config.Config{}
	for _, s := range append(c.sources(), c.home(".ssh")) {
		f, err := s.read("config")
		if err != nil {
			return host, err
		}
		if f.text == "" {
			continue
		}
		if config, err = ssh_config.DecodeBytes(hostBlocks(f.text)); err != nil {
			return host, fmt.Errorf("%s: %w", f.label, err)
		}
		host.source = s
		break
	}
	// Looking up fails only on the directives that hostBlocks leaves out.
	get := func(key string) string {
		value, _ := config.Get(e.Host, key)
		return unquote(value)
	}
	name := strings.ReplaceAll(cmp.Or(get("HostName"), e.Host), "%h", e.Host)
	host.address = net.JoinHostPort(name, cmp.Or(e.Port, get("Port"), "22"))
	host.user = cmp.Or(e.User, get("User"), "git")
	host.identities, _ = config.GetAll(e.Host, "IdentityFile")
	return host, nil
}

func unquote(value string) string { return strings.Trim(strings.TrimSpace(value), `"`) }

// hostBlocks removes Match blocks, which the parser rejects, and Include, which would let a Secret read local files.
func hostBlocks(text string) []byte {
	var kept []byte
	inMatch := false
	for line := range strings.Lines(text + "\n") {
		words := strings.Fields(strings.ToLower(strings.ReplaceAll(line, "=", " ")))
		if len(words) == 0 || words[0] == "include" {
			continue
		}
		inMatch = words[0] == "match" || inMatch && words[0] != "host"
		if !inMatch {
			kept = append(kept, line...)
		}
	}
	return kept
}
