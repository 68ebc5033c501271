package fleet

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
)

// Record is what the lock keeps of a folder.
type Record struct {
	// Inputs are the paths that the render read or looked for.
	Inputs []string `json:"inputs,omitempty"`
	// Fingerprint covers the inputs, the configuration and slipway itself. Empty, it never matches.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Output covers the files, to notice an edit by hand.
	Output string `json:"output,omitempty"`
	// Findings are those of the folder alone, before severities and waivers.
	Findings []finding.Finding `json:"findings,omitempty"`
	Summary
}

// Summary is all that the fleet-wide checks know of a folder.
type Summary struct {
	// App names the folder's Application. It is empty for a folder that does not go to the hub.
	App     string            `json:"app,omitempty"`
	Labels  map[string]string `json:"labels,omitempty"`
	Objects []Item            `json:"objects,omitempty"`
	// Provides are the things beside its objects that a link may name, such as the Secrets that its ExternalSecrets make.
	Provides []object.ID `json:"provides,omitempty"`
	Links    []Link      `json:"links,omitempty"`
	// Unchecked are the kinds that have no schema.
	Unchecked []string `json:"unchecked,omitempty"`
}

// Link is a finding that stands or falls with the rest of the fleet.
type Link struct {
	Kind    LinkKind        `json:"kind"`
	To      object.ID       `json:"to"`
	Finding finding.Finding `json:"finding"`
	// Local says that only this folder could meet the need, so that it can be judged with part of the fleet unseen.
	Local bool `json:"local,omitempty"`
}

// PatchID stands for the fact that the selector or target at a place in the source has matched something.
func PatchID(file string, line int) object.ID {
	return object.ID{Name: ShortHash([]byte(file + ":" + strconv.Itoa(line)))}
}

// LinkKind says when a link's finding stands.
type LinkKind string

// The kinds of link.
const (
	Needs    LinkKind = "needs"    // unless some folder has the thing
	Avoids   LinkKind = "avoids"   // if some folder has the thing
	Reserves LinkKind = "reserves" // if another link reserves it too
)

// Item is one rendered object.
type Item struct {
	ID   object.ID `json:"id"`
	File string    `json:"file"`
	// Digest covers the object as the user wrote it, without guards and waves.
	Digest string `json:"digest,omitempty"`
	Vital  bool   `json:"vital,omitempty"`
	// Of is the cluster that a vital object is a part of, in a folder of several.
	Of object.ID `json:"of,omitzero"`
}

// OnHub returns the objects that Argo CD syncs.
func (s *Summary) OnHub() []Item {
	if s.App == "" {
		return nil
	}
	return s.Objects
}

// OutputDigest sums up the files of a summary, given their Git blob ids.
func (s *Summary) OutputDigest(hashOf func(file string) (plumbing.Hash, error)) (string, error) {
	sum := sha256.New()
	for _, item := range s.Objects {
		hash, err := hashOf(item.File)
		if err != nil {
			return "", err
		}
		sum.Write([]byte(item.File))
		sum.Write(hash[:])
	}
	return hex.EncodeToString(sum.Sum(nil)[:16]), nil
}

// Tombstone is the marker of a destroyed folder. It keeps the Application alive with nothing in it,
// so that Argo CD prunes the objects, in order and with confirmation.
type Tombstone struct {
	Path   string            `json:"path"`
	App    string            `json:"app"`
	Labels map[string]string `json:"labels,omitempty"`
	// Entries are the lines of destroy that keep it there.
	Entries []string `json:"entries"`
}
