// Package provider defines what slipway needs to know about a platform. Each platform has a package below this one,
// and package providers has the table of them.
package provider

// Provider is one platform. Its methods are pure functions.
type Provider interface {
	// Kinds returns the platform's kinds. The first row that matches a kind describes it.
	Kinds() []Kind
	// Health returns what to watch on the hub, and how to work out the state of clusters and pools from it.
	Health() Health
}
