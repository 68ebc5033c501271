package hive

import (
	"cmp"

	"slipway.dev/slipway/internal/object"
)

// ImageSetOf returns the ClusterImageSet that a Hive cluster or pool installs from, if any.
func ImageSetOf(o object.Object) (object.ID, bool) {
	name := cmp.Or(o.String("spec", "provisioning", "imageSetRef", "name"), o.String("spec", "imageSetRef", "name"))
	hive := o.Kind() == ClusterDeployment || o.Kind() == ClusterPool
	return object.ID{Kind: ClusterImageSet, Name: name}, hive && name != "" && o.String("spec", "provisioning", "releaseImage") == ""
}

// UsedBy is the fact, in a folder's summary, that one of its cluster objects of a kind installs from an image set.
func UsedBy(imageSet object.ID, kind object.Kind) object.ID {
	return imageSet.Fact("usedBy" + kind.Name)
}
