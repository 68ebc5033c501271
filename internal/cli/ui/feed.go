package ui

import (
	"sync"

	"slipway.dev/slipway/internal/hub/status"
)

// feed hands the newest snapshot to any number of browsers. A slow one skips some, and holds up no other.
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

// latest also returns a channel that is closed once there is a newer one.
func (f *feed) latest() (status.Snapshot, <-chan struct{}) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.snapshot, f.outdated
}
