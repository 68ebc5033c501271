package runs

import (
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/lock"
	"slipway.dev/slipway/internal/run/rollout"
)

// Published is the little that the controller keeps of a Fleet's lock. It is shared, so callers must not modify it.
// The zero value is that of a Fleet that has published nothing.
type Published struct {
	// Sum identifies the lock.
	Sum     string
	Rollout rollout.State
	// Running follows lock.Lock.Running.
	Running []PublishedCluster
	// Applications are the names of all its Applications, with those of hub folders and of removed folders.
	Applications map[string]bool
}

// PublishedCluster is a folder that has a FleetCluster.
type PublishedCluster struct {
	// App names its Application and its FleetCluster.
	Path, App string
	// Digest is that of its published output, or "" if that has none.
	Digest string
	Labels map[string]string
	rollout.Progress
}

func publishedIn(output tree.Tree) (Published, error) {
	l, err := lock.Read(output)
	if err != nil {
		return Published{}, err
	}
	p := Published{Sum: l.Sum, Rollout: l.Rollout, Applications: map[string]bool{}}
	for _, entry := range l.Running() {
		p.Running = append(p.Running, PublishedCluster{entry.Path, entry.App, entry.Digest, entry.Labels, entry.Progress})
	}
	for _, entry := range l.Clusters {
		p.Applications[entry.App] = true
	}
	for _, t := range l.Tombstones {
		p.Applications[t.App] = true
	}
	delete(p.Applications, "") // a folder that does not go to the hub
	return p, nil
}
