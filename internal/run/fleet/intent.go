package fleet

// Intent is the holds and the consent that were in effect in a run. The lock keeps them for a later rollback.
type Intent struct {
	Hold     []string `json:"hold,omitempty"`
	Destroy  []string `json:"destroy,omitempty"`
	Release  []string `json:"release,omitempty"`
	Rollback Rollback `json:"rollback,omitzero"`
}

// Rollback is what still applies of a newer source commit that was published.
type Rollback struct {
	// From is that commit, and To the one that took its place.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Hold are its holds that the configuration lacks.
	Hold []string `json:"hold,omitempty"`
	// Void are the configuration's entries of destroy and release that it lacks.
	Void []string `json:"void,omitempty"`
}
