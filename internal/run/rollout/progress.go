// Package rollout decides which clusters may get their new output. A run and the controller call the same pure
// function, Decide.
//
// Events are ordered by a serial, which counts the runs that changed some cluster's Progress.
package rollout

// State is what the lock's header keeps of a rollout.
type State struct {
	Rings []Ring `json:"rings,omitempty"`
	// Serial is the highest that any Progress has had.
	Serial int64 `json:"serial,omitempty"`
	// Halted is set while an error in the configuration keeps every folder as it is.
	Halted bool `json:"halted,omitempty"`
	// Promoted is the ID of the last Promotion that was carried out.
	Promoted string `json:"promoted,omitempty"`
}

// Standing is how a cluster's published output relates to the source.
type Standing string

// The standings.
const (
	UpToDate Standing = ""
	Behind   Standing = "behind"   // the source asks for another output
	Held     Standing = "held"     // it is listed under hold
	Rejected Standing = "rejected" // it fails its checks, or moves objects to or from a folder that does
)

// Progress is what the lock keeps of one running cluster.
type Progress struct {
	// Source is the commit that its published output was rendered from.
	Source   string   `json:"source,omitempty"`
	Ring     string   `json:"ring,omitempty"`
	Standing Standing `json:"standing,omitempty"`
	// Since is the serial from which it has not been up to date, or 0.
	Since int64 `json:"since,omitempty"`
	// Edited is the serial at which the source last asked for another output, and Sent that at which one was last published.
	Edited int64 `json:"edited,omitempty"`
	Sent   int64 `json:"sent,omitempty"`
	// Wanted is the digest of the output that waits. Approved covers that output in this ring, and no other.
	Wanted   string `json:"wanted,omitempty"`
	Approved bool   `json:"approved,omitempty"`
	// Group is the same for the folders between which objects move. They are published together.
	Group string `json:"group,omitempty"`
}

// Rendered returns the progress after a run has found which output the source asks for.
func (p Progress) Rendered(serial int64, published, wanted string) Progress {
	if wanted == published {
		return p.upToDate()
	}
	if wanted != p.Wanted {
		p.Wanted, p.Edited, p.Approved = wanted, serial, false
	}
	return p.Kept(serial, Behind)
}

// Kept returns the progress of a cluster that is not known to be up to date.
func (p Progress) Kept(serial int64, standing Standing) Progress {
	if p.Since == 0 {
		p.Since = serial
	}
	p.Standing = standing
	return p
}

// Published returns the progress after the output that waited is published.
func (p Progress) Published(serial int64, source string) Progress {
	p.Source, p.Sent = source, serial
	return p.upToDate()
}

func (p Progress) upToDate() Progress {
	return Progress{Source: p.Source, Ring: p.Ring, Edited: p.Edited, Sent: p.Sent}
}

// In returns the progress of a cluster that is now in a ring.
func (p Progress) In(ring string) Progress {
	p.Approved = p.Approved && p.Ring == ring
	p.Ring = ring
	return p
}

// Lost returns the progress of a cluster whose past is unknown. It counts as changed.
func (p Progress) Lost(serial int64) Progress {
	p.Edited = serial
	if p.Standing == UpToDate {
		p.Sent = serial
	}
	return p
}

// Serial returns the latest serial in the progress.
func (p Progress) Serial() int64 { return max(p.Since, p.Edited, p.Sent) }

// Promotion lets a ring's next clusters go, whatever they wait for.
type Promotion struct {
	Ring string `json:"ring"`
	// ID is set for a promotion that was asked for on a hub. It is carried out once, approves the rest of the ring, and
	// covers only the output that waited at Serial.
	ID     string `json:"id,omitempty"`
	Serial int64  `json:"serial,omitempty"`
}

func (p Promotion) covers(c Progress) bool {
	return c.Standing == Behind && c.Ring == p.Ring && (p.ID == "" || c.Edited <= p.Serial)
}

// Approves reports whether the promotion approves the output that a cluster waits for.
func (p Promotion) Approves(c Progress) bool { return p.ID != "" && p.covers(c) }
