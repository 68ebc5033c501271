package hive

import (
	"cmp"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive/installconfig"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/english"
)

// ImageSetOf returns the ClusterImageSet that a Hive cluster or pool installs from, if any.
func ImageSetOf(o object.Object) (object.ID, bool) {
	name := cmp.Or(o.String("spec", "provisioning", "imageSetRef", "name"), o.String("spec", "imageSetRef", "name"))
	hive := o.Kind() == ClusterDeployment || o.Kind() == ClusterPool
	return object.ID{Kind: ClusterImageSet, Name: name}, hive && name != "" && o.String("spec", "provisioning", "releaseImage") == ""
}

// releaseOf returns the release that a cluster or pool installs, as far as its image's tag or its image set's name shows it.
func releaseOf(find func(object.ID) object.Object, o object.Object) installconfig.Release {
	image, name := o.String("spec", "provisioning", "releaseImage"), ""
	if id, ok := ImageSetOf(o); ok {
		image, name = find(id).String("spec", "releaseImage"), id.Name
	}
	return installconfig.Release{
		Version:      cmp.Or(provider.ReleaseOfImage(image), provider.ReleaseIn(name)),
		Architecture: provider.ArchitectureOfImage(image),
	}
}

// anyImageSet is the fact that the repo holds image sets.
func anyImageSet() object.ID { return object.ID{Kind: ClusterImageSet}.Fact("any") }

func imageSetFacts(*provider.Folder, object.Object) []object.ID { return []object.ID{anyImageSet()} }

// imageSetMissing warns of an image set that is not among those of the repo. The hub may still have it.
func imageSetMissing(f *provider.Folder) []finding.CrossCheck {
	var checks []finding.CrossCheck
	for _, o := range f.Clusters {
		id, ok := ImageSetOf(o)
		if !ok || o.Get("spec", "installed") == true || f.Objects.Find(id) != nil {
			continue
		}
		path := []string{"spec", "provisioning", "imageSetRef"}
		if o.Kind() == ClusterPool {
			path = []string{"spec", "imageSetRef"}
		}
		checks = append(checks, finding.CrossCheck{Kind: finding.Needs, To: id, If: anyImageSet(), Finding: finding.Warn(finding.ReferenceMissing,
			"%s is not among the repo's image sets: no install starts unless the hub has it", id.Name).On(o.ID(), path...)})
	}
	return checks
}

// UsedBy is the fact, in a folder's summary, that one of its cluster objects of a kind installs from an image set.
func UsedBy(imageSet object.ID, kind object.Kind) object.ID {
	return imageSet.Fact("usedBy" + kind.Name)
}

// clusterFacts returns the image set that a cluster uses, and the customization that it takes from another folder.
func clusterFacts(f *provider.Folder, o object.Object) []object.ID {
	var facts []object.ID
	if imageSet, ok := ImageSetOf(o); ok {
		facts = append(facts, UsedBy(imageSet, o.Kind()))
	}
	if ref := CustomizationRef(o).To; ref.Name != "" && f.Objects.Find(ref) == nil {
		facts = append(facts, ref.Fact(UsedElsewhere))
	}
	return facts
}

// imageSetRemoved reports the removal of an image set that clusters refer to. An image set that was never in the repo
// is not an error, because the hub may have its own.
func imageSetRemoved(id object.ID, fleet provider.Fleet) []finding.Finding {
	users := fleet.FoldersWith(UsedBy(id, ClusterPool), UsedBy(id, ClusterDeployment))
	if len(users) == 0 {
		return nil
	}
	f := finding.New(finding.ReferenceMissing, "%s is removed, but %s cannot install without it", id, english.List(users)).
		On(id).WithHint("keep it while a ClusterPool, or a cluster that is not yet installed, refers to it")
	// A ClusterDeployment may be installed already, and the image set may have moved to a folder whose content is unknown.
	if len(fleet.FoldersWith(UsedBy(id, ClusterPool))) == 0 || fleet.Partial() {
		f = f.AsWarning()
	}
	return []finding.Finding{f}
}
