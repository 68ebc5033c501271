package provider

import (
	"cmp"

	"k8s.io/apimachinery/pkg/labels"

	"slipway.dev/slipway/internal/object"
)

// Request is the release that an object asks for, on behalf of clusters whose own objects have no field for it.
type Request struct {
	// By is the object, and Path is its field.
	By   object.ID
	Path []string
	// Version is empty if the source does not spell it out. Image is then what the source says instead.
	Version, Image string
	// Via is a version that the upgrade passes through.
	Via string
	// Selector, if set, matches the labels of the folders whose clusters the object may select.
	Selector labels.Selector
}

// Release returns the version, or else the image. It is "" if nothing is asked for.
func (r Request) Release() string { return cmp.Or(r.Version, r.Image) }
