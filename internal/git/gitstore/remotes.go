package gitstore

import (
	"net/url"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/git/remote"
)

// HasRemoteAt reports whether an HTTP URL is on the server that a folder was cloned from. For a clone over SSH, that is
// HTTPS on the same host.
func (r *Repo) HasRemoteAt(server *url.URL) bool {
	l, ok := r.store.(*local)
	return ok && slices.ContainsFunc(l.config["remote."+l.config.remoteFor("")+".url"], func(location string) bool {
		own, err := url.Parse(location)
		if err != nil || !strings.HasPrefix(own.Scheme, "http") {
			_, endpoint, _ := parseLocation(location)
			if endpoint == nil {
				return false
			}
			own = &url.URL{Scheme: "https", Host: endpoint.Host}
		}
		return remote.Origin(own) == remote.Origin(server)
	})
}
