package forge

import (
	"crypto/sha256"
	"net/url"
	"sync"
	"time"

	"slipway.dev/slipway/internal/git/remote"
)

const (
	// defaultPause is the wait that GitHub recommends when it sends no reset time.
	defaultPause = time.Minute
	// maxPause is the longest window of any forge's limit. A later time comes from a wrong clock.
	maxPause = time.Hour
)

// Limits keeps the Clients that share it from calling a forge before its rate limit resets, for which GitHub bans an
// integration. The zero value is ready for use, and nil remembers nothing.
type Limits struct {
	mutex  sync.Mutex
	pauses map[caller]pause
}

// A caller is a token at a server, so a new token is tried at once.
type caller [sha256.Size]byte

func callerOf(api *url.URL, token string) caller {
	return sha256.Sum256([]byte(remote.Origin(api) + " " + token))
}

type pause struct {
	until   time.Time
	refusal *refusalError
}

// check returns the last rate limit error if that limit has not reset yet.
func (l *Limits) check(c caller, now time.Time) error {
	if l == nil {
		return nil
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if p := l.pauses[c]; now.Before(p.until) {
		return p.refusal
	}
	delete(l.pauses, c)
	return nil
}

func (l *Limits) record(c caller, refusal *refusalError, now time.Time) {
	if l == nil || !refusal.limited {
		return
	}
	wait := defaultPause
	if refusal.reset.After(now) {
		wait = min(refusal.reset.Sub(now), maxPause)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.pauses == nil {
		l.pauses = map[caller]pause{}
	}
	l.pauses[c] = pause{now.Add(wait), refusal}
}
