package ui

import (
	"sync"

	"slipway.dev/slipway/internal/hub/status"
)

// feed passes the newest snapshot to any number of browsers. A slow browser skips snapshots and blocks no other.
type feed struct {
	mutex    sync.Mutex
	snapshot status.Snapshot
	outdated chan struct{}
}

func newFeed(first status.Snapshot) *feed {
	return &feed{snapshot: first, outdated: make(chan struct{})}
}

func (f *feed) follow(snapshots <-chan status.Snapshot) {
	for s := range snapshots {
		f.mutex.Lock()
		close(f.outdated)
		f.snapshot, f.outdated = s, make(chan struct{})
		f.mutex.Unlock()
	}
}

// latest returns the newest snapshot, and a channel that is closed when there is a newer one.
func (f *feed) latest() (status.Snapshot, <-chan struct{}) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.snapshot, f.outdated
}
