package fleet

import (
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
)

// Ledger is what the lock remembers of the objects that have left the source.
type Ledger struct {
	// Tombstones are the destroyed folders. Each keeps its marker, and so an Application with nothing in it,
	// which lets Argo CD prune the objects in order and with confirmation.
	Tombstones []Departed `json:"destroyed,omitempty"`
	// Deleting are the destroyed objects of Applications that go on.
	Deleting []Departed `json:"deleting,omitempty"`
	// Released are the released folders, whose objects are still on the hub.
	Released []Departed `json:"released,omitempty"`
	// Spent are the entries of destroy that consent to nothing any more.
	Spent []string `json:"spent,omitempty"`
	// Incomplete is set if the lock was migrated or rebuilt, so that any entry may have been used before.
	Incomplete bool `json:"incomplete,omitempty"`
}

// Departed is what an Application has lost.
type Departed struct {
	Path    string            `json:"path"`
	App     string            `json:"app"`
	Labels  map[string]string `json:"labels,omitempty"`
	Objects []Item            `json:"objects,omitempty"`
	// Entries are those that consented. A teardown is remembered while destroy lists all of them.
	Entries []string `json:"entries"`
}

// Loss is something vital that a folder's change takes from the hub, with or without consent.
type Loss struct {
	Object object.ID `json:"object"`
	// Text describes the loss, unless that is simply the removal of Object.
	Text string `json:"text,omitempty"`
	// Edit is set if Object stays, so that Argo CD prunes nothing and asks for no confirmation.
	// Field is then the JSON pointer of the cause, and Part the part that is lost, if not all.
	Edit     bool   `json:"edit,omitempty"`
	Field    string `json:"field,omitempty"`
	Part     string `json:"part,omitempty"`
	Machines int64  `json:"machines,omitempty"`
	// Released is set if Object stays on the hub, unmanaged.
	Released bool `json:"released,omitempty"`
}

// Entry returns the entry of destroy that consents to the loss.
func (l Loss) Entry() string { return strings.TrimSuffix(l.Object.String()+"/"+l.Part, "/") }

// Name is a published Application's name, which stays with its clusters.
type Name struct {
	App      string      `json:"app"`
	Path     string      `json:"path"`
	Clusters []object.ID `json:"clusters,omitempty"`
	// Gone is set if the folder has left the source, and Released if its objects remain on the hub.
	Gone     bool `json:"gone,omitempty"`
	Released bool `json:"released,omitempty"`
}

// ItemsOfEntries returns the vital objects that entries of destroy or release name, for when nothing else is known of them.
func ItemsOfEntries(entries []string) []Item {
	var items []Item
	for _, entry := range entries {
		for _, id := range providers.ParseEntry(entry) {
			items = append(items, Item{ID: id, Vital: true})
		}
	}
	return items
}
