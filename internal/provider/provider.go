// Package provider defines what slipway needs to know about a platform. Each platform has a package below this one,
// and package providers has the table of them.
package provider

import "slipway.dev/slipway/internal/run/review"

// Provider is one platform. Its methods are pure functions.
type Provider interface {
	// Kinds returns the platform's kinds. The first row that matches a kind describes it.
	Kinds() []Kind
	// Health returns what to watch on the hub, and how to work out the state of clusters and pools from it.
	Health() Health
	// Rules returns the rules that only this platform has. It takes part in the shared rules through its kinds.
	Rules() []Rule
	// Effects returns what a change does to the platform's objects, apart from creation, deletion, upgrades and scaling,
	// which follow from its kinds.
	Effects(*Change) []review.Effect
	// Platform returns the platform's name, and the API group that a hub serves once the platform is installed.
	Platform() (name, group string)
	// IgnoredFields returns the fields that Argo CD must not sync once an object exists.
	IgnoredFields() []IgnoredFields
}
