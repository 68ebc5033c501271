package rollout

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/gob"
	"fmt"
	"slices"
	"time"
)

// maxEvidenceAge is how long a run may take to start. After that, a cluster may have failed unseen.
const maxEvidenceAge = 5 * time.Minute

// Evidence is what the controller has seen of the clusters, for a run, which has no access to the hub.
type Evidence struct {
	// Lock is the checksum of the lock that Seen follows, cluster by cluster.
	Lock      string
	At        time.Time
	Seen      []Observation
	Promotion Promotion
}

// Text returns the evidence in a form that fits in a param of a PipelineRun. It keeps each time to the second, and only
// up to the longest soak, which leaves most observations equal.
func (e Evidence) Text(rings []Ring) string {
	var longest time.Duration
	for _, r := range rings {
		longest = max(longest, r.Soak)
	}
	e.Seen = slices.Clone(e.Seen)
	for i, seen := range e.Seen {
		e.Seen[i].For = min(seen.For, longest+time.Second).Truncate(time.Second) / time.Second
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_ = gob.NewEncoder(w).Encode(e) // these types always encode, and a buffer takes any write
	_ = w.Close()
	return base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

// ParseEvidence reverses Text.
func ParseEvidence(text string) (*Evidence, error) {
	var e Evidence
	r, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, bytes.NewBufferString(text)))
	if err == nil {
		err = gob.NewDecoder(r).Decode(&e)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the status of the clusters, which only the controller can supply: %w", err)
	}
	for i := range e.Seen {
		e.Seen[i].For *= time.Second //nolint:durationcheck // Text stores a count of seconds
	}
	return &e, nil
}

// Of returns the observations of a lock's clusters, given its checksum and their number. It returns none if they are
// too old, or of another lock.
func (e *Evidence) Of(lock string, clusters int, now time.Time) []Observation {
	if e.Lock != lock || len(e.Seen) != clusters || now.Sub(e.At) > maxEvidenceAge {
		return nil
	}
	return e.Seen
}
