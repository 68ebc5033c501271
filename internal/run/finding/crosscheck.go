package finding

import "slipway.dev/slipway/internal/object"

// CrossCheck is a finding that is resolved once all folders are rendered.
type CrossCheck struct {
	Kind CrossCheckKind `json:"kind"`
	// To is an object, or a fact that a folder provides.
	To      object.ID `json:"to"`
	Finding Finding   `json:"finding"`
	// If is a fact without which the check does not apply, if it is set.
	If object.ID `json:"if,omitzero"`
	// Local is set if only the same folder could provide To. The check then also applies when part of the fleet is unknown.
	Local bool `json:"local,omitempty"`
}

// CrossCheckKind determines when the finding of a CrossCheck is reported.
type CrossCheckKind string

// The kinds of cross-check.
const (
	Needs    CrossCheckKind = "needs"    // if no folder has the target
	Avoids   CrossCheckKind = "avoids"   // if a folder has the target
	Reserves CrossCheckKind = "reserves" // if another cross-check reserves the target too
)

// Edit records that a Customization set a field, so that a finding on the field can point at it.
type Edit struct {
	Object object.ID `json:"object"`
	// Field is a JSON pointer, as in a Finding.
	Field string `json:"field"`
	File  string `json:"file"`
	Line  int    `json:"line"`
}
