package fleet

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/finding"
)

// Record is what the lock keeps of a folder.
type Record struct {
	// Inputs are the paths that the render read or looked for.
	Inputs []string `json:"inputs,omitempty"`
	// Fingerprint covers the inputs and the run's Settings. An empty one never matches.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Config is a digest of the configuration that applied to the folder.
	Config string `json:"config,omitempty"`
	// Unpatched has its clusters' labels before the Customizations, if those differ from AllLabels.
	Unpatched []map[string]string `json:"unpatched,omitempty"`
	// Output is a digest of the files, which detects an edit by hand.
	Output string `json:"output,omitempty"`
	// Findings are those of the folder alone, before severities and waivers.
	Findings []finding.Finding `json:"findings,omitempty"`
	Summary
}

// Selectable returns the labels by which the configuration selects the folder's clusters.
func (r *Record) Selectable() []map[string]string {
	if r.Unpatched != nil {
		return r.Unpatched
	}
	return r.AllLabels()
}

// Pending is the output that a waiting folder is to get. The lock keeps it, so that the folder is rendered again only
// when it goes.
type Pending struct {
	Record
	// These are as in a Folder.
	ChangeFindings []finding.Finding `json:"changeFindings,omitempty"`
	Losses         []Loss            `json:"losses,omitempty"`
	NewParts       []string          `json:"newParts,omitempty"`
}

// Summary is all that the fleet-wide checks know of a folder.
type Summary struct {
	// App names the folder's Application. It is empty for a folder that does not go to the hub.
	App     string            `json:"app,omitempty"`
	Labels  map[string]string `json:"labels,omitempty"`
	Objects []Item            `json:"objects,omitempty"`
	// OtherLabels are those of the folder's other clusters.
	OtherLabels []map[string]string `json:"otherLabels,omitempty"`
	// Digest is that in the spec of its FleetCluster.
	Digest string `json:"digest,omitempty"`
	// Provides lists what else a cross-check may name, such as the Secrets that the folder's ExternalSecrets create.
	Provides    []object.ID          `json:"provides,omitempty"`
	CrossChecks []finding.CrossCheck `json:"links,omitempty"`
	// Uses are the objects that the rules looked for in hub folders, whether or not they found them.
	Uses []object.ID `json:"uses,omitempty"`
	// Claims are the values that no other object in the fleet may have.
	Claims []Claim `json:"claims,omitempty"`
	// HubCRDs is a digest of the hub's CRDs that stood in for schemas of the repo. It is apart from the fingerprint, so
	// that a review with no access to the hub can still skip the folder.
	HubCRDs string `json:"hubCRDs,omitempty"`
	// Unchecked are the kinds that have no schema.
	Unchecked []string `json:"unchecked,omitempty"`
}

// RegistrationID returns the fact that registration has generated something.
func RegistrationID() object.ID { return PatchID("", 0) }

// Claim is a value that only one object in the fleet may have. Field is a JSON pointer to it.
type Claim struct {
	What   string    `json:"what"`
	Value  string    `json:"value"`
	Object object.ID `json:"object"`
	Field  string    `json:"field,omitempty"`
	// Likely is set if the value is a guess.
	Likely bool `json:"likely,omitempty"`
}

// PatchID returns the fact that the selector or target at a line of the source has matched something.
func PatchID(file string, line int) object.ID {
	return object.ID{Name: ShortHash([]byte(file + ":" + strconv.Itoa(line)))}
}

// Item is one rendered object.
type Item struct {
	ID   object.ID `json:"id"`
	File string    `json:"file,omitempty"`
	// Digest covers the object as the user wrote it, without guards and waves.
	Digest string `json:"digest,omitempty"`
	Vital  bool   `json:"vital,omitempty"`
	// Imported is set for a cluster object whose kind is not one in every folder.
	Imported bool `json:"imported,omitempty"`
	// Of is the object that a vital object belongs to.
	Of object.ID `json:"of,omitzero"`
	// Needs are the credentials without which the object cannot be deleted cleanly.
	Needs []object.ID `json:"needs,omitempty"`
	// Refers lists what an object refers to, in a folder that has no cluster.
	Refers []object.ID `json:"refers,omitempty"`
	// Makes is the Secret that a controller creates from the object.
	Makes object.ID `json:"makes,omitzero"`
	// Defines has the kind that a CRD defines, and no name.
	Defines object.ID `json:"defines,omitzero"`
	// Retained is set if the source no longer has the object, which stays for a cluster that waits in a rollout.
	Retained bool `json:"retained,omitempty"`
	// Text is the YAML of a vital object in the ledger, whose file is gone. It is compared with the object if that returns.
	Text string `json:"text,omitempty"`
}

// Holds reports whether deleting the item also deletes another object.
func (item Item) Holds(id object.ID) bool {
	return item.ID.Kind.IsNamespace() && item.ID.Name == id.Namespace || item.ID.Kind == object.CRD && item.Defines.Kind == id.Kind
}

// IsCluster reports whether the item is a cluster object.
func (item Item) IsCluster() bool { return item.Imported || providers.IsCluster(item.ID.Kind) }

// Clusters returns the cluster objects among items.
func Clusters(items []Item) []object.ID {
	var ids []object.ID
	for _, item := range items {
		if item.Vital && item.IsCluster() {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

// Kinds returns the kind of each object.
func (s *Summary) Kinds() []object.Kind {
	kinds := make([]object.Kind, len(s.Objects))
	for i, item := range s.Objects {
		kinds[i] = item.ID.Kind
	}
	return kinds
}

// HasCluster reports whether the folder has a FleetCluster, and so a place in a rollout.
func (s *Summary) HasCluster() bool {
	return slices.ContainsFunc(s.OnHub(), func(item Item) bool { return item.ID.Kind == object.FleetCluster })
}

// AllLabels returns the labels of each of the folder's clusters.
func (s *Summary) AllLabels() []map[string]string {
	if !s.HasCluster() {
		return nil
	}
	return append([]map[string]string{s.Labels}, s.OtherLabels...)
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
		if item.Retained {
			continue
		}
		hash, err := hashOf(item.File)
		if err != nil {
			return "", err
		}
		sum.Write([]byte(item.File))
		sum.Write(hash[:])
	}
	return hex.EncodeToString(sum.Sum(nil)[:16]), nil
}
