package rollout

import "time"

// Cluster is a running cluster's folder.
type Cluster struct {
	Path string
	Progress
	Seen Observation
}

// Health is what the hub shows of a cluster's published output.
type Health uint8

// The values of Health.
const (
	Unknown  Health = iota // there is no hub, or the status cannot be read
	Changing               // the output is not applied yet, or the cluster does not run it yet
	Settled
	Failed
	Asleep
)

// Observation is the hub's status of one cluster.
type Observation struct {
	Health Health
	// For is how long it has been Settled.
	For time.Duration
	// Arrived is set if it has settled on its published output at some time.
	Arrived bool
}

// inFlight reports whether a cluster has an output that it is not known to run. One that has run its output before
// counts only if that was published at or after since, since later trouble is not the rollout's.
func (c *Cluster) inFlight(since int64) bool {
	if c.Sent == 0 || c.Standing == Held || c.Seen.Health == Settled || c.Seen.Health == Asleep {
		return false
	}
	return !c.Seen.Arrived || c.Sent >= since
}

func paths(clusters []*Cluster) []string {
	names := make([]string, len(clusters))
	for i, c := range clusters {
		names[i] = c.Path
	}
	return names
}

func where(clusters []*Cluster, keep func(*Cluster) bool) []*Cluster {
	var kept []*Cluster
	for _, c := range clusters {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

func seenAs(health Health) func(*Cluster) bool {
	return func(c *Cluster) bool { return c.Seen.Health == health }
}
