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
	// Fingerprint covers the inputs, the configuration and slipway itself. An empty one never matches.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Output is a digest of the files, which detects an edit by hand.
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
	// Provides lists what else a cross-check may name, such as the Secrets that the folder's ExternalSecrets create.
	Provides    []object.ID          `json:"provides,omitempty"`
	CrossChecks []finding.CrossCheck `json:"links,omitempty"`
	// Unchecked are the kinds that have no schema.
	Unchecked []string `json:"unchecked,omitempty"`
}

// PatchID returns the fact that the selector or target at a line of the source has matched something.
func PatchID(file string, line int) object.ID {
	return object.ID{Name: ShortHash([]byte(file + ":" + strconv.Itoa(line)))}
}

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

// OutputDigest returns a digest of the summary's files, given their Git blob ids.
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
